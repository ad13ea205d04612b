package report

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Safe returns s as text that cannot steer a terminal. Control characters other
// than newline and tab, invisible formatting such as a change of direction, and
// bytes that are not UTF-8 are spelled out as in Go source: \x1b, \u202e.
func Safe(s string) string { return spellOut(s, "\n\t") }

// SafeLine is Safe for a name or message, which must also stay on its line.
func SafeLine(s string) string { return spellOut(s, "") }

func spellOut(s, keep string) string {
	var b strings.Builder
	copied := 0
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		invalid := r == utf8.RuneError && size == 1
		if invalid || steers(r) && !strings.ContainsRune(keep, r) {
			quoted := strconv.QuoteToASCII(s[i : i+size])
			b.WriteString(s[copied:i])
			b.WriteString(quoted[1 : len(quoted)-1])
			copied = i + size
		}
		i += size
	}
	if copied == 0 {
		return s
	}
	return b.String() + s[copied:]
}

func steers(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	// Joiners are part of the spelling of Persian and Indic names, and of emoji.
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) && !unicode.Is(unicode.Join_Control, r)
}
