package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"sync"
	"time"

	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/problem"
)

const (
	// A reference or generator gets less time here than under regen: one that is slow
	// on large inputs, as a brute-force one is, must not use up the search.
	stressTimeFactor = 2
	stressLeastTime  = 3 * time.Second

	// lookahead is how many runs may wait for an earlier, slower one.
	lookahead = 64
	// graceTime lets runs that are no longer needed end by themselves, which costs
	// less than stopping them.
	graceTime = 100 * time.Millisecond
)

// hunt is one call of Stress.
type hunt struct {
	*examiner

	options    StressOptions
	submission *contestant
	// reference and generator are nil where the problem has none.
	reference *reference
	generator *author

	runs, skipped int
}

// prepare builds every program, so that a failure to build is never taken for a
// failure on an input. It returns a refusal for a submission that does not compile.
func (h *hunt) prepare(ctx context.Context, s Submission) (_ *refusal, err error) {
	if h.Reference != nil || h.needsAnswers() {
		if h.reference, err = h.buildReference(ctx); err != nil {
			return nil, err
		}
		c := h.reference.contestant
		c.setTime(max(stressTimeFactor*h.Limits.TimeFor(c.request.Language), stressLeastTime))
	} else if _, err := h.buildChecker(ctx); err != nil {
		return nil, err
	}
	if h.Generator != nil {
		if h.generator, err = h.author(ctx, generatorRole, h.Generator); err != nil {
			return nil, err
		}
	}
	if h.submission, _, err = h.admit(ctx, s, h.options.Part); err == nil {
		err = h.build(ctx, h.submission)
	}
	switch {
	case err == nil || ctx.Err() != nil:
		return nil, ctx.Err()
	case refusalFor(err).verdict == CE:
		return refusalFor(err), nil
	}
	return nil, fmt.Errorf("cannot run %s: %s", s.Name, refusalFor(err).reason)
}

// attempt is an input to try: text, or else the generator's arguments.
type attempt struct {
	text      []byte
	generator []string
	// seed and size are what the generator is given. A drawn input has a size too.
	seed, size int64
	// position is the caller's, to know the attempt by.
	position int
}

// stressRun is what came of an attempt.
type stressRun struct {
	attempt
	// outcome has no verdict where the attempt was skipped.
	outcome
	// testCase is kept for a failure alone.
	testCase   *testCase
	inputBytes int64
	// skipped says why the input could not be judged, and is an overrun where it was
	// too much for a program of the author's.
	skipped error
	err     error
}

func (t *stressRun) failed() bool { return t.Verdict != "" && t.Verdict != AC }

// invalidInput is why a run is skipped though no program of the author's failed.
type invalidInput struct{ error }

func (h *hunt) try(ctx context.Context, s *seat, t *stressRun) error {
	input := blob.Of(t.text)
	if t.generator != nil {
		var err error
		if input, err = h.generateFor(ctx, s, t); err != nil || t.skipped != nil {
			return err
		}
	}
	t.text, t.inputBytes = nil, input.Size
	if objection, err := h.objection(ctx, s, input, true); err != nil {
		return err
	} else if objection != "" {
		t.skipped = invalidInput{errors.New(objection)}
		return nil
	}
	tc := h.newCase(&spec.Case{Case: problem.Case{Name: "stress"}}, input)
	output := h.newSpool()
	defer output.Close()
	var err error
	if h.reference != nil {
		if tc.answer, err = h.solveInto(ctx, s, h.reference, tc, output); errors.Is(err, ErrInvalid) {
			t.testCase, t.skipped = tc, err
			return nil
		} else if err != nil {
			return err
		}
	}
	// Every input may have its second run, as it would in a problem of its own.
	h.submission.reruns.Store(0)
	if t.outcome, err = h.judgeCase(ctx, s, h.submission, tc); err != nil || t.Verdict == AC {
		return err
	}
	if t.Verdict == JE {
		return fmt.Errorf("%s: cannot judge: %s%s", h.File, t.Message, quoteInput(tc))
	}
	if err := h.submission.lateCompileError(ctx, s, t.outcome); err != nil {
		return err
	}
	t.testCase = tc
	text, err := tc.answer.text.Bytes()
	tc.answer.text = blob.Of(text)
	return err
}

// generateFor is generate for an input that is not worth a place in the cache.
func (h *hunt) generateFor(ctx context.Context, s *seat, t *stressRun) (blob.Blob, error) {
	output := h.newSpool()
	defer output.Close()
	limits := authorLimits
	limits.CPU, limits.Output = stressLeastTime, maxCheckedInput
	r, err := h.generator.run(ctx, s.slot, limits, t.generator, func(c *sandbox.Command) { c.Stdout = output })
	if err != nil {
		return blob.Blob{}, err
	}
	if !r.succeeded() {
		if t.skipped = fmt.Errorf("with the arguments %q, %s", t.generator, h.generator.failure(r)); r.Broke != "" {
			t.skipped = overrun{t.skipped}
		}
		return blob.Blob{}, nil
	}
	text, err := output.Blob().Bytes()
	if err != nil {
		return blob.Blob{}, err
	}
	input, err := blob.FromBytes(text, blob.Text)
	if err != nil {
		t.skipped = fmt.Errorf("with the arguments %q, what %s prints %v", t.generator, h.generator.name, err)
	}
	return input, nil
}

// quoteInput puts the start of an input below a message.
func quoteInput(tc *testCase) string {
	head, _ := clipper{bytes: 300, lineBytes: 100}.clipBlob(tc.input)
	return strings.ReplaceAll("\nthe input was:\n"+head, "\n", "\n    ")
}

// tryInOrder tries attempts side by side, but hands their runs to decide in
// order, until it returns true. So what is decided does not depend on which ends first.
func (h *hunt) tryInOrder(ctx context.Context, attempts iter.Seq[attempt], decide func(*stressRun) bool) error {
	working, stop := context.WithCancel(ctx)
	var workers sync.WaitGroup
	defer func() {
		timer := time.AfterFunc(graceTime, stop)
		workers.Wait()
		timer.Stop()
		stop()
	}()
	jobs := h.judge.pool.Size()
	next, done := iter.Pull(attempts)
	defer done()
	var queue []*stressRun
	ended, finished := make(chan *stressRun, jobs), map[*stressRun]bool{}
	for more := true; ctx.Err() == nil; {
		for more && len(queue)-len(finished) < jobs && len(finished) < lookahead {
			t := new(stressRun)
			if t.attempt, more = next(); more {
				queue = append(queue, t)
				workers.Go(func() {
					t.err = h.judge.pool.Do(working, func(s *seat) error { return h.try(working, s, t) })
					ended <- t
				})
			}
		}
		if len(queue) == 0 {
			break
		}
		for finished[<-ended] = true; len(queue) > 0 && finished[queue[0]]; queue = queue[1:] {
			if delete(finished, queue[0]); queue[0].err != nil || decide(queue[0]) {
				return cmp.Or(ctx.Err(), queue[0].err)
			}
			queue[0] = nil
		}
	}
	return ctx.Err()
}
