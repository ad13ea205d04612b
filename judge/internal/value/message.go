package value

import (
	"fmt"
	"strconv"
	"strings"
)

// Quote quotes the start of a user's text for a message.
func Quote(s string) string {
	start := fmt.Sprintf("%.*s", maxQuoted, s)
	return strconv.Quote(start) + ifElse(start != s, "...", "")
}

const maxQuoted = 40

// brief writes the start of v for a message.
func brief(v Value) string { return shorten(appendJSON(nil, v, nil, true)) }

func (t Type) brief(v Value) string { return shorten(appendJSON(nil, v, t.Shape(), true)) }

func shorten(text []byte) string {
	start := fmt.Sprintf("%.*s", maxQuoted, text)
	return start + ifElse(len(start) < len(text), "...", "")
}

// mismatch is a value that is not of the wanted type.
type mismatch struct{ got, want string }

func (e *mismatch) Error() string { return "expected " + e.want + ", found " + e.got }

// placedError is about a value somewhere inside a parameter. The place is built on
// the way out, so that good values cost nothing.
type placedError struct {
	place string
	err   error
}

func (e *placedError) Error() string { return e.place + ": " + e.err.Error() }

// Named says that err is about the parameter or key of that name. It keeps nil.
func Named(name string, err error) error {
	if err == nil {
		return nil
	} else if inner, ok := err.(*placedError); ok {
		return &placedError{name + inner.place, inner.err}
	}
	return &placedError{name, err}
}

func (e *placedError) Unwrap() error { return e.err }

func isPlaced(err error) bool {
	_, placed := err.(*placedError)
	return placed
}

func atIndex(i int, err error) error {
	if err == nil {
		return nil
	}
	return Named(fmt.Sprintf("[%d]", i), err)
}

// lookalikeHint names a character that word processors put in place of a plain one.
func lookalikeHint(s string) string {
	switch {
	case strings.ContainsAny(s, "“”„‘’"):
		return " (a curly quote: type a straight \" instead)"
	case strings.ContainsAny(s, "−–—"):
		return " (a typographic dash: type - instead)"
	case strings.ContainsAny(s, "\u00a0\u202f\u3000"):
		return " (a non-breaking or wide space: type a plain one instead)"
	case strings.ContainsAny(s, "\u200b\ufeff"):
		return " (an invisible character: delete it)"
	case strings.Contains(s, "\r"):
		return " (a line ends with CR alone: save the file with LF or CRLF)"
	case strings.Contains(s, "\x00"):
		return " (a NUL byte, as in UTF-16 without a byte order mark: save the file as UTF-8)"
	}
	return ""
}
