package judge_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/gavel/gavel/internal/testenv"
	"github.com/gavel/gavel/judge"
)

func TestCallsTravelToAWorker(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "python3")
	j := openJudge(t, judge.Options{})
	for _, d := range loadDriverTests(t) {
		for name, s := range d.submissions {
			if d.language != "python" {
				continue
			}
			head, cases := d.problem(name)
			p, shelf := writeProblem(t, head+strings.Join(cases, "")), memoryShelf{}
			packed := must(j.Pack(t.Context(), p, shelf, judge.PackOptions{}))
			wantSummary(t, gradePacked(t, j, packed.Hash, shelf, s, judge.GradeOptions{NoCache: true}), summary(gradeOne(t, j, p, s, judge.GradeOptions{NoCache: true})))
		}
	}
}

func TestCustomInputForCalls(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "python3")
	j, p := openJudge(t, judge.Options{}), loadProblem(t, "../cases/landmarks")
	job := judge.Job{Problem: p, Submission: python("def centre(points): return 0, 0")}
	for input, want := range map[string]string{
		`{"function": "centre", "points": [{"x": 0, "y": 0}]}`: "",
		`{"points": [{"x": 0, "y": 3}], "function": "centre"}`: "result[1]: expected 3, got 0",
		`{"function": "centre", "points": []}`:                 "should raise ValueError, but returned [0, 0]",
		`{"function": "columns", "points": []}`:                "has no function named columns",
	} {
		if got := must(j.Try(t.Context(), job, input)).Cases[0].Message; !strings.HasPrefix(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: got %q, want %q", input, got, want)
		}
	}
	if _, err := j.Try(t.Context(), job, `{"function": "centre", "points": [{"x": 0, "y": 101}]}`); !errors.Is(err, judge.ErrInvalid) || !strings.Contains(err.Error(), "points[0].y: is 101") {
		t.Errorf("got %v", err)
	}
}

func TestACheckerGetsOnlyTheResult(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "python3")
	p := writeProblem(t, `functions = ["f(n: int) -> map<string, int>"]
		check.program = "check.py"
		case = [{ args.n = 1, prints = "hi" }, { args.n = 1, prints = "ho" }, { args.n = 0, raises = true }, { args.n = 1, raises = true }, { args.n = 2 }]`,
		"check.py", "import json, sys\nexit(json.load(open(sys.argv[2])) != {'a': 1})")
	r := gradeOne(t, openJudge(t, judge.Options{}), p, python("def f(n):\n print('hi')\n return {'a': n // n * n}"), judge.GradeOptions{NoCache: true})
	wantSummary(t, r, "WA 40/100: AC WA AC WA WA")
}
