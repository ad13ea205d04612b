// Package flow is the one way from a problem to results: resolve the time limit,
// prepare the suite, grade. Custom input is a suite of one case.
package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/clip"
	"github.com/gavel/gavel/judge/internal/grade"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/suite"
	"github.com/gavel/gavel/judge/internal/timelimit"
	"github.com/gavel/gavel/judge/problem"
)

type Job struct {
	Problem    *spec.Problem
	Submission spec.Submission
}

type Request struct {
	Selection suite.Selection
	// Input, where set, takes the place of the problem's cases. An error that matches
	// spec.ErrInvalid is then about the input.
	Input   *string
	Custom  suite.Custom
	Prepare suite.Options
	Grade   grade.Options
}

// Prepare returns the suite that is asked for. The caller closes the Preparer.
func Prepare(ctx context.Context, env *runner.Env, p *spec.Problem, r Request) (_ *suite.Preparer, s *suite.Suite, err error) {
	if r.Input != nil {
		r.Prepare.NoCache = true
		defer func() { err = blameInput(err) }()
	}
	if p, err = timelimit.Resolve(ctx, env, p, false); err != nil {
		return nil, nil, err
	}
	preparer := suite.Open(env, p, r.Prepare)
	if r.Input != nil {
		s, err = preparer.Custom(ctx, *r.Input, r.Custom)
	} else {
		s, err = preparer.Select(ctx, r.Selection)
	}
	if err != nil {
		preparer.Close()
		return nil, nil, err
	}
	return preparer, s, nil
}

// blameInput leaves ErrInvalid to an unfit input, so that a mistake of the author's
// does not pass for one.
func blameInput(err error) error {
	if unfit, ok := errors.AsType[suite.UnfitInput](err); ok {
		return unfitInput{unfit}
	} else if errors.Is(err, spec.ErrInvalid) {
		return fmt.Errorf("%v", err)
	}
	return err
}

type unfitInput struct{ error }

func (u unfitInput) Unwrap() []error { return []error{u.error, spec.ErrInvalid} }

// Grade prepares every problem, and reports all their mistakes, before it runs anything.
func Grade(ctx context.Context, env *runner.Env, jobs []Job, r Request, observer grade.Observer) error {
	problems := each.Distinct(each.Map(jobs, func(job Job) *spec.Problem { return job.Problem }))
	if err := cmp.Or(r.Prepare.Check(), checkSelection(problems, r.Selection)); err != nil {
		return err
	}
	suites := map[*spec.Problem]*suite.Suite{}
	var faults []error
	for _, p := range problems {
		preparer, s, err := Prepare(ctx, env, p, r)
		if err == nil {
			defer preparer.Close()
		} else if !errors.Is(err, spec.ErrInvalid) {
			return err
		}
		suites[p], faults = s, append(faults, err)
	}
	if err := errors.Join(faults...); err != nil {
		return err
	}
	r.Grade.Part = r.Selection.Part
	ready := each.Map(jobs, func(job Job) grade.Job { return grade.Job{Suite: suites[job.Problem], Submission: job.Submission} })
	return grade.Run(ctx, env, ready, r.Grade, observer)
}

// checkSelection refuses one that fits none of the problems. Where it fits only some,
// the others' submissions are skipped.
func checkSelection(problems []*spec.Problem, s suite.Selection) (fault error) {
	for _, p := range problems {
		if fault = s.Check(p); fault == nil {
			break
		}
	}
	return fault
}

// Sample is a case that contestants may see. Package judge documents it.
type Sample struct {
	Case        problem.Case
	Input       []runner.Field
	Raw, Answer string
	Args        []string
	Files       []spec.File
	OutputFile  string
	Exit        int
}

// Samples needs neither a time limit nor a checker.
func Samples(ctx context.Context, env *runner.Env, p *spec.Problem) ([]Sample, error) {
	preparer := suite.Open(env, p, suite.Options{})
	defer preparer.Close()
	cases, err := preparer.Inputs(ctx, p.Cases, suite.Selection{SamplesOnly: true}.Has)
	if err == nil {
		err = preparer.Answers(ctx, cases)
	}
	if err != nil {
		return nil, err
	}
	for i := range p.Examples {
		c, err := preparer.NewCase(ctx, &p.Examples[i], blob.Blob{})
		if err != nil {
			return nil, err
		}
		cases = append(cases, c)
	}
	samples := make([]Sample, len(cases))
	for i, c := range cases {
		// An example is shown in full too.
		c.Sample = true
		raw, err := c.Displayed(spec.DisplayInput, c.Input).Head(int64(clip.Full.Bytes))
		if err != nil {
			return nil, err
		}
		samples[i] = Sample{Case: c.Spec.Case, Input: c.Shown(), Raw: clip.Valid(string(raw))}
		samples[i].Args = c.Settings.Args
		for _, file := range c.Files {
			data, err := file.Content.Head(int64(clip.Full.Bytes))
			if err != nil {
				return nil, err
			}
			samples[i].Files = append(samples[i].Files, spec.File{Name: file.Name, Data: data})
		}
		samples[i].OutputFile, samples[i].Exit = c.Settings.OutputFile, c.Settings.Exit
		if samples[i].Answer, err = c.ShownAnswer(preparer.Task, runner.AllParts); err != nil {
			return nil, err
		}
		if log := c.Displayed(spec.DisplayInteraction, blob.Blob{}); log.Size > 0 {
			samples[i].Input, samples[i].Answer = preparer.Task.ShowInput(log, clip.Full), ""
			samples[i].Input[0].Name = spec.DisplayInteraction
		}
	}
	return samples, nil
}
