package judge

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/check"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
)

// ruling is what a check made of one answer.
type ruling struct {
	accepted bool
	// credit is the share of the case that an answer short of accepted earns.
	credit float64
	// time is the CPU time of the author's program that ruled, and delay what it lost
	// to the machine, in starting and in waiting for a CPU.
	time, delay time.Duration
	// written is what a testlib interactor that accepts has left in its output file.
	written []byte
	check.Mismatch
}

// checkOutput judges the output of a run that succeeded, and puts the verdict in o.
// The Detail has what was expected and what came, where they differ.
func (e *examiner) checkOutput(ctx context.Context, s *seat, tc *testCase, output blob.Blob, part int, o *outcome) (Detail, error) {
	if e.Function != nil && e.Check.Program == nil && output.Size > oversizedResult(tc.answer.text.Size) {
		o.Verdict, o.Message = WA, fmt.Sprintf("returned %s, far more than expected", mebibytes(output.Size))
		return Detail{}, nil
	}
	given, err := e.answerIn(output, part)
	if bad, ok := errors.AsType[badResult](err); ok {
		o.Verdict, o.Message = WA, oneLine(bad.Error())
		if errors.Is(bad.error, value.ErrNoResult) {
			o.Verdict, o.Message = RE, "exited with code 0 before the function returned"
		}
		return Detail{}, nil
	} else if err != nil {
		return Detail{}, err
	}
	r, parts, err := e.compare(ctx, s, tc, given, part)
	if err != nil {
		return Detail{}, err
	}
	o.Parts, o.Message = parts, oneLine(r.Message)
	if !r.accepted {
		o.Verdict, o.Credit = WA, r.credit
		if o.Mistake, err = given.fingerprint(); err != nil {
			return Detail{}, err
		}
	}
	if r.Expected == "" && r.Got == "" && (!r.accepted || e.verbose) {
		r.Got, err = e.showAnswer(given, part, clipperFor(tc.Case))
	}
	return Detail{Expected: r.Expected, Got: r.Got}, err
}

// oversizedResult is a size that no right result reaches, given that of the answer's
// JSON. It spares the judge's memory the decoding of a huge wrong one.
func oversizedResult(answerSize int64) int64 { return 16*answerSize + 1<<20 }

func (a answer) fingerprint() (string, error) {
	if a.parts != nil {
		return blob.Of(fmt.Append(nil, a.parts)).Hash[:16], nil
	}
	sum, err := a.text.Sum()
	return sum[:16], err
}

// compare holds an answer against the case's. For a puzzle in parts it also returns
// the verdict of each part, SKIP for those that are not graded.
func (e *examiner) compare(ctx context.Context, s *seat, tc *testCase, given answer, only int) (ruling, []Verdict, error) {
	if len(e.Parts) == 0 {
		r, err := e.compareText(ctx, s, tc, given.text, tc.answer.text)
		return r, nil, err
	}
	verdicts := make([]Verdict, len(e.Parts))
	var messages []string
	for i, name := range e.Parts {
		if only != allParts && only != i {
			verdicts[i] = SKIP
			continue
		}
		r := ruling{Mismatch: check.Mismatch{Message: given.parts[i].Missing}}
		if r.Message == "" {
			var err error
			if r, err = e.compareText(ctx, s, tc, given.part(i), tc.answer.part(i)); err != nil {
				return ruling{}, nil, err
			}
			r.Message = fmt.Sprintf("part %s: %s", name, r.Message)
		}
		if verdicts[i] = AC; !r.accepted {
			verdicts[i] = WA
			messages = append(messages, r.Message)
		}
	}
	return ruling{accepted: messages == nil, Mismatch: check.Mismatch{Message: strings.Join(messages, "; ")}}, verdicts, nil
}

func (a answer) part(i int) blob.Blob {
	if i >= len(a.parts) {
		return blob.Blob{}
	}
	return blob.Of([]byte(a.parts[i].Text))
}

func (e *examiner) compareText(ctx context.Context, s *seat, tc *testCase, got, want blob.Blob) (ruling, error) {
	if e.Check.Program != nil && !e.Interactive {
		return e.runChecker(ctx, s, tc, got, want)
	}
	var mismatch *check.Mismatch
	var err error
	if e.Function != nil {
		mismatch, err = e.compareValues(got, want)
	} else {
		how := e.Check
		how.Flags = tc.Package.Flags
		mismatch, err = compareOutput(how, got, want)
	}
	if mismatch != nil {
		return ruling{Mismatch: *mismatch}, err
	}
	return ruling{accepted: true}, err
}

func compareOutput(how spec.Check, got, want blob.Blob) (mismatch *check.Mismatch, err error) {
	err = got.Read(func(output *io.SectionReader) error {
		return want.Read(func(answer *io.SectionReader) (err error) {
			mismatch, err = check.Output(how, output, answer)
			return err
		})
	})
	return mismatch, err
}

func (e *examiner) compareValues(got, want blob.Blob) (*check.Mismatch, error) {
	gotJSON, err := got.Bytes()
	if err != nil {
		return nil, err
	}
	wantJSON, err := want.Bytes()
	if err != nil || bytes.Equal(gotJSON, bytes.TrimSpace(wantJSON)) {
		return nil, err
	}
	returns := e.Signature.Returns
	result, err := returns.DecodeJSON(gotJSON)
	if err != nil {
		return &check.Mismatch{Message: "the result: " + err.Error()}, nil
	}
	expected, err := returns.DecodeJSON(wantJSON)
	if err != nil {
		return nil, fmt.Errorf("the stored answer is not %s: run %s", returns.Article(), e.Command("regen"))
	}
	return check.Value(e.Check, returns, result, expected), nil
}
