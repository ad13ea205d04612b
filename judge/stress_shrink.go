package judge

import (
	"context"
	"crypto/sha256"
	"iter"
	"time"

	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

// Shrinking has an allowance that each run draws on. For a WA or RE the charges are
// not measured, so that the result does not depend on the machine.
const (
	shrinkAllowance = 10 * time.Second
	runCharge       = 10 * time.Millisecond
	// A run is charged once more for each bytesPerCharge of input, up to mostCharges.
	bytesPerCharge = 32 << 10
	mostCharges    = 10
	// limitCharge is for a run that breaks a limit, where that is not what is sought.
	limitCharge = 1500 * time.Millisecond
	// leastShrinkTime bounds it all for a program that is slow on every input.
	leastShrinkTime = time.Minute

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
func (h *hunt) shrink(ctx context.Context, failure *stressRun) (_ *stressRun, minimal bool, err error) {
	if h.Generator == nil && failure.size >= largeSize && (failure.Verdict == WA || failure.Verdict == RE) {
		if failure, err = h.restart(ctx, failure); err != nil {
			return failure, false, err
		}
	}
	if failure.Verdict != TLE {
		return h.shrinkWithin(ctx, failure, shrinkAllowance)
	}
	limit, allowance := h.submission.time, shrinkAllowance
	defer h.submission.setTime(limit)
	if failure.inputBytes <= loopInput && limit > 2*quickLimit {
		allowance /= 2
		h.submission.setTime(quickLimit)
		smallest, minimal, err := h.shrinkWithin(ctx, failure, allowance)
		if err != nil || smallest == failure {
			return failure, minimal, err
		}
		h.submission.setTime(limit)
		again := &stressRun{attempt: smallest.attempt}
		again.text = smallest.testCase.input.Data
		err = h.judge.pool.Do(ctx, func(s *seat) error { return h.try(ctx, s, again) })
		if err != nil || again.Verdict == TLE {
			return again, minimal, err
		}
	}
	h.submission.setTime(time.Duration(float64(limit) * slowMargin))
	smallest, minimal, err := h.shrinkWithin(ctx, failure, allowance)
	smallest.Message = failure.Message // which names the real limit
	return smallest, minimal, err
}

// restart goes on with the small inputs of the search, and returns one that fails as the
// large one did, or else that. A large input often fails only because it holds more
// chances to, and then nearly every cut loses the failure.
func (h *hunt) restart(ctx context.Context, failure *stressRun) (*stressRun, error) {
	s, examples := h.newShrinking(failure, shrinkAllowance), h.examples()
	s.firstFailing(ctx, func(yield func(attempt) bool) {
		for run := failure.position + 1; run <= failure.position+restartRuns; run++ {
			probe := value.NewStressRun(h.options.Seed, run, h.largestSize(run))
			if probe.Size >= largeSize {
				continue
			}
			if a, err := h.attemptFor(probe, examples); err == nil && int64(len(a.text)) < failure.inputBytes && !yield(a) {
				return
			}
		}
	})
	return s.smallest, s.err
}

// shrinking is the state of one descent.
type shrinking struct {
	*hunt

	smallest  *stressRun
	allowance time.Duration
	deadline  time.Time
	tried     map[[sha256.Size]byte]bool
	// stopped says that a step was left untried.
	stopped bool
	err     error
}

func (h *hunt) newShrinking(failure *stressRun, allowance time.Duration) *shrinking {
	h.progress(failure)
	return &shrinking{
		hunt: h, smallest: failure, allowance: allowance,
		deadline: time.Now().Add(max(leastShrinkTime, h.options.Time)),
		tried:    map[[sha256.Size]byte]bool{sha256.Sum256(failure.testCase.input.Data): true},
	}
}

func (h *hunt) shrinkWithin(ctx context.Context, failure *stressRun, allowance time.Duration) (_ *stressRun, minimal bool, err error) {
	s := h.newShrinking(failure, allowance)
	for h.Generator != nil && s.firstFailing(ctx, s.smallerSizes) >= 0 {
	}
	// A generator keeps rules that the parameters do not know. Only a validator can
	// tell whether a smaller input still does.
	if len(h.Params) > 0 && (h.Generator == nil || len(h.Validators) > 0) {
		args, err := h.parseInput(s.smallest.testCase.input)
		if err != nil {
			return failure, false, err
		}
		h.Inputs.Shrink(args, h.options.Seed, func(inputs iter.Seq[[]problem.Value]) int {
			return s.firstFailing(ctx, func(yield func(attempt) bool) {
				for args := range inputs {
					if !yield(attempt{text: h.Inputs.Format(args)}) {
						return
					}
				}
			})
		})
	}
	return s.smallest, !s.stopped, s.err
}

// smallerSizes yields a few seeds at each of the smallest sizes, and then at sizes
// ever nearer to that of the failure.
func (s *shrinking) smallerSizes(yield func(attempt) bool) {
	from := s.smallest.attempt
	for size := int64(1); size < from.size; {
		for i := range seedsPerSize {
			seed := from.seed
			if i > 0 {
				seed = value.NewStressRun(s.options.Seed+size, i, size).Seed()
			}
			if !yield(s.generated(seed, size)) {
				return
			}
		}
		size += max(1, min(size/2, (from.size-size)/2))
	}
}

// firstFailing makes the first attempt that fails in the same way the smallest, and
// returns its position, or -1.
func (s *shrinking) firstFailing(ctx context.Context, attempts iter.Seq[attempt]) int {
	if s.stopped || s.err != nil {
		return -1
	}
	// Only what is decided counts as tried, not what more jobs happened to start.
	offered := map[[sha256.Size]byte]bool{}
	keys := map[int][sha256.Size]byte{}
	untried := func(yield func(attempt) bool) {
		position := -1
		for a := range attempts {
			position++
			if key := a.key(); !s.tried[key] && !offered[key] {
				if offered[key], keys[position], a.position = true, key, position; !yield(a) {
					return
				}
			}
		}
	}
	found := -1
	s.err = s.tryInOrder(ctx, untried, func(t *stressRun) bool {
		s.tried[keys[t.position]] = true
		s.allowance -= s.charge(t)
		if t.Verdict == s.smallest.Verdict {
			s.smallest, found = t, t.position
		}
		s.progress(s.smallest)
		s.stopped = s.allowance <= 0 || time.Now().After(s.deadline)
		return found >= 0 || s.stopped
	})
	return found
}

func (s *shrinking) charge(t *stressRun) time.Duration {
	charge := runCharge * time.Duration(min(1+t.inputBytes/bytesPerCharge, mostCharges))
	_, overran := t.skipped.(overrun)
	switch broke := func(v Verdict) bool { return v == TLE || v == MLE || v == OLE }; {
	case broke(s.smallest.Verdict) && t.Verdict == TLE:
		return charge + max(time.Duration(t.CPUMillis*1e6), min(time.Duration(t.WallMillis*1e6), s.submission.limits.Wall))
	case broke(s.smallest.Verdict):
		return charge + time.Duration(t.CPUMillis*1e6)
	case broke(t.Verdict) || overran:
		return charge + limitCharge
	}
	return charge
}
