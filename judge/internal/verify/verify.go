// Package verify checks that a problem is fit to publish. It runs everything again,
// whatever is cached, and writes nothing to the problem's folder.
package verify

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/internal/grade"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/suite"
)

// Report is what was found. Package judge documents it and its parts.
type Report struct {
	Fit      bool
	Findings []Finding
	Timing   *Timing
	Catches  []Catch
}

type Finding struct {
	Check, Status, Summary string
	Details                []string
	Hint                   string
}

// Catch lists the cases that a wrong submission fails.
type Catch struct {
	Submission string
	Verdict    spec.Verdict
	Cases      []string
}

const (
	findingOK      = "ok"
	findingAdvice  = "advice"
	findingError   = "error"
	findingSkipped = "skipped"
)

var blocked = Finding{Status: findingSkipped, Summary: "mend the errors above first"}

type verifier struct {
	env         *runner.Env
	problem     *spec.Problem
	preparer    *suite.Preparer
	submissions []spec.Submission
	progress    func(done, total int)
	report      Report

	// cases is set once all inputs are valid, and generated is when they were made.
	cases     []*suite.Case
	generated time.Time
	// inputKeys is equal for cases that ask the same.
	inputKeys []string
	// suite is set once every case has its answer.
	suite *suite.Suite
	// referenceRun is the reference's slowest run, where it was accepted.
	referenceRun *TimedRun
	results      []*grade.Result
}

// Run makes a finding of each mistake in the problem. An error means that the judge
// could not judge. OnProgress may be nil.
func Run(ctx context.Context, env *runner.Env, p *spec.Problem, submissions []spec.Submission, onProgress func(check string, done, total int)) (Report, error) {
	v := &verifier{env: env, problem: p, submissions: submissions, preparer: suite.Open(env, p, suite.Options{NoCache: true, Distrust: true})}
	defer v.preparer.Close()
	hasInputs := func() bool { return v.cases != nil }
	hasAnswers := func() bool { return v.suite != nil }
	checks := []struct {
		name  string
		place int
		ready func() bool
		run   func(context.Context) (Finding, error)
	}{
		{"inputs", 0, func() bool { return true }, v.checkInputs},
		{"bounds", 3, hasInputs, v.checkBounds},
		{"repeats", 2, hasInputs, v.checkRepeats},
		{"answers", 4, hasInputs, v.checkAnswers},
		{"checker", 5, hasAnswers, v.checkChecker},
		{"submissions", 6, hasAnswers, v.checkSubmissions},
		{"time limit", 7, func() bool { return hasAnswers() && v.problem.Limits.Time > 0 }, v.checkTimeLimit},
		// This comes last so that the clock has moved on since the first run.
		{"generators", 1, hasInputs, v.checkGenerators},
	}
	v.report = Report{Fit: true, Findings: make([]Finding, len(checks))}
	for _, check := range checks {
		v.progress = func(done, total int) {
			if onProgress != nil {
				onProgress(check.name, done, total)
			}
		}
		finding, err := blocked, error(nil)
		if check.ready() {
			v.progress(0, 0)
			finding, err = check.run(ctx)
		}
		if errors.Is(err, spec.ErrInvalid) {
			finding, err = findingOf(p, err), nil
		}
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return Report{}, err
		}
		finding.Check = check.name
		v.report.Findings[check.place] = finding
		v.report.Fit = v.report.Fit && finding.Status != findingError
	}
	return v.report, nil
}

// findingOf lists the mistakes that an error joins, with the first one's hint.
func findingOf(p *spec.Problem, err error) Finding {
	f := Finding{Status: findingError}
	var add func(error)
	add = func(err error) {
		switch err := err.(type) {
		case interface{ Unwrap() []error }:
			for _, one := range err.Unwrap() {
				add(one)
			}
		case *spec.Fault:
			// The report is about this problem, so its file goes without saying.
			brief := spec.Fault{Where: strings.TrimPrefix(strings.TrimPrefix(err.Where, p.File), ": "), What: err.What}
			f.Details, f.Hint = append(f.Details, brief.Error()), cmp.Or(f.Hint, err.Hint)
		default:
			f.Details = append(f.Details, err.Error())
		}
	}
	add(err)
	f.Summary = "found " + human.Count(len(f.Details), "mistake")
	return f
}
