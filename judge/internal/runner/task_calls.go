package runner

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/check"
	"github.com/gavel/gavel/judge/internal/clip"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

// calls is a function, which a driver calls. Inputs and answers are JSON.
type calls struct {
	batch
	signature *value.Signature
}

func (t calls) parse(input blob.Blob) ([]problem.Value, error) {
	data, err := input.Bytes()
	if err != nil {
		return nil, err
	}
	return t.signature.Params.Parse(data)
}

func (t calls) ShowInput(input blob.Blob, size clip.Size) (fields []Field) {
	args, err := t.parse(input)
	if err != nil {
		return t.batch.ShowInput(input, size)
	}
	for i, text := range t.signature.Params.Show(args) {
		fields = append(fields, Field{Name: t.signature.Params.Params()[i].Name, Text: size.Text(text)})
	}
	return fields
}

func (t calls) InputJSON(input blob.Blob) (json.RawMessage, *string, error) {
	args, err := t.parse(input)
	if err != nil {
		return nil, nil, err
	}
	return t.signature.Params.EncodeJSON(args), nil, nil
}

func (calls) AnswerJSON(a Answer, _ int) (json.RawMessage, error) {
	text, err := a.Text.Bytes()
	return bytes.ToValidUTF8(text, []byte("\ufffd")), err
}

func (calls) FreeText() bool { return false }

func (t calls) stdin(store *blob.Store, input blob.Blob) (blob.Blob, error) {
	encode := func() (blob.Blob, error) {
		args, err := t.parse(input)
		if err != nil {
			return blob.Blob{}, err
		}
		return blob.Of(t.signature.Encode(args)), nil
	}
	if input.Path == "" {
		return encode()
	}
	// Every run of the case shares this, so no one run's context may end it.
	return store.Made(context.Background(), cache.NewKey("arguments", t.signature, input), blob.Raw, func(keep func(blob.Blob) error) error {
		wire, err := encode()
		if err != nil {
			return err
		}
		return keep(wire)
	})
}

func (calls) run(ctx context.Context, a *attempt) (execution, error) {
	printed := &blob.Ends{Keep: printedEnds}
	x, err := a.runAlone(ctx, printed, a.output)
	x.printed = printed.Bytes()
	return x, err
}

func (t calls) answerIn(a *attempt) (Answer, error) {
	output := a.output.Blob()
	// No right result is this much larger than the answer's JSON, and a huge wrong one
	// would take much memory to decode.
	if a.judging && len(a.setup.Checkers) == 0 && output.Size > 16*a.c.Answer.Text.Size+1<<20 {
		err := fmt.Errorf("returned %s, far more than expected", human.Bytes(output.Size))
		return Answer{}, badOutput{err, spec.WA, err.Error()}
	}
	wire, err := output.Bytes()
	if err != nil {
		return Answer{}, err
	}
	result, err := t.signature.Returns.DecodeResult(wire)
	if errors.Is(err, value.ErrNoResult) {
		return Answer{}, badOutput{err, spec.RE, "exited with code 0 before the function returned"}
	} else if err != nil {
		return Answer{}, badOutput{err, spec.WA, clip.Line(err.Error())}
	}
	return Answer{Text: blob.Of(value.EncodeJSON(result))}, nil
}

func (t calls) compare(ctx context.Context, a *attempt, given Answer) (CheckResult, error) {
	return a.check(ctx, given.Text, a.c.Answer.Text, t.compareValues)
}

func (t calls) compareValues(how spec.Check, got, want blob.Blob) (*check.Mismatch, error) {
	gotJSON, err := got.Bytes()
	if err != nil {
		return nil, err
	}
	wantJSON, err := want.Bytes()
	if err != nil || bytes.Equal(gotJSON, bytes.TrimSpace(wantJSON)) {
		return nil, err
	}
	returns := t.signature.Returns
	result, err := returns.DecodeJSON(gotJSON)
	if err != nil {
		return &check.Mismatch{Message: "the result: " + err.Error()}, nil
	}
	expected, err := returns.DecodeJSON(wantJSON)
	if err != nil {
		return nil, fmt.Errorf("the stored answer is not %s: run `gavel regen`", returns.Article())
	}
	return check.Value(how, returns, result, expected), nil
}

func (calls) explain(a *attempt, x execution, d *Detail) error {
	d.Printed = clip.Ends(string(x.printed))
	return a.explainExpected(d, nil)
}
