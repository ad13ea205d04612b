package report

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Safe returns s as text that cannot control a terminal. Control characters other
// than newline and tab, invisible formatting such as a change of direction, and
// bytes that are not UTF-8 are escaped as in Go source: \x1b, \u202e.
func Safe(s string) string { return escape(s, "\n\t", goEscape) }

// SafeLine is Safe for a name or message, which must also stay on its line.
func SafeLine(s string) string { return escape(s, "", goEscape) }

func goEscape(char string) string {
	quoted := strconv.QuoteToASCII(char)
	return quoted[1 : len(quoted)-1]
}

// escape replaces bytes that are not UTF-8, and control characters that are not in keep.
func escape(s, keep string, replace func(char string) string) string {
	var b strings.Builder
	copied := 0
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		invalid := r == utf8.RuneError && size == 1
		if invalid || isControl(r) && !strings.ContainsRune(keep, r) {
			b.WriteString(s[copied:i] + replace(s[i:i+size]))
			copied = i + size
		}
		i += size
	}
	if copied == 0 {
		return s
	}
	return b.String() + s[copied:]
}

func isControl(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	// Joiners are part of the spelling of Persian and Indic names, and of emoji.
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) && !unicode.Is(unicode.Join_Control, r)
}
