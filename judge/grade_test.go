package judge_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gavel/gavel/judge"
)

func TestVerdictOfOneCase(t *testing.T) {
	t.Parallel()
	gradeRows(t, "[limits]\ntime = 0.5\nmemory = 64\noutput = 1", []row{
		{"say ok", judge.AC, ""},
		{`write "ok"`, judge.AC, ""},
		{`write "ok  \r\n\r\n"`, judge.AC, ""},
		{"hog 40; say ok", judge.AC, ""},
		{"say no", judge.WA, "expected ok, got no"},
		{"exit 0", judge.WA, "expected ok"},
		{"say ok; exit 1", judge.RE, "exited with code 1"},
		{"say no; exit 7", judge.RE, "exited with code 7"},
		{"say ok; die", judge.RE, "SIGKILL"},
		{"panic oops", judge.RE, "puppet.go"},
		{"say ok; burn 60000", judge.TLE, "more than 0.5 s of CPU time"},
		{"burn 550; exit 1", judge.TLE, "more than 0.5 s of CPU time"},
		{"say ok; nap 60000", judge.TLE, "was idle"},
		{"hog 70; nap 200; say ok", judge.MLE, "64 MiB"},
		{"hog 900; say ok", judge.MLE, "64 MiB"},
		{"flood", judge.OLE, "1 MiB"},
	})
}

func TestNoisyAndUnreadStreams(t *testing.T) {
	t.Parallel()
	large := strings.Repeat("0123456789\n", 1<<20)
	p := writeProblem(t, scripted("complain first; babble 100; complain last; say ok")+`
		[[case]]
		name = "unread"
		input_file = "unread.in"
		expect = "ok"`, "unread.in", "say ok\n"+large)
	r := gradeOne(t, openJudge(t, judge.Options{}), p, puppet, judge.GradeOptions{NoCache: true, Verbose: true})
	wantSummary(t, r, "AC 100/100: AC AC")
	if kept := r.Cases[0].Detail.Stderr; !strings.HasPrefix(kept, "first\n") || !strings.HasSuffix(kept, "last") || len(kept) > 5000 {
		t.Errorf("kept of stderr: %.9000q", kept)
	}
	if shown := r.Cases[1].Detail.Input[0].Text; !strings.HasSuffix(shown, "…") || len(shown) > 5000 {
		t.Errorf("shown of the input: %.9000q", shown)
	}
}

func TestBytesThatAreNotTextStayVisible(t *testing.T) {
	t.Parallel()
	p := writeProblem(t, scripted(`write "\xff\x1b[2J"`, `complain "caf\xe9"; exit 1`))
	r := gradeOne(t, openJudge(t, judge.Options{}), p, puppet, noCache)
	wantSummary(t, r, "WA 0/100: WA RE")
	if got := r.Cases[1].Detail.Stderr; got != `caf\xe9` {
		t.Errorf("stderr is %q", got)
	}
	if c := r.Cases[0]; !utf8.ValidString(c.Message+c.Detail.Got) || !strings.Contains(c.Message, `\xff`) {
		t.Errorf("%q, %q", c.Message, c.Detail.Got)
	}
}

func TestResultDoesNotDependOnJobs(t *testing.T) {
	t.Parallel()
	scripts := []string{"say ok", "nap 200; say late", "exit 3"}
	for i := range 20 {
		scripts = append(scripts, fmt.Sprint("say ", i))
	}
	p := writeProblem(t, scripted(scripts...))
	for _, failFast := range []bool{false, true} {
		var reports []string
		for _, jobs := range []int{1, 8} {
			r := gradeOne(t, openJudge(t, judge.Options{Jobs: jobs}), p, puppet, judge.GradeOptions{NoCache: true, FailFast: failFast})
			if failFast {
				wantSummary(t, r, "WA 4.35/100: AC WA"+strings.Repeat(" SKIP", 21))
			} else {
				wantSummary(t, r, "WA 4.35/100: AC WA RE"+strings.Repeat(" WA", 20))
			}
			for i := range r.Cases {
				r.Cases[i].CPUMillis, r.Cases[i].WallMillis, r.Cases[i].MemoryKiB = 0, 0, 0
			}
			report, _ := json.Marshal(r)
			reports = append(reports, string(report))
		}
		if reports[0] != reports[1] {
			t.Errorf("with 1 job:\n%s\nwith 8:\n%s", reports[0], reports[1])
		}
	}
}

