package runner

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/clip"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/toolchain"
	"github.com/gavel/gavel/judge/problem"
)

const (
	// A run is stopped at this multiple of its time limit. One that ends between
	// the limit and there is a near miss, and gets one more run.
	nearMissFactor = 1.2
	// maxReruns bounds those per solution, so that nobody can double its cost.
	maxReruns = 5

	// maxProcesses counts threads, of which a JVM starts more on more CPUs.
	maxProcesses = 256
	scratchLimit = 64 << 20

	// AllParts stands for the index of a part where none is singled out.
	AllParts = -1
)

// Solution is a program that answers cases: a submission, or the reference.
type Solution struct {
	// Request is in the cache key by way of BuildKey.
	Request  toolchain.Request `json:"-"`
	BuildKey cache.Key
	// Answers are the submission where the task is spec.AnswerFiles. It has no build.
	Answers []spec.File
	// Time is the CPU time for each case. Limits.CPU is where a run is stopped.
	Time   time.Duration
	Limits sandbox.Limits
	// Part is the index of the one part that it is graded on, or AllParts.
	Part int

	builder *toolchain.Builder
	// program is nil until it is built.
	program *toolchain.Program
	reruns  *atomic.Int32
}

// NewSolution returns a solution that has neither been built nor been given its BuildKey.
func (e *Env) NewSolution(request toolchain.Request, limits problem.Limits) *Solution {
	request.Memory = limits.Memory
	s := &Solution{
		Request: request, Part: AllParts, builder: e.Builder,
		Limits: sandbox.Limits{Memory: limits.Memory, Output: limits.Output, Scratch: scratchLimit, Processes: maxProcesses},
	}
	return s.WithTime(limits.TimeFor(request.Language))
}

// WithTime returns a copy with another time limit, and with all its reruns left.
func (s Solution) WithTime(limit time.Duration) *Solution {
	s.Time, s.reruns = limit, new(atomic.Int32)
	s.Limits.CPU = time.Duration(float64(limit) * nearMissFactor)
	s.Limits.Wall = 2*limit + time.Second
	return &s
}

func (e *Env) Build(ctx context.Context, s *Solution) error {
	if s.Answers != nil {
		return nil
	}
	return e.Pool.Do(ctx, func(slots *Slots) (err error) {
		s.program, err = e.Builder.Build(ctx, slots.Solution, s.Request)
		if _, refused := errors.AsType[*toolchain.CompileError](err); err != nil && !refused && ctx.Err() == nil {
			// A slot that has died starts again.
			s.program, err = e.Builder.Build(ctx, slots.Solution, s.Request)
		}
		return err
	})
}

// BuildNotes is what there is to say of a build. It never depends on a case.
type BuildNotes struct {
	Warnings    string
	EmbedsInput bool
}

// BuildNotes describes a solution that has been built.
func (s *Solution) BuildNotes() BuildNotes {
	if s.program == nil {
		return BuildNotes{}
	}
	return BuildNotes{s.program.Warnings, s.program.EmbedsInput()}
}

// Digest is that of the built program.
func (s *Solution) Digest() (string, error) { return s.program.Digest() }

// LateCompileError returns the *toolchain.CompileError of a source that a run has
// shown not to compile. A program could fake the signs, to get a hidden input into a
// message that contestants see, so it must fail in the same way with no input.
func (s *Solution) LateCompileError(ctx context.Context, slots *Slots, o Outcome) error {
	if !o.suspectCompileError {
		return nil
	}
	return s.program.Recheck(ctx, slots.Solution, s.Limits)
}

// OwnNames undoes the renaming that lets identical submissions share a build.
func (s *Solution) OwnNames(text string) string {
	if s == nil || s.Answers != nil || text == "" {
		return text
	}
	return clip.Valid(s.builder.OwnNames(s.Request.Source, text))
}

// outcomeOf holds the order of verdicts: a broken limit, then RE. AC only says
// that the output is worth checking.
func (s *Solution) outcomeOf(r Run) Outcome {
	o := Outcome{Verdict: spec.AC, CPUMillis: Millis(r.CPU), WallMillis: Millis(r.Wall), MemoryKiB: r.Memory >> 10}
	switch {
	case r.Broke == sandbox.MemoryLimit || r.OutOfMemory && !r.Succeeded():
		o.Verdict, o.Message = spec.MLE, r.ending()
	case r.Broke == sandbox.OutputLimit:
		o.Verdict, o.Message = spec.OLE, r.ending()
	case r.CPU > s.Time || r.Broke == sandbox.CPULimit:
		o.Verdict, o.Message = spec.TLE, fmt.Sprintf("used more than %s of CPU time", human.Seconds(s.Time))
		o.nearMiss = r.Broke == ""
		o.Uncacheable = r.Broke != sandbox.CPULimit
	case r.Broke == sandbox.WallLimit:
		o.Verdict, o.Message, o.Uncacheable = spec.TLE, r.ending(), true
		o.Mistake = "idle"
	case r.Exited() && r.ExitCode == 0 && r.rightExit != 0:
		o.Verdict, o.Message, o.Mistake = spec.WA, r.ending(), r.ending()
	case !r.Succeeded():
		o.Verdict, o.Message, o.suspectCompileError = spec.RE, r.ending(), r.CompileError
		exception, _, _ := strings.Cut(r.Summary, ":")
		if o.Mistake = r.ending() + exception; r.Summary != "" {
			o.Message = fmt.Sprintf("%s (%s)", clip.Line(r.Summary), o.Message)
		}
	}
	if o.Verdict == spec.RE && r.Hint != "" {
		o.Message += "; " + r.Hint
	}
	if o.Verdict != spec.AC && r.Note != "" {
		o.Message += "; " + r.Note
	}
	return o
}
