// Package clip cuts what programs print to a size that people can read, marks each
// cut, and makes it valid UTF-8.
package clip

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/internal/blob"
)

const ellipsis = "…"

// Size is how much of a text, and of each line, is kept.
type Size struct{ Bytes, LineBytes int }

var (
	Brief = Size{Bytes: 2 << 10, LineBytes: 200}
	Full  = Size{Bytes: 64 << 10, LineBytes: 64 << 10}
)

// Text keeps the start of a text.
func (c Size) Text(text string) string {
	var clipped strings.Builder
	for line := range strings.Lines(text) {
		if clipped.Len() >= c.Bytes {
			clipped.WriteString(ellipsis)
			break
		}
		clipped.WriteString(shorten(strings.TrimSuffix(line, "\n"), c.LineBytes) + "\n")
	}
	return Valid(strings.TrimSuffix(clipped.String(), "\n"))
}

func (c Size) Blob(b blob.Blob) (string, error) {
	head, err := b.Head(int64(Full.Bytes))
	clipped := c.Text(string(head))
	if int64(len(head)) < b.Size && !strings.HasSuffix(clipped, ellipsis) {
		clipped += ellipsis
	}
	return clipped, err
}

func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for floor := limit - utf8.UTFMax; limit > floor && !utf8.RuneStart(text[limit]); {
		limit--
	}
	return text[:limit] + ellipsis
}

// Ends keeps the start and the end, where a stack trace has what matters.
func Ends(text string) string {
	ends := &blob.Ends{Keep: Brief.Bytes}
	ends.Write([]byte(text))
	return Valid(string(bytes.TrimRight(ends.Bytes(), "\n")))
}

// Line joins the lines of a message, and keeps its start.
func Line(text string) string {
	line := strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' }), " ")
	return Valid(shorten(strings.TrimSpace(line), 400))
}

// Valid writes each byte that is not UTF-8 as \xNN.
func Valid(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	var valid []byte
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 {
			valid = fmt.Appendf(valid, `\x%02x`, text[0])
		} else {
			valid = append(valid, text[:size]...)
		}
		text = text[size:]
	}
	return string(valid)
}

// Indent puts text on indented lines of its own, to follow a message.
func Indent(text string) string {
	if text == "" {
		return ""
	}
	return strings.ReplaceAll("\n"+text, "\n", "\n    ")
}
