package judge_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
)

func regen(t testing.TB, j *judge.Judge, p *judge.Problem, options judge.RegenOptions) judge.Regenerated {
	t.Helper()
	found, err := j.Regen(t.Context(), p, options)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// solved makes a problem.toml from names and inputs in turn.
func solved(cases ...string) string {
	toml := "reference = 'puppet.go'"
	for i := 0; i < len(cases); i += 2 {
		toml += fmt.Sprintf("\n[[case]]\nname = %q\ninput = %q", cases[i], cases[i+1])
	}
	return toml
}

func edit(t *testing.T, p *judge.Problem, toml string) *judge.Problem {
	writeFiles(t, p.Dir(), "problem.toml", toml)
	return loadProblem(t, p.Dir())
}

func storedAnswers(p *judge.Problem) string {
	data, _ := os.ReadFile(filepath.Join(p.Dir(), "answers.toml"))
	return string(data)
}

func wantInvalid(t *testing.T, err error, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		if !errors.Is(err, judge.ErrInvalid) || !strings.Contains(err.Error(), piece) {
			t.Errorf("error %v, want ErrInvalid with %q", err, piece)
		}
	}
}

func TestRegenShowsEachChange(t *testing.T) {
	t.Parallel()
	j := openJudge(t, judge.Options{})
	p := writeProblem(t, solved("same", "say 1", "edited", "say 2", "respaced", "say 3", "gone", "say 4", "long", "count 300000"))
	regen(t, j, p, judge.RegenOptions{})
	p = loadProblem(t, p.Dir())
	wantSummary(t, gradeOne(t, j, p, puppet, noCache), "AC 100/100: AC AC AC AC AC")
	if again := regen(t, j, p, judge.RegenOptions{Check: true}); again.Differs || len(again.Changes) > 0 {
		t.Errorf("nothing changed, but: %+v", again)
	}

	before := storedAnswers(p)
	p = edit(t, p, solved("same", "say 1", "edited", "say 20", "respaced", " say 3", "new", "say 5", "long", "count 300000; say end"))
	_, err := j.Grade(t.Context(), []judge.Job{{Problem: p, Submission: puppet}}, noCache)
	wantInvalid(t, err, `no answer for case "new"`, `stale answer for case "edited", case "respaced"`, "`gavel regen "+p.Dir()+"`")

	found := regen(t, j, p, judge.RegenOptions{Check: true})
	long := found.Changes[3]
	if !strings.Contains(long.Old, "299999") || !strings.Contains(long.New, "end") {
		t.Errorf("the long answer is not shown at its difference: %+v", long)
	}
	found.Changes[3] = judge.Change{}
	if got, want := fmt.Sprint(found), "{5 [{edited changed 2 20} {respaced input changed 3 3} {new added  5} {   } {gone removed 4 }] [] true}"; got != want {
		t.Errorf("found %s\nwant  %s", got, want)
	}
	if storedAnswers(p) != before {
		t.Error("Check wrote answers")
	}
}

func TestFailedRegenKeepsTheOldAnswers(t *testing.T) {
	t.Parallel()
	j, p := openJudge(t, judge.Options{}), writeProblem(t, solved("a", "say 1"))
	regen(t, j, p, judge.RegenOptions{})
	before := storedAnswers(p)

	found := regen(t, j, edit(t, p, solved("a", "say 2", "b", "say 3")+"\nexpect = 4"), judge.RegenOptions{})
	if got := fmt.Sprint(found.Conflicts); got != "[{b conflict 4 3}]" {
		t.Errorf("conflicts: %s", got)
	}
	_, err := j.Regen(t.Context(), edit(t, p, solved("a", "say 2", "b", "complain ragged; exit 1", "c", "die")), judge.RegenOptions{})
	wantInvalid(t, err, `case "b": reference puppet.go exited with code 1`, "ragged", `case "c"`)
	if storedAnswers(p) != before {
		t.Errorf("the answers changed:\n%s", storedAnswers(p))
	}
}

func TestMissingAnswerWithoutAReferenceAsksForOne(t *testing.T) {
	t.Parallel()
	_, err := openJudge(t, judge.Options{}).Regen(t.Context(), writeProblem(t, "[[case]]\nname = 'a'\ninput = '1'"), judge.RegenOptions{})
	wantInvalid(t, err, `problem.toml: no answer for case "a"`, "give each an expect, or name a solution")
}

func TestChangedReferenceWarns(t *testing.T) {
	t.Parallel()
	var warnings []string
	j := openJudge(t, judge.Options{Notify: func(n judge.Notice) {
		if n.Warning {
			warnings = append(warnings, n.Text)
		}
	}})
	p := writeProblem(t, solved("a", "say 1"))
	regen(t, j, p, judge.RegenOptions{})
	p = loadProblem(t, p.Dir())
	for i, source := range []string{strings.ReplaceAll(puppetSource, "\n", "\r\n"), puppetSource + "// edited\n"} {
		writeFiles(t, p.Dir(), "puppet.go", source)
		if gradeOne(t, j, p, puppet, noCache); len(warnings) != i {
			t.Errorf("step %d: warnings %q", i, warnings)
		}
	}
	os.Remove(filepath.Join(p.Dir(), "puppet.go"))
	wantSummary(t, gradeOne(t, j, p, puppet, noCache), "AC 100/100: AC")
}

func TestEveryBadInputIsNamed(t *testing.T) {
	t.Parallel()
	p := writeProblem(t, `
		param = [{ name = "n", type = "int", range = [1, 9] }]
		case = [
			{ name = "crashes", generate = "puppet.go ''", expect = 1 },
			{ name = "large", input_file = "large.in", expect = 1 },
			{ name = "latin", input_file = "latin.in", expect = 1 },
		]`, "large.in", "10", "latin.in", "caf\xe9")
	_, err := openJudge(t, judge.Options{}).Grade(t.Context(), []judge.Job{{Problem: p, Submission: puppet}}, noCache)
	wantInvalid(t, err, `case "crashes": generator puppet.go exited`, `case "large": line 1: n`, `case "latin": input_file: the input is not UTF-8`, "binary = true")
}

func TestValidator(t *testing.T) {
	t.Parallel()
	p := writeProblem(t, "validator = 'puppet.go'"+scripted("exit 0", "exit 42", "complain too wide; exit 43"))
	j := openJudge(t, judge.Options{})
	for range 2 {
		_, err := j.Grade(t.Context(), []judge.Job{{Problem: p, Submission: puppet}}, noCache)
		if wantInvalid(t, err, "validator puppet.go exited with code 43", "too wide"); strings.Count(fmt.Sprint(err), "invalid input") != 1 {
			t.Errorf("only one case is invalid: %v", err)
		}
	}
}

func TestTry(t *testing.T) {
	t.Parallel()
	j := openJudge(t, judge.Options{})
	job := judge.Job{Problem: writeProblem(t, solved("a", "say 1")), Submission: puppet}
	for input, want := range map[string]string{"say 7": "AC 100/100: AC", "random; " + t.TempDir(): "WA 0/100: WA"} {
		r, err := j.Try(t.Context(), job, input)
		if err != nil {
			t.Fatal(err)
		}
		if wantSummary(t, r, want); r.Cases[0].Detail.Input[0].Text != input || r.Cases[0].Detail.Expected == "" {
			t.Errorf("detail: %+v", r.Cases[0].Detail)
		}
	}
	_, err := j.Try(t.Context(), job, "panic secret")
	if wantInvalid(t, err, "cannot answer"); strings.Contains(fmt.Sprint(err), "secret") {
		t.Errorf("the reference's words got out: %v", err)
	}
}
