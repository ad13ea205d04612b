package suite

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/checktestdata"
	"github.com/gavel/gavel/judge/internal/clip"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/toolchain"
	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

const (
	// MaxCheckedInput is the most that is parsed into values only to be checked.
	MaxCheckedInput = 64 << 20
	maxParsedInput  = 256 << 20
	// Parsing an input this small is quicker than recording that it was valid.
	smallInput = 4 << 10
)

type Invalid struct {
	// Reason is for the author, and Plain for a contestant: it names none of the author's files.
	Reason, Plain string
}

func validationKey(c *Case) cache.Key {
	return cache.StableKey(c.Input, c.Spec.Input.Binary, c.Spec.ValidatorArgs, c.Files)
}

// Validate holds an input against the parameters' constraints and the validators.
func (p *Preparer) Validate(ctx context.Context, slots *runner.Slots, c *Case) (*Invalid, error) {
	if len(p.Problem.Validators) == 0 && c.Input.Size <= smallInput {
		return p.checkValues(c)
	}
	programs, _, err := p.Validators(ctx)
	if err != nil {
		return nil, err
	}
	scripts := each.Map(p.Problem.Validators, func(v spec.Validator) *checktestdata.Script { return v.Script })
	key := cache.StableKey(validationKey(c), programs, scripts, p.validatorArgs(c))
	if _, known := p.validated.Get(key); known && !p.options.NoCache {
		return nil, nil
	}
	if invalid, err := p.checkValues(c); invalid != nil || err != nil {
		return invalid, err
	}
	for i, args := range p.validatorArgs(c) {
		if scripts[i] != nil {
			if invalid, err := p.runScript(ctx, &p.Problem.Validators[i], c); invalid != nil || err != nil {
				return invalid, err
			}
		}
		if programs[i] == nil {
			continue
		}
		r, err := programs[i].Run(ctx, slots.Checker, runner.Call{Limits: runner.AuthorLimits, Args: args, Stdin: c.Input, Files: c.Files})
		if err != nil {
			return nil, err
		}
		if !r.Exited() || !slices.Contains(p.Problem.Validators[i].Valid, r.ExitCode) {
			invalid := &Invalid{Reason: "invalid input: " + programs[i].Failure(r), Plain: "the input does not follow the statement's format and constraints"}
			// A crash's stack trace would show the validator's source.
			if said := clip.Line(r.Stderr); said != "" && r.Exited() && !strings.Contains(said, "Assert") {
				invalid.Plain += ": " + said
			}
			return invalid, nil
		}
	}
	if !p.options.NoCache {
		p.validated.Put(key, nil)
	}
	return nil, nil
}

func (p *Preparer) runScript(ctx context.Context, validator *spec.Validator, c *Case) (invalid *Invalid, err error) {
	name := string(ValidatorRole) + " " + filepath.Base(validator.Path)
	limited, cancel := context.WithTimeout(ctx, runner.AuthorLimits.Wall)
	defer cancel()
	err = c.Input.Read(func(input *io.SectionReader) error {
		reason, err := validator.Script.Validate(limited, input)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, context.DeadlineExceeded):
			return p.Problem.CaseFault(c.Name, name+" did not end in "+human.Seconds(runner.AuthorLimits.Wall), "look for a loop that reads nothing")
		case err != nil:
			return p.Problem.CaseFault(c.Name, name+": "+err.Error(), "mend the script")
		case reason != "":
			invalid = &Invalid{Reason: "invalid input: " + name + ": " + reason, Plain: reason}
		}
		return nil
	})
	return invalid, err
}

func (p *Preparer) validatorArgs(c *Case) (all [][]string) {
	for i, validator := range p.Problem.Validators {
		if all = append(all, validator.Args); i < len(c.Spec.ValidatorArgs) {
			all[i] = slices.Concat(validator.Args, c.Spec.ValidatorArgs[i])
		}
	}
	return all
}

// Validators has a nil, and a line in notRun, for each optional one that cannot run here.
// It also has a nil for each script, which needs no program.
func (p *Preparer) Validators(ctx context.Context) (programs []*runner.AuthorProgram, notRun []string, err error) {
	for _, validator := range p.Problem.Validators {
		if validator.Script != nil {
			programs = append(programs, nil)
			continue
		}
		program, err := p.Program(ctx, ValidatorRole, &validator.Program)
		_, missing := errors.AsType[*toolchain.MissingError](err)
		if _, unknown := errors.AsType[unknownLanguage](err); validator.Optional && (unknown || missing) {
			notRun = append(notRun, clip.Line(strings.TrimPrefix(err.Error(), p.Problem.File+": ")))
		} else if err != nil {
			return nil, nil, err
		}
		programs = append(programs, program)
	}
	return programs, notRun, nil
}

// HasValues says whether Values can read a case. Parameters describe text alone, and
// a large input that a program can do without them only streams.
func (p *Preparer) HasValues(c *Case) bool {
	inputs := p.Problem.Inputs
	return inputs.Required() || inputs.Describes() && !c.Spec.Input.Binary && c.Input.Size <= MaxCheckedInput
}

func (p *Preparer) Values(c *Case) ([]problem.Value, error) {
	data, err := c.Input.Bytes()
	if err != nil {
		return nil, err
	}
	return p.Problem.Inputs.Parse(data)
}

func (p *Preparer) checkValues(c *Case) (*Invalid, error) {
	inputs := p.Problem.Inputs
	if !p.HasValues(c) {
		if inputs.Describes() && !c.Spec.Input.Binary {
			p.Env.Warn("%s: inputs over %s are not checked against the parameters", p.Problem.File, human.Bytes(MaxCheckedInput))
		}
		return nil, nil
	}
	if c.Input.Size > maxParsedInput {
		reason := fmt.Sprintf("the arguments take %s, and the limit is %s", human.Bytes(c.Input.Size), human.Bytes(maxParsedInput))
		return &Invalid{reason, reason}, nil
	}
	data, err := c.Input.Bytes()
	if err != nil {
		return nil, err
	}
	if _, err := value.ParseAndCheck(inputs, data); err != nil {
		return &Invalid{err.Error(), err.Error()}, nil
	}
	return nil, nil
}
