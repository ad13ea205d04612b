package judge_test

import (
	"errors"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
)

var repeats = flag.Int("repeats", 1, "how many times the tests of steadiness run each case")

const (
	testlibChecker    = "[check]\nprogram = 'puppet.go'\n"
	icpcChecker       = testlibChecker + "protocol = 'icpc'\n"
	interactiveLimits = "interactive = true\n[limits]\ntime = 0.3\noutput = 1\n"
)

// In these scripts the first line is the submission's and the second the checker's.

func TestTestlibChecker(t *testing.T) {
	t.Parallel()
	gradeRows(t, testlibChecker, []row{
		{"say anything\nexit 0", judge.AC, ""},
		{"write ok\nsame", judge.AC, ""},
		{"write no\nsame", judge.WA, "no is not ok"},
		{"say x\nexit 2", judge.WA, "rejected by the checker"},
		{"say x\ncomplain points 1; exit 7", judge.AC, ""},
		{"say x\ncomplain points 0.5 half; exit 7", judge.WA, "half"},
		{"say x\ncomplain partially correct (3) nearly; exit 3", judge.WA, "nearly"},
		{"say x\ncomplain debugging; complain points 0.5; exit 7", judge.WA, "points 0.5"},
		{"say x\ncomplain debugging; complain partially correct (0); exit 0", judge.WA, "partially"},
		{"say x\ncomplain partially correct (100); exit 150", judge.AC, ""},
		{"say x\ncomplain partially correct (100); complain wrong answer; exit 1", judge.WA, "wrong answer"},
		{"exit 1\npanic never run", judge.RE, ""},
		{"say x\ncomplain points 30; exit 7", judge.JE, "from 0 to 1"},
		{"say x\ncomplain partially correct (150); exit 150", judge.JE, "from 0 to 100"},
		{"say x\nexit 42", judge.JE, `protocol = "icpc"`},
		{"say x\nexit 3", judge.JE, "checker puppet.go exited with code 3"},
		{"say x\npanic exits with 2", judge.JE, ""},
		{"say x\ndie", judge.JE, "SIGKILL"},
		{"say x\nnap 600000", judge.JE, "idle"},
	})
}

func TestICPCChecker(t *testing.T) {
	t.Parallel()
	gradeRows(t, icpcChecker, []row{
		{"say yes\ndemand 43 yes; exit 42", judge.AC, ""},
		{"say no\ndemand 43 yes; exit 42", judge.WA, ""},
		{"say x\nsave feedback/judgemessage.txt too long; exit 43", judge.WA, "too long"},
		{"say x\nexit 0", judge.JE, "exited with code 0, but the ICPC protocol accepts with 42"},
	})
}

func TestPartialCredit(t *testing.T) {
	t.Parallel()
	p := writeProblem(t, testlibChecker+scripted("say x\nexit 0", "say x\ncomplain points 0.25; exit 7"))
	wantSummary(t, gradeOne(t, openJudge(t, judge.Options{}), p, puppet, noCache), "WA 62.5/100: AC WA")
}

func TestFailingCheckerIsOneJEAndNeverCached(t *testing.T) {
	t.Parallel()
	j := openJudge(t, judge.Options{})
	// The shared cache outlives a run of the tests, so every input must be new.
	unique := t.TempDir()
	p := writeProblem(t, testlibChecker+scripted(unique+"\nexit 1", unique+"a\npanic", unique+"b\npanic"))
	wantSummary(t, gradeOne(t, j, p, puppet, judge.GradeOptions{}), "JE null/100: WA JE SKIP")
	wantSummary(t, gradeOne(t, j, p, puppet, judge.GradeOptions{}), "JE null/100: WA* JE SKIP")

	writeFiles(t, p.Dir(), "puppet.go", "package main\nfunc main() {}")
	wantSummary(t, gradeOne(t, j, p, puppet, judge.GradeOptions{}), "AC 100/100: AC AC AC")

	writeFiles(t, p.Dir(), "puppet.go", "package main\nfunc main() { nope }")
	_, err := j.Grade(t.Context(), []judge.Job{{Problem: p, Submission: puppet}}, noCache)
	if !errors.Is(err, judge.ErrInvalid) || !strings.Contains(err.Error(), "checker puppet.go does not compile") {
		t.Errorf("error: %v", err)
	}
}

// The interactor's first line is the submission's script.
func TestInteraction(t *testing.T) {
	t.Parallel()
	for toml, codes := range map[string][2]int{testlibChecker: {0, 1}, icpcChecker: {42, 43}} {
		play := func(submission, interactor string) string {
			script := fmt.Sprintf("say %q; %s", submission, interactor)
			return strings.NewReplacer(`, `, `\x3b`, "ACCEPT", fmt.Sprint("exit ", codes[0]), "REJECT", fmt.Sprint("exit ", codes[1]),
				"DEMAND", fmt.Sprint("demand ", codes[1])).Replace(script)
		}
		rows := []row{
			{play("say 1, hear, say 2", "DEMAND 1; say go; DEMAND 2; ACCEPT"), judge.AC, ""},
			{play("say 1", "DEMAND 1; count 100000; ACCEPT"), judge.AC, ""},
			{play("say 5", "DEMAND 1; ACCEPT"), judge.WA, ""},
			{play("exit 0", "DEMAND 1; ACCEPT"), judge.WA, ""},
			{play("say 5, hear", "DEMAND 1; ACCEPT"), judge.WA, ""},
			{play("say 5, panic", "DEMAND 1; ACCEPT"), judge.WA, ""},
			{play("say 5, hear, panic", "hear; say wrong; REJECT"), judge.WA, ""},
			{play("say 5, panic", "hear; nap 700; REJECT"), judge.WA, ""},
			{play("say 1, exit 3", "hear; hear; panic"), judge.RE, "code 3"},
			{play("say 5, burn 60000", "DEMAND 1; ACCEPT"), judge.WA, ""},
			{play("say 1, panic", "DEMAND 1; DEMAND 2; ACCEPT"), judge.RE, "panic"},
			{play("say 1, exit 3", "DEMAND 1; ACCEPT"), judge.RE, "code 3"},
			{play("burn 60000", "DEMAND 1; ACCEPT"), judge.TLE, "CPU time"},
			{play("hear", "DEMAND 1; ACCEPT"), judge.TLE, "flush"},
			{play("say 1, flood", "DEMAND 1; ACCEPT"), judge.OLE, ""},
			{play("say 1, hear", "hear; panic"), judge.JE, ""},
		}
		t.Run(fmt.Sprint("accepts with ", codes[0]), func(t *testing.T) {
			t.Parallel()
			for range *repeats {
				gradeRows(t, toml+interactiveLimits, rows)
			}
		})
	}
}

func TestTranscript(t *testing.T) {
	t.Parallel()
	p := writeProblem(t, testlibChecker+"interactive = true"+scripted(`say "say 1\x3bhear\x3bwrite 2"; hear; say go; cat`))
	r := gradeOne(t, openJudge(t, judge.Options{}), p, puppet, judge.GradeOptions{NoCache: true, Verbose: true})
	if got, want := r.Cases[0].Detail.Transcript, "< say 1;hear;write 2\n> 1\n< go\n> 2\n< 2"; got != want {
		t.Errorf("transcript:\n%s\nwant:\n%s", got, want)
	}
}
