package toolchain

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gavel/gavel/internal/testenv"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/spec"
)

var testLimits = sandbox.Limits{CPU: 20 * time.Second, Wall: 2 * time.Minute, Memory: 256 << 20, Output: 64 << 20, Scratch: 64 << 20, Processes: 128}

// bench builds and runs with real toolchains in the real sandbox.
type bench struct {
	testing.TB
	*Builder
	slot *sandbox.Slot
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// newBench takes the text of a workspace's languages.toml.
func newBench(t testing.TB, languages string) *bench {
	return newBenchAt(t, testenv.Cache(t), languages)
}

func newBenchAt(t testing.TB, cacheDir, languages string) *bench {
	t.Helper()
	c := must(cache.Open(cacheDir))
	t.Cleanup(func() { c.Close() })
	box, err := sandbox.Open(sandbox.Config{Level: sandbox.Level(os.Getenv("GAVEL_SANDBOX")), TempDir: c.TempDir(), Hidden: []string{c.Dir()}})
	if err != nil {
		testenv.Missing(t, err.Error())
	}
	t.Cleanup(func() { box.Close() })
	return &bench{t, New(must(LoadTable(writeTree(t, tree{tableFile: languages}))), c, nil), box.NewSlot()}
}

// benchFor skips or fails the test where the language is not installed.
func benchFor(t testing.TB, language string) *bench {
	t.Helper()
	b := newBench(t, "")
	b.need(language)
	return b
}

func (b *bench) need(language string) {
	b.Helper()
	if _, err := b.Find(b.Context(), language); err != nil {
		if language == "miniscript" {
			b.Skip(err)
		}
		testenv.Missing(b, err.Error())
	}
}

type tree map[string]string

func (f tree) source(language string) Source {
	s := Source{Language: language}
	for _, name := range slices.Sorted(maps.Keys(f)) {
		s.Files = append(s.Files, spec.File{Name: name, Data: []byte(f[name])})
	}
	return s
}

func writeTree(t testing.TB, files tree) string {
	root := t.TempDir()
	for name, content := range files {
		name = filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o755)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func (b *bench) build(r Request) *Program {
	b.Helper()
	p, err := b.Build(b.Context(), b.slot, r)
	if err != nil {
		b.Fatalf("build: %v", err)
	}
	return p
}

// refusal returns the compile error as its author would see it.
func (b *bench) refusal(r Request) string {
	b.Helper()
	p, err := b.Build(b.Context(), b.slot, r)
	if err == nil {
		err = p.Recheck(b.Context(), b.slot, testLimits)
	}
	refusal, ok := errors.AsType[*CompileError](err)
	if !ok {
		b.Fatalf("got %v, want a compile error", err)
	}
	return b.OwnNames(r.Source, refusal.Message)
}

type run struct {
	sandbox.Outcome
	Diagnosis
	stdout string
	result []byte
}

func (b *bench) run(p *Program, stdin []byte) run {
	b.Helper()
	var stdout, stderr, result bytes.Buffer
	cmd := p.Command(testLimits)
	cmd.Stdin.Data, cmd.Stdout, cmd.Stderr, cmd.Result = stdin, &stdout, &stderr, &result
	outcome, err := b.slot.Run(b.Context(), cmd)
	if err != nil {
		b.Fatal(err)
	}
	return run{outcome, p.Diagnose(outcome, stderr.Bytes()), stdout.String(), result.Bytes()}
}

// prints builds the source and checks what it prints without input.
func (b *bench) prints(s Source, want string) {
	b.Helper()
	if got := b.run(b.build(Request{Source: s}), nil); !got.OK() || got.Failed || strings.TrimSpace(got.stdout) != want {
		b.Errorf("printed %q, want %q; %+v\n%s", got.stdout, want, got.Outcome, got.Stderr)
	}
}

func wantText(t testing.TB, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
}

// runnerFunc lets a test watch or spoil the commands of a build.
type runnerFunc func(context.Context, sandbox.Command) (sandbox.Outcome, error)

func (f runnerFunc) Run(ctx context.Context, cmd sandbox.Command) (sandbox.Outcome, error) {
	return f(ctx, cmd)
}
