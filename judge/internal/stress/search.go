package stress

import (
	"context"
	"crypto/sha256"
	"fmt"
	"iter"
	"math"
	"os"
	"sync"
	"time"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/text"
	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

const (
	// generatorSize is the largest {size} where nothing would reject too large an input.
	generatorSize = 1000
	// A program of the author's that overruns at this size or more gets no larger ones.
	largeSize = 16
	// maxRepeats in a row mean that the parameters allow no more different inputs.
	maxRepeats = 5000
	// maxSkips from the start mean that no input will ever be judged.
	maxSkips = 300

	maxExamples    = 200
	maxExampleSize = 4 << 10
)

// search is the part of a Session that is about one solution.
type search struct {
	*Session
	name       string
	submission *runner.Solution
	// limit is the solution's real time limit where it is one of many, and else 0.
	limit time.Duration
	// An input counts as failed only if original, where set, passes it, and all others fail it.
	original *Suspect
	others   []*search
	warned   sync.Once

	// failure is nil until an input has failed.
	failure *trial
	minimal bool
}

func (s *search) isOneOfMany() bool { return s.limit > 0 }

// round is one walk through the seed's inputs, which leaves out those already tried.
type round struct {
	// It ends after time, where that is positive, but not before it has had minInputs.
	time      time.Duration
	minInputs int
	smallOnly bool
	// onTrial is told the share of the round that is over.
	onTrial func(share float64)
}

// find gives each solution the first run that it fails, if any. An input is made and answered
// once, and tried on all that have not failed yet.
func (s *Session) find(ctx context.Context, solutions []*search, r round) error {
	start, inputs := time.Now(), 0
	share := func() float64 {
		if r.time <= 0 {
			return float64(inputs) / float64(s.options.Runs)
		}
		return min(float64(time.Since(start))/float64(r.time), float64(inputs+1)/float64(r.minInputs+1))
	}
	isOver := func() bool { return r.time > 0 && inputs > 0 && share() >= 1 }
	excluded := func(size int64) bool { return s.tooLarge > 0 && size >= s.tooLarge }
	pending := func() []*search { return each.Filter(solutions, func(one *search) bool { return one.failure == nil }) }
	trials := func(yield func(candidate) bool) {
		for a := range s.draws(ctx, func(size int64) bool { return excluded(size) || r.smallOnly && size >= largeSize }) {
			key := a.key()
			if s.tried[key] {
				continue
			}
			a.answered = new(answered)
			for i, one := range pending() {
				// A small input is soon through, but many runs on a large one may take minutes.
				if a.of = one; (i == 0 || a.size >= largeSize) && isOver() || !yield(a) {
					return
				}
			}
			s.tried[key] = true
			inputs++
		}
	}
	left := len(pending())
	if left == 0 {
		return nil
	}
	var last *answered
	return solutions[0].tryInOrder(ctx, trials, func(t *trial) bool {
		// Asked again here, in order, since more jobs start a run sooner.
		if excluded(t.size) {
			return false
		}
		if t.answered != last {
			last = t.answered
			s.count(t)
		}
		if t.outcome.Verdict.Failed() && t.of.failure == nil {
			t.of.failure, left = t, left-1
		}
		r.onTrial(min(share(), 1))
		return left == 0 || s.Runs == 0 && s.Skipped >= maxSkips
	})
}

// draws yields the seed's inputs in order, each once, but for those of a size to leave out.
func (s *Session) draws(ctx context.Context, leaveOut func(size int64) bool) iter.Seq[candidate] {
	return func(yield func(candidate) bool) {
		examples, seen := s.examples(), map[[sha256.Size]byte]bool{}
		for run, repeats := 0, 0; repeats < maxRepeats && ctx.Err() == nil && (run == 0 || run != s.options.Runs); run++ {
			draw := value.NewStressRun(s.options.Seed, run, s.largestSize(run))
			if leaveOut(draw.Size) {
				continue
			}
			a, err := s.candidateFor(draw, examples)
			if repeats++; err != nil {
				// Lengths that cannot go together at one size may at another.
				if s.drawErr = err; len(seen) == 0 && run > 50 {
					return
				}
			} else if key := a.key(); !seen[key] {
				if seen[key], repeats, a.position = true, 0, run; !yield(a) {
					return
				}
			}
		}
	}
}

func (s *Session) count(t *trial) {
	if t.skipped == "" {
		s.Runs++
		return
	}
	if s.Skipped++; s.firstSkip == nil {
		s.firstSkip = t.answered
	}
	if !t.invalid && s.firstFault == nil {
		s.firstFault = t.answered
	}
	if t.overran && t.size >= largeSize {
		s.tooLarge = t.size
	}
}

// checkRuns says why a search has judged no input, and warns of what it skipped.
func (s *Session) checkRuns() error {
	switch {
	case s.Runs == 0 && s.firstSkip != nil:
		return &spec.Fault{
			Where: s.problem.File, What: "stress could judge none of its inputs; of the first: " + s.firstSkip.skipped,
			Hint: "tighten the [[param]]s, or name a generator that makes valid inputs",
		}
	case s.Runs == 0:
		return &spec.Fault{Where: s.problem.File, What: fmt.Sprint(s.drawErr), Hint: "check that the constraints of the parameters can all be met"}
	case s.firstFault != nil:
		s.env.Warn("%s: stress skipped what it could not judge; the first time: %s", s.problem.File, s.firstFault.skipped)
	}
	return nil
}

func (s *search) progress(smallest *trial) {
	if !s.isOneOfMany() {
		s.options.OnProgress(Progress{Runs: s.Runs, Verdict: smallest.outcome.Verdict, InputBytes: smallest.inputBytes})
	}
}

// largestSize is the size of the run, should it be one of the largest.
func (s *Session) largestSize(run int) int64 {
	switch {
	case s.options.MaxSize > 0:
		return s.options.MaxSize
	case s.problem.Generator == nil:
		return math.MaxInt64
	case !s.problem.Inputs.HasParams() && len(s.problem.Validators) == 0:
		return generatorSize
	}
	// Only the generator knows what its size means, so each magnitude has a turn.
	return generatorSize * int64(math.Pow10(run/value.StressCycle%3))
}

func (s *Session) candidateFor(draw value.StressRun, examples [][]problem.Value) (candidate, error) {
	if s.problem.Generator != nil {
		return s.generated(draw.Seed(), draw.Size), nil
	}
	args, err := s.problem.Inputs.DrawStress(draw, examples)
	if err != nil {
		return candidate{}, err
	}
	return candidate{text: s.problem.Inputs.Format(args), size: draw.Size}, nil
}

func (s *Session) generated(seed, size int64) candidate {
	return candidate{seed: seed, size: size, generator: s.problem.Generator.With(seed, size).Args}
}

// examples returns the values of the problem's small, written cases.
func (s *Session) examples() (all [][]problem.Value) {
	add := func(input []byte) {
		if len(input) == 0 || len(input) > maxExampleSize || len(all) == maxExamples {
			return
		}
		if args, err := value.ParseAndCheck(s.problem.Inputs, text.Clean(input)); err == nil {
			all = append(all, args)
		}
	}
	cases := s.problem.Cases
	if s.group != nil && s.group.Limits == nil && len(s.group.Members) > 0 {
		cases = each.Map(s.group.Cases(), func(i int) spec.Case { return cases[i] })
	}
	for _, c := range cases {
		input := []byte(c.Input.Text)
		if info, err := os.Stat(c.Input.File); err == nil && info.Size() <= maxExampleSize && len(all) < maxExamples {
			input, _ = os.ReadFile(c.Input.File) // grade reports one that cannot be read
		}
		if !c.Input.Binary || !s.problem.Inputs.Describes() {
			add(input)
		}
	}
	for _, a := range s.toSave {
		add(a.c.Input.Data)
	}
	return all
}
