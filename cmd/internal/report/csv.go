package report

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/judge"
)

// CSV writes a header and a row for each result, or with marks for each student, in plain UTF-8.
func CSV(w io.Writer, r *Report) error {
	var subscores []string
	for i := range r.Results {
		for _, s := range subscoresOf(&r.Results[i]) {
			if !slices.Contains(subscores, s.Name) {
				subscores = append(subscores, s.Name)
			}
		}
	}
	header := []string{"problem", "submission", "language", "verdict", "score", "max_score",
		"submitter", "as_expected", "passed", "cases", "cpu_ms", "memory_kib", "first_failure"}
	for _, name := range subscores {
		header = append(header, csvText(name))
	}
	withMarks := r.marks != nil
	withOrigins := withMarks || slices.ContainsFunc(r.Origins, isNotable)
	if withOrigins {
		header = append(header, originColumns...)
	}
	if withMarks {
		header = append(header, markColumns...)
	}
	_, err := fmt.Fprintln(w, strings.Join(append(header, "message"), ","))
	for e := range r.entries() {
		row, extra := csvRow(e.result, subscores), []string(nil)
		if withOrigins {
			extra = e.origin.cells()
		}
		if withMarks {
			extra = append(extra, e.mark.cells()...)
		}
		if err == nil {
			_, err = fmt.Fprintln(w, strings.Join(slices.Insert(row, len(row)-1, each.Map(extra, csvText)...), ","))
		}
	}
	return err
}

// CSVFile is CSV for a file that a spreadsheet will open. Excel takes a file for
// UTF-8 only if it starts with a byte order mark, which breaks scripts; so there
// is one only here, and only when some text needs it.
func CSVFile(w io.Writer, r *Report) error {
	var b bytes.Buffer
	if err := CSV(&b, r); err != nil {
		return err
	}
	_, err := w.Write(forSpreadsheet(b.Bytes()))
	return err
}

func forSpreadsheet(text []byte) []byte {
	if utf8.RuneCount(text) != len(text) {
		return append([]byte("\uFEFF"), text...)
	}
	return text
}

// CSVTable returns rows of text as plain UTF-8, or as a file for a spreadsheet.
func CSVTable(rows [][]string, asFile bool) (text []byte) {
	for _, row := range rows {
		text = fmt.Appendln(text, strings.Join(each.Map(row, csvText), ","))
	}
	if asFile {
		return forSpreadsheet(text)
	}
	return text
}

func csvRow(r *judge.Result, subscores []string) []string {
	var score, cpu, memory, failure string
	if r.Score != nil {
		score = decimal(*r.Score, 2)
	}
	if ran(r) {
		cpuMillis, memoryKiB := peak(r.Cases)
		cpu, memory = decimal(cpuMillis, 1), strconv.FormatInt(memoryKiB, 10)
	}
	if c := firstFailure(r); c != nil {
		failure = c.Name
	}
	row := []string{csvText(r.Problem), csvText(r.Submission), csvText(r.Language), string(r.Verdict),
		score, decimal(r.MaxScore, 2), csvText(r.Submitter), strconv.FormatBool(r.AsExpected),
		strconv.Itoa(casesPassed(r)), strconv.Itoa(len(r.Cases)), cpu, memory, csvText(failure)}
	own := subscoresOf(r)
	for _, name := range subscores {
		cell := ""
		if i := slices.IndexFunc(own, func(s judge.Subscore) bool { return s.Name == name }); i >= 0 && r.Score != nil {
			cell = decimal(own[i].Score, 2)
		}
		row = append(row, cell)
	}
	message := headline(r)
	if note := scoreNote(r); note != "" {
		message = note + ": " + message
	}
	return append(row, csvText(message))
}

// formulaStart finds where a spreadsheet could start a formula: at the start of a
// cell, or after a semicolon, which separates cells in much of Europe. East Asian
// versions accept the full-width signs too.
var formulaStart = lazy.Regexp(`(^|;)([\pZ"]*[-=+@－＝＋＠])`)

// csvText makes one cell of s. Unlike encoding/csv it quotes a semicolon too, at which
// LibreOffice would otherwise start a new column.
func csvText(s string) string {
	s = formulaStart().ReplaceAllString(SafeLine(s), "$1'$2")
	if strings.ContainsAny(s, `,;"`) || s != strings.TrimSpace(s) {
		return `"` + strings.ReplaceAll(s, `"`, `""`) + `"`
	}
	return s
}
