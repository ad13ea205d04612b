package checktestdata

import (
	"strconv"
	"strings"

	"github.com/gavel/gavel/internal/lazy"
)

// lexer holds the current token of a script, which is "" at its end.
type lexer struct {
	source string
	token  string
	// start is the offset of the token, and previousEnd the one after the token before.
	start, previousEnd int
	line               int
}

var (
	spacePattern = lazy.Regexp(`^(?:\s|#.*)*`)
	tokenPattern = lazy.Regexp(`^(?s:[A-Z]+|[a-z][a-z0-9]*|\d+(?:\.\d*)?(?:[eE][-+]?\d+)?|"(?:[^"\\]|\\.)*"|[<>=!]=|&&|\|\||.)`)
)

// next returns the token, and moves to the one after it.
func (l *lexer) next() string {
	taken := l.token
	l.previousEnd = l.start + len(taken)
	space := spacePattern().FindString(l.source[l.previousEnd:])
	l.start = l.previousEnd + len(space)
	if l.token = tokenPattern().FindString(l.source[l.start:]); l.token != "" {
		l.line += strings.Count(taken+space, "\n")
	}
	return taken
}

func (l *lexer) accept(token string) bool {
	if l.token != token {
		return false
	}
	l.next()
	return true
}

func (l *lexer) expect(token string) {
	if !l.accept(token) {
		l.unexpected(strconv.Quote(token))
	}
}

func (l *lexer) unexpected(wanted string) {
	if l.token == "" {
		failf("expected %s, but the script ends", wanted)
	}
	failf("expected %s, found %s", wanted, show(l.token))
}

// startsIn reports whether the token starts with a character from lo to hi.
func (l *lexer) startsIn(lo, hi byte) bool {
	return l.token != "" && lo <= l.token[0] && l.token[0] <= hi
}

var (
	escapePattern = lazy.Regexp(`\\(?:[0-7]{1,3}|[ntrb"\\]|\r?\n)`)
	escapes       = map[string]string{"n": "\n", "t": "\t", "r": "\r", "b": "\b", `"`: `"`, `\`: `\`}
)

// unquote returns the text of a string token. A backslash that starts no escape stays.
func unquote(token string) string {
	return escapePattern().ReplaceAllStringFunc(token[1:len(token)-1], func(escape string) string {
		if code, err := strconv.ParseUint(escape[1:], 8, 16); err == nil {
			return string([]byte{byte(code)})
		}
		return escapes[escape[1:]]
	})
}
