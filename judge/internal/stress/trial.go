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

	"github.com/gavel/gavel/internal/panics"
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
	// answered, where set, is shared by the trials of several solutions on this input.
	*answered
	// of, where set, is the solution to try in place of the caller's.
	of *search
}

func (c candidate) key() [sha256.Size]byte {
	if c.generator != nil {
		return sha256.Sum256(fmt.Appendf(nil, "%q", c.generator))
	}
	return sha256.Sum256(c.text)
}

// answered is an input that has been made, checked and answered, by the first trial to need it.
type answered struct {
	once sync.Once
	// c has its answer in memory.
	c          *suite.Case
	inputBytes int64
	// skipped says why the input could not be judged. It may be invalid, or else a
	// program of the author's failed, perhaps because the input was too much for it.
	skipped          string
	invalid, overran bool
	fault            error
}

type trial struct {
	candidate
	// outcome has no verdict where the candidate was skipped.
	outcome runner.Outcome
	// c is kept for a failure alone.
	c   *suite.Case
	err error
}

func (s *search) try(ctx context.Context, slots *runner.Slots, t *trial) error {
	if t.answered == nil {
		t.answered = new(answered)
	}
	t.once.Do(func() { t.fault = panics.Guard(func() error { return s.answer(ctx, slots, t.candidate) }) })
	if t.text = nil; t.fault != nil || t.skipped != "" {
		return t.fault
	}
	return cmp.Or(t.of, s).judge(ctx, slots, t)
}

func (s *Session) answer(ctx context.Context, slots *runner.Slots, a candidate) (err error) {
	input := blob.Of(a.text)
	if a.generator != nil {
		if input, err = s.generate(ctx, slots, a); err != nil || a.skipped != "" {
			return err
		}
	}
	c, invalid, err := s.preparer.CustomCase(ctx, slots, problem.Case{Name: "stress"}, input)
	if a.c, a.inputBytes = c, input.Size; invalid != nil {
		a.skipped, a.invalid = invalid.Reason, true
	}
	if invalid != nil || err != nil || s.reference == nil {
		return err
	}
	err = s.runner.Solve(ctx, slots, s.reference, c.Case, func(answer runner.Answer) error {
		text, err := answer.Text.Bytes()
		c.Answer = runner.Answer{Text: blob.Of(text), Parts: answer.Parts}
		return err
	})
	if task := s.problem.Task; err == nil && s.problem.Reference == nil && len(task.Checkers) > 0 && !task.NoAnswer {
		// A checker may want answers in a form of its own, which no submission prints.
		var result runner.CheckResult
		if result, err = s.runner.Check(ctx, slots, c.Case, c.Answer); err == nil && !result.Accepted {
			err = &runner.NoAnswer{Reason: "the checker does not take the output of " + s.reference.Program.Name + " for an answer"}
		}
	}
	if failed, ok := errors.AsType[*runner.NoAnswer](err); ok || runner.IsCheckerFailure(err) {
		a.skipped, a.overran = err.Error()+quoteInput(c), ok && failed.Overran
		return nil
	}
	return err
}

// judge gives the trial AC unless it is a failure that counts.
func (s *search) judge(ctx context.Context, slots *runner.Slots, t *trial) (err error) {
	c := t.answered.c
	if t.outcome, err = s.run(ctx, slots, s.submission, c); err != nil || t.outcome.Verdict == spec.AC {
		return err
	}
	if err := s.submission.LateCompileError(ctx, slots, t.outcome); err != nil {
		return err
	}
	counts, err := s.counts(ctx, slots, c)
	if t.c = c; !counts {
		t.c, t.outcome = nil, runner.Outcome{Verdict: spec.AC}
	}
	return err
}

// counts says that a failure on the case is not the original's too, and is the others' too.
func (s *search) counts(ctx context.Context, slots *runner.Slots, c *suite.Case) (bool, error) {
	if s.original != nil {
		o, err := s.run(ctx, slots, s.original.Solution, c)
		if err == nil && o.Verdict != spec.AC {
			s.env.Warn("%s itself gets %s on some inputs, which do not count against its mutants; %s shows one", s.original.Name, o.Verdict, s.problem.Command("stress"))
		}
		if o.Verdict != spec.AC {
			return false, err
		}
	}
	for _, other := range s.others {
		if o, err := other.run(ctx, slots, other.submission, c); !o.Verdict.Failed() {
			return false, err
		}
	}
	return true, nil
}

// run never gives JE: that is an error, or among many solutions a warning and no failure.
func (s *search) run(ctx context.Context, slots *runner.Slots, solution *runner.Solution, c *suite.Case) (runner.Outcome, error) {
	// Every input may have its second run, as it would in a problem of its own.
	o, err := s.runner.Judge(ctx, slots, solution.WithTime(solution.Time), c.Case)
	switch {
	case o.Verdict != spec.JE:
		return o, err
	case !s.isOneOfMany():
		return runner.Outcome{}, fmt.Errorf("%s: cannot judge: %s%s", s.problem.File, o.Message, quoteInput(c))
	}
	s.warned.Do(func() { s.env.Warn("%s: cannot judge %s: %s%s", s.problem.File, s.name, o.Message, quoteInput(c)) })
	return runner.Outcome{Verdict: spec.AC}, nil
}

// generate makes an input that is not worth a place in the cache.
func (s *Session) generate(ctx context.Context, slots *runner.Slots, t candidate) (blob.Blob, error) {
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
