package stress

import (
	"context"
	"crypto/sha256"
	"iter"
	"time"

	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

// Shrinking has a budget that each run draws on. For a WA or RE the charges are
// not measured, so that the result does not depend on the machine.
const (
	shrinkBudget = 10 * time.Second
	runCharge    = 10 * time.Millisecond
	// A run is charged once more for each bytesPerCharge of input, up to maxCharges.
	bytesPerCharge = 32 << 10
	maxCharges     = 10
	// limitCharge is for a run that breaks a limit, where that is not what is sought.
	limitCharge = 1500 * time.Millisecond
	// minShrinkTime bounds it all for a program that is slow on every input.
	minShrinkTime = time.Minute

	// A TLE on an input this small is likely an endless loop, which quickLimit shows
	// as well as the real limit does.
	loopInput  = 4 << 10
	quickLimit = 250 * time.Millisecond
	// slowMargin keeps shrinking from ending at an input that is too slow only at times.
	slowMargin = 1.5

	seedsPerSize = 8
	// restartRuns small inputs are tried after a large one has failed.
	restartRuns = 300
)

// shrink returns the smallest failure that it finds with the same verdict, and
// whether it tried all that it knows.
func (s *search) shrink(ctx context.Context, failure *trial) (_ *trial, minimal bool, err error) {
	if s.problem.Generator == nil && failure.size >= largeSize && (failure.outcome.Verdict == spec.WA || failure.outcome.Verdict == spec.RE) {
		if failure, err = s.restart(ctx, failure); err != nil {
			return failure, false, err
		}
	}
	if failure.outcome.Verdict != spec.TLE {
		return s.shrinkWithin(ctx, failure, shrinkBudget)
	}
	limit, budget := s.submission.Time, shrinkBudget
	setTime := func(limit time.Duration) { s.submission = s.submission.WithTime(limit) }
	defer setTime(limit)
	if failure.inputBytes <= loopInput && limit > 2*quickLimit {
		budget /= 2
		setTime(quickLimit)
		smallest, minimal, err := s.shrinkWithin(ctx, failure, budget)
		if err != nil || smallest == failure {
			return failure, minimal, err
		}
		setTime(limit)
		again := &trial{candidate: smallest.candidate}
		again.text = smallest.c.Input.Data
		err = s.env.Pool.Do(ctx, func(slots *runner.Slots) error { return s.try(ctx, slots, again) })
		if err != nil || again.outcome.Verdict == spec.TLE {
			return again, minimal, err
		}
	}
	setTime(time.Duration(float64(limit) * slowMargin))
	smallest, minimal, err := s.shrinkWithin(ctx, failure, budget)
	smallest.outcome.Message = failure.outcome.Message // which names the real limit
	return smallest, minimal, err
}

// restart goes on with the small inputs of the search, and returns one that fails as the
// large one did, or else that. A large input often fails only because it holds more
// chances to, and then nearly every cut loses the failure.
func (s *search) restart(ctx context.Context, failure *trial) (*trial, error) {
	d, examples := s.newDescent(failure, shrinkBudget), s.examples()
	d.firstFailing(ctx, func(yield func(candidate) bool) {
		for run := failure.position + 1; run <= failure.position+restartRuns; run++ {
			draw := value.NewStressRun(s.options.Seed, run, s.largestSize(run))
			if draw.Size >= largeSize {
				continue
			}
			if a, err := s.candidateFor(draw, examples); err == nil && int64(len(a.text)) < failure.inputBytes && !yield(a) {
				return
			}
		}
	})
	return d.smallest, d.err
}

type descent struct {
	search *search

	smallest *trial
	budget   time.Duration
	deadline time.Time
	tried    map[[sha256.Size]byte]bool
	// stopped says that a step was left untried.
	stopped bool
	err     error
}

func (s *search) newDescent(failure *trial, budget time.Duration) *descent {
	s.progress(failure)
	return &descent{
		search: s, smallest: failure, budget: budget,
		deadline: time.Now().Add(max(minShrinkTime, s.options.Time)),
		tried:    map[[sha256.Size]byte]bool{sha256.Sum256(failure.c.Input.Data): true},
	}
}

func (s *search) shrinkWithin(ctx context.Context, failure *trial, budget time.Duration) (_ *trial, minimal bool, err error) {
	d := s.newDescent(failure, budget)
	for s.problem.Generator != nil && d.firstFailing(ctx, d.smallerSizes) >= 0 {
	}
	// A generator keeps rules that the parameters do not know. Only a validator can
	// tell whether a smaller input still does.
	if s.problem.Inputs.HasParams() && (s.problem.Generator == nil || len(s.problem.Validators) > 0) {
		args, err := s.preparer.Values(d.smallest.c)
		if err != nil {
			return failure, false, err
		}
		s.problem.Inputs.Shrink(args, s.options.Seed, func(inputs iter.Seq[[]problem.Value]) int {
			return d.firstFailing(ctx, func(yield func(candidate) bool) {
				for args := range inputs {
					if !yield(candidate{text: s.problem.Inputs.Format(args)}) {
						return
					}
				}
			})
		})
	}
	return d.smallest, !d.stopped, d.err
}

// smallerSizes yields a few seeds at each of the smallest sizes, and then at sizes
// ever nearer to that of the failure.
func (d *descent) smallerSizes(yield func(candidate) bool) {
	from := d.smallest.candidate
	for size := int64(1); size < from.size; {
		for i := range seedsPerSize {
			seed := from.seed
			if i > 0 {
				seed = value.NewStressRun(d.search.options.Seed+size, i, size).Seed()
			}
			if !yield(d.search.generated(seed, size)) {
				return
			}
		}
		size += max(1, min(size/2, (from.size-size)/2))
	}
}

// firstFailing makes the first candidate that fails in the same way the smallest, and
// returns its position, or -1.
func (d *descent) firstFailing(ctx context.Context, candidates iter.Seq[candidate]) int {
	if d.stopped || d.err != nil {
		return -1
	}
	// Only what is decided counts as tried, not what more jobs happened to start.
	offered := map[[sha256.Size]byte]bool{}
	keys := map[int][sha256.Size]byte{}
	untried := func(yield func(candidate) bool) {
		position := -1
		for a := range candidates {
			position++
			if key := a.key(); !d.tried[key] && !offered[key] {
				if offered[key], keys[position], a.position = true, key, position; !yield(a) {
					return
				}
			}
		}
	}
	found := -1
	d.err = d.search.tryInOrder(ctx, untried, func(t *trial) bool {
		d.tried[keys[t.position]] = true
		d.budget -= d.charge(t)
		if t.outcome.Verdict == d.smallest.outcome.Verdict {
			d.smallest, found = t, t.position
		}
		d.search.progress(d.smallest)
		d.stopped = d.budget <= 0 || time.Now().After(d.deadline)
		return found >= 0 || d.stopped
	})
	return found
}

func (d *descent) charge(t *trial) time.Duration {
	charge := runCharge * time.Duration(min(1+t.inputBytes/bytesPerCharge, maxCharges))
	switch broke := func(v spec.Verdict) bool { return v == spec.TLE || v == spec.MLE || v == spec.OLE }; {
	case broke(d.smallest.outcome.Verdict) && t.outcome.Verdict == spec.TLE:
		return charge + max(runner.Duration(t.outcome.CPUMillis), min(runner.Duration(t.outcome.WallMillis), d.search.submission.Limits.Wall))
	case broke(d.smallest.outcome.Verdict):
		return charge + runner.Duration(t.outcome.CPUMillis)
	case broke(t.outcome.Verdict) || t.overran:
		return charge + limitCharge
	}
	return charge
}
