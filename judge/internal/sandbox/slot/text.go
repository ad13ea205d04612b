package slot

import "strconv"

// This file stands in for packages strings and fmt; see the package comment.

// stepError says which step failed.
type stepError struct {
	step string
	err  error
}

func (e stepError) Error() string { return e.step + ": " + e.err.Error() }
func (e stepError) Unwrap() error { return e.err }

// during returns nil if err is nil.
func during(step string, err error) error {
	if err == nil {
		return nil
	}
	return stepError{step, err}
}

func cut(s, sep string) (before, after string, found bool) {
	for i := 0; i+len(sep) <= len(s); i++ {
		if s[i] == sep[0] && s[i:i+len(sep)] == sep {
			return s[:i], s[i+len(sep):], true
		}
	}
	return s, "", false
}

func replaceAll(s, old, with string) string {
	before, after, found := cut(s, old)
	if !found {
		return s
	}
	return before + with + replaceAll(after, old, with)
}

func itoa[T ~int | ~int64](n T) string { return strconv.FormatInt(int64(n), 10) }
