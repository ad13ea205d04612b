package runner

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/clip"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/toolchain"
	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

// calls is functions or a class, which a driver calls. Inputs and answers are JSON.
type calls struct {
	batch
	signature *value.Signature
}

func (t calls) parse(input blob.Blob) ([]problem.Value, error) {
	data, err := input.Bytes()
	if err != nil {
		return nil, err
	}
	return t.signature.Inputs.Parse(data)
}

func (t calls) ShowInput(input blob.Blob, size clip.Size) (fields []Field) {
	args, err := t.parse(input)
	if err != nil {
		return t.batch.ShowInput(input, size)
	}
	names, texts := t.signature.Show(args)
	for i, text := range texts {
		fields = append(fields, Field{Name: names[i], Text: size.Text(text)})
	}
	return fields
}

func (t calls) ShowAnswer(a Answer, part int, size clip.Size) (string, error) {
	if head, err := a.Text.Head(1); err != nil || string(head) != "{" {
		return t.batch.ShowAnswer(a, part, size)
	}
	text, err := a.Text.Bytes()
	return size.Text(value.ShowAnswer(text)), err
}

func (t calls) InputJSON(input blob.Blob) (json.RawMessage, *string, error) {
	args, err := t.parse(input)
	if err != nil {
		return nil, nil, err
	}
	return bytes.TrimSpace(t.signature.Inputs.Format(args)), nil, nil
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
		return blob.Of(value.Encode(t.signature.Calls(args))), nil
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

// run takes a driver's death of an error for success, where the case allows one.
func (t calls) run(ctx context.Context, a *attempt) (execution, error) {
	ends := &blob.Ends{Keep: printedEnds}
	stdout := io.Writer(ends)
	if a.c.Settings.Call.Prints {
		stdout = io.MultiWriter(ends, &a.printed)
	}
	x, err := a.runAlone(ctx, stdout, a.output)
	if x.printed = ends.Bytes(); err != nil || x.outcome.Verdict != spec.RE || a.output.Blob().Size == 0 {
		return x, err
	}
	r, err := t.decode(a)
	at := slices.IndexFunc(r.results, value.IsError)
	switch {
	case err != nil:
	case at >= 0 && r.fault == nil && t.refusedError(a, r) < 0:
		x.outcome = Outcome{Verdict: spec.AC, CPUMillis: x.outcome.CPUMillis, WallMillis: x.outcome.WallMillis, MemoryKiB: x.outcome.MemoryKiB}
		x.run.ExitCode, x.run.Signal, x.run.Diagnosis = 0, 0, toolchain.Diagnosis{Stderr: x.run.Stderr}
	case at >= 0:
		x.outcome.Message = t.label(r.calls, at) + x.outcome.Message
		x.cause = fmt.Sprintf(": %s raised an error, and the case does not say raises", r.calls[at].Name)
	case errors.Is(r.fault, value.ErrNoResult) && len(r.results) > 0:
		x.outcome.Message = t.label(r.calls, len(r.results)) + x.outcome.Message
	}
	return x, err
}

// reply is what a driver wrote: a result for each call before the first with a fault.
type reply struct {
	calls   []value.Call
	results []problem.Value
	fault   error
}

func (t calls) decode(a *attempt) (r reply, err error) {
	if r.calls, err = t.signature.Called(a.input.Bytes); err != nil {
		return r, err
	}
	output := a.output.Blob()
	// No right result is this much larger than the answer's JSON, and a huge wrong one
	// would take much memory to decode. An error comes with its message.
	if a.judging && len(a.setup.Checkers) == 0 && output.Size > 32*a.c.Answer.Text.Size+1<<20 && !(a.c.Settings.Call.Raises && t.signature.Class) {
		r.calls, r.fault = nil, fmt.Errorf("returned %s, far more than expected", human.Bytes(output.Size))
		return r, nil
	}
	wire, err := output.Bytes()
	r.results, r.fault = t.signature.DecodeResults(r.calls, wire)
	return r, err
}

// label starts a message about a call of a class.
func (t calls) label(calls []value.Call, i int) string {
	switch {
	case !t.signature.Class || i >= len(calls):
		return ""
	case i == 0:
		return calls[0].Brief() + ": "
	}
	return fmt.Sprintf("call %d, %s: ", i, calls[i].Brief())
}

func (t calls) answerIn(a *attempt) (Answer, error) {
	r, err := t.decode(a)
	if err != nil {
		return Answer{}, err
	}
	bad := func(verdict spec.Verdict, at int, message string) (Answer, error) {
		message = clip.Line(t.label(r.calls, at) + message)
		return Answer{}, badOutput{errors.New(message), verdict, message}
	}
	at := len(r.results)
	switch why, uncallable := errors.AsType[value.Uncallable](r.fault); {
	case t.refusedError(a, r) >= 0:
		at = t.refusedError(a, r)
		return bad(spec.RE, at, "raised "+r.results[at].(value.Raised).String())
	case errors.Is(r.fault, value.ErrNoResult):
		return bad(spec.RE, ifAny(at, len(r.calls)), "exited with code 0 before the function returned")
	case uncallable && why == "":
		return bad(spec.RE, at, fmt.Sprintf("has no %s named %s", t.noun(), r.calls[at].Name))
	case uncallable:
		return bad(spec.RE, at, fmt.Sprintf("has a %s %s that cannot be called: %s", t.noun(), r.calls[at].Name, why))
	case r.fault != nil:
		return bad(spec.WA, at, r.fault.Error())
	}
	if at, err := t.nameErrors(a, r); err != nil {
		return Answer{}, err
	} else if at >= 0 {
		return bad(spec.WA, at, fmt.Sprintf("raised %s, not %s", r.results[at], a.c.Settings.Call.ErrorName))
	}
	text, written := t.signature.EncodeAnswer(r.calls, r.results), a.c.Settings.Call.Printed
	if a.printed.Len() > 0 || written != nil {
		text = value.WithPrints(text, a.printed.String())
	}
	// A stored answer is not held against the case, so this is the time for a reference.
	if written != nil && !a.judging {
		if m, err := comparePrints(a.c.Settings.Check, a.printed.String(), *written); err != nil {
			return Answer{}, err
		} else if m != nil {
			return bad(spec.WA, len(r.calls), "printed other than the case's prints: "+m.Message)
		}
	}
	return Answer{Text: blob.Of(text)}, nil
}

// ifAny names no call where no result has come: a driver may have kept them back.
func ifAny(results, none int) int {
	if results == 0 {
		return none
	}
	return results
}

func (t calls) noun() string {
	if t.signature.Class {
		return "method"
	}
	return "function"
}

func (calls) hint(*attempt, Outcome, Run) string { return "" }

func (calls) explain(a *attempt, x execution, d *Detail) error {
	d.Printed = clip.Ends(string(x.printed))
	return a.explainExpected(d, nil)
}
