package stress

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"
	"sync"
	"time"

	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/clip"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/suite"
	"github.com/gavel/gavel/judge/problem"
)

const (
	// lookahead is how many runs may wait for an earlier, slower one.
	lookahead = 64
	// graceTime lets runs that are no longer needed end by themselves, which costs
	// less than stopping them.
	graceTime = 100 * time.Millisecond
)

// candidate is an input to try: text, or else the generator's arguments.
type candidate struct {
	text      []byte
	generator []string
	// seed and size are what the generator is given. A drawn input has a size too.
	seed, size int64
	// position is the caller's, to know the candidate by.
	position int
}

func (c candidate) key() [sha256.Size]byte {
	if c.generator != nil {
		return sha256.Sum256(fmt.Appendf(nil, "%q", c.generator))
	}
	return sha256.Sum256(c.text)
}

type trial struct {
	candidate
	// outcome has no verdict where the candidate was skipped.
	outcome runner.Outcome
	// c is kept for a failure alone, with its answer in memory.
	c          *suite.Case
	inputBytes int64
	// skipped says why the input could not be judged. It may be invalid, or else a
	// program of the author's failed, perhaps because the input was too much for it.
	skipped          string
	invalid, overran bool
	err              error
}

func (s *search) try(ctx context.Context, slots *runner.Slots, t *trial) (err error) {
	input := blob.Of(t.text)
	if t.generator != nil {
		if input, err = s.generate(ctx, slots, t); err != nil || t.skipped != "" {
			return err
		}
	}
	t.text, t.inputBytes = nil, input.Size
	c, invalid, err := s.preparer.CustomCase(ctx, slots, problem.Case{Name: "stress"}, input)
	if invalid != nil {
		t.skipped, t.invalid = invalid.Reason, true
	}
	if invalid != nil || err != nil {
		return err
	} else if s.reference == nil {
		return s.judge(ctx, slots, t, c)
	}
	err = s.runner.Solve(ctx, slots, s.reference, c.Case, func(answer runner.Answer) error {
		c.Answer = answer
		return s.judge(ctx, slots, t, c)
	})
	if failed, ok := errors.AsType[*runner.NoAnswer](err); ok || runner.IsCheckerFailure(err) {
		t.skipped, t.overran = err.Error()+quoteInput(c), ok && failed.Overran
		return nil
	}
	return err
}

func (s *search) judge(ctx context.Context, slots *runner.Slots, t *trial, c *suite.Case) (err error) {
	// Every input may have its second run, as it would in a problem of its own.
	solution := s.submission.WithTime(s.submission.Time)
	if t.outcome, err = s.runner.Judge(ctx, slots, solution, c.Case); err != nil || t.outcome.Verdict == spec.AC {
		return err
	}
	if t.outcome.Verdict == spec.JE {
		return fmt.Errorf("%s: cannot judge: %s%s", s.problem.File, t.outcome.Message, quoteInput(c))
	}
	if err := solution.LateCompileError(ctx, slots, t.outcome); err != nil {
		return err
	}
	text, err := c.Answer.Text.Bytes()
	t.c, c.Answer.Text = c, blob.Of(text)
	return err
}

// generate makes an input that is not worth a place in the cache.
func (s *search) generate(ctx context.Context, slots *runner.Slots, t *trial) (blob.Blob, error) {
	output := s.env.NewSpool()
	defer output.Close()
	call := runner.Call{Limits: runner.AuthorLimits, Args: t.generator, Stdout: output}
	call.Limits.CPU, call.Limits.Output = authorMinTime, suite.MaxCheckedInput
	r, err := s.generator.Run(ctx, slots.Solution, call)
	if err != nil {
		return blob.Blob{}, err
	}
	if !r.Succeeded() {
		t.skipped, t.overran = fmt.Sprintf("with the arguments %q, %s", t.generator, s.generator.Failure(r)), r.Broke != ""
		return blob.Blob{}, nil
	}
	text, err := output.Blob().Bytes()
	if err != nil {
		return blob.Blob{}, err
	}
	input, err := blob.FromBytes(text, blob.Text)
	if err != nil {
		t.skipped = fmt.Sprintf("with the arguments %q, what %s prints %v", t.generator, s.generator.Name, err)
	}
	return input, nil
}

// quoteInput puts the start of an input below a message.
func quoteInput(c *suite.Case) string {
	return clip.Indent("the input was:\n" + clip.Size{Bytes: 300, LineBytes: 100}.Text(string(c.Input.Data)))
}

// tryInOrder tries candidates side by side, but hands their trials to decide in
// order, until it returns true. So what is decided does not depend on which ends first.
func (s *search) tryInOrder(ctx context.Context, candidates iter.Seq[candidate], decide func(*trial) bool) error {
	working, stop := context.WithCancel(ctx)
	var workers sync.WaitGroup
	defer func() {
		timer := time.AfterFunc(graceTime, stop)
		workers.Wait()
		timer.Stop()
		stop()
	}()
	jobs := s.env.Pool.Size()
	next, done := iter.Pull(candidates)
	defer done()
	var queue []*trial
	ended, finished := make(chan *trial, jobs), map[*trial]bool{}
	for more := true; ctx.Err() == nil; {
		for more && len(queue)-len(finished) < jobs && len(finished) < lookahead {
			t := new(trial)
			if t.candidate, more = next(); more {
				queue = append(queue, t)
				workers.Go(func() {
					t.err = s.env.Pool.Do(working, func(slots *runner.Slots) error { return s.try(working, slots, t) })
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
