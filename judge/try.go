package judge

import (
	"context"
	"errors"
	"fmt"

	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/problem"
)

// Try grades the job on one input that is not among the problem's cases, with the
// reference's answer, and gives the case a Detail. For a function, input is a JSON
// object of the arguments. An error that matches ErrInvalid is about the input, and
// tells nothing of the author's programs but what a validator said.
func (j *Judge) Try(ctx context.Context, job Job, input string) (Result, error) {
	p, err := j.DeriveTimeLimit(ctx, job.Problem)
	if err != nil {
		return Result{}, blameInput(err)
	}
	e := j.examine(p, examination{afresh: true, verbose: true})
	defer e.close()
	set, err := e.customPaper(ctx, input)
	if err != nil {
		return Result{}, blameInput(err)
	}
	results, err := j.gradeAll(ctx, []*grading{{paper: set, submission: job.Submission}}, GradeOptions{NoCache: true})
	if err != nil {
		return Result{}, err
	}
	result := results[0]
	if result.Verdict == AC {
		result.Message = ""
	}
	return result, nil
}

// unfitInput says why an input cannot be tried.
type unfitInput string

func (u unfitInput) Error() string { return string(u) }

// blameInput leaves ErrInvalid to an unfit input, so that a mistake of the author's
// does not pass for one.
func blameInput(err error) error {
	if unfit, ok := errors.AsType[unfitInput](err); ok {
		return &spec.Fault{What: string(unfit)}
	} else if errors.Is(err, ErrInvalid) {
		return fmt.Errorf("%v", err)
	}
	return err
}

func (e *examiner) customPaper(ctx context.Context, text string) (*paper, error) {
	if e.needsAnswers() && e.Reference == nil {
		return nil, unfitInput("this problem has no reference solver to answer custom input")
	}
	input, err := blob.FromBytes([]byte(text), blob.Text)
	if err != nil {
		return nil, unfitInput("the input " + err.Error())
	}
	var ref *reference
	if e.needsAnswers() {
		if ref, err = e.buildReference(ctx); err != nil {
			return nil, err
		}
	}
	tc := e.newCase(&spec.Case{Case: problem.Case{Name: "custom input", Sample: true}}, input)
	err = e.judge.pool.Do(ctx, func(s *seat) error {
		objection, err := e.objection(ctx, s, input, true)
		if objection != "" {
			return unfitInput(objection)
		}
		if err != nil || ref == nil {
			return err
		}
		if tc.answer, err = e.solve(ctx, s, ref, tc); errors.Is(err, ErrInvalid) {
			return unfitInput("the reference solver cannot answer this input; check that it follows the statement")
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return e.newPaper(ctx, []*testCase{tc})
}

// Sample is a case that contestants may see. Each text is clipped at 64 KiB.
type Sample struct {
	problem.Case
	// Input is shown to people; Raw is the same input as Try takes it.
	Input  []Field
	Raw    string
	Answer string
}

// Samples returns the problem's samples.
func (j *Judge) Samples(ctx context.Context, p *Problem) ([]Sample, error) {
	e := j.examine(p, examination{})
	defer e.close()
	cases, err := e.loadInputs(ctx, selectCases(p.spec, GradeOptions{SamplesOnly: true}))
	if err != nil {
		return nil, err
	}
	if err := e.loadAnswers(ctx, cases); err != nil {
		return nil, err
	}
	samples := make([]Sample, len(cases))
	for i, tc := range cases {
		raw, err := tc.input.Head(int64(inFull.bytes))
		if err != nil {
			return nil, err
		}
		samples[i] = Sample{Case: tc.Case.Case, Input: tc.shown(), Raw: validText(string(raw))}
		if samples[i].Answer, err = e.showAnswer(tc.answer, allParts, inFull); err != nil {
			return nil, err
		}
	}
	return samples, nil
}
