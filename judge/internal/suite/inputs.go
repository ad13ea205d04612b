package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
)

// Inputs makes and validates the inputs of the selected cases, or with a nil selection
// of all. Its error lists all that are wrong.
func (p *Preparer) Inputs(ctx context.Context, all []spec.Case, selected func(*spec.Case) bool) ([]*Case, error) {
	var indexes []int
	for i := range all {
		if selected == nil || selected(&all[i]) {
			indexes = append(indexes, i)
		}
	}
	cases, trusted := make([]*Case, len(indexes)), p.Problem.TrustCases && !p.options.Distrust
	var seen sync.Map
	err := p.Each(ctx, len(cases), func(ctx context.Context, slots *runner.Slots, i int) error {
		c, err := p.Input(ctx, slots, &all[indexes[i]])
		if err != nil {
			return err
		}
		if cases[i], c.Index = c, indexes[i]; trusted {
			return nil
		}
		if p.Problem.SharedCases {
			if _, repeated := seen.LoadOrStore(validationKey(c), true); repeated {
				return nil
			}
		}
		invalid, err := p.Validate(ctx, slots, c)
		if invalid != nil {
			return p.Problem.CaseFault(c.Name, invalid.Reason, p.Problem.Hints.InvalidInput)
		} else if err != nil {
			return err
		}
		return p.placeInGroups(c)
	})
	return cases, err
}

const maxCaseFaults = 20

// Each is the pool's Each, but goes on after a mistake in the problem, and reports
// those together, in order and without repeats.
func (p *Preparer) Each(ctx context.Context, n int, work func(context.Context, *runner.Slots, int) error) error {
	faults := make([]error, n)
	err := p.Env.Pool.Each(ctx, n, func(ctx context.Context, slots *runner.Slots, i int) error {
		err := work(ctx, slots, i)
		if errors.Is(err, spec.ErrInvalid) {
			faults[i], err = err, nil
		}
		return err
	})
	if err != nil {
		return err
	}
	faults = each.Filter(faults, func(fault error) bool { return fault != nil })
	distinct := each.Map(each.Group(faults, error.Error), func(repeats []error) error { return repeats[0] })
	if more := len(distinct) - maxCaseFaults; more > 0 {
		distinct = append(distinct[:maxCaseFaults], fmt.Errorf("and %d more", more))
	}
	return errors.Join(distinct...)
}

// Input makes one case's input, and does not validate it.
func (p *Preparer) Input(ctx context.Context, slots *runner.Slots, c *spec.Case) (*Case, error) {
	var input blob.Blob
	var err error
	form, key := blob.Form(c.Input.Binary), "input"
	switch source := c.Input; {
	case source.File != "":
		key = "input_file"
		input, err = p.Store.File(ctx, source.File, form)
		if unread, ok := errors.AsType[*fs.PathError](err); ok && unread.Path == source.File {
			err = p.Problem.CaseFault(c.Name, "input_file: "+unread.Error(), "paths are relative to this file")
		}
	case source.Generate != nil:
		key = "generate"
		input, err = p.generate(ctx, slots, c, form)
	case source.Random != nil:
		input, err = p.draw(ctx, c)
	default:
		input, err = blob.FromBytes([]byte(source.Text), form)
	}
	if errors.Is(err, blob.ErrNotText) && p.Problem.Store == nil {
		err = p.Problem.CaseFault(c.Name, "the input "+err.Error(), "save or print it as UTF-8")
	} else if errors.Is(err, blob.ErrNotText) {
		err = p.Problem.CaseFault(c.Name, key+": the input "+err.Error(), "save it as UTF-8, or set binary = true to pass its bytes unchanged")
	}
	if err == nil && c.Input.Callee != "" {
		input, err = p.withFunction(ctx, c.Input.Callee, input)
	}
	if err != nil {
		return nil, err
	}
	return p.NewCase(ctx, c, input)
}

func (p *Preparer) withFunction(ctx context.Context, name string, args blob.Blob) (blob.Blob, error) {
	text, err := args.Bytes()
	if err != nil {
		return blob.Blob{}, err
	}
	return p.Store.Snapshot(ctx, blob.Of(value.WithFunction(name, text)), blob.Raw)
}

// NewCase gives a case an input that has been made already.
func (p *Preparer) NewCase(ctx context.Context, c *spec.Case, input blob.Blob) (*Case, error) {
	var errs []error
	read := func(file spec.CaseFile) runner.File {
		if file.Path == "" {
			return runner.File{Name: file.Name, Content: blob.Of([]byte(file.Text))}
		}
		content, err := p.Store.File(ctx, file.Path, blob.Raw)
		errs = append(errs, err)
		return runner.File{Name: file.Name, Content: content}
	}
	made := runner.NewCase(p.Task, p.Store, c, input, each.Map(c.Files, read), each.Map(c.Display, read))
	return &Case{Case: made, Spec: c}, errors.Join(errs...)
}

func (p *Preparer) generate(ctx context.Context, slots *runner.Slots, c *spec.Case, form blob.Form) (blob.Blob, error) {
	generator, err := p.Program(ctx, GeneratorRole, c.Input.Generate)
	if err != nil {
		return blob.Blob{}, err
	}
	args := c.Input.Generate.Args
	return p.made(ctx, cache.NewKey(generator, args, c.Input.Written, form), form, func(keep func(blob.Blob) error) error {
		if c.Input.Written != nil {
			return p.takeWritten(ctx, slots, generator, c, keep)
		}
		output := p.Env.NewSpool()
		defer output.Close()
		r, err := generator.Run(ctx, slots.Solution, runner.Call{Limits: runner.AuthorLimits, Args: args, Stdout: output})
		if err != nil {
			return err
		}
		if !r.Succeeded() {
			return p.Problem.CaseFault(c.Name, generator.Failure(r), "a generator prints the input and exits with 0")
		}
		return keep(output.Blob())
	})
}

func (p *Preparer) draw(ctx context.Context, c *spec.Case) (blob.Blob, error) {
	// A small draw is quicker to make than to look up.
	var key cache.Key
	inputs := cmp.Or(c.Input.Limits, p.Problem.Inputs)
	if c.Input.Random.Max {
		key = cache.NewKey(inputs, c.Input.Random)
	}
	return p.made(ctx, key, blob.Raw, func(keep func(blob.Blob) error) error {
		args, err := inputs.Draw(*c.Input.Random)
		if err != nil {
			return p.Problem.CaseFault(c.Name, "random: "+err.Error(), "check that the constraints of the parameters can all be met")
		}
		return keep(blob.Of(inputs.Format(args)))
	})
}

// made caches nothing under an empty key.
func (p *Preparer) made(ctx context.Context, key cache.Key, form blob.Form, produce blob.Producer) (made blob.Blob, err error) {
	if key != "" && !p.options.NoCache {
		return p.Store.Made(ctx, key, form, produce)
	}
	err = produce(func(source blob.Blob) error {
		made, err = p.Store.Snapshot(ctx, source, form)
		return err
	})
	return made, err
}
