package judge_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/internal/testenv"
	"github.com/gavel/gavel/judge"
)

func needLanguage(t *testing.T, j *judge.Judge, language string) {
	t.Helper()
	if found := j.Toolchain(t.Context(), language); !found.Installed && language == "miniscript" {
		t.Skip(found.Hint)
	} else if !found.Installed {
		testenv.Missing(t, found.Hint)
	}
}

func loneFile(name, source string) judge.Submission {
	return judge.Submission{Name: name, Files: []judge.File{{Name: name, Data: []byte(source)}}}
}

// fieldCase is one thing that the programs in testdata/field do when it is their input.
type fieldCase struct {
	input   string
	verdict judge.Verdict
	// but lists the languages that it does not apply to.
	but string
}

var fieldCases = []fieldCase{
	{"accents", judge.AC, ""},
	{"file", judge.AC, ""},
	{"deep", judge.AC, "miniscript"},
	{"garbage", judge.AC, "miniscript"},
	{"fits", judge.AC, "miniscript"},
	{"creep", judge.MLE, ""},
	{"huge", judge.MLE, "c miniscript"}, // There malloc returns NULL, and a list has a largest size.
	{"flood", judge.OLE, ""},
	{"bulk", judge.AC, "miniscript"}, // More than a pipe holds, on both streams, and then an abrupt exit.
	{"exit", judge.RE, "miniscript"}, // Its interpreter drops the code.
	{"throw", judge.RE, ""},
}

var fieldPrograms = map[string]string{
	"go": "field.go", "c": "field.c", "cpp": "field.cpp", "python": "field.py", "javascript": "field.js",
	"typescript": "field.ts", "java": "field.java", "rust": "field.rs", "miniscript": "field.ms",
}

func fieldSource(t *testing.T, file string) string {
	source, err := os.ReadFile(filepath.Join("testdata", "field", file))
	if err != nil {
		t.Fatal(err)
	}
	return string(source)
}

func TestSleepIsIdleInEveryLanguage(t *testing.T) {
	t.Parallel()
	j := openJudge(t, judge.Options{Jobs: len(fieldPrograms)})
	p := writeProblem(t, "limits = { time = 1, memory = 128 }"+scripted("idle\nword\n1"))
	var jobs []judge.Job
	for language, file := range fieldPrograms {
		if j.Toolchain(t.Context(), language).Installed {
			jobs = append(jobs, judge.Job{Problem: p, Submission: loneFile(file, fieldSource(t, file))})
		}
	}
	results, err := j.Grade(t.Context(), jobs, afresh)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range results {
		if r.Verdict != judge.TLE || !strings.Contains(r.Cases[0].Message, "was idle") {
			t.Errorf("%+v", r)
		}
	}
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
		wantSummary(t, gradeOne(t, j, p, loneFile(name, fmt.Sprintf(source, 30000)), afresh), "MLE 50/100: AC MLE")
		// Whether a machine starts a program of a terabyte is its own choice.
		if r := gradeOne(t, j, p, loneFile(name, fmt.Sprintf(source, 9000000)), afresh); r.Verdict != judge.MLE {
			t.Errorf("%+v", r)
		}
	}
}

func TestNamelessFileGetsTheUsualName(t *testing.T) {
	t.Parallel()
	submission := loneFile("", "package main\nfunc main() { ) }")
	submission.Language = "go"
	r := gradeOne(t, openJudge(t, judge.Options{}), writeProblem(t, scripted("a")), submission, afresh)
	if !strings.HasPrefix(r.Message, "solution.go:2:") {
		t.Errorf("%+v", r)
	}
}

func TestOnlyCrashesOfOneKindShareAMistake(t *testing.T) {
	t.Parallel()
	j, p := openJudge(t, judge.Options{}), writeProblem(t, scripted("a"))
	needLanguage(t, j, "python")
	mistake := func(source string) string { return gradeOne(t, j, p, loneFile("a.py", source), afresh).Mistake }
	if first := mistake("int('x')"); first != mistake("\nint('y')") || first == mistake("1 / 0") || first == mistake("exit(1)") {
		t.Error("the mistakes do not follow the kind of exception")
	}
}

