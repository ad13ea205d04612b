package toolchain

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/toolchain/host"
	"github.com/gavel/gavel/judge/internal/value"
)

type Runner interface {
	Run(context.Context, sandbox.Command) (sandbox.Outcome, error)
}

type Request struct {
	Source
	// Signature, where set, asks for a driver that calls the function.
	Signature *value.Signature
	// Prefer names programs to use where the language lists them as alternatives.
	Prefer []string
	// MayEmbed lets the source have the compiler read a case's input: from a file
	// that it lacks, or from one that InputAs names. See Program.ForInput.
	MayEmbed bool
	InputAs  []string
	// Memory, if known, is the limit that runs will have. It changes nothing but
	// lets a runtime be prepared to start faster under that limit.
	Memory int64
	// Cache, where set, keeps the build in place of the Builder's, for a program that
	// will not be seen again.
	Cache *cache.Cache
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
	installs sync.Map // of a language's ID and programs to *installed
}

// installed is what a Builder has learnt of one toolchain.
type installed struct {
	sync.Mutex
	*host.Install
	lang    *Language
	missing *MissingError
	// runtime is the toolchain that this one runs on, which may be itself.
	runtime *installed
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
	in, err := b.find(ctx, id, nil)
	if err != nil {
		return "", err
	}
	return in.Version, nil
}

func (b *Builder) find(ctx context.Context, id string, prefer []string) (*installed, error) {
	l, ok := b.table.Lookup(id)
	if !ok {
		return nil, fmt.Errorf("unknown language %q", id)
	}
	programs := slices.DeleteFunc(slices.Clone(prefer), func(name string) bool { return !slices.Contains(l.Alternatives, name) })
	programs = append(programs, l.Programs...)
	slot, _ := b.installs.LoadOrStore(fmt.Sprint(id, programs), &installed{lang: l})
	in := slot.(*installed)
	runtime := in
	if other := l.family().runtime; other != "" && other != id {
		var err error
		if runtime, err = b.find(ctx, other, nil); err != nil {
			return nil, err
		}
	}
	in.Lock()
	defer in.Unlock()
	if in.Install == nil && in.missing == nil {
		found, err := b.search(ctx, l, programs)
		if err != nil && !errors.As(err, &in.missing) {
			return nil, err
		}
		in.Install, in.runtime, in.key = found, runtime, cache.NewKey(l, found, runtime.key)
	}
	if in.missing != nil {
		return nil, in.missing
	}
	return in, nil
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
		case !errors.As(err, new(host.UnusableError)):
			return nil, fmt.Errorf("finding %s: %w", program, err)
		case reason == "":
			reason = err.Error()
		}
	}
	return nil, &MissingError{Language: l.Name, Hint: strings.TrimSuffix(reason+"; "+l.Install, "; ")}
}

// Key names a build and how it is run, without building it.
func (b *Builder) Key(ctx context.Context, r Request) (cache.Key, error) {
	in, err := b.find(ctx, r.Language, r.Prefer)
	if err != nil {
		return "", err
	}
	return r.key(in), nil
}

func (r Request) key(in *installed) cache.Key {
	parts := []any{in.key, r.hash(func(f spec.File) []byte { return in.lang.content(r.Source, f) })}
	if len(r.Files) == 1 {
		parts = append(parts, []byte(in.lang.nameOfLone(r.Files[0])))
	}
	if s := r.Signature; s != nil {
		parts = append(parts, s.Words(func(name string) []string { return []string{name} }), each.Map(s.Functions, func(f *value.Function) bool { return f.Raises }))
	}
	return cache.NewKey(parts...)
}

// Build returns the program, from the cache if it can. An error that is neither
// a *CompileError nor a *MissingError is a fault of the judge.
func (b *Builder) Build(ctx context.Context, runner Runner, r Request) (*Program, error) {
	in, err := b.find(ctx, r.Language, r.Prefer)
	if err != nil {
		return nil, err
	}
	p, err := b.build(ctx, runner, in, r, attempt{})
	for _, a := range []attempt{{dropAuxiliary: true}, {embedMissing: true}} {
		if !errors.As(err, new(*CompileError)) {
			break
		}
		if other, otherErr := b.build(ctx, runner, in, r, a); otherErr != errSameAttempt {
			p, err = other, otherErr
		}
	}
	return p, err
}

// attempt is a way to build a source. The files are first built as they came, so
// that a guess about them cannot spoil a program that works.
type attempt struct {
	dropAuxiliary, embedMissing bool
	input                       []byte
}

// errSameAttempt says that an attempt would change nothing.
var errSameAttempt = errors.New("the attempt changes nothing")

func (b *Builder) build(ctx context.Context, runner Runner, in *installed, r Request, a attempt) (*Program, error) {
	y, err := arrange(in.lang, r.Source)
	if err != nil {
		return nil, err
	}
	j := &job{layout: y, builder: b, runner: runner, request: r, install: in, key: r.key(in), flags: in.lang.Flags, explain: strings.TrimSpace}
	embedded := j.embedInput(a.input, a.embedMissing)
	if a.dropAuxiliary && !y.dropAuxiliary() || a.embedMissing && embedded == nil {
		return nil, errSameAttempt
	}
	if a.dropAuxiliary || embedded != nil {
		j.key = cache.NewKey(j.key, a.dropAuxiliary, embedded, a.input)
	}
	if r.Signature != nil {
		err = j.stageFunction(r.Signature)
	} else {
		err = j.stage(in.lang.family().program, in.lang.Main.regexp())
	}
	if err != nil {
		return nil, err
	}
	p, err := j.build(ctx)
	if err == nil && embedded != nil {
		p.forInput = func(ctx context.Context, runner Runner, input []byte) (*Program, error) {
			return b.build(ctx, runner, in, r, attempt{a.dropAuxiliary, a.embedMissing, input})
		}
	}
	return p, err
}
