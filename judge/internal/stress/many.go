package stress

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
)

const (
	// Without a bound from the user, each of many solutions gets at least this many small
	// inputs and this many others, however long that takes.
	minSmallInputs, minOtherInputs = 100, 8
	// shrinkTimeFactor times what a WA or RE took is enough for a smaller input.
	shrinkTimeFactor = 10
	// progressSteps is the Total of a search, whose end may be a time.
	progressSteps = 1000
)

// Suspect is a built solution that the cases accept.
type Suspect struct {
	Name     string
	Solution *runner.Solution
	// Original, where set, is what it is a mutant of.
	Original *Suspect
}

// searchFor allows more than the time limit, so that a TLE is still one as a case.
func (s *Session) searchFor(suspect Suspect) *search {
	limit := suspect.Solution.Time
	return &search{
		Session: s, name: suspect.Name, original: suspect.Original, limit: limit,
		submission: suspect.Solution.WithTime(time.Duration(float64(limit) * slowMargin)),
	}
}

func (s *search) hasFailed() bool { return s.failure != nil }
func (s *search) timesOut() bool  { return s.failure != nil && s.failure.outcome.Verdict == spec.TLE }

// findAll gives the first half of its time to small inputs: one large input on many solutions
// could take all of it. What has been spent elsewhere comes off that time.
func (s *Session) findAll(ctx context.Context, solutions []*search, spent time.Duration) error {
	small, rest := round{smallOnly: true}, round{}
	total, start := s.options.Time, time.Now()
	if total <= 0 && s.options.Runs <= 0 {
		total, small.minInputs, rest.minInputs = DefaultTime, minSmallInputs, minOtherInputs
	}
	for half, r := range []round{small, rest} {
		if total > 0 {
			r.time = max((total-spent-time.Since(start))/time.Duration(2-half), total/4)
		}
		r.onTrial = func(share float64) {
			s.tell(Searching, int((float64(half)+share)*progressSteps/2), progressSteps, solutions)
		}
		if err := s.find(ctx, solutions, r); err != nil {
			return err
		}
	}
	return s.checkRuns()
}

func (s *Session) tell(stage string, done, total int, solutions []*search) {
	s.options.OnProgress(Progress{Stage: stage, Done: done, Total: total, Runs: s.Runs, Exposed: each.Count(solutions, (*search).hasFailed)})
}

// shrinkQuickly shrinks the failure. Where that is no TLE, it does not wait long for a
// smaller input on which the solution loops.
func (s *search) shrinkQuickly(ctx context.Context) (err error) {
	if solution := s.submission; !s.timesOut() {
		defer func() { s.submission = solution }()
		s.submission = solution.WithTime(min(solution.Time, max(quickLimit, shrinkTimeFactor*runner.Duration(s.failure.outcome.CPUMillis))))
	}
	s.failure, s.minimal, err = s.shrink(ctx, s.failure)
	return err
}

// exposure is an input, and the failures of the solutions that it exposes.
type exposure struct {
	candidate
	failures map[*search]*trial
}

func newExposure(a candidate) *exposure {
	a.of = nil
	return &exposure{a, map[*search]*trial{}}
}

// exposureOf returns that of the solution's failure, from the pool if its input is there.
func exposureOf(pool []*exposure, one *search) (*exposure, []*exposure) {
	at := slices.IndexFunc(pool, func(e *exposure) bool { return e.c != nil && e.c.Input.Hash == one.failure.c.Input.Hash })
	if at < 0 {
		at, pool = len(pool), append(pool, newExposure(one.failure.candidate))
	}
	pool[at].failures[one] = one.failure
	return pool[at], pool
}

// cross tries the inputs on the solutions that they are not known to expose. Since each TLE
// costs the whole limit, those that time out get only inputs on which another has.
func cross(ctx context.Context, inputs []*exposure, solutions []*search) error {
	if len(solutions) == 0 {
		return nil
	}
	byAnswer := map[*answered]*exposure{}
	var trials []candidate
	for _, e := range inputs {
		byAnswer[e.answered] = e
		isSlow := false
		for _, t := range e.failures {
			isSlow = isSlow || t.outcome.Verdict == spec.TLE
		}
		for _, one := range solutions {
			if a := e.candidate; e.failures[one] == nil && (isSlow || !one.timesOut()) {
				a.of = one
				trials = append(trials, a)
			}
		}
	}
	return solutions[0].tryInOrder(ctx, slices.Values(trials), func(t *trial) bool {
		if t.outcome.Verdict.Failed() {
			byAnswer[t.answered].failures[t.of] = t
		}
		return false
	})
}

// fewest returns inputs that together expose the solutions, as few as it can find and the
// small first. It gives each solution to the first that exposes it.
func fewest(pool []*exposure, solutions []*search) (chosen []*exposure, exposed [][]*search) {
	pool = slices.SortedStableFunc(slices.Values(pool), func(a, b *exposure) int { return cmp.Compare(a.inputBytes, b.inputBytes) })
	left := slices.Clone(solutions)
	for _, i := range cover(len(pool), len(solutions), func(set, item int) bool { return pool[set].failures[solutions[item]] != nil }) {
		fails := func(one *search) bool { return pool[i].failures[one] != nil }
		chosen, exposed = append(chosen, pool[i]), append(exposed, each.Filter(left, fails))
		left = slices.DeleteFunc(left, fails)
	}
	return chosen, exposed
}
