package judge

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"os"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/text"
	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

const (
	// generatorSize is the largest {size} where nothing would reject too large an input.
	generatorSize = 1000
	// A program of the author's that overruns at this size or more is spared larger ones.
	largeSize = 16
	// mostRepeats in a row mean that the parameters allow no more different inputs.
	mostRepeats = 5000
	// mostSkips from the start mean that no input will ever be judged.
	mostSkips = 300

	mostExamples   = 200
	largestExample = 4 << 10
)

// search returns the first run that fails, or nil.
func (h *hunt) search(ctx context.Context) (failure *stressRun, err error) {
	var drawErr error
	var firstSkip, firstFault *stressRun
	tooLarge, start := int64(-1), time.Now()
	spared := func(size int64) bool { return tooLarge >= 0 && size >= tooLarge }
	attempts := func(yield func(attempt) bool) {
		examples, seen := h.examples(), map[[sha256.Size]byte]bool{}
		for run, repeats := 0, 0; repeats < mostRepeats && ctx.Err() == nil; run++ {
			if o := h.options; run == o.Runs && run > 0 || o.Time > 0 && run > 0 && time.Since(start) > o.Time {
				return
			}
			probe := value.NewStressRun(h.options.Seed, run, h.largestSize(run))
			if spared(probe.Size) {
				continue
			}
			a, err := h.attemptFor(probe, examples)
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
	err = h.tryInOrder(ctx, attempts, func(t *stressRun) bool {
		// Asked again here, in order, since more jobs start a run sooner.
		if spared(t.size) {
			return false
		}
		if t.skipped == nil {
			h.runs++
			h.progress(nil)
			if t.failed() {
				failure = t
			}
			return t.failed()
		}
		if h.skipped++; firstSkip == nil {
			firstSkip = t
		}
		if _, invalid := t.skipped.(invalidInput); !invalid && firstFault == nil {
			firstFault = t
		}
		if _, overran := t.skipped.(overrun); overran && t.size >= largeSize {
			tooLarge = t.size
		}
		return h.runs == 0 && h.skipped == mostSkips
	})
	switch {
	case err != nil:
	case h.runs == 0 && firstSkip != nil:
		err = &spec.Fault{
			Where: h.File, What: "stress could judge none of its inputs; of the first: " + firstSkip.reason(),
			Hint: "tighten the [[param]]s, or name a generator that makes valid inputs",
		}
	case h.runs == 0:
		err = &spec.Fault{Where: h.File, What: fmt.Sprint(drawErr), Hint: "check that the constraints of the parameters can all be met"}
	case firstFault != nil:
		h.judge.warn("%s: stress skipped what it could not judge; the first time: %s", h.File, firstFault.reason())
	}
	return failure, err
}

// reason says why the run was skipped.
func (t *stressRun) reason() string {
	if fault, ok := errors.AsType[*spec.Fault](t.skipped); ok {
		return fault.What + quoteInput(t.testCase)
	}
	return t.skipped.Error()
}

func (h *hunt) progress(smallest *stressRun) {
	if h.options.OnProgress == nil {
		return
	}
	p := StressProgress{Runs: h.runs}
	if smallest != nil {
		p.Verdict, p.InputBytes = smallest.Verdict, smallest.inputBytes
	}
	h.options.OnProgress(p)
}

// largestSize is the size of the run, should it be one of the largest.
func (h *hunt) largestSize(run int) int64 {
	switch {
	case h.options.MaxSize > 0:
		return h.options.MaxSize
	case h.Generator == nil:
		return math.MaxInt64
	case len(h.Params) == 0 && len(h.Validators) == 0:
		return generatorSize
	}
	// Only the generator knows what its size means, so each magnitude has a turn.
	return generatorSize * int64(math.Pow10(run/value.StressCycle%3))
}

func (h *hunt) attemptFor(probe value.StressRun, examples [][]problem.Value) (attempt, error) {
	if h.Generator != nil {
		return h.generated(probe.Seed(), probe.Size), nil
	}
	args, err := h.Inputs.DrawStress(probe, examples)
	if err != nil {
		return attempt{}, err
	}
	return attempt{text: h.Inputs.Format(args), size: probe.Size}, nil
}

func (h *hunt) generated(seed, size int64) attempt {
	fill := strings.NewReplacer("{seed}", fmt.Sprint(seed), "{size}", fmt.Sprint(size))
	a := attempt{seed: seed, size: size}
	for _, arg := range h.Generator.Args {
		a.generator = append(a.generator, fill.Replace(arg))
	}
	return a
}

// key is equal for attempts that are.
func (a attempt) key() [sha256.Size]byte {
	if a.generator != nil {
		return sha256.Sum256(fmt.Appendf(nil, "%q", a.generator))
	}
	return sha256.Sum256(a.text)
}

// examples returns the values of the problem's small, written cases.
func (h *hunt) examples() (all [][]problem.Value) {
	for _, c := range h.Cases {
		input := []byte(c.Input.Text)
		if info, err := os.Stat(c.Input.File); err == nil && info.Size() <= largestExample {
			input, _ = os.ReadFile(c.Input.File) // grade reports one that cannot be read
		}
		if len(input) == 0 || len(input) > largestExample || c.Input.Binary {
			continue
		}
		if args, err := h.Inputs.Parse(text.Clean(input)); err == nil && h.Inputs.Check(args) == nil {
			if all = append(all, args); len(all) == mostExamples {
				break
			}
		}
	}
	return all
}
