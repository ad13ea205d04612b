package stress

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gavel/gavel/internal/testenv"
	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/suite"
	"github.com/gavel/gavel/judge/internal/toolchain"
	"github.com/gavel/gavel/judge/problem"
)

// The report runs the submission once more, for the whole of its answer. A fault of the
// judge there must not pass for a submission that gave none.
func TestFaultInReadingTheAnswerIsReported(t *testing.T) {
	testenv.Need(t, "python3")
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	c, err := cache.Open(testenv.Cache(t))
	must(err)
	defer c.Close()
	box, err := sandbox.Open(sandbox.Config{TempDir: c.TempDir()})
	must(err)
	defer box.Close()
	languages, err := toolchain.LoadTable(t.TempDir())
	must(err)
	env := runner.NewEnv(c, box, languages, 1, func(bool, string) {})

	describe := func(pattern, source string) (string, error) {
		p := &spec.Problem{
			Problem: problem.Problem{Parts: []string{"1"}, Limits: problem.Limits{Time: 10 * time.Second, Memory: 256 << 20, Output: 1 << 20}},
			Task:    spec.Task{PartPatterns: []string{pattern}, NoAnswer: true},
		}
		p.Complete()
		s := &search{Session: &Session{env: env, problem: p, preparer: suite.Open(env, p, suite.Options{})}}
		defer s.preparer.Close()
		must(s.buildAuthors(t.Context(), nil))
		must(s.buildSubmission(t.Context(), spec.Submission{Files: []spec.File{{Name: "a.py", Data: []byte(source)}}}))
		failed, err := s.preparer.NewCase(t.Context(), &spec.Case{}, blob.Of(nil))
		must(err)
		report, err := s.describe(t.Context(), &trial{c: failed, outcome: runner.Outcome{Verdict: spec.WA, Detail: &runner.Detail{}}})
		return string(report.Got), err
	}
	for source, want := range map[string]string{"print(7)": `["7"]`, "exit(1)": "null"} {
		if got, err := describe(`\d+`, source); got != want || err != nil {
			t.Errorf("%s: got %s and the error %v, want %s", source, got, err, want)
		}
	}
	// No loader lets this pattern through. It stands for any failure to read the output.
	if got, err := describe("(", "print(7)"); !strings.Contains(fmt.Sprint(err), "part 1: error parsing regexp") {
		t.Errorf("got %s and the error %v", got, err)
	}
}
