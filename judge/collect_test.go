package judge_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/gavel/gavel/internal/testenv"
	"github.com/gavel/gavel/judge"
)

func TestCollectFindsTheProblemsOwnFolder(t *testing.T) {
	p := writeProblem(t, scripted("a"))
	beside, workspace := filepath.Dir(filepath.Dir(p.Dir())), t.TempDir()
	wantOwn := func(want string) {
		t.Helper()
		found, err := judge.Collect(p, nil, judge.CollectOptions{Workspace: workspace})
		got := ""
		for _, s := range found {
			got += fmt.Sprintf("%s in %q%s", s.Name, s.Folder, s.NotGraded)
		}
		if err != nil || got != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
	wantOwn("")
	writeFiles(t, workspace, "submissions/toy/ada.lisp", "", "languages.toml", "[lisp]\nname = 'Lisp'\nextensions = ['.lisp']\nprograms = ['sbcl']\nrun = ['{program}']\n")
	wantOwn(`ada.lisp in ""`)
	writeFiles(t, beside, "submissions/toy/wrong_answer/bo.py", "")
	wantOwn(`wrong_answer/bo.py in "wrong_answer"`)
}

func TestCollectRefusesPathsWithNothingInThem(t *testing.T) {
	p, dir := writeProblem(t, scripted("a")), t.TempDir()
	writeFiles(t, dir, ".DS_Store", "")
	for _, path := range []string{dir, filepath.Join(dir, "missing")} {
		if _, err := judge.Collect(p, []string{path}, judge.CollectOptions{}); !errors.Is(err, judge.ErrInvalid) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestAnInterruptedClassResumes(t *testing.T) {
	testenv.Need(t, "python3")
	p, upload := writeProblem(t, scripted("a", "b", "c")), t.TempDir()
	for i := range 4 {
		// The folder's name makes the source new to the cache that tests share.
		writeFiles(t, upload, fmt.Sprint("student", i, ".py"), fmt.Sprintf("print('ok') # %s %d", upload, i))
	}
	submissions, err := judge.Collect(p, []string{upload}, judge.CollectOptions{})
	if err != nil {
		t.Fatal(err)
	}
	var jobs []judge.Job
	for _, s := range submissions {
		jobs = append(jobs, judge.Job{Problem: p, Submission: s})
	}

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var judged []judge.Event
	_, err = openJudge(t, judge.Options{Jobs: 1}).Grade(ctx, jobs, judge.GradeOptions{OnEvent: func(e judge.Event) {
		if e.Kind == judge.CaseJudged && len(judged) < 5 {
			if judged = append(judged, e); len(judged) == 5 {
				interrupt()
			}
		}
	}})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("the first run ended with %v", err)
	}

	results, err := openJudge(t, judge.Options{}).Grade(t.Context(), jobs, judge.GradeOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range judged {
		if !results[e.Job].Cases[e.CaseIndex].Cached {
			t.Errorf("%s ran case %d again", results[e.Job].Submission, e.CaseIndex)
		}
	}
	for _, r := range results {
		if r.Verdict != judge.AC {
			t.Errorf("%s: %s", r.Submission, summary(r))
		}
	}
}
