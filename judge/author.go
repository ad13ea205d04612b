package judge

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/toolchain"
)

// The roles of an author's programs, as problem.toml calls them.
const (
	referenceRole = "reference"
	generatorRole = "generator"
	validatorRole = "validator"
	checkerRole   = "checker"
)

type authorID struct{ role, path string }

// author is a program of the problem's author. It is built on its first run.
type author struct {
	// name is the role and the file, for messages.
	name    string
	file    string
	builder *toolchain.Builder
	request toolchain.Request
	key     cache.Key

	mu      sync.Mutex
	program *toolchain.Program
}

// authorLimits are generous: they are there to end a program that never would.
var authorLimits = sandbox.Limits{
	CPU:       time.Minute,
	Wall:      time.Minute,
	Memory:    2 << 30,
	Output:    4 << 30,
	Scratch:   256 << 20,
	Processes: maxProcesses,
	Children:  true,
}

// author reads the program's sources, once.
func (e *examiner) author(ctx context.Context, role string, program *spec.Program) (*author, error) {
	id := authorID{role, program.Path}
	e.mu.Lock()
	read, ok := e.authors[id]
	if !ok {
		// Others share the result, so one caller's cancellation must not become it.
		read = sync.OnceValues(func() (*author, error) { return e.readAuthor(context.WithoutCancel(ctx), id, program) })
		e.authors[id] = read
	}
	e.mu.Unlock()
	return read()
}

func (e *examiner) readAuthor(ctx context.Context, id authorID, program *spec.Program) (*author, error) {
	shown, err := filepath.Rel(e.Dir, id.path)
	if err != nil {
		shown = id.path
	}
	a := &author{name: id.role + " " + shown, file: e.File, builder: e.judge.builder}
	if program.Language != "" {
		a.request.Source = toolchain.Source{Language: program.Language, Files: program.Files, Entry: program.Entry}
	} else if program.Files != nil {
		if a.request.Source, err = e.packageProgram(program.Files); err != nil {
			return nil, a.buildFailure(err)
		}
	} else if a.request.Source, err = e.judge.languages.ReadProgram(id.path); err != nil {
		return nil, &spec.Fault{Where: e.File, What: fmt.Sprintf("%s: %v", a.name, err), Hint: "paths are relative to this file"}
	}
	if id.role == referenceRole {
		a.request.Signature = e.signature()
	}
	if a.key, err = a.builder.Key(ctx, a.request); err != nil {
		return nil, a.buildFailure(err)
	}
	return a, nil
}

func (a *author) build(ctx context.Context, slot *sandbox.Slot) (*toolchain.Program, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.program == nil {
		program, err := a.builder.Build(ctx, slot, a.request)
		if err != nil {
			return nil, a.buildFailure(err)
		}
		a.program = program
	}
	return a.program, nil
}

func (a *author) buildFailure(err error) error {
	if failed, ok := errors.AsType[*toolchain.CompileError](err); ok {
		return &spec.Fault{Where: a.file, What: a.name + " does not compile:" + a.quote(failed.Message)}
	}
	return fmt.Errorf("%s: %s: %w", a.file, a.name, err)
}

// run builds the program if need be, and runs it once adjust has given the command
// its input and output.
func (a *author) run(ctx context.Context, slot *sandbox.Slot, limits sandbox.Limits, args []string, adjust func(*sandbox.Command)) (run, error) {
	program, err := a.build(ctx, slot)
	if err != nil {
		return run{}, err
	}
	command := program.Command(limits, args...)
	adjust(&command)
	return execute(ctx, slot, program, command)
}

// failure says how a run that did not succeed ended, with what it wrote to stderr.
func (a *author) failure(r run) string {
	return a.name + " " + r.ending() + a.quote(r.Stderr)
}

// quote indents the program's words below a message.
func (a *author) quote(text string) string {
	text = strings.TrimSpace(clipEnds(a.builder.OwnNames(a.request.Source, text)))
	if text == "" {
		return ""
	}
	return strings.ReplaceAll("\n"+text, "\n", "\n    ")
}
