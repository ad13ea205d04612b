package stress

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"os"
	"time"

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

// find returns the first run that fails, or nil.
func (s *search) find(ctx context.Context) (failure *trial, err error) {
	var drawErr error
	var firstSkip, firstFault *trial
	tooLarge, start := int64(-1), time.Now()
	excluded := func(size int64) bool { return tooLarge >= 0 && size >= tooLarge }
	candidates := func(yield func(candidate) bool) {
		examples, seen := s.examples(), map[[sha256.Size]byte]bool{}
		for run, repeats := 0, 0; repeats < maxRepeats && ctx.Err() == nil; run++ {
			if o := s.options; run == o.Runs && run > 0 || o.Time > 0 && run > 0 && time.Since(start) > o.Time {
				return
			}
			draw := value.NewStressRun(s.options.Seed, run, s.largestSize(run))
			if excluded(draw.Size) {
				continue
			}
			a, err := s.candidateFor(draw, examples)
			if repeats++; err != nil {
				// Lengths that cannot go together at one size may at another.
				if drawErr = err; len(seen) == 0 && run > 50 {
					return
				}
			} else if key := a.key(); !seen[key] {
				if seen[key], repeats, a.position = true, 0, run; !yield(a) {
					return
				}
			}
		}
	}
	err = s.tryInOrder(ctx, candidates, func(t *trial) bool {
		// Asked again here, in order, since more jobs start a run sooner.
		if excluded(t.size) {
			return false
		}
		if t.skipped == "" {
			s.runs++
			s.progress(nil)
			if t.outcome.Verdict.Failed() {
				failure = t
			}
			return t.outcome.Verdict.Failed()
		}
		if s.skipped++; firstSkip == nil {
			firstSkip = t
		}
		if !t.invalid && firstFault == nil {
			firstFault = t
		}
		if t.overran && t.size >= largeSize {
			tooLarge = t.size
		}
		return s.runs == 0 && s.skipped == maxSkips
	})
	switch {
	case err != nil:
	case s.runs == 0 && firstSkip != nil:
		err = &spec.Fault{
			Where: s.problem.File, What: "stress could judge none of its inputs; of the first: " + firstSkip.skipped,
			Hint: "tighten the [[param]]s, or name a generator that makes valid inputs",
		}
	case s.runs == 0:
		err = &spec.Fault{Where: s.problem.File, What: fmt.Sprint(drawErr), Hint: "check that the constraints of the parameters can all be met"}
	case firstFault != nil:
		s.env.Warn("%s: stress skipped what it could not judge; the first time: %s", s.problem.File, firstFault.skipped)
	}
	return failure, err
}

func (s *search) progress(smallest *trial) {
	p := Progress{Runs: s.runs}
	if smallest != nil {
		p.Verdict, p.InputBytes = smallest.outcome.Verdict, smallest.inputBytes
	}
	s.options.OnProgress(p)
}

// largestSize is the size of the run, should it be one of the largest.
func (s *search) largestSize(run int) int64 {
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

func (s *search) candidateFor(draw value.StressRun, examples [][]problem.Value) (candidate, error) {
	if s.problem.Generator != nil {
		return s.generated(draw.Seed(), draw.Size), nil
	}
	args, err := s.problem.Inputs.DrawStress(draw, examples)
	if err != nil {
		return candidate{}, err
	}
	return candidate{text: s.problem.Inputs.Format(args), size: draw.Size}, nil
}

func (s *search) generated(seed, size int64) candidate {
	return candidate{seed: seed, size: size, generator: s.problem.Generator.With(seed, size).Args}
}

// examples returns the values of the problem's small, written cases.
func (s *search) examples() (all [][]problem.Value) {
	for _, c := range s.problem.Cases {
		input := []byte(c.Input.Text)
		if info, err := os.Stat(c.Input.File); err == nil && info.Size() <= maxExampleSize {
			input, _ = os.ReadFile(c.Input.File) // grade reports one that cannot be read
		}
		if len(input) == 0 || len(input) > maxExampleSize || c.Input.Binary {
			continue
		}
		if args, err := value.ParseAndCheck(s.problem.Inputs, text.Clean(input)); err == nil {
			if all = append(all, args); len(all) == maxExamples {
				break
			}
		}
	}
	return all
}
