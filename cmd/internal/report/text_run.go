package report

import (
	"fmt"
	"io"

	"github.com/gavel/gavel/judge"
)

// Run is the report of gavel run.
type Run struct {
	Format int `json:"format"`
	// Unchecked, where set, says why there is no answer. AC then means only that it ran.
	Unchecked string       `json:"unchecked,omitempty"`
	Result    judge.Result `json:"result"`
}

// WriteText writes the text report.
func (r *Run) WriteText(w io.Writer, s Style) {
	result, block := &r.Result, page{w: w, s: s, indent: rowIndent, full: true}
	verdict := s.Verdict(result.Verdict)
	if r.Unchecked != "" && result.Verdict == judge.AC {
		verdict = "ran"
	}
	head := s.Bold(SafeLine(result.Problem)) + gap + SafeLine(result.Submission) + gap + verdict
	if !ran(result) || result.Verdict == judge.CE {
		fmt.Fprintf(w, "%s\n\n", head)
		block.prose(result.Message, nil)
		return
	}
	c := &result.Cases[0]
	fmt.Fprintf(w, "%s%s\n\n", head, s.Dim(gap+millis(c.CPUMillis)+gap+Bytes(c.MemoryKiB<<10)))
	explainer{page: block}.caseMessage(c)
	detail := *gotOrNothing(*c)
	if detail.Input = nil; c.Verdict != judge.AC && c.Verdict != judge.WA && detail.Got == "" {
		detail.Got, detail.Printed = detail.Printed, ""
	}
	block.detail(&detail)
	block.prose(result.BuildNotes, nil)
	if r.Unchecked != "" {
		fmt.Fprintf(w, "\n%s\n", s.Dim("Not checked: "+SafeLine(r.Unchecked)+"."))
	}
}
