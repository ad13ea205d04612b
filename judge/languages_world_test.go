package judge_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
)

const printsFive = "limits.time = 20\ncase = [{ name = 'a', input = '2 3', expect = 5 }]"

func wantIn(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
}

func TestPythonRecursesThroughC(t *testing.T) {
	t.Setenv("PYENV_VERSION", "3.12:3.13")
	const source = `import functools, sys, threading
@functools.cache
def cached(n): return n and cached(n - 1) + 1
def generator(n): return n and sum(generator(n - 1) for _ in [0]) + 1
def main(): print(cached(20000) + generator(20000) - 39995)
sys.setrecursionlimit(100000)
`
	for _, program := range []string{"python3", "python3.12", "python3.13"} {
		t.Run(program, func(t *testing.T) {
			workspace := t.TempDir()
			writeFiles(t, workspace, "languages.toml", fmt.Sprintf("python.programs = [%q]", program))
			j := openJudge(t, judge.Options{Workspace: workspace})
			if found := j.Toolchain(t.Context(), "python"); !found.Installed {
				t.Skip(found.Hint)
			}
			// Later cases start from the fork server.
			var cases []string
			for i := range 8 {
				cases = append(cases, fmt.Sprintf("{ name = 'c%d', input = '%[1]d', expect = 5 }", i))
			}
			p := writeProblem(t, "limits.time = 20\ncase = ["+strings.Join(cases, ", ")+"]")
			for _, start := range []string{"main()", "threading.stack_size(1 << 26); threading.Thread(target=main).start()"} {
				if r := gradeOne(t, j, p, loneFile("a.py", source+start), noCache); r.Verdict != judge.AC {
					t.Errorf("%s: %+v", start, r)
				}
			}
		})
	}
}

func TestCppErrorQuotesTheSourceAsWritten(t *testing.T) {
	t.Parallel()
	j := openJudge(t, judge.Options{})
	needLanguage(t, j, "cpp")
	p := writeProblem(t, "function = { name = 'f', returns = 'int' }\nparam = [{ name = 'n', type = 'int' }]\ncase = [{ name = 'a', args.n = 1, expect = 1 }]")
	const source = "class Solution { int f(int n) { return oops; } };\nint main() {}"
	message := gradeOne(t, j, p, loneFile("mine.cpp", source), noCache).Message
	wantIn(t, message, fmt.Sprintf("mine.cpp:1:%d:", strings.Index(source, "oops")+1), "class Solution {")
	if strings.Contains(message, "struct") || strings.Contains(message, "main") {
		t.Error(message)
	}
}

func TestCargoDependenciesAreNamed(t *testing.T) {
	t.Parallel()
	j := openJudge(t, judge.Options{})
	needLanguage(t, j, "rust")
	for manifest, want := range map[string]string{"[dependencies]\nrand = '1'": "Cargo.toml asks for: rand", "[package": "Cargo.toml: line 1"} {
		s := judge.Submission{Files: []judge.File{{Name: "Cargo.toml", Data: []byte(manifest)}, {Name: "src/main.rs", Data: []byte("use rand; fn main() {}")}}}
		r := gradeOne(t, j, writeProblem(t, printsFive), s, noCache)
		wantIn(t, string(r.Verdict)+r.Message, "CE", want)
	}
}