func TestNearMissGetsOneMoreRun(t *testing.T) {
	t.Parallel()
	// No program can tell its second run from its first, so the cache is the witness:
	// a near miss is never stored, and a clear one is.
	j := openJudge(t, judge.Options{})
	p := writeProblem(t, "[limits]\ntime = 1"+scripted("burn 1010; say ok", "burn 60000", "nap 60000"))
	gradeOne(t, j, p, puppet, noCache)
	wantSummary(t, gradeOne(t, j, p, puppet, judge.GradeOptions{}), "TLE 0/100: TLE TLE* TLE")
}

func TestTimeFactor(t *testing.T) {
	t.Parallel()
	p := writeProblem(t, "[limits]\ntime = 0.1\ntime_factor = { go = 10 }"+scripted("burn 200; say ok"))
	wantSummary(t, gradeOne(t, openJudge(t, judge.Options{}), p, puppet, noCache), "AC 100/100: AC")
}

func TestAnswersAreOutOfReach(t *testing.T) {
	t.Parallel()
	p := writeProblem(t, "reference = 'puppet.go'\n[[case]]\nname = 'a'\ninput = 'say secret'")
	j := openJudge(t, judge.Options{Workspace: filepath.Join(p.Dir(), "../..")})
	regen(t, j, p, judge.RegenOptions{})
	thief := writeProblem(t, scripted("show "+filepath.Join(p.Dir(), "answers.toml")))
	if c := gradeOne(t, j, thief, puppet, noCache).Cases[0]; c.Verdict != judge.RE || !strings.Contains(c.Message, "open ") {
		t.Errorf("%s: %s", c.Verdict, c.Message)
	}
	control := gradeOne(t, openJudge(t, judge.Options{Sandbox: "off"}), thief, puppet, noCache).Cases[0]
	if control.Verdict != judge.WA {
		t.Errorf("with the sandbox off the file should be read, but: %s %s", control.Verdict, control.Message)
	}
}

func TestInputAs(t *testing.T) {
	t.Parallel()
	p := writeProblem(t, `
		input_as = ["input.txt"]
		[[case]]
		name = "saved on Windows"
		input_file = "a.in"
		expect = "show input.txt; show extra\né\nshow input.txt; show extra\né\n"
		[check]
		kind = "exact"`, "a.in", "\xef\xbb\xbfshow input.txt; show extra\r\né")
	r := gradeOne(t, openJudge(t, judge.Options{}), p, puppet, judge.GradeOptions{NoCache: true, InputAs: []string{"extra"}})
	wantSummary(t, r, "AC 100/100: AC")
}

func TestSubmissionsThatRunNoCase(t *testing.T) {
	t.Parallel()
	j, p := openJudge(t, judge.Options{}), writeProblem(t, scripted("say ok"))
	file := func(name, content string) []judge.File { return []judge.File{{Name: name, Data: []byte(content)}} }
	for _, test := range []struct {
		submission    judge.Submission
		want, message string
	}{
		{judge.Submission{Files: file("mine.go", "package main\nfunc main() {\n\tnope()\n}")}, "CE 0/100: SKIP", "mine.go:3"},
		{judge.Submission{Files: file("big.go", strings.Repeat(" ", 17<<20))}, "CE 0/100: SKIP", "the limit is 16 MiB"},
		{judge.Submission{Files: file("essay.pdf", "%PDF")}, "SKIP null/100: SKIP", ""},
		{judge.Submission{NotGraded: "it is encrypted"}, "SKIP null/100: SKIP", "it is encrypted"},
	} {
		r := gradeOne(t, j, p, test.submission, noCache)
		if wantSummary(t, r, test.want); !strings.Contains(r.Message, test.message) || r.Message == "" || r.AsExpected {
			t.Errorf("message %q, want one with %q; as expected: %v", r.Message, test.message, r.AsExpected)
		}
	}
}

func TestFolderSaysWhatIsExpected(t *testing.T) {
	t.Parallel()
	j, p := openJudge(t, judge.Options{}), writeProblem(t, scripted("say ok", "say no"))
	for glob, expected := range map[string][]string{
		"":     {"wrong_answer", "partially_accepted"},
		"*no":  {"wrong_answer", "partially_accepted"},
		"* ok": {"", "accepted", "wrong_answer", "run_time_error", "partially_accepted"},
	} {
		for _, folder := range []string{"", "accepted", "wrong_answer", "run_time_error", "compile_error", "partially_accepted"} {
			s := puppet
			s.Folder = folder
			if r := gradeOne(t, j, p, s, judge.GradeOptions{Case: glob}); r.AsExpected != slices.Contains(expected, folder) {
				t.Errorf("cases %q, folder %q: as expected is %v", glob, folder, r.AsExpected)
			}
		}
	}
}

