package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/human"
)

// writeMarks writes each problem's marks, a student a row, and what did not match.
func writeMarks(w io.Writer, s Style, r *Report) {
	const maxNameWidth = 32
	for _, b := range r.books() {
		facts := []string{SafeLine(b.Problem)}
		if b.OutOf > 0 {
			facts = append(facts, "out of "+decimal(b.OutOf, 2))
		}
		if b.Column != "" {
			facts = append(facts, `column "`+SafeLine(b.Column)+`"`)
		}
		fmt.Fprintf(w, "%s  %s\n\n", s.Bold("Marks"), s.Dim(strings.Join(facts, " · ")))
		table := [][]string{{"student", "id", "score", "mark", ""}}
		for _, m := range b.Students {
			table = append(table, []string{clip(SafeLine(m.Student), maxNameWidth), clip(SafeLine(m.ID), maxNameWidth),
				scoreOrDash(m.Score), scoreOrDash(m.Mark), SafeLine(m.Remark)})
		}
		if !slices.ContainsFunc(b.Students, func(m studentMark) bool { return m.ID != "" }) {
			table[0][1] = ""
		}
		writeTable(w, s, table, 0, 4)
		fmt.Fprintln(w)
		b.writeUnmatched(w, s)
	}
}

// WriteUnmatched writes what follows each table of marks, for a run whose report is not text.
func WriteUnmatched(w io.Writer, s Style, r *Report) {
	for _, b := range r.books() {
		b.writeUnmatched(w, s)
	}
}

func (b *book) writeUnmatched(w io.Writer, s Style) {
	list := func(heading string, lines []string) {
		if len(lines) == 0 {
			return
		}
		page{w: w, s: s}.prose(heading, s.Warn)
		for _, line := range lines {
			page{w: w, s: s, indent: rowIndent}.prose(SafeLine(line), nil)
		}
		fmt.Fprintln(w)
	}
	var reasons []string
	for _, u := range b.Unmatched {
		reasons = append(reasons, u.Submission+": "+u.Reason)
	}
	list(fmt.Sprintf("%s: %s without a submission", b.Problem, human.Count(len(b.Missing), "student")), b.Missing)
	list(fmt.Sprintf("%s: %s without a student", b.Problem, human.Count(len(reasons), "submission")), reasons)
	for _, warning := range b.Warnings {
		page{w: w, s: s}.prose("warning: "+warning, s.Warn)
		fmt.Fprintln(w)
	}
}
