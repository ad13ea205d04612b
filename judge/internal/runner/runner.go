// Package runner runs one program on one case and gives the outcome. It is the only
// package that starts a built program in the sandbox.
//
// A [Runner] sees nothing of a problem but its [Setup], a [Solution] and a [Case].
// The key of an outcome hashes those three whole, so whatever can change an outcome
// is part of its key.
//
// Each kind of task is a [Task] in a file of its own. A fault of the judge or of the
// problem is a JE, never a verdict on the solution.
package runner

import (
	"context"
	"errors"
	"strings"

	"github.com/gavel/gavel/internal/panics"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/clip"
	"github.com/gavel/gavel/judge/internal/spec"
)

// Setup is all of a problem that can change an outcome, but for the limits and the case.
type Setup struct {
	Task spec.Task
	// Interactor and Checkers are the programs of those in Task.
	Interactor *AuthorProgram
	Checkers   []*AuthorProgram
	// Verbose gives passed cases a Detail too, and interactions a transcript.
	Verbose bool
	// Whole shows outputs and answers from their start, and not around a difference.
	Whole bool
	// File names the problem in warnings.
	File string `json:"-"`
}

// Runner judges solutions to one problem. It is safe for concurrent use.
type Runner struct {
	Task Task

	env   *Env
	setup Setup
	key   cache.Key
}

// New builds the checkers and the interactor. Built ahead, they cannot use up a
// solution's wall time, or fail once for each.
func New(ctx context.Context, env *Env, setup Setup) (*Runner, error) {
	for _, program := range append([]*AuthorProgram{setup.Interactor}, setup.Checkers...) {
		if program == nil {
			continue
		}
		if _, err := env.buildAuthors(ctx, program); err != nil {
			return nil, err
		}
	}
	return &Runner{Task: TaskOf(setup.Task), env: env, setup: setup, key: cache.NewKey(env.Sandbox.Level(), setup)}, nil
}

// Verbose says that every outcome has a Detail.
func (r *Runner) Verbose() bool { return r.setup.Verbose }

// InputAs names the copies of the input in a run's working folder.
func (r *Runner) InputAs() []string { return r.setup.Task.InputAs }

// Key names the outcomes of a solution. Among them, CaseKey names that of one case.
func (r *Runner) Key(s *Solution) cache.Key { return cache.NewKey(r.key, s) }

// CaseKey is equal for cases that ask the same.
func CaseKey(c *Case) cache.Key { return cache.StableKey(c) }

// Judge runs a built solution on a case that has its answer. The only error is the context's.
func (r *Runner) Judge(ctx context.Context, slots *Slots, s *Solution, c *Case) (o Outcome, _ error) {
	once := func() error {
		return panics.Guard(func() (err error) {
			o, err = r.judgePasses(ctx, slots, s, c)
			return err
		})
	}
	err := once()
	if err != nil && !IsCheckerFailure(err) && !errors.Is(err, panics.Err) && ctx.Err() == nil {
		// A slot that has died starts again.
		err = once()
	}
	if err == nil && o.nearMiss && s.reruns.Add(1) <= maxReruns {
		err = once()
		o.Uncacheable = true
	}
	if ctx.Err() != nil {
		return Outcome{}, ctx.Err()
	}
	if err != nil {
		message, rest, _ := strings.Cut(clip.Valid(err.Error()), "\n")
		o = Outcome{Verdict: spec.JE, Message: message, Detail: &Detail{Stderr: rest}, Uncacheable: true}
	}
	return o, nil
}

// Check holds an answer against the case's.
func (r *Runner) Check(ctx context.Context, slots *Slots, c *Case, given Answer) (CheckResult, error) {
	return r.Task.compare(ctx, &attempt{Runner: r, slots: slots, c: c, input: c.Input, part: AllParts}, given)
}

// Answer runs a built solution, and calls use with its answer, which lasts until use
// returns. Where the solution gives none, the error is a *NoAnswer.
func (r *Runner) Answer(ctx context.Context, slots *Slots, s *Solution, c *Case, use func(Answer) error) error {
	a := r.newAttempt(slots, s, c)
	defer a.output.Close()
	x, err := r.Task.run(ctx, a)
	switch {
	case err != nil:
		return err
	case x.judged && x.outcome.Verdict != spec.AC:
		return rejected(x.outcome, x.run.Stderr)
	case x.run.Broke != "" || !x.run.Succeeded():
		return &NoAnswer{Reason: x.run.ending() + x.cause, Stderr: x.run.Stderr, Overran: x.run.Broke != ""}
	case x.run.NoResult != "":
		return rejected(x.outcome, x.run.Stderr)
	}
	given, err := r.Task.answerIn(a)
	if bad, ok := errors.AsType[badOutput](err); ok {
		return &NoAnswer{Reason: bad.Error()}
	} else if err != nil {
		return err
	}
	return use(given)
}

// NoAnswer says why a solution gave no answer.
type NoAnswer struct {
	// Reason completes a sentence that starts with the program.
	Reason, Stderr string
	// Overran says that it broke a limit.
	Overran bool
}

func (n *NoAnswer) Error() string { return n.Reason }

func rejected(o Outcome, stderr string) *NoAnswer {
	return &NoAnswer{Reason: "got " + string(o.Verdict) + ": " + o.Message, Stderr: stderr}
}
