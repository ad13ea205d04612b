package judge_test

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gavel/gavel/internal/testenv"
	"github.com/gavel/gavel/judge"
)

//go:embed testdata/puppet.go
var puppetSource string

var puppet = judge.Submission{Name: "puppet.go", Files: []judge.File{{Name: "puppet.go", Data: []byte(puppetSource)}}}

func TestMain(m *testing.M) {
	os.Setenv("GAVEL_CACHE", testenv.CacheDir())
	m.Run()
}

func openJudge(t testing.TB, options judge.Options) *judge.Judge {
	t.Helper()
	j, err := judge.Open(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := j.Close(); err != nil {
			t.Error(err)
		}
	})
	return j
}

// writeFiles takes names and contents in turn.
func writeFiles(t testing.TB, dir string, files ...string) {
	t.Helper()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(files[i+1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// writeProblem makes a problem's folder, with the puppet and the files in it.
func writeProblem(t testing.TB, toml string, files ...string) *judge.Problem {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "cases", "toy")
	writeFiles(t, dir, append([]string{"problem.toml", toml, "puppet.go", puppetSource}, files...)...)
	return loadProblem(t, dir)
}

func loadProblem(t testing.TB, dir string) *judge.Problem {
	t.Helper()
	p, err := judge.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// scripted makes a case of each script, named after it, that expects "ok".
func scripted(scripts ...string) string {
	var toml strings.Builder
	for _, script := range scripts {
		fmt.Fprintf(&toml, "\n[[case]]\nname = %q\ninput = %q\nexpect = 'ok'\n", strings.ReplaceAll(script, "\n", " | "), script)
	}
	return toml.String()
}

func gradeOne(t testing.TB, j *judge.Judge, p *judge.Problem, s judge.Submission, options judge.GradeOptions) judge.Result {
	t.Helper()
	results, err := j.Grade(t.Context(), []judge.Job{{Problem: p, Submission: s}}, options)
	if err != nil {
		t.Fatal(err)
	}
	return results[0]
}

// summary is like "WA 50/100: AC WA", with a star on each cached verdict.
func summary(r judge.Result) string {
	score := "null"
	if r.Score != nil {
		score = fmt.Sprint(*r.Score)
	}
	line := fmt.Sprintf("%s %s/%v:", r.Verdict, score, r.MaxScore)
	for _, c := range r.Cases {
		if line += " " + string(c.Verdict); c.Cached {
			line += "*"
		}
	}
	return line
}

func wantSummary(t testing.TB, r judge.Result, want string) {
	t.Helper()
	if got := summary(r); got != want {
		t.Errorf("%s got %q, want %q\n%+v", r.Submission, got, want, r)
	}
}

var noCache = judge.GradeOptions{NoCache: true}

// row is a case's script, with its verdict and a piece of its message.
type row struct {
	script  string
	verdict judge.Verdict
	message string
}

// gradeRows grades the puppet on each row alone, under the rest of a problem.toml.
func gradeRows(t *testing.T, toml string, rows []row) {
	j := openJudge(t, judge.Options{Jobs: 4})
	var jobs []judge.Job
	for _, row := range rows {
		jobs = append(jobs, judge.Job{Problem: writeProblem(t, toml+scripted(row.script)), Submission: puppet})
	}
	// With a limit each, the jobs are not identical and run side by side.
	for i, job := range jobs {
		job.Problem.Limits.Output += int64(i)
	}
	results, err := j.Grade(t.Context(), jobs, noCache)
	if err != nil {
		t.Fatal(err)
	}
	for i, row := range rows {
		if got := results[i].Cases[0]; got.Verdict != row.verdict || !strings.Contains(got.Message, row.message) {
			t.Errorf("%q: %s %q, want %s with %q\n%+v", row.script, got.Verdict, got.Message, row.verdict, row.message, got.Detail)
		}
	}
}
