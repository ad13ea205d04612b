package judge_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
)

func bundledJob(t *testing.T, slug, path string) judge.Job {
	t.Helper()
	p := loadProblem(t, filepath.Join("..", "cases", slug))
	submissions, err := judge.Collect(p, []string{filepath.Join("..", "submissions", slug, path)}, judge.CollectOptions{One: true})
	if err != nil {
		t.Fatal(err)
	}
	return judge.Job{Problem: p, Submission: submissions[0]}
}

func stress(t *testing.T, j *judge.Judge, job judge.Job, options judge.StressOptions) judge.Stressed {
	t.Helper()
	found, err := j.Stress(t.Context(), job, options)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestStressShrinksTheSameWithAnyJobs(t *testing.T) {
	job := bundledJob(t, "rune-pools", "wrong_answer/forgets-z.go")
	var reports []string
	for _, jobs := range []int{1, 4} {
		found := stress(t, openJudge(t, judge.Options{Jobs: jobs}), job, judge.StressOptions{Seed: 1, Runs: 500, MaxSize: 12})
		var args struct{ Grid []string }
		if err := json.Unmarshal(found.Args, &args); err != nil || found.Verdict != judge.WA || len(strings.Join(args.Grid, "")) > 6 ||
			string(found.Expected) != "3" || string(found.Got) == "3" || !found.Minimal {
			t.Fatalf("got %+v with %s, %v", found, found.Args, err)
		}
		report, _ := json.Marshal(found)
		reports = append(reports, string(report))
	}
	if reports[0] != reports[1] {
		t.Errorf("one job found\n%s\nand four\n%s", reports[0], reports[1])
	}
}

func TestStressStartsAgainAfterALargeFailure(t *testing.T) {
	// With this seed, the first input to fail has over a thousand tiles.
	found := stress(t, openJudge(t, judge.Options{}), bundledJob(t, "rune-pools", "wrong_answer/forgets-z.go"), judge.StressOptions{Seed: 3, Runs: 500})
	if found.Verdict != judge.WA || len(found.Args) > len(`{"grid":["Sz#zE"]}`)+12 {
		t.Errorf("got %s on %.200s", found.Verdict, found.Args)
	}
}

func TestStressOnBundledProblems(t *testing.T) {
	j := openJudge(t, judge.Options{})
	for _, test := range []struct {
		slug, path string
		options    judge.StressOptions
		want       judge.Verdict
	}{
		{"hoof-it", "wrong_answer/trails-for-peaks.go", judge.StressOptions{Runs: 500}, judge.WA},
		{"hoof-it", "wrong_answer/trails-for-peaks.go", judge.StressOptions{Runs: 60, Part: "2"}, ""},
		{"hoof-it", "run_time_error/past-the-edge.go", judge.StressOptions{Runs: 500}, judge.RE},
		{"summit", "wrong_answer/thirds.go", judge.StressOptions{Runs: 30, MaxSize: 3}, ""},
		{"pair-sum", "accepted/two-pointers.go", judge.StressOptions{Runs: 35}, ""},
	} {
		test.options.MaxSize = cmp.Or(test.options.MaxSize, 12)
		found := stress(t, j, bundledJob(t, test.slug, test.path), test.options)
		if found.Verdict != test.want || found.Found != (test.want != "") || found.Runs == 0 {
			t.Errorf("%s %s with %+v: got %+v", test.slug, test.path, test.options, found)
		}
	}
}

// actorJob has testdata/actor.go as its submission, and as every program of the author's.
func actorJob(t *testing.T, toml string) judge.Job {
	t.Helper()
	source, err := os.ReadFile("testdata/actor.go")
	if err != nil {
		t.Fatal(err)
	}
	right := strings.Replace(string(source), "const faulty = true", "const faulty = false", 1)
	return judge.Job{
		Problem:    writeProblem(t, "reference = 'actor.go'\n"+toml+"\n[[case]]\nname = 'one'\ninput = \"2\\n1 1\"\nexpect = 2\n", "actor.go", right),
		Submission: judge.Submission{Name: "actor.go", Files: []judge.File{{Name: "actor.go", Data: source}}},
	}
}

func listUpTo(length, lo, hi int) string {
	return fmt.Sprintf("param = [{ name = 'n', type = 'int', range = [1, %d] }, { name = 'a', type = 'list<int>', len = 'n', range = [%d, %d] }]\n", length, lo, hi)
}

func TestStressKeepsInputsValidAndSavesAGradableCase(t *testing.T) {
	j, job := openJudge(t, judge.Options{}), actorJob(t, "validator = 'actor.go validate'\n"+listUpTo(9, -9, 9))
	found := stress(t, j, job, judge.StressOptions{Runs: 200, Save: "negative"})
	if found.Input == nil || *found.Input != "2\n0 -1\n" && *found.Input != "2\n-1 0\n" || string(found.Expected) != `"-1\n"` || string(found.Got) != `"1\n"` {
		t.Fatalf("got %+v", found)
	}
	job.Problem = loadProblem(t, job.Problem.Dir())
	wantSummary(t, gradeOne(t, j, job.Problem, job.Submission, noCache), "WA 50/100: AC WA")
	if regenerated, err := j.Regen(t.Context(), job.Problem, judge.RegenOptions{Check: true}); err != nil || regenerated.Differs || len(regenerated.Conflicts) > 0 {
		t.Errorf("after saving, regen finds %+v, %v", regenerated, err)
	}
	if _, err := j.Stress(t.Context(), job, judge.StressOptions{Save: "negative"}); !errors.Is(err, judge.ErrInvalid) {
		t.Errorf("saving under the same name gave %v", err)
	}
}

func TestStressBlamesTheSourceAsGradeDoes(t *testing.T) {
	j, job := openJudge(t, judge.Options{}), actorJob(t, listUpTo(2, 1, 2))
	needLanguage(t, j, "python")
	for source, want := range map[string]judge.Verdict{"print(": judge.CE, "1 / 0": judge.RE} {
		job.Submission = loneFile("mine.py", source)
		if found := stress(t, j, job, judge.StressOptions{Runs: 5}); found.Verdict != want || !strings.Contains(found.Message, "mine.py") {
			t.Errorf("%s: got %+v", source, found)
		}
	}
}

func TestStressShrinksAGeneratorBySize(t *testing.T) {
	found := stress(t, openJudge(t, judge.Options{}), actorJob(t, "generator = 'actor.go generate {seed} {size}'"), judge.StressOptions{Runs: 200})
	if found.Verdict != judge.RE || len(found.Generator) != 3 || found.Generator[2] != "21" || string(found.Got) != "null" {
		t.Errorf("got %+v", found)
	}
}

func TestStressFindsAnEndlessLoop(t *testing.T) {
	job := actorJob(t, "limits.time = 0.1\n"+listUpTo(2, 1, 1000))
	found := stress(t, openJudge(t, judge.Options{Jobs: 1}), job, judge.StressOptions{Runs: 200})
	if found.Verdict != judge.TLE || !strings.Contains(*found.Input, "1000") || !strings.Contains(found.Message, "0.1 s") {
		t.Errorf("got %+v", found)
	}
}

func TestStressEndsWhenEveryInputHasBeenTried(t *testing.T) {
	found := stress(t, openJudge(t, judge.Options{}), actorJob(t, listUpTo(2, 1, 2)), judge.StressOptions{Runs: 1 << 40})
	if found.Found || found.Runs != 2+4 {
		t.Errorf("got %+v", found)
	}
}

func TestStressRefusesWhatItCannotSearch(t *testing.T) {
	j := openJudge(t, judge.Options{})
	for want, toml := range map[string]string{
		"nothing to make inputs from":                       "",
		"none of its inputs":                                "validator = 'actor.go validate'\n" + listUpTo(1, 0, 5),
		"a has len = 3, range = [1, 2] and distinct = true": "param = [{ name = 'a', type = 'list<int>', len = 3, range = [1, 2], distinct = true }]",
	} {
		if _, err := j.Stress(t.Context(), actorJob(t, toml), judge.StressOptions{Runs: 20}); !errors.Is(err, judge.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
