package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge"
)

type Verifications struct {
	Format   int            `json:"format"`
	Sandbox  string         `json:"sandbox"`
	Problems []Verification `json:"problems"`
	Verbose  bool           `json:"-"`
}

type Verification struct {
	judge.Verification
	Title string `json:"-"`
	Cases int    `json:"-"`
}

// Without -v these keep a report to about one screen.
const (
	maxDetails     = 5
	maxDetailLines = 6
	// verifyPipeWidth is where lists of cases are cut when there is no terminal.
	verifyPipeWidth = 120
)

func (all *Verifications) WriteText(w io.Writer, s Style) {
	for i, v := range all.Problems {
		if i > 0 {
			fmt.Fprintln(w)
		}
		page{w: w, s: s, indent: "          ", full: all.Verbose}.verification(v)
	}
}

func (p page) verification(v Verification) {
	slug := SafeLine(v.Problem)
	fmt.Fprintf(p.w, "%s%s   %s\n", p.s.Bold(slug), titleAfter(v.Problem, v.Title), p.s.Dim(human.Count(v.Cases, "case")))
	tally := map[string]int{}
	for _, f := range v.Findings {
		tally[f.Status]++
		p.finding(f)
	}
	p.catches(v.Catches)
	switch {
	case !v.Fit:
		fmt.Fprintf(p.w, "%s: %s failed\n", p.s.Bad(slug+" is not fit to publish"), human.Count(tally["error"], "check"))
	case tally["advice"] > 0:
		fmt.Fprintf(p.w, "%s, with advice from %s\n", p.s.Good(slug+" is fit to publish"), human.Count(tally["advice"], "check"))
	default:
		fmt.Fprintln(p.w, p.s.Good(slug+" is fit to publish"))
	}
}

func (p page) finding(f judge.Finding) {
	paint := map[string]func(string) string{"ok": p.s.Good, "advice": p.s.Warn, "error": p.s.Bad, "skipped": p.s.Dim}[f.Status]
	fmt.Fprintf(p.w, "  %s %-12s %s\n", paint(padRight(f.Status, 7)), f.Check, SafeLine(f.Summary))
	for _, detail := range p.firstOf(f.Details, maxDetails) {
		for _, line := range p.firstOf(strings.Split(Safe(detail), "\n"), maxDetailLines) {
			if f.Status != "ok" || p.full {
				p.prose(line, nil)
			} else {
				p.lines(p.s.Dim(clip(line, cmp.Or(p.room(), math.MaxInt))))
			}
		}
	}
	if f.Hint != "" {
		p.prose("hint: "+f.Hint, nil)
	}
}

// firstOf cuts a list short, unless that would hide only one line.
func (p page) firstOf(lines []string, n int) []string {
	if p.full || len(lines) <= n+1 {
		return lines
	}
	return append(lines[:n:n], fmt.Sprintf("… and %d more (-v lists them)", len(lines)-n))
}

// catches lists each wrong submission with the cases that it fails.
func (p page) catches(catches []judge.Catch) {
	if len(catches) == 0 {
		return
	}
	const label = "wrong submission"
	column := max(len(label), widest(catches, func(c judge.Catch) string { return c.Submission }))
	fmt.Fprintln(p.w, p.s.Dim("  "+padRight(label, column)+"       caught by"))
	for _, c := range catches {
		row := fmt.Sprintf("  %s  %-3s  ", padRight(SafeLine(c.Submission), column), c.Verdict)
		cases, more := fitNames(c.Cases, " · ", " +%d", cmp.Or(p.s.Width, verifyPipeWidth)-Width(row))
		switch {
		case len(c.Cases) == 0:
			cases = p.s.Bad("no case")
		case p.full:
			cases, more = SafeLine(strings.Join(c.Cases, " · ")), ""
		}
		fmt.Fprintln(p.w, row+cases+p.s.Dim(more))
	}
}
