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
func brief(v Value) string {
	s := []rune(string(appendJSON(nil, v, ", ")))
	if len(s) > maxQuoted {
		return string(s[:maxQuoted]) + "..."
	}
	return string(s)
}

// placedError is about a value somewhere inside a parameter. The place is built on
// the way out, so that good values cost nothing.
type placedError struct {
	place string
	err   error
}

func (e *placedError) Error() string { return e.place + ": " + e.err.Error() }

// Named says that err is about the parameter or key of that name.
func Named(name string, err error) error {
	if inner, ok := err.(*placedError); ok {
		return &placedError{name + inner.place, inner.err}
	}
	return &placedError{name, err}
}

func atIndex(i int, err error) error { return Named(fmt.Sprintf("[%d]", i), err) }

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
