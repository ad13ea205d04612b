package judge_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/gavel/gavel/internal/testenv"
	"github.com/gavel/gavel/judge"
)

// TestBundled verifies the problems under cases/, which holds their answers against
// the references and every submission against its folder.
func TestBundled(t *testing.T) {
	const workspace = ".."
	j := openJudge(t, judge.Options{Workspace: workspace})
	paths, err := judge.Find(workspace)
	if err != nil || len(paths) < 5 {
		t.Fatalf("found %v, %v", paths, err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			p := loadProblem(t, path)
			found, err := j.Verify(t.Context(), p, judge.VerifyOptions{Submissions: runnableSubmissions(t, j, p, workspace)})
			if err != nil {
				t.Fatal(err)
			}
			for _, f := range found.Findings {
				// Advice on the time limit depends on the machine.
				if f.Status == "error" || f.Status == "advice" && f.Check != "time limit" {
					t.Errorf("%+v", f)
				}
			}
		})
	}
}

// A solution of the original puzzle, which always has a way, loses only the added group.
func TestHillClimbKeepsItsAddedRuleApart(t *testing.T) {
	testenv.Need(t, "python3")
	p := loadProblem(t, "../cases/hill-climb")
	submissions, err := judge.Collect(p, []string{"../submissions/hill-climb/run_time_error/no-way-up.py"}, judge.CollectOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range gradeOne(t, openJudge(t, judge.Options{}), p, submissions[0], judge.GradeOptions{}).Cases {
		if group := p.Cases()[i].Group; (c.Verdict == judge.AC) != (group == "there is a way") {
			t.Errorf("%s in %q: %s", c.Name, group, c.Verdict)
		}
	}
}

// runnableSubmissions reports each one whose language is missing as a skipped subtest.
func runnableSubmissions(t *testing.T, j *judge.Judge, p *judge.Problem, workspace string) []judge.Submission {
	submissions, err := judge.Collect(p, nil, judge.CollectOptions{Workspace: workspace})
	if err != nil {
		t.Fatal(err)
	}
	languages, err := judge.Languages(workspace)
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(submissions, func(s judge.Submission) bool {
		i := slices.IndexFunc(languages, func(l judge.Language) bool { return slices.Contains(l.Extensions, filepath.Ext(s.Name)) })
		if i < 0 || j.Toolchain(t.Context(), languages[i].ID).Installed {
			return false
		}
		t.Run(s.Name, func(t *testing.T) {
			if languages[i].ID == "miniscript" {
				t.Skip("no package registry has the MiniScript interpreter")
			}
			testenv.Missing(t, languages[i].Name+" is not installed")
		})
		return true
	})
}
