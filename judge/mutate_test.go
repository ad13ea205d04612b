package judge_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gavel/gavel/judge"
)

const oneNumber = "param = [{ name = 'n', type = 'int', range = [1, 4] }]\n[[case]]\nname = 'two'\ninput = '2'\nexpect = 2\n"

// mutate returns the mutants by their new lines.
func mutate(t *testing.T, j *judge.Judge, p *judge.Problem, options judge.MutateOptions, solutions ...judge.Submission) map[string]judge.Mutant {
	t.Helper()
	found, err := j.Mutate(t.Context(), p, solutions, options)
	if err != nil {
		t.Fatal(err)
	}
	byLine := map[string]judge.Mutant{}
	for _, m := range found.Mutants {
		byLine[strings.TrimSpace(m.Now)] = m
	}
	return byLine
}

func TestMutateTellsASlowMutantFromOneThatLoops(t *testing.T) {
	j := openJudge(t, judge.Options{Jobs: 1})
	needLanguage(t, j, "python")
	p := writeProblem(t, "reference = 'a.py'\nlimits.time = 60\n"+oneNumber, "a.py", `from time import process_time as now
slow = False
endless = False
while endless: pass
end = now().__add__(float("0.15"))
while slow and now().__lt__(end): pass
print(input())
`)
	// The search ends with its one input, and two or three mutants share a second.
	mutants := mutate(t, j, p, judge.MutateOptions{Time: 2 * time.Second, Runs: 1})
	if m := mutants["slow = True"]; m.Status != "survived" {
		t.Errorf("the slow one is %+v", m)
	}
	if m := mutants["endless = True"]; m.Status != "killed" || m.Verdict != judge.TLE || m.StoppedMillis == 0 || m.StoppedMillis > 1000 {
		t.Errorf("the one that loops is %+v", m)
	}
}

func TestMutateDoesNotBlameMutantsForTheOriginalsFault(t *testing.T) {
	var warnings []string
	j := openJudge(t, judge.Options{Notify: func(n judge.Notice) { warnings = append(warnings, n.Text) }})
	needLanguage(t, j, "python")
	p := writeProblem(t, "reference = 'a.py'\n"+oneNumber, "a.py", "print(input())")
	mutants := mutate(t, j, p, judge.MutateOptions{Runs: 100}, loneFile("capped.py", "print(min(int(input()), 3))\nunused = 0\n"))
	if m := mutants["unused = 1"]; m.Status != "survived" {
		t.Errorf("got %+v", m)
	}
	if m := mutants["print(min(int(input()), 2))"]; m.Status != "exposed" || *m.Input != "3\n" || m.File != "capped.py" {
		t.Errorf("got %+v", m)
	}
	if !slices.ContainsFunc(warnings, func(w string) bool { return strings.HasPrefix(w, "capped.py itself gets WA") }) {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestMutateBuildsApartFromTheCache(t *testing.T) {
	dir := t.TempDir()
	j := openJudge(t, judge.Options{CacheDir: dir})
	needLanguage(t, j, "c")
	p := writeProblem(t, "reference = 'a.c'\n"+oneNumber, "a.c", "int scanf(const char *, ...), printf(const char *, ...);\nint main() { int n; scanf(\"%d\", &n);\nprintf(\"%d\", n + 0); }\nstatic int unused() { return 7; }\n")
	mutants := mutate(t, j, p, judge.MutateOptions{Runs: 2})
	if m := mutants["static int unused() { return 8; }"]; m.Status != "survived" || !m.Equivalent {
		t.Errorf("a fault in dead code is %+v", m)
	}
	builds, _ := filepath.Glob(filepath.Join(dir, "*", "builds", "*"))
	left, _ := filepath.Glob(filepath.Join(dir, "*", "tmp", "*", "mutant*"))
	if len(mutants) < 4 || len(builds) != 1 || len(left) > 0 {
		t.Errorf("%d mutants left the builds %q, and %q", len(mutants), builds, left)
	}
}
