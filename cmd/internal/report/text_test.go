package report

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/problem"
)

func textProblem(slug, title string, cases int) Problem {
	p := Problem{Problem: &problem.Problem{Slug: slug, Title: title, Limits: problem.Limits{Time: 2 * time.Second, Memory: 256 << 20}}}
	for i := range cases {
		p.Cases = append(p.Cases, problem.Case{Name: fmt.Sprint("case ", i+1)})
	}
	return p
}

// fromMarks makes the result that a grid stands for. The first failure gets the
// message and the detail.
func fromMarks(slug, name, marks, message string, d *judge.Detail) judge.Result {
	verdicts := map[rune]judge.Verdict{'.': judge.AC, '-': judge.SKIP, 'W': judge.WA, 'T': judge.TLE, 'R': judge.RE, 'J': judge.JE}
	r := judge.Result{Problem: slug, Submission: name, Language: "python", Verdict: judge.AC, MaxScore: 100}
	for i, mark := range marks {
		c := judge.CaseResult{Name: fmt.Sprint("case ", i+1), Verdict: verdicts[mark], CPUMillis: float64(3 * (i%20 + 1)), MemoryKiB: 9 << 10}
		if c.Verdict.Failed() && r.Verdict == judge.AC {
			r.Verdict, c.Message, c.Detail = c.Verdict, message, d
		}
		r.Cases = append(r.Cases, c)
	}
	score := 100 * float64(strings.Count(marks, ".")) / float64(len(marks))
	r.Score, r.AsExpected = &score, r.Verdict == judge.AC
	if folder, _, ok := strings.Cut(name, "/"); ok {
		r.Folder, r.AsExpected = folder, (folder == "accepted") == (r.Verdict == judge.AC)
	}
	return r
}

func notRun(slug, name, language string, v judge.Verdict, cases int, message string) judge.Result {
	r := fromMarks(slug, name, strings.Repeat("-", cases), "", nil)
	r.Language, r.Verdict, r.Message, r.AsExpected = language, v, message, false
	if v != judge.CE {
		r.Score = nil
	}
	return r
}

// everyKind has one of everything that the text report can show.
func everyKind() *Report {
	const slug = "maze"
	grid := &judge.Detail{Input: []judge.Field{{Name: "grid", Text: strings.Repeat("S#....."+strings.Repeat("#", 90)+"\n", 12)}}, Expected: "3", Got: "5"}
	trace := "Traceback (most recent call last):\n" + strings.Repeat("  File \"crash.py\", line 2, in walk\n", 40) + "RecursionError: too deep\n"
	const compiler = "typo.cpp: In function 'int main()':\ntypo.cpp:3:5: error: 'cot' was not declared\n    3 |\tcot << 1;\n"
	r := &Report{Sandbox: "namespaces+cgroup", Elapsed: 900 * time.Millisecond,
		Problems: []Problem{textProblem(slug, "A Maze of Little Passages", 14), textProblem("climb", "", 300)},
		Results: []judge.Result{
			fromMarks(slug, "accepted/bfs.ts", "..............", "", nil),
			notRun(slug, "accepted/Bfs.java", "java", judge.SKIP, 14, "Java is not installed: install a JDK"),
			notRun(slug, "accepted/Dfs.java", "java", judge.SKIP, 14, "Java is not installed: install a JDK"),
			fromMarks(slug, "time_limit_exceeded/every-path.py", "..........TTTT", "", nil),
			fromMarks(slug, "wrong_answer/lucky.py", "..............", "", nil),
			fromMarks(slug, "attempt.py", "...W..........", "expected 3, got 5", grid),
			fromMarks(slug, "copy.py", "...W..........", "expected 3, got 5", grid),
			fromMarks(slug, "crash.py", "...R----------", "exit 1: RecursionError at crash.py:2", &judge.Detail{Input: grid.Input, Expected: "3", Stderr: trace}),
			fromMarks(slug, "迷路\x1b[2J\u202e.py", "W.............", "expected 1, got \x1b]0;x\a", &judge.Detail{Expected: "1\n2 3\n", Printed: "a\rb\xff"}),
			notRun(slug, "typo.cpp", "cpp", judge.CE, 14, compiler),
			notRun(slug, "typo2.cpp", "cpp", judge.CE, 14, compiler),
			notRun(slug, "notes.pdf", "", judge.SKIP, 14, "no language has the extension .pdf"),
			fromMarks("climb", "one-part.py", strings.Repeat(".", 299)+"W", "part 2: expected 81, got 80", nil),
			fromMarks("climb", "unlucky.py", "J"+strings.Repeat(".", 299), "the checker crashed", nil),
		}}
	r.Problems[0].Cases[3].Note = "Three pools share a rune."
	r.Results[0].Cases[0].Cached = true
	r.Results[12].Parts = []judge.Subscore{{Name: "1", Verdict: judge.AC, Score: 50, MaxScore: 50}, {Name: "2", Verdict: judge.WA, Score: 49.67, MaxScore: 50}}
	r.Results[13].Score = nil
	return r
}

