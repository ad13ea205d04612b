// Package stress searches for inputs on which solutions fail, and shrinks them. One search
// serves a submission, a class and mutants: a Session makes and answers each input once,
// and tries it on every solution that has not failed yet.
package stress

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/internal/admit"
	"github.com/gavel/gavel/judge/internal/clip"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/timelimit"
	"github.com/gavel/gavel/judge/internal/toolchain"
)

// DefaultTime is how long a search takes that is given no bound.
const DefaultTime = 10 * time.Second

// Options adjust one call. Package judge documents them, and the next three types.
type Options struct {
	Seed       int64
	Time       time.Duration
	Runs       int
	MaxSize    int64
	Part       string
	InputAs    []string
	InputArg   bool
	Save       string
	Generator  string
	Group      string
	OnProgress func(Progress)
}

type Progress struct {
	Runs        int
	Verdict     spec.Verdict
	InputBytes  int64
	Stage       string
	Done, Total int
	Exposed     int
}

// The stages of the work on many solutions.
const (
	Grading   = "grading"
	Searching = "searching"
	Shrinking = "shrinking"
)

type Report struct {
	Found         bool
	Runs, Skipped int
	Failure
}

type Failure struct {
	Minimal             bool
	Verdict             spec.Verdict
	Message, Saved      string
	Args, Expected, Got json.RawMessage
	Input               *string
	Generator, Groups   []string
	Detail              *runner.Detail
}

// Run searches for one submission. It returns what was found even with an error, if only
// saving it fails.
func Run(ctx context.Context, env *runner.Env, p *spec.Problem, submission spec.Submission, options Options) (report Report, err error) {
	if options.Runs <= 0 && options.Time <= 0 {
		options.Time = DefaultTime
	}
	if err := CanSave(p, options.Save); err != nil {
		return report, err
	}
	if p, err = timelimit.Resolve(ctx, env, p, false); err != nil {
		return report, err
	}
	session, err := Open(ctx, env, p, options)
	if err != nil {
		return report, err
	}
	defer session.Close()
	s := &search{Session: session, name: submission.Name}
	if err = s.buildSubmission(ctx, submission); err == nil {
		err = s.find(ctx, []*search{s}, round{time: options.Time, onTrial: func(float64) { options.OnProgress(Progress{Runs: s.Runs}) }})
	}
	if refused, ok := errors.AsType[*toolchain.CompileError](err); ok {
		return Report{Found: true, Failure: Failure{Verdict: spec.CE, Message: s.submission.OwnNames(refused.Message)}}, nil
	} else if err == nil {
		err = s.checkRuns()
	}
	if report = (Report{Runs: s.Runs, Skipped: s.Skipped}); err != nil || s.failure == nil {
		return report, err
	}
	if s.failure, s.minimal, err = s.shrink(ctx, s.failure); err != nil {
		return report, err
	}
	if report.Failure, err = s.describe(ctx, s.failure); err != nil {
		return report, err
	}
	if report.Found = true; options.Save != "" {
		if report.Groups, err = s.save(s.failure, options.Save, fmt.Sprintf("Found by gavel stress: %s got %s.", s.name, report.Verdict)); err == nil {
			report.Saved = options.Save
		}
	}
	return report, err
}

// buildSubmission returns a *toolchain.CompileError for whatever is a CE.
func (s *search) buildSubmission(ctx context.Context, submission spec.Submission) (err error) {
	if s.submission, err = admit.Solution(ctx, s.env, s.problem, submission, s.options.Part); err == nil {
		s.submission.Request.InputAs = slices.Concat(s.submission.Request.InputAs, s.options.InputAs)
		err = s.env.Build(ctx, s.submission)
	}
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	refused := admit.RefusalFor(err)
	if refused.Verdict == spec.CE {
		return &toolchain.CompileError{Message: refused.Reason}
	}
	return fmt.Errorf("cannot run %s: %s", submission.Name, refused.Reason)
}

// outcomeOf returns that of a failure as the solution's author would see it.
func (s *search) outcomeOf(failure *trial) runner.Outcome {
	o := failure.outcome.For(s.submission, failure.c.Case)
	if o.Verdict == spec.TLE && s.isOneOfMany() && strings.HasPrefix(o.Message, "used more than") {
		o.Message = "used more than " + human.Seconds(s.limit) + " of CPU time" // it had longer
	}
	return o
}

func (s *search) describe(ctx context.Context, failure *trial) (f Failure, err error) {
	c, task, part, o := failure.c, s.runner.Task, s.submission.Part, s.outcomeOf(failure)
	f = Failure{Verdict: o.Verdict, Message: o.Message, Generator: failure.generator, Detail: o.Detail, Minimal: s.minimal}
	if c.Input.Size <= int64(clip.Full.Bytes)/8 {
		f.Detail.Input = c.Show(task, clip.Full)
	}
	if f.Args, f.Input, err = task.InputJSON(c.Input); err != nil {
		return f, err
	}
	f.Expected, f.Got = json.RawMessage("null"), json.RawMessage("null")
	if !s.problem.Task.NoAnswer {
		f.Expected, err = task.AnswerJSON(c.Answer, part)
	}
	if err != nil || o.Verdict != spec.WA {
		return f, err
	}
	// A verdict comes with the output clipped, and the report has all of it.
	err = s.env.Pool.Do(ctx, func(slots *runner.Slots) error {
		return s.runner.Answer(ctx, slots, s.submission, c.Case, func(given runner.Answer) (err error) {
			f.Got, err = task.AnswerJSON(given, part)
			return err
		})
	})
	if _, none := errors.AsType[*runner.NoAnswer](err); none {
		return f, nil
	}
	return f, err
}
