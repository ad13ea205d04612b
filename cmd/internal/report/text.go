package report

import (
	"bytes"
	"io"
	"slices"
	"time"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge"
)

type TextOptions struct {
	// Style is asked again for each row, since a terminal may be resized.
	Style func() Style
	// Verbose lists every case, and shortens nothing that the judge kept.
	Verbose bool
}

// Text writes a finished report as a Stream would have.
func Text(w io.Writer, r *Report, options TextOptions) error {
	s := NewStream(w, r, options)
	for _, kind := range []judge.EventKind{judge.Queued, judge.Finished} {
		for i := range r.Results {
			s.Event(judge.Event{Kind: kind, Job: i, Result: &r.Results[i]})
		}
	}
	return s.End(r)
}

// Stream writes the text report while grading goes on. A submission is written
// as soon as it and all before it are done, so the order never depends on which
// ends first; View shows the rest. It is not safe for concurrent use.
type Stream struct {
	w       io.Writer
	options TextOptions
	report  *Report
	err     error
	tables  map[string]*table
	rows    []*row
	// written counts the rows that have gone to w.
	written int

	began                   time.Time
	cases, judged, finished int
}

// row is one submission. Its result has only names until it is done.
type row struct {
	table                  *table
	result                 *judge.Result
	origin                 origin
	started, done, written bool
	// marks has a byte of the grid for each case.
	marks  []byte
	judged int
}

// NewStream returns a stream for one call of Grade on the problems of r, which has
// no results yet. Where w is io.Discard only its View is of use.
func NewStream(w io.Writer, r *Report, options TextOptions) *Stream {
	s := &Stream{w: w, options: options, report: r, tables: map[string]*table{}, began: time.Now()}
	ignoredWidth := 100
	if options.Verbose {
		ignoredWidth = 0
	}
	for _, p := range r.Problems {
		s.tables[p.Slug] = &table{problem: p, notes: slices.Concat(p.Notes, p.uploadNotes(ignoredWidth)), shown: map[string]string{}}
	}
	return s
}

// Event takes the next event of Grade.
func (s *Stream) Event(e judge.Event) {
	if e.Kind == judge.Queued {
		s.queue(e.Job, e.Result)
		return
	}
	r := s.rows[e.Job]
	switch e.Kind {
	case judge.Started:
		r.started = true
	case judge.CaseJudged:
		r.started = true
		r.marks[e.CaseIndex] = markOf(e.Case.Verdict)
		r.judged++
		s.judged++
	case judge.Finished:
		s.judged += len(r.marks) - r.judged
		s.finished++
		r.result, r.done = e.Result, true
		if score := e.Result.Score; score != nil { // an unbounded score's width is not known in advance
			r.table.scoreWidth = max(r.table.scoreWidth, len(scoreText(*score, e.Result.MaxScore)))
		}
		r.marks = each.Map(e.Result.Cases, func(c judge.CaseResult) byte { return markOf(c.Verdict) })
		s.writeReady()
	}
}

func (s *Stream) queue(job int, result *judge.Result) {
	r := &row{table: s.tables[result.Problem], result: result, origin: s.report.origin(job), marks: bytes.Repeat([]byte{markPending}, len(result.Cases))}
	for len(s.rows) <= job {
		s.rows = append(s.rows, nil)
	}
	s.rows[job] = r
	s.cases += len(r.marks)
	r.table.add(r)
}

func (s *Stream) Err() error { return s.err }

// End writes what follows the last row.
func (s *Stream) End(r *Report) error {
	var b bytes.Buffer
	if s.written > 0 {
		b.WriteByte('\n')
	}
	style := s.options.Style()
	if len(r.Problems) > 1 {
		standings(&b, style, r)
	}
	writeMarks(&b, style, r)
	writeSkipped(&b, style, r.Results)
	if !slices.ContainsFunc(r.Problems, func(p Problem) bool { return s.tables[p.Slug].isClass() }) {
		writeRecap(&b, style, r)
	}
	WriteSummary(&b, style, r)
	s.flush(&b)
	return s.err
}

func (s *Stream) writeReady() {
	var b bytes.Buffer
	for ; s.written < len(s.rows) && s.rows[s.written].done; s.written++ {
		if s.w != io.Discard {
			s.writeRow(&b, s.before(s.written), s.rows[s.written])
		}
	}
	s.flush(&b)
}

func (s *Stream) before(i int) *row {
	if i == 0 {
		return nil
	}
	return s.rows[i-1]
}

func (s *Stream) writeRow(b *bytes.Buffer, above, r *row) {
	style, t := s.options.Style(), r.table
	l := t.layout(style)
	for _, line := range append(l.headings(above, r), l.row(r)) {
		b.WriteString(line + "\n")
	}
	r.written, t.writtenShape = true, l.rowShape
	class := t.isClass()
	e := explainer{page: page{w: b, s: style, indent: blockIndent, full: s.options.Verbose}, table: t}
	brief := class && r.result.Folder == "" && !s.options.Verbose
	if !brief {
		for _, line := range r.origin.Lines() {
			e.prose(SafeLine(line), style.Dim)
		}
	}
	e.explain(r.result, brief)
	if class && r == t.rows[len(t.rows)-1] {
		results := each.Map(t.rows, func(r *row) judge.Result { return *r.result })
		b.WriteByte('\n')
		classSummary(b, style, results)
	}
}

func (s *Stream) flush(b *bytes.Buffer) {
	if s.err == nil && b.Len() > 0 {
		_, s.err = b.WriteTo(s.w)
	}
}
