package judge_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gavel/gavel/internal/testenv"
	"github.com/gavel/gavel/judge"
)

// writePolygon writes a package of two tests as Windows has it, with the first one's answer.
func writePolygon(t *testing.T, resources, assets string, files ...string) *judge.Problem {
	t.Helper()
	testenv.Need(t, "python3")
	dir := filepath.Join(t.TempDir(), "p")
	files = append(files, "tests/01", "5\n", "tests/01.a", "10\n", "tests/02", "7\n", "problem.xml", `<problem>
		<judging><testset name="tests">
			<time-limit>10000</time-limit><memory-limit>268435456</memory-limit><input-path-pattern>tests\%02d</input-path-pattern>
			<tests><test sample="true" points="4"/><test points="6"/></tests>
		</testset></judging>
		<files><resources>`+resources+`</resources></files>
		<assets>`+assets+`
			<checker><source path="check.py" type="python.3"/></checker>
			<solutions><solution tag="main"><source path="solutions/twice.py" type="python.3"/></solution></solutions>
		</assets></problem>`, "check.py", `import sys
got, want = (open(name, "rb").read() for name in sys.argv[2:4])
if got == b"-" + want:
    print("points 1", file=sys.stderr)
    sys.exit(7)
sys.exit(got != want)
`)
	for i := 1; i < len(files); i += 2 {
		files[i] = strings.ReplaceAll(files[i], "\n", "\r\n")
	}
	writeFiles(t, dir, files...)
	return loadProblem(t, dir)
}

// wantScores grades each source here, and as a worker does.
func wantScores(t *testing.T, p *judge.Problem, scores map[string]float64) {
	t.Helper()
	j, shelf := openJudge(t, judge.Options{}), memoryShelf{}
	packed := must(j.Pack(t.Context(), p, shelf, judge.PackOptions{}))
	for source, want := range scores {
		s := judge.Submission{Name: "mine.py", Files: []judge.File{{Name: "mine.py", Data: []byte(source)}}}
		for _, r := range []judge.Result{gradeOne(t, j, p, s, judge.GradeOptions{}), gradePacked(t, j, packed.Hash, shelf, s, judge.GradeOptions{NoCache: true})} {
			if r.Score == nil || *r.Score != want || r.MaxScore != 10 {
				t.Errorf("%q: got %s (%s), want %v of 10", source, summary(r), r.Message, want)
			}
		}
	}
}

func TestPolygonInteractorFeedsTheChecker(t *testing.T) {
	p := writePolygon(t, "", `<interactor><source path="talk.py" type="python.3"/></interactor>`,
		"talk.py", "import sys\nsecret = open(sys.argv[1], 'rb').read()\nassert b'\\r' not in secret\nprint(int(secret), flush=True)\nprint(input(), file=open(sys.argv[2], 'w'))\n",
		"solutions/twice.py", "print(2 * int(input()))\n")
	wantScores(t, p, map[string]float64{"print(int(input()) * 2)": 10, "print(int(input()) + 7)": 6, "print(int(input()) * -2)": 2})
}

func TestPolygonGraderCallsTheSolution(t *testing.T) {
	const forSolutions = `<assets><asset name="solution"/></assets></file>`
	p := writePolygon(t, `<file path="files/main.py" for-types="python.*"><stages><stage name="compile"/></stages>`+forSolutions+
		`<file path="files/grader.cpp" for-types="cpp.*"><stages><stage name="compile"/></stages>`+forSolutions+
		`<file path="files/factor.txt"><stages><stage name="run"/></stages>`+forSolutions, "",
		"files/main.py", "import solution\nprint(solution.times(int(input()), int(open('factor.txt').read())))\n",
		"files/grader.cpp", "int main() {}\n", "files/factor.txt", "2\n",
		"solutions/twice.py", "# The main is the grader's.\ndef times(a, b): return a * b\n")
	wantScores(t, p, map[string]float64{"def times(a, b): return a + a": 10, "def times(a, b): return a + 5": 4})
}
