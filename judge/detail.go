package judge

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/spec"
)

const ellipsis = "…"

// clipper keeps the start of a text, and marks each cut.
type clipper struct{ bytes, lineBytes int }

var (
	briefly = clipper{bytes: 2 << 10, lineBytes: 200}
	inFull  = clipper{bytes: 64 << 10, lineBytes: 64 << 10}
)

// clipperFor shows samples in full, since they are written to be read.
func clipperFor(c *spec.Case) clipper {
	if c.Sample {
		return inFull
	}
	return briefly
}

func (c clipper) clip(text string) string {
	var clipped strings.Builder
	for line := range strings.Lines(text) {
		if clipped.Len() >= c.bytes {
			clipped.WriteString(ellipsis)
			break
		}
		clipped.WriteString(shorten(strings.TrimSuffix(line, "\n"), c.lineBytes) + "\n")
	}
	return validText(strings.TrimSuffix(clipped.String(), "\n"))
}

func (c clipper) clipBlob(b blob.Blob) (string, error) {
	head, err := b.Head(int64(inFull.bytes))
	clipped := c.clip(string(head))
	if int64(len(head)) < b.Size && !strings.HasSuffix(clipped, ellipsis) {
		clipped += ellipsis
	}
	return clipped, err
}

func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for least := limit - utf8.UTFMax; limit > least && !utf8.RuneStart(text[limit]); {
		limit--
	}
	return text[:limit] + ellipsis
}

// clipEnds keeps the start and the end, where a stack trace has what matters.
func clipEnds(text string) string {
	ends := &blob.Ends{Keep: briefly.bytes}
	ends.Write([]byte(text))
	return validText(string(bytes.TrimRight(ends.Bytes(), "\n")))
}

func oneLine(text string) string {
	line := strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' }), " ")
	return validText(shorten(strings.TrimSpace(line), 400))
}

// validText writes each byte that is not UTF-8 as \xNN.
func validText(text string) string {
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

// showInput never fails: a verdict stands without the input beside it.
func (e *examiner) showInput(input blob.Blob, c clipper) []Field {
	if e.Function != nil {
		if args, err := e.parseInput(input); err == nil {
			fields := make([]Field, len(args))
			for i, text := range e.Inputs.Show(args) {
				fields[i] = Field{Name: e.Params[i].Name, Text: c.clip(text)}
			}
			return fields
		}
	}
	text, _ := c.clipBlob(input)
	return []Field{{Name: "input", Text: text}}
}

func (e *examiner) showAnswer(a answer, only int, c clipper) (string, error) {
	if len(e.Parts) == 0 {
		return c.clipBlob(a.text)
	}
	var lines []string
	for i, part := range a.parts {
		if (only == allParts || only == i) && part.Missing == "" {
			lines = append(lines, fmt.Sprintf("Part %s: %s", e.Parts[i], part.Text))
		}
	}
	return c.clip(strings.Join(lines, "\n")), nil
}

// completeDetail adds to what the check found all else that a person needs of a run.
func (e *examiner) completeDetail(d Detail, tc *testCase, part int, r run, output blob.Blob, printed []byte) (_ *Detail, err error) {
	if d.Expected == "" {
		if d.Expected, err = e.showAnswer(tc.answer, part, clipperFor(tc.Case)); err != nil {
			return nil, err
		}
	}
	d.Stderr = clipEnds(r.Stderr)
	if e.Function != nil {
		d.Printed = clipEnds(string(printed))
	} else if d.Got == "" || len(e.Parts) > 0 {
		if d.Printed, err = briefly.clipBlob(output); d.Printed == d.Got {
			d.Printed = ""
		}
	}
	return &d, err
}
