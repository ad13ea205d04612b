package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge"
)

// cut says how a long text is shortened.
type cut struct {
	// head and tail are the lines kept at each end. With neither, all are kept.
	head, tail int
	// clip cuts long lines off, so that the columns of a grid stay in place.
	clip bool
	// collapse counts a repeated line in place of showing it.
	collapse bool
}

var (
	inputCut    = cut{head: 8, clip: true}
	compilerCut = cut{head: 12, collapse: true}
	// The cause of a crash is at the start or the end of a trace, by language.
	traceCut = cut{head: 5, tail: 7, collapse: true}
	// An answer comes already clipped around its first difference.
	answerCut = cut{}
)

// nothing is shown in place of an empty text.
const nothing = "(nothing)"

// maxPipedInput bounds a line of input where there is no terminal.
const maxPipedInput = 200

// field is a named text, and how to shorten it.
type field struct {
	Name, Text string
	cut        cut
}

// detailFields returns a Detail's texts in reading order. Empty ones are left out,
// except an empty output beside the answer.
func detailFields(d *judge.Detail) []field {
	if d == nil {
		return nil
	}
	fields := each.Map(d.Input, func(f judge.Field) field { return field{f.Name, f.Text, inputCut} })
	if d.Expected != "" {
		fields = append(fields, field{"expected", d.Expected, answerCut})
	}
	if d.Parsed {
		fields = append(fields, field{"read as", d.Got, answerCut})
	} else if d.Expected != "" || d.Got != "" {
		fields = append(fields, field{"got", d.Got, answerCut})
	}
	others := []field{{"printed", d.Printed, traceCut}, {"transcript", d.Transcript, traceCut}, {"stderr", d.Stderr, traceCut}}
	return append(fields, slices.DeleteFunc(others, func(f field) bool { return f.Text == "" })...)
}

// detail writes a run's input, answers and other output beside their names.
func (p page) detail(d *judge.Detail) {
	pair := -1
	if d.Expected != "" {
		pair = len(d.Input)
	}
	p.fields(detailFields(d), pair)
}

// fields writes texts beside their names. The two from index pair on, if that is
// not negative, have their first difference coloured.
func (p page) fields(fields []field, pair int) {
	width := widest(fields, func(f field) string { return f.Name }) + len(gap)
	inner := p
	inner.indent += padRight("", width)
	texts := each.Map(fields, func(f field) []string { return inner.fit(f.Text, f.cut) })
	if pair >= 0 {
		p.markDifference(texts[pair], texts[pair+1])
	}
	for i, lines := range texts {
		if len(lines) == 0 {
			lines = []string{p.s.Dim(nothing)}
		}
		name := SafeLine(fields[i].Name)
		p.lines(p.s.Dim(name) + padRight("", width-Width(name)) + lines[0])
		inner.lines(lines[1:]...)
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

// fit turns raw text into safe lines that fit the page.
func (p page) fit(text string, s cut) []string {
	lines := safeLines(text)
	if s.collapse {
		lines = collapseRepeats(lines)
	}
	var fitted []string
	for _, line := range lines {
		if s.clip && !p.full {
			fitted = append(fitted, clip(line, cmp.Or(p.room(), maxPipedInput)))
		} else {
			fitted = append(fitted, wrap(line, p.room())...)
		}
	}
	left := len(fitted) - s.head - s.tail
	if p.full || s.head == 0 || left < 4 {
		return fitted
	}
	note := p.omitted(left)
	if s.tail == 0 && strings.HasSuffix(text, "\n…") {
		// The engine has cut it already, so the count would be too low.
		note = p.s.Dim("… and more lines; -v shows more")
	}
	return slices.Replace(fitted, s.head, s.head+left, note)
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
