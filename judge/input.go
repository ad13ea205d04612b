package judge

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/spec"
)

// testCase is a case with its input and, once that is known, its answer.
type testCase struct {
	*spec.Case

	// input is text for stdin, or for a function a JSON object.
	input  blob.Blob
	answer answer
	// stdin is what a program reads, and shown is what a person does. Most calls
	// need neither.
	stdin func() (blob.Blob, error)
	shown func() []Field

	// These are for a case of an ICPC package.
	files []caseFile
	pass  pass
}

func (e *examiner) newCase(c *spec.Case, input blob.Blob) *testCase {
	tc := &testCase{Case: c, input: input}
	tc.stdin = sync.OnceValues(func() (blob.Blob, error) { return e.encodeInput(input) })
	tc.shown = sync.OnceValue(func() []Field { return e.showInput(input, clipperFor(c)) })
	return tc
}

// allCases lists the problem's cases for loadInputs.
func (e *examiner) allCases() []*spec.Case {
	cases := make([]*spec.Case, len(e.Cases))
	for i := range e.Cases {
		cases[i] = &e.Cases[i]
	}
	return cases
}

// loadInputs makes and validates the inputs. Its error lists all that are wrong.
func (e *examiner) loadInputs(ctx context.Context, cases []*spec.Case) ([]*testCase, error) {
	loaded := make([]*testCase, len(cases))
	err := e.eachCase(ctx, len(cases), func(ctx context.Context, s *seat, i int) (err error) {
		if loaded[i], err = e.loadInput(ctx, s, cases[i]); err != nil {
			return err
		}
		return e.validate(ctx, s, loaded[i])
	})
	return loaded, err
}

const maxCaseFaults = 20

// eachCase is the pool's Each, but goes on after a mistake in the problem, and
// reports those together, in order and without repeats.
func (e *examiner) eachCase(ctx context.Context, n int, work func(context.Context, *seat, int) error) error {
	faults := make([]error, n)
	err := e.judge.pool.Each(ctx, n, func(ctx context.Context, s *seat, i int) error {
		err := work(ctx, s, i)
		if errors.Is(err, ErrInvalid) {
			faults[i], err = err, nil
		}
		return err
	})
	if err != nil {
		return err
	}
	var distinct []error
	seen := map[string]bool{}
	for _, fault := range faults {
		if fault != nil && !seen[fault.Error()] {
			seen[fault.Error()] = true
			distinct = append(distinct, fault)
		}
	}
	if more := len(distinct) - maxCaseFaults; more > 0 {
		distinct = append(distinct[:maxCaseFaults], fmt.Errorf("and %d more", more))
	}
	return errors.Join(distinct...)
}

func (e *examiner) loadInput(ctx context.Context, s *seat, c *spec.Case) (*testCase, error) {
	var input blob.Blob
	var err error
	form, key := blob.Form(c.Input.Binary), "input"
	switch source := c.Input; {
	case source.File != "":
		key = "input_file"
		input, err = e.store.File(ctx, source.File, form)
		if unread, ok := errors.AsType[*fs.PathError](err); ok && unread.Path == source.File {
			err = e.caseFault(c.Name, "input_file: "+unread.Error(), "paths are relative to this file")
		}
	case source.Generate != nil:
		key = "generate"
		input, err = e.generate(ctx, s, c.Name, source.Generate, form)
	case source.Random != nil:
		input, err = e.draw(ctx, c)
	default:
		input, err = blob.FromBytes([]byte(source.Text), form)
	}
	if errors.Is(err, blob.ErrNotText) {
		err = e.caseFault(c.Name, key+": the input "+err.Error(), "save it as UTF-8, or set binary = true to pass its bytes unchanged")
	}
	if err != nil {
		return nil, err
	}
	tc := e.newCase(c, input)
	return tc, e.loadCaseFiles(ctx, tc)
}

func (e *examiner) generate(ctx context.Context, s *seat, name string, program *spec.Program, form blob.Form) (blob.Blob, error) {
	generator, err := e.author(ctx, generatorRole, program)
	if err != nil {
		return blob.Blob{}, err
	}
	return e.made(ctx, cache.NewKey(generator.key, program.Args, form), form, func(keep func(blob.Blob) error) error {
		output := e.newSpool()
		defer output.Close()
		r, err := generator.run(ctx, s.slot, authorLimits, program.Args, func(c *sandbox.Command) { c.Stdout = output })
		if err != nil {
			return err
		}
		if !r.succeeded() {
			return e.caseFault(name, generator.failure(r), "a generator prints the input and exits with 0")
		}
		return keep(output.Blob())
	})
}

func (e *examiner) draw(ctx context.Context, c *spec.Case) (blob.Blob, error) {
	produce := func(keep func(blob.Blob) error) error {
		args, err := e.Inputs.Draw(*c.Input.Random)
		if err != nil {
			return e.caseFault(c.Name, "random: "+err.Error(), "check that the constraints of the parameters can all be met")
		}
		return keep(blob.Of(e.Inputs.Format(args)))
	}
	if !c.Input.Random.Max {
		return e.madeAfresh(ctx, blob.Raw, produce)
	}
	return e.made(ctx, cache.NewKey(e.Inputs, c.Input.Random), blob.Raw, produce)
}

func (e *examiner) made(ctx context.Context, key cache.Key, form blob.Form, produce blob.Producer) (blob.Blob, error) {
	if e.afresh {
		return e.madeAfresh(ctx, form, produce)
	}
	return e.store.Made(ctx, key, form, produce)
}

func (e *examiner) madeAfresh(ctx context.Context, form blob.Form, produce blob.Producer) (made blob.Blob, err error) {
	err = produce(func(source blob.Blob) error {
		made, err = e.store.Snapshot(ctx, source, form)
		return err
	})
	return made, err
}

// encodeInput turns a function's arguments into what its driver reads.
func (e *examiner) encodeInput(input blob.Blob) (blob.Blob, error) {
	if e.Function == nil {
		return input, nil
	}
	encode := func() (blob.Blob, error) {
		args, err := e.parseInput(input)
		if err != nil {
			return blob.Blob{}, err
		}
		return blob.Of(e.Signature.Encode(args)), nil
	}
	if input.Path == "" {
		return encode()
	}
	// Every run of the case shares this, so no one run's context may end it.
	return e.store.Made(context.Background(), cache.NewKey("arguments", e.Params, input.Hash), blob.Raw, func(keep func(blob.Blob) error) error {
		wire, err := encode()
		if err != nil {
			return err
		}
		return keep(wire)
	})
}
