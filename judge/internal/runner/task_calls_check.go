package runner

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/check"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

// refusedError returns the first call that raised where no error can be right, or -1.
func (calls) refusedError(a *attempt, r reply) int {
	for i, result := range r.results {
		if value.IsError(result) && !(a.c.Settings.Call.Raises && r.calls[i].Raises) {
			return i
		}
	}
	return -1
}

// nameErrors gives each error that will do the name that is asked for, so that answers
// do not depend on the language. Where there is no answer yet to differ from, it
// returns the first call whose error will not do, and otherwise -1.
func (t calls) nameErrors(a *attempt, r reply) (wrong int, err error) {
	if !slices.ContainsFunc(r.results, value.IsError) {
		return -1, nil
	}
	var want []problem.Value
	if a.c.Answer.Text.Size > 0 {
		if want, err = t.expected(r.calls, a.c.Answer.Text); err != nil {
			return -1, err
		}
	}
	for i, result := range r.results {
		got, raised := result.(value.Raised)
		asked, isAsked := value.Raised{Name: a.c.Settings.Call.ErrorName}, want == nil
		if i < len(want) {
			asked, isAsked = want[i].(value.Raised)
		}
		switch {
		case !raised:
		case isAsked && (!a.program.HasError(asked.Name) || got.Is(asked.Name)):
			r.results[i] = asked
		case want == nil:
			return i, nil
		}
	}
	return -1, nil
}

func (t calls) expected(calls []value.Call, answer blob.Blob) ([]problem.Value, error) {
	text, err := answer.Bytes()
	if err != nil {
		return nil, err
	}
	text, _ = value.CutPrints(text)
	results, err := t.signature.DecodeAnswer(calls, text)
	if err != nil {
		return nil, fmt.Errorf("the stored answer does not fit the signature (%w): run `gavel regen`", err)
	}
	return results, nil
}

// compare checks the results, and then what was printed. A checker gets only the results,
// and not that of a function that raises or should.
func (t calls) compare(ctx context.Context, a *attempt, given Answer) (r CheckResult, err error) {
	got, want, how := given.Text, a.c.Answer.Text, a.c.Settings
	var gotPrints, wantPrints *string
	raises := false
	if how.Call.Prints || how.Call.Raises {
		gotText, gotErr := got.Bytes()
		wantText, wantErr := want.Bytes()
		if err := cmp.Or(gotErr, wantErr); err != nil {
			return r, err
		}
		gotText, gotPrints = value.CutPrints(gotText)
		wantText, wantPrints = value.CutPrints(wantText)
		got, want, raises = blob.Of(gotText), blob.Of(wantText), value.IsRaised(gotText) || value.IsRaised(wantText)
	}
	builtin := func(how spec.Check, got, want blob.Blob) (*check.Mismatch, error) {
		return t.compareResults(how, a.input, got, want)
	}
	var m *check.Mismatch
	if raises && want.Size > 0 {
		m, err = builtin(how.Check, got, want)
		r.Accepted = true
	} else {
		r, err = a.check(ctx, got, want, builtin)
	}
	if wantPrints = cmp.Or(how.Call.Printed, wantPrints); err == nil && m == nil && r.Accepted && wantPrints != nil {
		if m, err = comparePrints(how.Check, *cmp.Or(gotPrints, new("")), *wantPrints); m != nil {
			m.Message = "what it prints: " + m.Message
		}
	}
	if m != nil {
		return CheckResult{Mismatch: *m}, err
	}
	return r, err
}

func comparePrints(how spec.Check, got, want string) (*check.Mismatch, error) {
	return CompareText(how, blob.Of([]byte(got)), blob.Of([]byte(want)))
}

// compareResults describes the first call whose result differs.
func (t calls) compareResults(how spec.Check, input, got, want blob.Blob) (*check.Mismatch, error) {
	gotJSON, err := got.Bytes()
	if err != nil {
		return nil, err
	}
	wantJSON, err := want.Bytes()
	if err != nil || bytes.Equal(gotJSON, bytes.TrimSpace(wantJSON)) {
		return nil, err
	}
	calls, err := t.signature.Called(input.Bytes)
	if err != nil {
		return nil, err
	}
	results, err := t.signature.DecodeAnswer(calls, gotJSON)
	if err != nil {
		return &check.Mismatch{Message: "the result: " + err.Error()}, nil
	}
	expected, err := t.expected(calls, blob.Of(wantJSON))
	for i := range min(len(results), len(expected)) {
		if m := check.Result(how, calls[i].Function, results[i], expected[i]); m != nil {
			m.Message = t.label(calls, i) + m.Message
			return m, nil
		}
	}
	return nil, err
}
