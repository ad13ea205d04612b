package report

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/problem"
)

// hostile would be markup in a page, an escape in a terminal, and invalid in XML.
const hostile = "</pre></script><img src=x onerror=\"document.title='x'\">]]>\x1b[2J\x00\xff\uFFFE"

// pupil returns a result with a case for each mark of grid, of which the first is a
// sample. Everything that a hidden case could give away says SECRET.
func pupil(slug, submitter, grid string) judge.Result {
	verdicts := map[rune]judge.Verdict{'.': judge.AC, 'W': judge.WA, 'T': judge.TLE, 'R': judge.RE, '-': judge.SKIP}
	r := judge.Result{Problem: slug, Submission: submitter + ".py", Submitter: submitter, Language: "python", Verdict: judge.AC,
		AsExpected: true, Score: new(100 * float64(strings.Count(grid, ".")) / float64(len(grid))), MaxScore: 100, TimeLimitMillis: 2000}
	for i, mark := range grid {
		c := judge.CaseResult{Name: fmt.Sprint("case ", i+1), Verdict: verdicts[mark], Sample: i == 0}
		if c.Verdict != judge.SKIP {
			c.CPUMillis, c.MemoryKiB = 12.5*float64(i+1), 9000
		}
		if c.Verdict.Failed() {
			got := "SECRET"
			if c.Sample {
				got = "4"
			}
			c.Message = "expected 3, got " + got
			c.Detail = &judge.Detail{Input: []judge.Field{{Name: "input", Text: got + "…"}}, Expected: "3", Got: got, Stderr: got}
			if r.Verdict == judge.AC {
				r.Verdict, r.AsExpected, r.Mistake = c.Verdict, false, grid
			}
		}
		r.Cases = append(r.Cases, c)
	}
	return r
}

// unrun returns a result whose cases were never run.
func unrun(submitter string, v judge.Verdict, message string) judge.Result {
	r := pupil("sum", submitter, "----")
	r.Verdict, r.Message, r.AsExpected = v, message, false
	if v != judge.CE {
		r.Score = nil
	}
	if v == judge.SKIP {
		r.Language, r.Submission = "", submitter+".txt"
	}
	return r
}

func reportOn(results ...judge.Result) *Report {
	r := &Report{Sandbox: "namespaces", Results: results, Elapsed: 1500 * time.Millisecond}
	for i, result := range results {
		if i == 0 || result.Problem != results[i-1].Problem {
			r.Problems = append(r.Problems, Problem{
				Problem: &problem.Problem{Slug: result.Problem, Limits: problem.Limits{Time: 2 * time.Second, Memory: 256 << 20}},
				Samples: []judge.Sample{{Case: problem.Case{Name: "case 1"}, Input: []judge.Field{{Name: "input", Text: "1\n2\n"}}, Answer: "3\n"}},
			})
		}
	}
	return r
}

func smallClass() *Report {
	return reportOn(
		pupil("sum", "ada", "...."), pupil("sum", "bo", ".W.W"), pupil("sum", "cy", ".W.W"), pupil("sum", "Zoë", "W..T"),
		unrun("dee", judge.CE, "dee.py: in line 1\nSyntaxError: invalid syntax"), unrun("eve", judge.JE, "the checker crashed on SECRET"),
		unrun("notes", judge.SKIP, "it is not a program in a known language"))
}

func TestClassSummary(t *testing.T) {
	results := smallClass().Results
	for i := range 30 {
		results = append(results, pupil("sum", fmt.Sprint("student", i), "..RR"))
	}
	results[7].Submitter, results[7].Cases[2].Message = "\x1b[31m", hostile
	inC := pupil("sum", "bo", ".W.W")
	inC.Submission = "bo.c"
	results = append(results, inC)
	var b strings.Builder
	classSummary(&b, Style{Width: 72}, results)
	golden(t, "class/summary", b.String())
}

func TestStandings(t *testing.T) {
	part := func(submitter, name string) judge.Result {
		r := pupil("maze", submitter, ".W")
		r.Parts = []judge.Subscore{{Name: name, Score: 50, MaxScore: 50}}
		return r
	}
	r := smallClass()
	r = reportOn(append(r.Results, pupil("maze", "ADA", ".WW"), pupil("maze", "ADA", "..W"),
		part("bo", "1"), part("bo", "2"), part("Zoë", "1"), part("Zoë", "1"), pupil("maze", "\x1b[31m", "."), pupil("maze", "", "."))...)
	var b strings.Builder
	standings(&b, Style{}, r)
	golden(t, "class/standings", b.String())

	b.Reset()
	if standings(&b, Style{}, reportOn(pupil("sum", "ada", "."), pupil("maze", "bo", "."))); b.Len() > 0 {
		t.Errorf("standings of people who share no problem:\n%s", &b)
	}
}
