package board

import (
	"cmp"
	"slices"

	"github.com/gavel/gavel/cmd/internal/board/catalog"
	"github.com/gavel/gavel/cmd/internal/board/standings"
	"github.com/gavel/gavel/cmd/internal/store"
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
	// Result may be set while it is pending, with a verdict and perhaps no score.
	Result *judge.Result
	// Cases have no verdict where they have not run yet.
	Cases []judge.CaseResult
	// Held says that the submission waits because its problem is gone or cannot be judged.
	Held    bool
	Trial   bool
	Changes []change
	// Firsts are the parts that this submission was its sender's first to solve.
	Firsts []standings.Standing
	// Card is the problem with the sender's progress, unless the problem is gone.
	Card *card
	// Limited says that a contest hides all cases but the samples.
	Limited bool
}

func (p panel) Pending() bool { return p.Status == "queued" || p.Status == "running" }

func (p panel) Passed() int {
	return each.Count(p.Cases, func(c judge.CaseResult) bool { return c.Verdict == judge.AC })
}

// PartsSolved names the parts that a result got right although it failed as a whole.
func (p panel) PartsSolved() (names []string) {
	if p.Result == nil || p.Result.Verdict == judge.AC || store.Failed(p.Result.Verdict) {
		return nil
	}
	for _, part := range p.Result.Parts {
		if part.Verdict == judge.AC {
			names = append(names, part.Name)
		}
	}
	return names
}

// FailsOnly reports whether some cases failed, and all that may are samples, or all hidden.
func (p panel) FailsOnly(samples bool) bool {
	fails, open := map[bool]bool{}, map[bool]bool{}
	for _, c := range p.Cases {
		if !slices.Contains([]judge.Verdict{"", judge.AC, judge.SKIP, judge.CE, judge.JE}, c.Verdict) {
			fails[c.Sample] = true
		}
		open[c.Sample] = open[c.Sample] || c.Verdict == ""
	}
	return fails[samples] && !fails[!samples] && !open[!samples]
}

// Unfolded is the index of the case whose detail is shown at once: the first
// failure that has one, or the first case of a run that passed.
func (p panel) Unfolded() int {
	i := slices.IndexFunc(p.Cases, func(c judge.CaseResult) bool { return c.Verdict != judge.AC && (c.Detail != nil || c.Hint != "") })
	if i < 0 && p.Status == "ran" && len(p.Cases) == 1 {
		return 0
	}
	return i
}

func (p panel) Earned() int {
	return each.Sum(p.Firsts, func(first standings.Standing) int { return first.XP })
}

func notYetRun(v Viewer, entry *catalog.Entry) []judge.CaseResult {
	var cases []judge.CaseResult
	for _, c := range v.cases(entry) {
		cases = append(cases, judge.CaseResult{Name: c.Name, Sample: c.Sample})
	}
	return cases
}

func (b *Board) submissionPanel(v Viewer, sub submission) panel {
	p := panel{Submission: sub.ID, Status: sub.Status, Result: cmp.Or(sub.Result, sub.Settled), Trial: sub.Trial, Changes: sub.Changes, Limited: v.limited(sub.Problem)}
	entry := b.catalog.Lookup(sub.Problem)
	p.Held = sub.Status == "queued" && (entry == nil || entry.Fault() != nil)
	if entry != nil && entry.Problem != nil {
		p.Cases, p.Card = notYetRun(v, entry), new(b.card(v, sub.User, entry))
		for _, standing := range p.Card.Standings {
			if standing.Solve.Submission == sub.ID && p.Result != nil {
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
