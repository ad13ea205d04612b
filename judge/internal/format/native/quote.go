package native

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// isPlain reports whether s is text that reads well in a TOML file.
func isPlain(s string) bool {
	return utf8.ValidString(s) && !strings.ContainsFunc(s, func(c rune) bool { return unicode.IsControl(c) && c != '\n' && c != '\t' })
}

// quote writes s, which is UTF-8, as a TOML string on one line.
func quote(s string) string {
	if strings.ContainsAny(s, `"\`) && !strings.ContainsFunc(s, func(c rune) bool { return c == '\'' || isUnseen(c) }) {
		return "'" + s + "'"
	}
	return `"` + escape(s) + `"`
}

// quoteLines is quote that keeps the lines of a longer text apart, for a diff.
func quoteLines(s string) string {
	if !strings.Contains(strings.TrimSuffix(s, "\n"), "\n") {
		return quote(s)
	}
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		// Editors strip a space at the end of a line.
		if lines[i] = escape(line); strings.HasSuffix(line, " ") {
			lines[i] = strings.TrimSuffix(lines[i], " ") + `\u0020`
		}
	}
	return "\"\"\"\n" + strings.Join(lines, "\n") + `"""`
}

// isUnseen uses no Unicode table, since those grow with Go and the bytes that
// regen writes must not.
func isUnseen(c rune) bool {
	return c < ' ' || 0x7f <= c && c <= 0xa0 || c == '\ufeff' || c == utf8.RuneError || '\u2028' <= c && c <= '\u202e'
}

func escape(s string) string {
	var b strings.Builder
	for _, c := range s {
		switch {
		case c == '"' || c == '\\':
			b.WriteString(`\` + string(c))
		case c == '\n':
			b.WriteString(`\n`)
		case c == '\t':
			b.WriteString(`\t`)
		case isUnseen(c):
			fmt.Fprintf(&b, `\u%04X`, c)
		default:
			b.WriteRune(c)
		}
	}
	return b.String()
}
