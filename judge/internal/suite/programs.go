package suite

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/toolchain"
)

// Role is what an author's program is for, as messages call it.
type Role string

const (
	ReferenceRole Role = "reference"
	GeneratorRole Role = "generator"
	ValidatorRole Role = "validator"
	CheckerRole   Role = "checker"
	GraderRole    Role = "grader"
)

type programID struct {
	role Role
	path string
}

type unknownLanguage struct{ error }

// Program reads a program of the author's, once.
func (p *Preparer) Program(ctx context.Context, role Role, program *spec.Program) (*runner.AuthorProgram, error) {
	// Others share the result, so one caller's cancellation must not become it.
	read, _ := p.programs.LoadOrStore(programID{role, program.Path}, sync.OnceValues(func() (*runner.AuthorProgram, error) {
		return p.readProgram(context.WithoutCancel(ctx), role, program)
	}))
	return read.(func() (*runner.AuthorProgram, error))()
}

func (p *Preparer) readProgram(ctx context.Context, role Role, program *spec.Program) (*runner.AuthorProgram, error) {
	program = p.asLoaded(program)
	shown, err := filepath.Rel(p.Problem.Dir, program.Path)
	if err != nil {
		shown = program.Path
	}
	name, file := string(role)+" "+shown, p.Problem.File
	request := toolchain.Request{Source: toolchain.Source{Language: program.Language, Files: program.Files, Entry: program.Entry}}
	if program.Files == nil {
		if request.Source, err = p.Env.Languages.ReadProgram(program.Path); err != nil {
			return nil, &spec.Fault{Where: file, What: fmt.Sprintf("%s: %v", name, err), Hint: "paths are relative to this file"}
		}
	} else if program.Language == "" {
		language, err := p.Env.Languages.Detect(program.Files)
		if err != nil {
			return nil, unknownLanguage{fmt.Errorf("%s: %s: %w", file, name, err)}
		}
		request.Language = language.ID
	}
	if role == ReferenceRole {
		request.Signature = p.Problem.Task.Signature
		request.Source = p.Env.Languages.WithProvided(request.Source, p.Problem)
	}
	return p.Env.NewAuthorProgram(ctx, file, name, request)
}

// asLoaded finds a generator that a user names among those of the cases, since only the
// problem's loader knows which other files it needs.
func (p *Preparer) asLoaded(program *spec.Program) *spec.Program {
	path, _ := filepath.EvalSymlinks(program.Path)
	for _, c := range p.Problem.Cases {
		if own := c.Input.Generate; program.Files == nil && own != nil && own.Files != nil && own.Path == path {
			return own
		}
	}
	return program
}

func (p *Preparer) Reference(ctx context.Context) (*runner.Reference, error) {
	if p.Problem.Reference == nil {
		return nil, &spec.Fault{Where: p.Problem.File, What: "there is no reference", Hint: `name a solution with reference = "FILE"`}
	}
	program, err := p.Program(ctx, ReferenceRole, p.Problem.Reference)
	if err != nil {
		return nil, err
	}
	return p.Env.NewReference(ctx, program, p.Problem.Limits)
}

// ReferenceChanged says that the reference's sources are here, and are not those
// that made the stored answers.
func ReferenceChanged(env *runner.Env, p *spec.Problem) bool {
	if p.Reference == nil || p.ReferenceHash == "" {
		return false
	}
	source, err := env.Languages.ReadProgram(p.Reference.Path)
	return err == nil && env.Languages.WithProvided(source, p).Hash() != p.ReferenceHash
}

// runGrader is cached, since a grader gives the same for the same results.
func (p *Preparer) runGrader(ctx context.Context, noCache bool, args []string, stdin string) (string, error) {
	grader, err := p.Program(ctx, GraderRole, p.Problem.Scoring.Grader)
	if err != nil {
		return "", err
	}
	log, key := p.Env.Cache.Log(cache.NewKey(GraderRole, grader)), cache.StableKey(args, stdin)
	defer log.Close()
	var printed string
	if !noCache && log.Load(key, &printed) {
		return printed, nil
	}
	output := &blob.Ends{Keep: 1 << 10}
	err = p.Env.Pool.Do(ctx, func(slots *runner.Slots) error {
		r, err := grader.Run(ctx, slots.Checker, runner.Call{Limits: runner.CheckerLimits(0), Args: args, Stdin: blob.Of([]byte(stdin)), Stdout: output})
		if err == nil && !r.Succeeded() {
			err = errors.New(grader.Failure(r))
		}
		return err
	})
	if printed = strings.TrimSpace(string(output.Bytes())); err == nil {
		log.Store(key, printed)
	}
	return printed, err
}
