package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge"
)

// shape says how a long text is shortened.
type shape struct {
	// head and tail are the lines kept at each end. With neither, all are kept.
	head, tail int
	// clip cuts long lines off, so that the columns of a grid stay in place.
	clip bool
	// collapse counts a repeated line in place of showing it.
	collapse bool
}

var (
	inputShape    = shape{head: 8, clip: true}
	compilerShape = shape{head: 12, collapse: true}
	// The cause of a crash is at the start or the end of a trace, by language.
	traceShape = shape{head: 5, tail: 7, collapse: true}
	// An answer comes already clipped around its first difference.
	answerShape = shape{}
)

// longestPipedInput bounds a line of input where no terminal does.
const longestPipedInput = 200

// WriteDetail writes a run's input, answers and other output beside their names,
// shortening nothing.
func WriteDetail(w io.Writer, s Style, indent string, d *judge.Detail) {
	page{w: w, s: s, indent: indent, full: true}.detail(d)
}

type field struct {
	judge.Field
	shape shape
}

func (p page) detail(d *judge.Detail) {
	if d == nil {
		return
	}
	var fields []field
	add := func(name, text string, s shape) {
		fields = append(fields, field{judge.Field{Name: name, Text: text}, s})
	}
	for _, f := range d.Input {
		add(f.Name, f.Text, inputShape)
	}
	pair := -1
	switch {
	case d.Expected == "" && d.Got != "":
		add("got", d.Got, answerShape)
	case d.Expected != "":
		pair = len(fields)
		add("expected", d.Expected, answerShape)
		add("got", d.Got, answerShape)
	}
	for _, f := range []judge.Field{{Name: "printed", Text: d.Printed}, {Name: "transcript", Text: d.Transcript}, {Name: "stderr", Text: d.Stderr}} {
		if f.Text != "" {
			add(f.Name, f.Text, traceShape)
		}
	}
	p.fields(fields, pair)
}

// fields writes texts beside their names. The two from index pair on, if that is
// not negative, have their first difference coloured.
func (p page) fields(fields []field, pair int) {
	width := 0
	for _, f := range fields {
		width = max(width, Width(SafeLine(f.Name))+len(gap))
	}
	inner := p
	inner.indent += PadRight("", width)
	texts := make([][]string, len(fields))
	for i, f := range fields {
		texts[i] = inner.shape(f.Text, f.shape)
	}
	if pair >= 0 {
		p.markDifference(texts[pair], texts[pair+1])
	}
	for i, lines := range texts {
		if len(lines) == 0 {
			lines = []string{p.s.Dim("(nothing)")}
		}
		name := SafeLine(fields[i].Name)
		p.lines([]string{p.s.Dim(name) + PadRight("", width-Width(name)) + lines[0]})
		inner.lines(lines[1:])
	}
}

// markDifference colours the first word in which two texts differ.
func (p page) markDifference(want, got []string) {
	for i := range min(len(want), len(got)) {
		a, b := strings.SplitAfter(want[i], " "), strings.SplitAfter(got[i], " ")
		for k := range min(len(a), len(b)) {
			if strings.TrimSpace(a[k]) != strings.TrimSpace(b[k]) {
				a[k], b[k] = p.s.Good(a[k]), p.s.Bad(b[k])
				want[i], got[i] = strings.Join(a, ""), strings.Join(b, "")
				return
			}
		}
	}
}

// shape turns raw text into safe lines that fit the page.
func (p page) shape(text string, s shape) []string {
	lines := safeLines(text)
	if s.collapse {
		lines = collapseRepeats(lines)
	}
	var fitted []string
	for _, line := range lines {
		if s.clip && !p.full {
			fitted = append(fitted, Clip(line, cmp.Or(p.room(), longestPipedInput)))
		} else {
			fitted = append(fitted, wrap(line, p.room())...)
		}
	}
	left := len(fitted) - s.head - s.tail
	if p.full || s.head == 0 || left < 4 {
		return fitted
	}
	return slices.Replace(fitted, s.head, s.head+left, p.omitted(left))
}

func (p page) omitted(lines int) string {
	return p.s.Dim(fmt.Sprintf("… %d more lines; -v shows them", lines))
}

func collapseRepeats(lines []string) []string {
	var kept []string
	for len(lines) > 0 {
		run := 1
		for run < len(lines) && lines[run] == lines[0] {
			run++
		}
		if run > 3 {
			kept = append(kept, lines[0], fmt.Sprintf("… %d more of the same", run-1))
		} else {
			kept = append(kept, lines[:run]...)
		}
		lines = lines[run:]
	}
	return kept
}
