package runner

import (
	"testing"
	"time"

	"github.com/gavel/gavel/internal/testenv"
	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/toolchain"
	"github.com/gavel/gavel/judge/problem"
)

func TestLateInteractorIsNotTheSubmissionsIdleness(t *testing.T) {
	testenv.Need(t, "gcc")
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	c, err := cache.Open(t.TempDir())
	must(err)
	defer c.Close()
	box, err := sandbox.Open(sandbox.Config{TempDir: c.TempDir()})
	must(err)
	defer box.Close()
	languages, err := toolchain.LoadTable(t.TempDir())
	must(err)
	env := NewEnv(c, box, languages, 1, func(bool, string) {})
	program := func(body string) *AuthorProgram {
		source := toolchain.Source{Language: "c", Files: []spec.File{{Name: "a.c", Data: []byte("#include <stdio.h>\nint main(void) { " + body + " }")}}}
		a, err := env.NewAuthorProgram(t.Context(), "", "a.c", toolchain.Request{Source: source})
		must(err)
		return a
	}
	interactor := program(`puts("x"); return 0;`)
	task := spec.Task{Kind: spec.Interaction, Interactor: &spec.Checker{Protocol: spec.Testlib}}
	r, err := New(t.Context(), env, Setup{Task: task, Interactor: interactor})
	must(err)
	ref, err := env.NewReference(t.Context(), program("return getchar() != 'x';"), problem.Limits{Output: 1 << 20})
	must(err)

	// The interactor cannot start while this is held.
	interactor.mu.Lock()
	time.AfterFunc(time.Second, interactor.mu.Unlock)
	ref.Solution.Limits.Wall = 300 * time.Millisecond
	must(env.Pool.Do(t.Context(), func(slots *Slots) error {
		o, err := r.Judge(t.Context(), slots, ref.Solution, NewCase(r.Task, nil, &spec.Case{}, blob.Blob{}, nil))
		if o.Verdict != spec.AC {
			t.Errorf("%s: %s", o.Verdict, o.Message)
		}
		return err
	}))
}
