package runner

import (
	"context"
	"encoding/json"
	"io"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/check"
	"github.com/gavel/gavel/judge/internal/clip"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
)

// batch is a program that reads stdin and prints its answer. The other tasks embed it
// for what they do in the same way.
type batch struct{}

func (batch) ShowInput(input blob.Blob, size clip.Size) []Field {
	text, _ := size.Blob(input)
	return []Field{{Name: "input", Text: text}}
}

func (batch) ShowAnswer(a Answer, _ int, size clip.Size) (string, error) { return size.Blob(a.Text) }

func (batch) InputJSON(input blob.Blob) (json.RawMessage, *string, error) {
	text, err := input.Bytes()
	return nil, new(string(text)), err
}

func (batch) AnswerJSON(a Answer, _ int) (json.RawMessage, error) {
	text, err := a.Text.Bytes()
	return value.EncodeJSON(clip.Valid(string(text))), err
}

func (batch) FreeText() bool { return true }

func (batch) stdin(_ *blob.Store, input blob.Blob) (blob.Blob, error) { return input, nil }

func (batch) run(ctx context.Context, a *attempt) (execution, error) {
	x, err := a.runAlone(ctx, a.output, nil)
	limit, o := a.solution.Limits.Output, &x.outcome
	if a.setup.Task.CountStderr && a.output.Blob().Size+x.run.stderrSize > limit && (o.Verdict == spec.AC || o.Verdict == spec.RE) {
		o.Verdict, o.Message = spec.OLE, "printed more than "+human.Bytes(limit)+" to stdout and stderr together"
	}
	return x, err
}

func (batch) answerIn(a *attempt) (Answer, error) { return Answer{Text: a.output.Blob()}, nil }

func (batch) compare(ctx context.Context, a *attempt, given Answer) (CheckResult, error) {
	return a.check(ctx, given.Text, a.c.Answer.Text, CompareText)
}

func (batch) explain(a *attempt, _ execution, d *Detail) (err error) {
	if d.Got == "" {
		d.Printed, err = clip.Brief.Blob(a.output.Blob())
	}
	return a.explainExpected(d, err)
}

// CompareText returns nil where an output is right.
func CompareText(how spec.Check, got, want blob.Blob) (mismatch *check.Mismatch, err error) {
	err = got.Read(func(output *io.SectionReader) error {
		return want.Read(func(answer *io.SectionReader) (err error) {
			mismatch, err = check.Output(how, output, answer)
			return err
		})
	})
	return mismatch, err
}