func TestBadSelectionIsInvalid(t *testing.T) {
	t.Parallel()
	j, p := openJudge(t, judge.Options{}), writeProblem(t, scripted("say ok"))
	for _, options := range []judge.GradeOptions{{Case: "nothing*"}, {Part: "1"}, {SamplesOnly: true}, {InputAs: []string{"../x"}}, {InputAs: []string{""}}} {
		if _, err := j.Grade(t.Context(), []judge.Job{{Problem: p, Submission: puppet}}, options); !errors.Is(err, judge.ErrInvalid) {
			t.Errorf("%+v: error %v", options, err)
		}
	}
}

func TestInterruptedGradingResumes(t *testing.T) {
	t.Parallel()
	j := openJudge(t, judge.Options{Jobs: 1})
	p := writeProblem(t, scripted("say ok; "+t.TempDir(), "say ok; nap 300; "+t.TempDir()))
	ctx, cancel := context.WithCancel(t.Context())
	var kinds []judge.EventKind
	_, err := j.Grade(ctx, []judge.Job{{Problem: p, Submission: puppet}}, judge.GradeOptions{OnEvent: func(e judge.Event) {
		if kinds = append(kinds, e.Kind); e.Kind == judge.CaseJudged {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) || !slices.Equal(kinds, []judge.EventKind{judge.Queued, judge.Started, judge.CaseJudged}) {
		t.Errorf("error %v after events %v", err, kinds)
	}
	wantSummary(t, gradeOne(t, j, p, puppet, judge.GradeOptions{}), "AC 100/100: AC* AC")
}

func TestCachedResultsAreNeverStale(t *testing.T) {
	t.Parallel()
	j := openJudge(t, judge.Options{})
	// The folder's name makes the cases new to the shared cache.
	first, second := "hog 40; say OK; "+t.TempDir(), "say ok; "+t.TempDir()
	edited := judge.Submission{Files: []judge.File{{Name: "puppet.go", Data: []byte(strings.Replace(puppetSource, "fmt.Println(rest)", "fmt.Println(\"ok\")", 1))}}}
	for _, step := range []struct {
		toml       string
		submission judge.Submission
		want       string
	}{
		{scripted(first), puppet, "WA 0/100: WA"},
		{scripted(first), puppet, "WA 0/100: WA*"},
		{scripted(first, second), puppet, "WA 50/100: WA* AC"},
		{strings.ReplaceAll(scripted(first), "'ok'", "'OK'"), puppet, "AC 100/100: AC"},
		{"check.ignore_case = true" + scripted(first), puppet, "AC 100/100: AC"},
		{"limits.memory = 20" + scripted(first), puppet, "MLE 0/100: MLE"},
		{scripted(first), edited, "AC 100/100: AC"},
	} {
		wantSummary(t, gradeOne(t, j, writeProblem(t, step.toml), step.submission, judge.GradeOptions{}), step.want)
	}
	wantSummary(t, gradeOne(t, j, writeProblem(t, scripted(first)), puppet, noCache), "WA 0/100: WA")
}

func TestIdenticalSubmissionsRunOnce(t *testing.T) {
	t.Parallel()
	p := writeProblem(t, scripted("panic "+t.TempDir()))
	copied := judge.Submission{Name: "copy.go", Files: []judge.File{{Name: "copy.go", Data: []byte(puppetSource)}}}
	results, err := openJudge(t, judge.Options{Jobs: 4}).Grade(t.Context(), []judge.Job{{Problem: p, Submission: puppet}, {Problem: p, Submission: copied}}, judge.GradeOptions{})
	if err != nil {
		t.Fatal(err)
	}
	wantSummary(t, results[0], "RE 0/100: RE")
	wantSummary(t, results[1], "RE 0/100: RE*")
	if c := results[1].Cases[0]; !strings.Contains(c.Message, "copy.go") || strings.Contains(c.Message+c.Detail.Stderr, "puppet") {
		t.Errorf("the copy is told of another's file: %s\n%s", c.Message, c.Detail.Stderr)
	}
}