func styled(s Style) TextOptions { return TextOptions{Style: func() Style { return s }} }

func textOf(t *testing.T, r *Report, options TextOptions) string {
	t.Helper()
	var b bytes.Buffer
	if err := Text(&b, r, options); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

var colours = regexp.MustCompile(`\x1b\[[0-9;]*m`)

func TestTextGolden(t *testing.T) {
	for name, width := range map[string]int{"pipe": 0, "80": 80, "140": 140} {
		golden(t, "text/"+name, textOf(t, everyKind(), styled(Style{Width: width})))
	}
	r, verbose := everyKind(), styled(Style{Width: 80})
	r.Problems, r.Results, verbose.Verbose = r.Problems[:1], r.Results[7:8], true
	r.Results[0].Cases = r.Results[0].Cases[:5]
	r.Results[0].Cases[0].Cached = true
	r.Results[0].Cases[3].Detail.Input[0].Text = strings.Repeat("S#.E\n", 10)
	r.Results[0].Cases[0].Detail = &judge.Detail{Transcript: "< 100\n> 50\n< correct\n"}
	golden(t, "text/verbose", textOf(t, r, verbose))
}

func TestColourAddsNoMeaningAndNothingElseEscapes(t *testing.T) {
	coloured := textOf(t, everyKind(), styled(Style{Width: 80, Color: true}))
	plain := textOf(t, everyKind(), styled(Style{Width: 80}))
	if coloured == plain || colours.ReplaceAllString(coloured, "") != plain {
		t.Errorf("the coloured report is not the plain one with colours:\n%s", coloured)
	}
	if Safe(plain) != plain {
		t.Errorf("a control character got through:\n%q", plain)
	}
}

func TestTextFitsEveryWidth(t *testing.T) {
	for width := 60; width <= 200; width += 7 {
		for line := range strings.Lines(textOf(t, everyKind(), styled(Style{Width: width}))) {
			if Width(strings.TrimSuffix(line, "\n")) > width {
				t.Errorf("wider than %d columns: %s", width, line)
			}
		}
	}
}

// replay sends a report's events in a random order that Grade might have used.
func replay(s *Stream, r *Report, random *rand.Rand, after func()) {
	var pending [][]judge.Event
	for job := range r.Results {
		result := &r.Results[job]
		queued := judge.Result{Problem: result.Problem, Submission: result.Submission, Folder: result.Folder,
			MaxScore: result.MaxScore, Cases: make([]judge.CaseResult, len(result.Cases))}
		s.Event(judge.Event{Kind: judge.Queued, Job: job, Result: &queued})
		events := []judge.Event{{Kind: judge.Started, Job: job}}
		for _, i := range random.Perm(len(result.Cases)) {
			if result.Cases[i].Verdict != judge.SKIP {
				events = append(events, judge.Event{Kind: judge.CaseJudged, Job: job, Case: &result.Cases[i], CaseIndex: i})
			}
		}
		pending = append(pending, append(events, judge.Event{Kind: judge.Finished, Job: job, Result: result}))
	}
	for len(pending) > 0 {
		i := random.IntN(len(pending))
		s.Event(pending[i][0])
		after()
		if pending[i] = pending[i][1:]; len(pending[i]) == 0 {
			pending = append(pending[:i], pending[i+1:]...)
		}
	}
}

func TestStreamInAnyOrderOnAnyScreen(t *testing.T) {
	random, r := rand.New(rand.NewPCG(1, 2)), everyKind()
	var b bytes.Buffer
	s := NewStream(&b, r, styled(Style{}))
	replay(s, r, random, func() {
		width, height := 1+random.IntN(150), 1+random.IntN(30)
		lines := s.View(Style{Width: width}, height)
		if len(lines) > height {
			t.Fatalf("%d lines on a screen of %d", len(lines), height)
		}
		for _, line := range lines {
			if Width(line) > width || SafeLine(line) != line {
				t.Fatalf("on a screen of %d columns: %q", width, line)
			}
		}
	})
	if err := s.End(r); err != nil || b.String() != textOf(t, r, styled(Style{})) {
		t.Errorf("the order of events changed the report (%v):\n%s", err, &b)
	}
}

func TestViewKeepsRunningRowsInSight(t *testing.T) {
	r := manyResults(100, 6)
	s := NewStream(io.Discard, r, styled(Style{}))
	for job := range r.Results {
		s.Event(judge.Event{Kind: judge.Queued, Job: job, Result: &r.Results[job]})
	}
	s.Event(judge.Event{Kind: judge.CaseJudged, Job: 0, Case: &judge.CaseResult{Verdict: judge.TLE}, CaseIndex: 2})
	for job := 1; job < 50; job++ {
		s.Event(judge.Event{Kind: judge.Finished, Job: job, Result: &r.Results[job]})
	}
	s.Event(judge.Event{Kind: judge.Started, Job: 50})
	s.began = time.Now()
	view := strings.Join(s.View(Style{Width: 80}, 9), "\n") + "\n"
	golden(t, "text/live", regexp.MustCompile(`\d+ s\n`).ReplaceAllString(view, "0 s\n"))
}

func TestWarningsDoNotHideTheError(t *testing.T) {
	r := manyResults(0, 1)
	var warnings strings.Builder
	for i := range 30 {
		fmt.Fprintf(&warnings, "a.c:%d: warning: unused\n", i)
	}
	r.Results = append(r.Results, notRun("sum", "a.c", "c", judge.CE, 1, warnings.String()+"a.c:31: error: no such name"))
	if text := textOf(t, r, styled(Style{})); !strings.Contains(text, "error: no such name") || strings.Contains(text, "unused") {
		t.Error(text)
	}
}

func TestHealthWithoutASandbox(t *testing.T) {
	var b bytes.Buffer
	h := &Health{Version: "v1.0.0", Error: "no sandbox is available",
		Levels:    []Level{{Name: "namespaces", Reason: "user namespaces are denied", Hint: "allow them"}, {Name: "off", Available: true}},
		Languages: []LanguageHealth{{ID: "go", Status: Untested, Version: "1.26"}, {ID: "rust", Status: Missing, Message: "install rustc"}}}
	h.WriteText(&b, Style{Width: 80})
	golden(t, "text/health", b.String())
}

func TestScoreIsNeverRoundedToAllOrNothing(t *testing.T) {
	for _, c := range []struct {
		score, of float64
		want      string
	}{{99.9, 100, "99"}, {0.1, 100, "1"}, {85.71, 100, "86"}, {50, 50, "50/50"}, {33.33, 33.33, "33.33/33.33"}, {0.999, 1, "0.99/1"}, {1234.5, 0, "1234.5"}} {
		if got := scoreText(c.score, c.of); got != c.want {
			t.Errorf("%v of %v is %q, want %q", c.score, c.of, got, c.want)
		}
	}
}

func manyResults(submissions, cases int) *Report {
	r := &Report{Sandbox: "namespaces", Problems: []Problem{textProblem("sum", "", cases)}}
	for i := range submissions {
		r.Results = append(r.Results, fromMarks("sum", fmt.Sprintf("s%02d.py", i), strings.Repeat(".", cases), "", nil))
	}
	return r
}

func BenchmarkFormats100000Cases(b *testing.B) {
	r := manyResults(1000, 100)
	b.Run("text", func(b *testing.B) {
		for b.Loop() {
			Text(io.Discard, r, styled(Style{Width: 140, Color: true}))
		}
	})
	b.Run("json", func(b *testing.B) {
		for b.Loop() {
			JSON(io.Discard, r)
		}
	})
}
