package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"iter"
	"maps"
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
	cells := 0
	for i := range r.Results {
		cells += len(r.Results[i].Cases)
	}
	for i, p := range r.Problems {
		start, end := r.rangeOf(p.Slug)
		section := htmlSectionOf(fmt.Sprintf("p%d", i+1), p, r.Results[start:end])
		section.Compact = cells > maxCells
		section.report, section.start = r, start
		view.Sections = append(view.Sections, section)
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

// maxCells is the most cases that get a table cell each. Browsers are very slow
// to lay out larger tables.
const maxCells = 50_000

type htmlSection struct {
	Problem
	ID      string
	Results []judge.Result
	// start is the index of the first of those in the report.
	report *Report
	start  int
	// Columns are the cases that were selected.
	Columns  []judge.CaseResult
	Verdicts verdictCounts
	Scores   *scorePlot
	Times    *timePlot
	Hardest  []hardCase
	Mistakes []sharedMistake
	// Compact shows a row's marks as one line of text, and lists only the failures
	// that have a Detail.
	Compact bool
}

type htmlRow struct {
	*judge.Result
	Origin    origin
	Student   string
	Sources   []htmlSource
	CPUMillis float64
	MemoryKiB int64
	// Note says how the verdict compares with that of the submission's folder.
	Note string
	// Cells has an element for each of the section's Columns. A compact section has
	// Marks instead, in pieces that one table cell can span.
	Cells []judge.CaseResult
	Marks [][]string
	// Shown are the cases that have a Detail, and Others the remaining failures.
	Shown, Others []judge.CaseResult
}

// HasDetails says that there is more to show than the row.
func (r htmlRow) HasDetails() bool { return r.HasRemarks() || r.Sources != nil }

// HasRemarks says that there is something to show beside the source.
func (r htmlRow) HasRemarks() bool {
	return r.Message != "" || r.Student != "" || r.BuildNotes != "" || r.Origin.ID != "" || len(r.Origin.LeftOut)+len(r.Parts)+len(r.Groups)+len(r.Shown)+len(r.Others) > 0
}

// UploadNotes sum up how the submissions were read.
func (s htmlSection) UploadNotes() []string { return s.uploadNotes(0) }

// Marks is nil where none were given.
func (s htmlSection) Marks() *book { return s.book() }

// AllVerdicts has those of submissions, and those that only cases got.
func (s htmlSection) AllVerdicts() []judge.Verdict {
	counts := maps.Clone(s.Verdicts)
	for i := range s.Results {
		for _, c := range s.Results[i].Cases {
			if c.Verdict != judge.SKIP {
				counts[c.Verdict]++
			}
		}
	}
	return counts.Seen()
}

func (s htmlSection) Span() int { return 6 + len(s.Columns) }

func htmlSectionOf(id string, p Problem, results []judge.Result) htmlSection {
	const listed = 8
	s := htmlSection{Problem: p, ID: id, Results: results, Verdicts: countVerdicts(results), Scores: plotScores(results), Times: plotTimes(results)}
	for i := range results {
		if len(results[i].Cases) > len(s.Columns) {
			s.Columns = results[i].Cases
		}
	}
	if len(results) > 1 {
		hardest := hardestCases(results)
		mistakes, _ := sharedMistakes(results)
		s.Hardest, s.Mistakes = hardest[:min(len(hardest), listed)], mistakes[:min(len(mistakes), listed)]
	}
	return s
}

// Rows makes each row as it is written.
func (s htmlSection) Rows() iter.Seq[htmlRow] {
	return func(yield func(htmlRow) bool) {
		for i := 0; i < len(s.Results) && yield(s.row(i)); i++ {
		}
	}
}

func (s htmlSection) row(index int) htmlRow {
	r := &s.Results[index]
	at := s.start + index
	row := htmlRow{Result: r, Origin: s.report.origin(at), Student: s.report.student(at)}
	if all := s.report.Sources; at < len(all) {
		row.Sources = htmlSources(all[at], r.Language, min(maxOneSource, maxPageSource/len(all)))
	}
	row.CPUMillis, row.MemoryKiB = peak(r.Cases)
	switch outcome := OutcomeOf(r); {
	case outcome == FailedAsExpected:
		row.Note = "as expected"
	case outcome == Failed && r.Folder != "":
		row.Note = "unexpected"
	}
	var marks []string
	for i := range s.Columns {
		c := judge.CaseResult{Verdict: judge.SKIP}
		if i < len(r.Cases) {
			c = r.Cases[i]
		}
		if s.Compact {
			marks = append(marks, htmlMark(c.Verdict))
		} else {
			row.Cells = append(row.Cells, c)
		}
		if len(shownFields(c.Detail)) > 0 {
			row.Shown = append(row.Shown, c)
		} else if c.Verdict.Failed() && !s.Compact {
			row.Others = append(row.Others, c)
		}
	}
	const maxColspan = 1000
	row.Marks = slices.Collect(slices.Chunk(marks, maxColspan))
	return row
}

// htmlMark is a case's sign in the grid, so that colour is never the only signal.
func htmlMark(v judge.Verdict) string {
	return htmlMarks.Replace(string(markOf(v)))
}

var htmlMarks = strings.NewReplacer(string(markPassed), "·", string(markSkipped), "–", string(markPending), "–")
