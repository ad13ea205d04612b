package runner

import (
	"context"
	"errors"
	"time"

	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/toolchain"
	"github.com/gavel/gavel/judge/problem"
)

// The reference need not be the fastest solution, only a right one.
const (
	referenceTimeFactor = 10
	referenceMinTime    = 20 * time.Second
)

// Reference is the author's solution, built.
type Reference struct {
	Program  *AuthorProgram
	Solution *Solution
}

// NewReference builds the program, and gives it more than the problem's limits.
func (e *Env) NewReference(ctx context.Context, program *AuthorProgram, limits problem.Limits) (_ *Reference, err error) {
	s := e.NewSolution(program.Request, limits)
	s = s.WithTime(max(referenceTimeFactor*s.Time, referenceMinTime))
	s.Limits.Memory = max(s.Limits.Memory, AuthorLimits.Memory)
	s.program, err = e.buildAuthors(ctx, program)
	return &Reference{program, s}, err
}

func (e *Env) buildAuthors(ctx context.Context, a *AuthorProgram) (program *toolchain.Program, err error) {
	err = e.Pool.Do(ctx, func(slots *Slots) (err error) {
		program, err = a.build(ctx, slots.Solution)
		return err
	})
	return program, err
}

// Solve calls use with the reference's answer, which lasts until use returns. Where the
// task has no answers, the reference must be accepted, and the case keeps what it has.
// That the reference failed is a *NoAnswer, whose Reason is a whole message.
func (r *Runner) Solve(ctx context.Context, slots *Slots, ref *Reference, c *Case, use func(Answer) error) error {
	err := r.solve(ctx, slots, ref.Solution, c, use)
	if failed, ok := errors.AsType[*NoAnswer](err); ok {
		failed.Reason = ref.Program.Name + " " + failed.Reason + ref.Program.quote(failed.Stderr)
	}
	return err
}

func (r *Runner) solve(ctx context.Context, slots *Slots, s *Solution, c *Case, use func(Answer) error) error {
	if r.setup.Task.NoAnswer {
		o, err := r.judgePasses(ctx, slots, s, c)
		if err != nil {
			return err
		} else if o.Verdict != spec.AC {
			return rejected(o, o.Detail.Stderr)
		}
		return use(c.Answer)
	}
	return r.Answer(ctx, slots, s, c, func(given Answer) error {
		for _, part := range given.Parts {
			if part.Missing != "" {
				return &NoAnswer{Reason: "gave " + part.Missing}
			}
		}
		return use(given)
	})
}
