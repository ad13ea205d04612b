// Package stress searches for an input on which a submission fails, and shrinks it.
package stress

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gavel/gavel/judge/internal/admit"
	"github.com/gavel/gavel/judge/internal/clip"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/suite"
	"github.com/gavel/gavel/judge/internal/toolchain"
)

const (
	defaultTime = 10 * time.Second

	// A reference or generator gets less time here than under regen: one that is slow
	// on large inputs, as a brute-force one is, must not use up the search.
	authorTimeFactor = 2
	authorMinTime    = 3 * time.Second
)

// Options adjust one call. Package judge documents them, and the next two types.
type Options struct {
	Seed       int64
	Time       time.Duration
	Runs       int
	MaxSize    int64
	Part       string
	InputAs    []string
	InputArg   bool
	Save       string
	OnProgress func(Progress)
}

type Progress struct {
	Runs       int
	Verdict    spec.Verdict
	InputBytes int64
}

type Report struct {
	Found, Minimal      bool
	Runs, Skipped       int
	Verdict             spec.Verdict
	Message, Saved      string
	Args, Expected, Got json.RawMessage
	Input               *string
	Generator           []string
	Detail              *runner.Detail
}

type search struct {
	env      *runner.Env
	problem  *spec.Problem
	preparer *suite.Preparer
	options  Options

	runner     *runner.Runner
	submission *runner.Solution
	// reference and generator are nil where the problem has none.
	reference *runner.Reference
	generator *runner.AuthorProgram

	runs, skipped int
}

// Run returns what was found even with an error, if only saving it fails.
func Run(ctx context.Context, env *runner.Env, p *spec.Problem, submission spec.Submission, options Options) (Report, error) {
	if options.Runs <= 0 && options.Time <= 0 {
		options.Time = defaultTime
	}
	preparing := suite.Options{NoCache: true, Verbose: p.Interactive, InputAs: options.InputAs, InputArg: options.InputArg}
	s := &search{env: env, problem: p, options: options, preparer: suite.Open(env, p, preparing)}
	defer s.preparer.Close()
	if err := cmp.Or(preparing.Check(), s.checkRequest()); err != nil {
		return Report{}, err
	}
	if err := s.buildAuthors(ctx); err != nil {
		return Report{}, err
	}
	var failure *trial
	err := s.buildSubmission(ctx, submission)
	if err == nil {
		failure, err = s.find(ctx)
	}
	if refused, ok := errors.AsType[*toolchain.CompileError](err); ok {
		return Report{Found: true, Verdict: spec.CE, Message: s.submission.OwnNames(refused.Message)}, nil
	}
	report := Report{Runs: s.runs, Skipped: s.skipped}
	if err != nil || failure == nil {
		return report, err
	}
	if failure, report.Minimal, err = s.shrink(ctx, failure); err != nil {
		return report, err
	}
	if err := s.describe(ctx, failure, &report); err != nil {
		return report, err
	}
	if report.Found = true; options.Save != "" {
		if err = s.save(failure, submission.Name); err == nil {
			report.Saved = options.Save
		}
	}
	return report, err
}

func (s *search) checkRequest() error {
	p := s.problem
	if p.Generator == nil && !p.Inputs.HasParams() {
		return &spec.Fault{
			Where: p.File, What: "stress has nothing to make inputs from",
			Hint: `describe the input with [[param]], or name a program with generator = "gen.py {seed} {size}"`,
		}
	}
	if err := (suite.Selection{Part: s.options.Part}).Check(p); err != nil || s.options.Save == "" {
		return err
	} else if p.Store == nil {
		return &spec.Fault{Where: p.File, What: "cases cannot be added to this problem"}
	}
	return p.Store.CanAppend(s.options.Save)
}

// buildAuthors comes first, so that a failure to build is never taken for a failure on an input.
func (s *search) buildAuthors(ctx context.Context) (err error) {
	p := s.problem
	if p.Reference != nil || !p.Task.NoAnswer {
		if s.reference, err = s.preparer.Reference(ctx); err != nil {
			return err
		}
		solution := s.reference.Solution
		s.reference.Solution = solution.WithTime(max(authorTimeFactor*p.Limits.TimeFor(solution.Request.Language), authorMinTime))
	}
	if s.runner, err = s.preparer.Runner(ctx); err == nil && p.Generator != nil {
		s.generator, err = s.preparer.Program(ctx, suite.GeneratorRole, p.Generator)
	}
	return err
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

func (s *search) describe(ctx context.Context, failure *trial, report *Report) (err error) {
	c, task, part := failure.c, s.runner.Task, s.submission.Part
	o := failure.outcome.For(s.submission, c.Case)
	report.Verdict, report.Message, report.Generator, report.Detail = o.Verdict, o.Message, failure.generator, o.Detail
	if c.Input.Size <= int64(clip.Full.Bytes)/8 {
		report.Detail.Input = c.Show(task, clip.Full)
	}
	if report.Args, report.Input, err = task.InputJSON(c.Input); err != nil {
		return err
	}
	report.Expected, report.Got = json.RawMessage("null"), json.RawMessage("null")
	if !s.problem.Task.NoAnswer {
		report.Expected, err = task.AnswerJSON(c.Answer, part)
	}
	if err != nil || o.Verdict != spec.WA {
		return err
	}
	// A verdict comes with the output clipped, and the report has all of it.
	err = s.env.Pool.Do(ctx, func(slots *runner.Slots) error {
		return s.runner.Answer(ctx, slots, s.submission, c.Case, func(given runner.Answer) (err error) {
			report.Got, err = task.AnswerJSON(given, part)
			return err
		})
	})
	if _, none := errors.AsType[*runner.NoAnswer](err); none {
		return nil
	}
	return err
}

func (s *search) save(failure *trial, submission string) error {
	c := spec.NewCase{
		Name:  s.options.Save,
		Note:  fmt.Sprintf("Found by gavel stress: %s got %s.", submission, failure.outcome.Verdict),
		Input: failure.c.Input.Data,
	}
	if !s.problem.Task.NoAnswer {
		c.Answer = new(failure.c.Answer.Stored())
		c.Answer.InputHash = failure.c.InputHash()
	}
	return s.problem.Store.Append(c)
}
