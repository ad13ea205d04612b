package toolchain

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/toolchain/host"
	"github.com/gavel/gavel/judge/problem"
)

// Runner runs one command in the sandbox.
type Runner interface {
	Run(context.Context, sandbox.Command) (sandbox.Outcome, error)
}

// Request is one program to build.
type Request struct {
	Source
	// Function, where set, asks for a driver that calls it with Params.
	Function *problem.Function
	Params   []problem.Param
	// PreferPyPy runs Python on PyPy where that is installed.
	PreferPyPy bool
	// Memory, if known, is the limit that runs will have. It changes nothing but
	// lets a runtime be prepared to start faster under that limit.
	Memory int64
}

// CompileError is the fault of a program's source. See Builder.OwnNames.
type CompileError struct{ Message string }

func (e *CompileError) Error() string { return e.Message }

// MissingError says that a language's toolchain is absent, broken or too old.
type MissingError struct {
	// Language is the name that people know, and Hint says what to install.
	Language, Hint string
}

func (e *MissingError) Error() string { return "no " + e.Language + " toolchain: " + e.Hint }

// Builder turns sources into programs. It is safe for concurrent use.
type Builder struct {
	table    *Table
	cache    *cache.Cache
	notify   func(text string)
	installs sync.Map // of toolchainID to *installed
}

type toolchainID struct {
	language string
	pypy     bool
}

// installed is what a Builder has learnt of one toolchain.
type installed struct {
	sync.Mutex
	*host.Install
	missing *MissingError
	// key stands for the row and the toolchain.
	key cache.Key
}

// New returns a Builder that finds each toolchain when it is first needed. It
// calls notify, which may be nil, before slow work that is done only once.
func New(t *Table, c *cache.Cache, notify func(text string)) *Builder {
	if notify == nil {
		notify = func(string) {}
	}
	return &Builder{table: t, cache: c, notify: notify}
}

// Find returns the version of a language's toolchain, or a *MissingError.
func (b *Builder) Find(ctx context.Context, id string) (version string, err error) {
	_, in, err := b.find(ctx, Request{Source: Source{Language: id}})
	if err != nil {
		return "", err
	}
	return in.Version, nil
}

func (b *Builder) find(ctx context.Context, r Request) (*Language, *installed, error) {
	l, ok := b.table.Lookup(r.Language)
	if !ok {
		return nil, nil, fmt.Errorf("unknown language %q", r.Language)
	}
	var jdk cache.Key
	if l.Family == "kotlin" && l.ID != "java" {
		_, in, err := b.find(ctx, Request{Source: Source{Language: "java"}})
		if err != nil {
			return nil, nil, err
		}
		jdk = in.key
	}
	id := toolchainID{l.ID, r.PreferPyPy && l.Family == "python"}
	slot, _ := b.installs.LoadOrStore(id, new(installed))
	in := slot.(*installed)
	in.Lock()
	defer in.Unlock()
	if in.Install == nil && in.missing == nil {
		programs := l.Programs
		if id.pypy {
			programs = append([]string{"pypy3"}, programs...)
		}
		found, err := b.search(ctx, l, programs)
		if err != nil && !errors.As(err, &in.missing) {
			return nil, nil, err
		}
		in.Install, in.key = found, cache.NewKey(l, found, jdk)
	}
	if in.missing != nil {
		return nil, nil, in.missing
	}
	return l, in, nil
}

// search returns the first of the programs that works and is new enough.
func (b *Builder) search(ctx context.Context, l *Language, programs []string) (*host.Install, error) {
	reason := ""
	for _, program := range programs {
		query := host.Query{Program: program, Locate: l.Locate, Version: l.Version, Needs: l.Needs}
		in, err := host.Find(ctx, b.cache, query, l.family().inspect)
		switch {
		case err == nil && in.AtLeast(l.MinVersion):
			return in, nil
		case err == nil:
			reason = fmt.Sprintf("%s is version %s, and %s is needed", program, in.Version, l.MinVersion)
		case !errors.Is(err, host.ErrUnusable):
			return nil, fmt.Errorf("finding %s: %w", program, err)
		case reason == "":
			reason = err.Error()
		}
	}
	return nil, &MissingError{Language: l.Name, Hint: strings.TrimSuffix(reason+"; "+l.Install, "; ")}
}

// Key names a build and how it is run, without building it.
func (b *Builder) Key(ctx context.Context, r Request) (cache.Key, error) {
	l, in, err := b.find(ctx, r)
	if err != nil {
		return "", err
	}
	return r.key(l, in), nil
}

func (r Request) key(l *Language, in *installed) cache.Key {
	content := r.hash(func(f spec.File) []byte { return l.content(r.Source, f) })
	return cache.NewKey(in.key, content, r.Function, r.paramTypes())
}

func (r Request) paramTypes() []problem.Type {
	if r.Function == nil {
		return nil
	}
	types := make([]problem.Type, len(r.Params))
	for i, param := range r.Params {
		types[i] = param.Type
	}
	return types
}

// Build returns the program, from the cache if it can. An error that is neither
// a *CompileError nor a *MissingError is a fault of the judge.
func (b *Builder) Build(ctx context.Context, runner Runner, r Request) (*Program, error) {
	l, in, err := b.find(ctx, r)
	if err != nil {
		return nil, err
	}
	if r.Function != nil && !l.HasDriver() {
		return nil, &CompileError{l.Name + " cannot answer a problem that asks for a function"}
	}
	y, err := arrange(l, r.Source)
	if err != nil {
		return nil, err
	}
	if err := y.findEntry(r.Function); err != nil {
		return nil, err
	}
	j := &job{layout: y, builder: b, runner: runner, request: r, install: in.Install, key: r.key(l, in)}
	return j.build(ctx)
}
