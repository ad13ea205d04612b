package judge

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestLateInteractorIsNotTheSubmissionsIdleness(t *testing.T) {
	t.Parallel()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	must(os.CopyFS(dir, os.DirFS("testdata")))
	must(os.WriteFile(filepath.Join(dir, "problem.toml"), []byte(`
		reference = "puppet.go"
		check = { program = "puppet.go", interactive = true }
		case = [{ name = "a", input = "say exit 0" }]`), 0o644))
	p, err := Load(dir)
	must(err)
	j, err := Open(Options{})
	must(err)
	defer j.Close()
	e := j.examine(p, examination{})
	defer e.close()
	cases, err := e.loadInputs(t.Context(), e.allCases())
	must(err)
	ref, err := e.buildReference(t.Context())
	must(err)
	interactor, err := e.author(t.Context(), checkerRole, e.Check.Program)
	must(err)

	// The interactor cannot start while this is held.
	interactor.mu.Lock()
	time.AfterFunc(time.Second, interactor.mu.Unlock)
	ref.contestant.limits.Wall = 300 * time.Millisecond
	must(j.pool.Do(t.Context(), func(s *seat) error {
		o, err := e.judgeCase(t.Context(), s, ref.contestant, cases[0])
		if o.Verdict != AC {
			t.Errorf("%s: %s", o.Verdict, o.Message)
		}
		return err
	}))
}
