package judge

import (
	"context"
	"fmt"

	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/problem"
)

const (
	// Larger inputs only stream: they are never parsed into values.
	maxCheckedInput  = 64 << 20
	maxFunctionInput = 256 << 20
	// Parsing an input this small is quicker than recording that it was valid.
	smallInput = 4 << 10
)

// validate fails, with the case's name, where objection finds something.
func (e *examiner) validate(ctx context.Context, s *seat, tc *testCase) error {
	objection, err := e.objection(ctx, s, tc.input, !tc.Input.Binary)
	if err == nil && objection != "" {
		return e.caseFault(tc.Name, objection, "mend the input, or the constraint if that is what is wrong")
	}
	return err
}

// objection says why an input breaks the parameters' constraints or a validator's,
// and is empty for a valid one. Parameters describe text alone.
func (e *examiner) objection(ctx context.Context, s *seat, input blob.Blob, isText bool) (string, error) {
	if len(e.Validators) == 0 && input.Size <= smallInput {
		return e.paramObjection(input, isText)
	}
	parts := []any{input.Hash, isText}
	validators := make([]*author, len(e.Validators))
	for i := range e.Validators {
		var err error
		if validators[i], err = e.author(ctx, validatorRole, &e.Validators[i]); err != nil {
			return "", err
		}
		parts = append(parts, validators[i].key, e.Validators[i].Args)
	}
	key := cache.StableKey(parts...)
	if _, known := e.validated.Get(key); known && !e.afresh {
		return "", nil
	}
	if objection, err := e.paramObjection(input, isText); objection != "" || err != nil {
		return objection, err
	}
	for i, validator := range validators {
		r, err := validator.run(ctx, s.checkerSlot, authorLimits, e.Validators[i].Args, func(c *sandbox.Command) { c.Stdin = content(input) })
		if err != nil {
			return "", err
		}
		if !r.exited() || r.ExitCode != 0 && r.ExitCode != icpcAccepted {
			return "invalid input: " + validator.failure(r), nil
		}
	}
	if !e.afresh {
		e.validated.Put(key, nil)
	}
	return "", nil
}

func (e *examiner) paramObjection(input blob.Blob, isText bool) (string, error) {
	switch {
	case e.Function != nil && input.Size > maxFunctionInput:
		return fmt.Sprintf("the arguments take %s, and the limit is %s", mebibytes(input.Size), mebibytes(maxFunctionInput)), nil
	case e.Function == nil && (len(e.Params) == 0 || !isText):
		return "", nil
	case e.Function == nil && input.Size > maxCheckedInput:
		e.judge.warn("%s: inputs over %s are not checked against the parameters", e.File, mebibytes(maxCheckedInput))
		return "", nil
	}
	data, err := input.Bytes()
	if err != nil {
		return "", err
	}
	args, err := e.Inputs.Parse(data)
	if err == nil {
		err = e.Inputs.Check(args)
	}
	if err != nil {
		return err.Error(), nil
	}
	return "", nil
}

func (e *examiner) parseInput(input blob.Blob) ([]problem.Value, error) {
	data, err := input.Bytes()
	if err != nil {
		return nil, err
	}
	return e.Inputs.Parse(data)
}
