package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge"
)

var (
	//go:embed html.tmpl
	htmlTemplate string
	//go:embed html.css
	htmlStyle string
	//go:embed html.js
	htmlScript string
)

// HTML writes one page that needs nothing else. Its policy lets the browser run
// that page's own script and style, by their hashes, and load nothing.
func HTML(w io.Writer, r *Report) error {
	page := template.Must(template.New("page").Funcs(templateFuncs).Parse(htmlTemplate))
	view := htmlPage{
		Report: r, Standings: rank(r), Took: millis(r.Elapsed.Seconds() * 1000),
		Style: template.CSS(htmlStyle), Script: template.JS(htmlScript),
		Policy: fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; base-uri 'none'; form-action 'none'",
			sourceHash(htmlStyle), sourceHash(htmlScript)),
	}
	for i, p := range r.Problems {
		view.Sections = append(view.Sections, htmlSectionOf(fmt.Sprintf("p%d", i+1), p, r.ResultsOf(p.Slug)))
	}
	return page.Execute(w, view)
}

func sourceHash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

type htmlPage struct {
	*Report
	Policy, Took string
	Style        template.CSS
	Script       template.JS
	Standings    []standing
	Sections     []htmlSection
}

type htmlSection struct {
	Problem
	ID string
	// Columns are the cases that were selected.
	Columns  []judge.CaseResult
	Rows     []htmlRow
	Verdicts verdictCounts
	Scores   *scorePlot
	Times    *timePlot
	Hardest  []hardCase
	Mistakes []sharedMistake
}

type htmlRow struct {
	*judge.Result
	CPUMillis float64
	MemoryKiB int64
	// Note says how the verdict compares with that of the submission's folder.
	Note string
	// Cells has an element for each of the section's Columns.
	Cells []judge.CaseResult
	// Shown are the cases that have a Detail, and Others the remaining failures.
	Shown, Others []judge.CaseResult
}

func (r htmlRow) HasDetails() bool {
	return r.Message != "" || len(r.Parts)+len(r.Groups)+len(r.Shown)+len(r.Others) > 0
}

func (s htmlSection) Span() int { return 6 + len(s.Columns) }

func htmlSectionOf(id string, p Problem, results []judge.Result) htmlSection {
	const listed = 8
	s := htmlSection{Problem: p, ID: id, Verdicts: countVerdicts(results), Scores: plotScores(results), Times: plotTimes(results)}
	for i := range results {
		if len(results[i].Cases) > len(s.Columns) {
			s.Columns = results[i].Cases
		}
	}
	for i := range results {
		s.Rows = append(s.Rows, htmlRowOf(&results[i], len(s.Columns)))
	}
	if len(results) > 1 {
		hardest := hardestCases(results)
		mistakes, _ := sharedMistakes(results)
		s.Hardest, s.Mistakes = hardest[:min(len(hardest), listed)], mistakes[:min(len(mistakes), listed)]
	}
	return s
}

func htmlRowOf(r *judge.Result, columns int) htmlRow {
	row := htmlRow{Result: r, Cells: slices.Clone(r.Cases)}
	row.CPUMillis, row.MemoryKiB = peak(r.Cases)
	for len(row.Cells) < columns {
		row.Cells = append(row.Cells, judge.CaseResult{Verdict: judge.SKIP})
	}
	switch outcome := OutcomeOf(r); {
	case outcome == FailedAsExpected:
		row.Note = "as expected"
	case outcome == Failed && r.Folder != "":
		row.Note = "unexpected"
	}
	for _, c := range r.Cases {
		if len(shownFields(c.Detail)) > 0 {
			row.Shown = append(row.Shown, c)
		} else if c.Verdict.Failed() {
			row.Others = append(row.Others, c)
		}
	}
	return row
}

// htmlMark is a case's sign in the grid, so that colour is never the only signal.
func htmlMark(v judge.Verdict) string {
	return htmlMarks.Replace(string(markOf(v)))
}

var htmlMarks = strings.NewReplacer(string(markPassed), "·", string(markSkipped), "–", string(markPending), "–")
