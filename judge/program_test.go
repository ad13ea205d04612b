package judge_test

import (
	"testing"

	"github.com/gavel/gavel/internal/testenv"
	"github.com/gavel/gavel/judge"
)

const everySetting = `
provide = ["lib.py"]
forbid = ["eval"]
languages = ["python"]

[check]
program = "reject.py"

[[group]]
name = "all"
points = 20
scoring = "each"

[[case]]
argv = ["file", "a.txt"]
files."a.txt" = "x"
output_file = "out.txt"
check.kind = "exact"
expect = "x"
group = "all"
points = 6

[[case]]
argv = ["ask"]
input = "4"
exit = 3
check.prompts = true
expect = 8
group = "all"
points = 3

[[case]]
argv = ["ask"]
input = "5"
exit = 3
group = "all"
hint = "Nothing passes."
`

func TestAProgramsSettingsReachAWorker(t *testing.T) {
	t.Parallel()
	testenv.Need(t, "python3")
	p := writeProblem(t, everySetting, "lib.py", "factor = 2", "reject.py", "exit(1)")
	j, shelf := openJudge(t, judge.Options{}), memoryShelf{}
	packed, err := j.Pack(t.Context(), p, shelf, judge.PackOptions{})
	if err != nil {
		t.Fatal(err)
	}
	s := python(`import shutil, sys, lib
if sys.argv[1] == "ask":
    print(lib.factor * int(input("Number: ")))
    sys.exit(3)
shutil.copy(sys.argv[2], "out.txt")`)
	for _, r := range []judge.Result{gradeOne(t, j, p, s, judge.GradeOptions{}), gradePacked(t, j, packed.Hash, shelf, s, judge.GradeOptions{NoCache: true})} {
		if r.Score == nil || *r.Score != 18 || r.Cases[2].Hint != "Nothing passes." {
			t.Errorf("got %s, %+v", summary(r), r.Cases)
		}
	}
	if r := gradePacked(t, j, packed.Hash, shelf, python("eval('1')"), judge.GradeOptions{}); r.Verdict != judge.CE {
		t.Errorf("a forbidden name got %s", r.Verdict)
	}
}
