package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/problem"
)

const blockIndent = "      "

// explainer writes the block below a row.
type explainer struct {
	page
	table *table
}

// explain says why a submission got its verdict. When brief, it does so only for
// judge errors, entries that were not graded, and failures with full marks.
func (e explainer) explain(r *judge.Result, brief bool) {
	e.prose(scoreNote(r), e.s.Warn)
	switch outcome := OutcomeOf(r); {
	case outcome == Skipped: // each reason is listed once, at the end
	case outcome == NotGraded:
		e.prose(r.Message, e.s.Dim)
	case outcome == JudgeError:
		e.failure(r)
	case brief:
	case e.full:
		e.subscores(r)
		e.expectation(r)
		e.message(r)
		e.everyCase(r)
	case outcome == Failed:
		e.subscores(r)
		e.expectation(r)
		e.failure(r)
	case r.Folder == "partially_accepted":
		e.subscores(r)
	case outcome == Accepted:
		e.message(r)
	}
	if !brief {
		e.lines(e.fit(r.BuildNotes, compilerCut)...)
	}
}

func (e explainer) expectation(r *judge.Result) {
	if shouldFail(r) && !r.AsExpected && (messageOf(r) == "" || r.Verdict == judge.CE) {
		e.prose(fmt.Sprintf("got %s, which is not what %s/ calls for", r.Verdict, r.Folder), e.s.Bad)
	}
}

func (e explainer) subscores(r *judge.Result) {
	if !ran(r) || r.Verdict == judge.CE {
		return
	}
	var items []item
	for _, sub := range subscoresOf(r) {
		name, points := SafeLine(sub.Name)+" ", " "+decimal(sub.Score, 2)+"/"+decimal(sub.MaxScore, 2)
		items = append(items, item{name + string(sub.Verdict) + points, name + e.s.Verdict(sub.Verdict) + points})
	}
	e.list(items)
}

// message shows what was said of the submission as a whole, as by its compiler.
func (e explainer) message(r *judge.Result) {
	text := messageOf(r)
	// Warnings must not push the first error out of sight.
	lines := strings.SplitAfter(text, "\n")
	first := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "error") })
	if !e.full && r.Verdict == judge.CE && first > compilerCut.head/2 {
		e.lines(e.omitted(first))
		text = strings.Join(lines[first:], "")
	}
	e.lines(e.fit(text, compilerCut)...)
}

// failure shows the first failing case, unless another submission's was the same.
func (e explainer) failure(r *judge.Result) {
	c := firstFailure(r)
	key := r.Message
	if c != nil && r.Verdict != judge.CE {
		key += fmt.Sprintf("\x00%q", []any{c.Name, c.Verdict, c.Message, shownFields(c.Detail)})
	}
	if other, ok := e.table.shown[key]; ok && key != "" {
		if c == nil || r.Verdict == judge.CE {
			e.prose("the same message as "+SafeLine(other), e.s.Dim)
		} else {
			e.prose(SafeLine(c.Name)+": the same as "+SafeLine(other), e.s.Dim)
		}
		return
	}
	e.table.shown[key] = r.Submission
	if c == nil || r.Verdict == judge.CE || c.Message != r.Message {
		e.message(r)
	}
	if c != nil && r.Verdict != judge.CE {
		e.failedCase(r, c)
	}
}

func (e explainer) failedCase(r *judge.Result, c *judge.CaseResult) {
	e.prose(SafeLine(c.Name), e.s.Bold)
	cases := e.table.problem.Cases
	if i := slices.IndexFunc(cases, func(p problem.Case) bool { return p.Name == c.Name }); i >= 0 {
		e.prose(cases[i].Note, e.s.Dim)
	}
	e.caseMessage(c)
	if c.Detail == nil {
		return
	}
	d := shownDetail(c)
	// A long input is shown only once.
	key := "input\x00" + c.Name
	if other, ok := e.table.shown[key]; !ok {
		e.table.shown[key] = r.Submission
	} else if strings.Count(fieldsText(detailFields(&judge.Detail{Input: d.Input}), ""), "\n") > 3 {
		d.Input = []judge.Field{{Name: "input", Text: "(as above, for " + other + ")"}}
	}
	e.detail(d)
}

// shownDetail is a copy of the case's detail, without the answer where the run
// ended before it gave one.
func shownDetail(c *judge.CaseResult) *judge.Detail {
	d := *cmp.Or(c.Detail, &judge.Detail{})
	if c.Verdict != judge.WA && d.Got == "" {
		d.Expected = ""
	}
	return &d
}

// caseMessage leaves out a message that says no more than the detail below it.
func (e explainer) caseMessage(c *judge.CaseResult) {
	d := c.Detail
	if d == nil || c.Message != "expected "+strings.TrimSpace(d.Expected)+", got "+strings.TrimSpace(d.Got) {
		e.prose(SafeLine(c.Message), nil)
	}
	if c.Hint != "" {
		e.prose("hint: "+c.Hint, e.s.Warn)
	}
}

func (e explainer) everyCase(r *judge.Result) {
	if !ran(r) || r.Verdict == judge.CE {
		return
	}
	inner := e
	inner.indent += "    "
	for i := range r.Cases {
		c := &r.Cases[i]
		usage := padLeft(millis(c.CPUMillis), timeWidth) + gap + padLeft(Bytes(c.MemoryKiB<<10), memoryWidth)
		if c.Verdict == judge.SKIP {
			usage = padLeft("", len(usage))
		}
		cached := ""
		if c.Cached {
			cached = gap + "cached"
		}
		e.lines(e.s.Verdict(c.Verdict) + padLeft("", len("SKIP ")-len(c.Verdict)) + e.s.Dim(usage) +
			gap + e.s.Bold(SafeLine(c.Name)) + e.s.Dim(cached))
		inner.caseMessage(c)
		inner.detail(shownDetail(c))
	}
}

func (s Style) Verdict(v judge.Verdict) string {
	switch v {
	case judge.AC:
		return s.Good(string(v))
	case judge.SKIP:
		return s.Dim(string(v))
	}
	return s.Bad(string(v))
}