// TestFieldCasesInEveryLanguage runs under a small memory limit, on a host whose
// locale would spoil both accents and decimal points.
func TestFieldCasesInEveryLanguage(t *testing.T) {
	t.Setenv("LC_ALL", "de_DE.ISO-8859-1")
	t.Setenv("LANG", "C")
	j := openJudge(t, judge.Options{})
	for language, file := range fieldPrograms {
		t.Run(language, func(t *testing.T) {
			needLanguage(t, j, language)
			source := fieldSource(t, file)
			cases := slices.DeleteFunc(slices.Clone(fieldCases), func(c fieldCase) bool { return slices.Contains(strings.Fields(c.but), language) })
			toml := "input_as = ['input.txt']\n[limits]\ntime = 20\nmemory = 128\noutput = 4\n"
			for _, c := range cases {
				expect := cmp.Or(map[string]string{"accents": "é😀 2 3.0"}[c.input], c.input)
				toml += fmt.Sprintf("[[case]]\nname = %q\ninput = %q\nexpect = %q\n", c.input, c.input+"\né😀\n1.5", expect)
			}
			name := "Zoë's " + file
			result := gradeOne(t, j, writeProblem(t, toml), loneFile(name, source), afresh)
			if len(result.Cases) != len(cases) {
				t.Fatalf("%s: %s", result.Verdict, result.Message)
			}
			for i, c := range cases {
				if got := result.Cases[i]; got.Verdict != c.verdict {
					t.Errorf("%s: %s %q, want %s\n%+v", c.input, got.Verdict, got.Message, c.verdict, got.Detail)
				}
			}

			thrown := result.Cases[len(cases)-1]
			before, _, _ := strings.Cut(source, "boom")
			place := fmt.Sprintf("line %d", strings.Count(before, "\n")+1)
			switch language {
			case "cpp":
				place = "" // An exception does not know where it was thrown.
			case "miniscript":
			default:
				place = name + " " + place
			}
			if !strings.Contains(thrown.Message, "boom") || !strings.Contains(thrown.Message, place) {
				t.Errorf("the message is %q, want boom at %q", thrown.Message, place)
			}
			for _, private := range []string{testenv.Cache(t), "gavel", "solution."} {
				if thrown.Detail != nil && strings.Contains(thrown.Detail.Stderr, private) {
					t.Errorf("stderr shows %q:\n%s", private, thrown.Detail.Stderr)
				}
			}
		})
	}
}

func TestSyntaxErrorIsACompileErrorInEveryLanguage(t *testing.T) {
	j := openJudge(t, judge.Options{})
	p := writeProblem(t, scripted("a", "b"))
	for _, c := range []struct{ language, name, source, want string }{
		{"go", "-x_test.go", "package main\n\nfunc main() { ) }\n", "-x_test.go:3:"},
		{"c", "@x.c", "\n\nint main() { ) }\n", "@x.c:3:"},
		{"cpp", "a b.C", "\n\nint main() { ) }\n", "a b.C:3:"},
		{"python", "SOL.PY", "\n\nprint(1))\n", `File "SOL.PY", line 3`},
		{"javascript", "é.mjs", "\n\nconsole.log(1))\n", "é.mjs:3:"},
		{"typescript", "a.b.ts", "type A = 1\n\nconsole.log(1))\n", "a.b.ts:3:"},
		{"java", "doe_123_456_Main.java", "\n\npublic class Main { ) }\n", "doe_123_456_Main.java:3:"},
		{"rust", "my-day 1.rs", "\n\nfn main() { ) }\n", "my-day 1.rs:3:"},
		{"miniscript", "astar.ms", "\n\nprint 1)\n", "line 3"},
	} {
		t.Run(c.language, func(t *testing.T) {
			needLanguage(t, j, c.language)
			result := gradeOne(t, j, p, loneFile(c.name, c.source), afresh)
			if result.Verdict != judge.CE || !strings.Contains(result.Message, c.want) || strings.Contains(result.Message, "/"+c.name) {
				t.Errorf("got %s, want CE at %s:\n%s", result.Verdict, c.want, result.Message)
			}
		})
	}
}

func TestForgedSyntaxErrorCannotShowAnInput(t *testing.T) {
	j := openJudge(t, judge.Options{})
	needLanguage(t, j, "python")
	forger := loneFile("forger.py", "raise SyntaxError(input())")
	if result := gradeOne(t, j, writeProblem(t, scripted("secret")), forger, afresh); result.Verdict != judge.RE {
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
