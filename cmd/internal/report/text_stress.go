package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge"
)

type Stress struct {
	Format int   `json:"format"`
	Seed   int64 `json:"seed"`
	judge.Stressed
	Job     judge.Job `json:"-"`
	Verbose bool      `json:"-"`
}

func (r *Stress) WriteText(w io.Writer, s Style) {
	block := page{w: w, s: s, indent: rowIndent, full: true}
	head := s.Bold(SafeLine(r.Job.Problem.Slug)) + "  " + SafeLine(r.Job.Submission.Name)
	tally := fmt.Sprintf("%s · seed %d", human.Count(r.Runs, "run"), r.Seed)
	if r.Skipped > 0 {
		tally += fmt.Sprintf(" · %d skipped", r.Skipped)
	}
	switch r.Verdict {
	case "":
		fmt.Fprintf(w, "%s  %s in %s\n", head, s.Good("no failure"), tally)
		return
	case judge.CE:
		fmt.Fprintf(w, "%s  %s\n\n", head, s.Verdict(judge.CE))
		block.prose(r.Message, nil)
		return
	}
	fmt.Fprintf(w, "%s  %s after %s\n\n", head, s.Verdict(r.Verdict), tally)
	block.prose(r.Message, nil)
	detail := *r.Detail
	if !r.Verbose {
		detail.Transcript = ""
	}
	block.detail(&detail)
	fmt.Fprintln(w)
	for _, remark := range r.remarks() {
		fmt.Fprintln(w, s.Dim(SafeLine(remark)))
	}
}

func (r *Stress) remarks() (remarks []string) {
	p := r.Job.Problem
	if r.Generator != nil {
		remarks = append(remarks, "The generator prints this input for the arguments "+strings.Join(r.Generator, " ")+".")
	}
	if p.Interactive && !r.Verbose {
		remarks = append(remarks, "Add -v to see the interaction.")
	}
	if !r.Minimal {
		remarks = append(remarks, "Shrinking stopped at its limit, so a smaller input may fail too.")
	}
	if r.Saved == "" {
		return append(remarks, "Add --save NAME to keep it as a case.")
	}
	return append(remarks, "Saved as case "+savedCase(r.Saved, r.Groups)+".")
}

func savedCase(name string, groups []string) string {
	if len(groups) == 0 {
		return strconv.Quote(name)
	}
	return fmt.Sprintf("%q (in %s)", name, strings.Join(groups, ", "))
}
