package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/clip"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/toolchain"
	"github.com/gavel/gavel/judge/problem"
)

// AuthorProgram is a program of the problem's author. It is built on its first run.
type AuthorProgram struct {
	// Name is the role and the file, for messages.
	Name    string
	Request toolchain.Request
	Key     cache.Key

	problemFile string
	builder     *toolchain.Builder
	mu          sync.Mutex
	program     *toolchain.Program
}

// AuthorLimits are generous: they are there to end a program that never would.
var AuthorLimits = sandbox.Limits{
	CPU:       time.Minute,
	Wall:      time.Minute,
	Memory:    2 << 30,
	Output:    4 << 30,
	Scratch:   256 << 20,
	Processes: maxProcesses,
	Children:  true,
}

// NewAuthorProgram finds the program's toolchain, and builds nothing.
func (e *Env) NewAuthorProgram(ctx context.Context, problemFile, name string, request toolchain.Request) (_ *AuthorProgram, err error) {
	a := &AuthorProgram{Name: name, Request: request, problemFile: problemFile, builder: e.Builder}
	if a.Key, err = e.Builder.Key(ctx, request); err != nil {
		return nil, a.buildFailure(err)
	}
	return a, nil
}

// MarshalText makes the build the program's part of a cache key.
func (a *AuthorProgram) MarshalText() ([]byte, error) { return []byte(a.Key), nil }

func (a *AuthorProgram) build(ctx context.Context, slot *sandbox.Slot) (*toolchain.Program, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.program == nil {
		program, err := a.builder.Build(ctx, slot, a.Request)
		if err != nil {
			return nil, a.buildFailure(err)
		}
		a.program = program
	}
	return a.program, nil
}

func (a *AuthorProgram) buildFailure(err error) error {
	if failed, ok := errors.AsType[*toolchain.CompileError](err); ok {
		return &spec.Fault{Where: a.problemFile, What: a.Name + " does not compile:" + a.quote(failed.Message)}
	}
	return fmt.Errorf("%s: %s: %w", a.problemFile, a.Name, err)
}

type Call struct {
	Limits sandbox.Limits
	Args   []string
	Files  []File
	Stdin  blob.Blob
	Stdout io.Writer
	// KeepIn, where set, is a folder that receives the files that the program leaves.
	KeepIn string

	pipes *sandbox.Pipes
	keep  *sandbox.Keep
}

// Run builds the program if need be, and runs it.
func (a *AuthorProgram) Run(ctx context.Context, slot *sandbox.Slot, call Call) (Run, error) {
	program, err := a.build(ctx, slot)
	if err != nil {
		return Run{}, err
	}
	command := program.Command(call.Limits, call.Args...)
	command.Stdin, command.Stdout, command.Pipes, command.Keep = content(call.Stdin), call.Stdout, call.pipes, call.keep
	if call.KeepIn != "" {
		command.Keep = &sandbox.Keep{From: ".", To: call.KeepIn}
	}
	place(&command, call.Files...)
	return execute(ctx, slot, program, command)
}

// Failure says how a run that did not succeed ended, with what it wrote to stderr.
func (a *AuthorProgram) Failure(r Run) string {
	return a.Name + " " + r.ending() + a.quote(r.Stderr)
}

func (a *AuthorProgram) quote(text string) string {
	return clip.Indent(strings.TrimSpace(clip.Ends(a.builder.OwnNames(a.Request.Source, text))))
}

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
