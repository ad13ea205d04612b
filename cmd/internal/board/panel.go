package board

import (
	"slices"

	"github.com/gavel/gavel/cmd/internal/board/catalog"
	"github.com/gavel/gavel/cmd/internal/board/standings"
	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge"
)

// panel shows cases and their verdicts: before any run, while a submission is
// judged, and afterwards.
type panel struct {
	// Submission is 0 for a run, and before one.
	Submission int64
	// Status is that of the submission, "ran" after a run, and else empty.
	Status string
	Result *judge.Result
	// Cases have no verdict where they have not run yet.
	Cases []judge.CaseResult
	// Exact says that no figure is rounded.
	Exact bool
	// Firsts are the parts that this submission was its sender's first to solve.
	Firsts []standings.Standing
	// Card is the problem with the sender's progress, unless the problem is gone.
	Card *card
}

func (p panel) Pending() bool { return p.Status == "queued" || p.Status == "running" }

func (p panel) Passed() int {
	return each.Count(p.Cases, func(c judge.CaseResult) bool { return c.Verdict == judge.AC })
}

// Unfolded is the index of the case whose detail is shown at once: the first
// failure that has one, or the first case of a run that passed.
func (p panel) Unfolded() int {
	i := slices.IndexFunc(p.Cases, func(c judge.CaseResult) bool { return c.Verdict != judge.AC && c.Detail != nil })
	if i < 0 && p.Status == "ran" && len(p.Cases) == 1 {
		return 0
	}
	return i
}

func (p panel) Earned() int {
	return each.Sum(p.Firsts, func(first standings.Standing) int { return first.XP })
}

func notYetRun(entry *catalog.Entry) []judge.CaseResult {
	var cases []judge.CaseResult
	for _, c := range entry.Cases() {
		cases = append(cases, judge.CaseResult{Name: c.Name, Sample: c.Sample})
	}
	return cases
}

func (b *Board) submissionPanel(r *request, sub submission) panel {
	p := panel{Submission: sub.ID, Status: sub.Status, Result: sub.Result, Exact: r.user.Admin}
	if entry := b.catalog.Lookup(sub.Problem); entry != nil && entry.Problem != nil {
		p.Cases, p.Card = notYetRun(entry), new(b.card(sub.User, entry))
		for _, standing := range p.Card.Standings {
			if standing.Solve.Submission == sub.ID && sub.Result != nil {
				p.Firsts = append(p.Firsts, standing)
			}
		}
	}
	for i, c := range sub.judged {
		if i < len(p.Cases) {
			p.Cases[i] = c
		}
	}
	if sub.Result != nil {
		p.Cases = sub.Result.Cases
	}
	return p
}
