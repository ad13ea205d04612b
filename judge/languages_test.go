package judge_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gavel/gavel/internal/testenv"
	"github.com/gavel/gavel/judge"
)

func needLanguage(t *testing.T, j *judge.Judge, language string) {
	t.Helper()
	if found := j.Toolchain(t.Context(), language); !found.Installed {
		testenv.Missing(t, found.Hint)
	}
}

func loneFile(name, source string) judge.Submission {
	return judge.Submission{Name: name, Files: []judge.File{{Name: name, Data: []byte(source)}}}
}

func TestStaticArraysPastTheLinkersReach(t *testing.T) {
	t.Parallel()
	j := openJudge(t, judge.Options{})
	needLanguage(t, j, "cpp")
	p := writeProblem(t, "limits.memory = 64"+scripted("1", "30000"))
	const source = `#include <stdio.h>
		volatile int table[%d][30000], after[30000];
		int main() { int n; scanf("%%d", &n); while (n--) table[n][0] = after[n] = n; puts("ok"); }`
	for _, name := range []string{"a.c", "a.cpp"} {
		wantSummary(t, gradeOne(t, j, p, loneFile(name, fmt.Sprintf(source, 30000)), noCache), "MLE 50/100: AC MLE")
		// Whether a machine starts a program of a terabyte is its own choice.
		if r := gradeOne(t, j, p, loneFile(name, fmt.Sprintf(source, 9000000)), noCache); r.Verdict != judge.MLE {
			t.Errorf("%+v", r)
		}
	}
}

func TestNamelessFileGetsTheUsualName(t *testing.T) {
	t.Parallel()
	submission := loneFile("", "package main\nfunc main() { ) }")
	submission.Language = "go"
	r := gradeOne(t, openJudge(t, judge.Options{}), writeProblem(t, scripted("a")), submission, noCache)
	if !strings.HasPrefix(r.Message, "solution.go:2:") {
		t.Errorf("%+v", r)
	}
}

func TestOnlyCrashesOfOneKindShareAMistake(t *testing.T) {
	t.Parallel()
	j, p := openJudge(t, judge.Options{}), writeProblem(t, scripted("a"))
	needLanguage(t, j, "python")
	mistake := func(source string) string { return gradeOne(t, j, p, loneFile("a.py", source), noCache).Mistake }
	if first := mistake("int('x')"); first != mistake("\nint('y')") || first == mistake("1 / 0") || first == mistake("exit(1)") {
		t.Error("the mistakes do not follow the kind of exception")
	}
}

func TestForgedSyntaxErrorCannotShowAnInput(t *testing.T) {
	j := openJudge(t, judge.Options{})
	needLanguage(t, j, "python")
	forger := loneFile("forger.py", "raise SyntaxError(input())")
	if result := gradeOne(t, j, writeProblem(t, scripted("secret")), forger, noCache); result.Verdict != judge.RE {
		t.Errorf("got %s: %s", result.Verdict, result.Message)
	}
}

func TestEqualSourcesKeepTheirOwnNames(t *testing.T) {
	j := openJudge(t, judge.Options{})
	needLanguage(t, j, "python")
	p := writeProblem(t, scripted("a"))
	for _, name := range []string{"first.py", "second.py"} {
		result := gradeOne(t, j, p, loneFile(name, "1 / 0"), judge.GradeOptions{})
		if got := result.Cases[0]; !strings.Contains(got.Message, name+" line 1") || name == "second.py" && !got.Cached {
			t.Errorf("%s: %+v", name, got)
		}
	}
}
