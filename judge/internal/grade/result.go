package grade

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/internal/panics"
	"github.com/gavel/gavel/judge/internal/admit"
	"github.com/gavel/gavel/judge/internal/clip"
	"github.com/gavel/gavel/judge/internal/expect"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/score"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/suite"
)

// Result is what one submission got. Package judge documents it.
type Result struct {
	Problem    string
	Submission spec.Submission
	Language   string
	TimeLimit  time.Duration

	Verdict    spec.Verdict
	AsExpected bool
	Message    string
	Mistake    string
	BuildNotes string
	// Score is nil for SKIP and JE.
	Score         *float64
	MaxScore      float64
	Cases         []CaseResult
	Parts, Groups []score.Grade

	// Unscored says that Score and Groups might be other, had no case been left out.
	Unscored   bool
	GaveUp     bool
	Checkpoint []byte
}

type CaseResult struct {
	Name           string
	Sample, Cached bool
	Hint           string
	runner.Outcome
}

func Slowest(cases []CaseResult) CaseResult {
	return slices.MaxFunc(cases, func(a, b CaseResult) int { return cmp.Compare(a.CPUMillis, b.CPUMillis) })
}

func (r *Result) TimedOut() bool {
	return slices.ContainsFunc(r.Cases, func(c CaseResult) bool { return c.Verdict == spec.TLE })
}

// Ran says that the submission was built, and that the judge did not fail.
func (r *Result) Ran() bool { return r.Score != nil && r.Verdict != spec.CE }

func (g *grading) blankCases() []CaseResult {
	return each.Map(g.suite.Cases, func(c *suite.Case) CaseResult { return CaseResult{Name: c.Name, Sample: c.Sample} })
}

// named returns a result that has no verdict.
func (g *grading) named(cases []CaseResult) *Result {
	r := &Result{Problem: g.suite.Problem.Slug, Submission: g.submission, Cases: cases}
	if s := g.solution; s != nil {
		r.Language, r.TimeLimit = s.Request.Language, s.Time
	}
	return r
}

func (g *grading) queued() *Result {
	r := g.named(g.blankCases())
	// Whatever goes wrong here does so again for the result, which reports it.
	_ = panics.Guard(func() error {
		total, err := score.Of(g.suite.Problem, g.marks(r.Cases), g.part(), nil)
		r.MaxScore = total.Rounded().MaxScore
		return err
	})
	return r
}

func (g *grading) part() int {
	if g.solution == nil {
		return runner.AllParts
	}
	return g.solution.Part
}

func (g *grading) marks(cases []CaseResult) []score.Mark {
	marks := make([]score.Mark, len(g.suite.Problem.Cases))
	for i, c := range cases {
		marks[g.suite.Cases[i].Index] = score.Mark{Verdict: cmp.Or(c.Verdict, spec.SKIP), Parts: c.Parts, Credit: c.Credit, Feedback: c.Feedback}
	}
	return marks
}

func (g *grading) result(ctx context.Context) *Result {
	p, r := g.suite.Problem, g.named(g.cases)
	r.Verdict = spec.AC
	g.detailed = slices.DeleteFunc(g.detailed, func(i int) bool { return g.skipped[i] })
	g.trimDetails(maxDetails)
	for i, c := range r.Cases {
		if c.Verdict == "" || g.skipped[i] || g.refused != nil {
			r.Cases[i] = CaseResult{Name: c.Name, Sample: c.Sample, Outcome: runner.Outcome{Verdict: spec.SKIP}}
		}
		r.Verdict = r.Verdict.Then(r.Cases[i].Verdict)
	}
	// With a case unjudged, any other verdict would come with too low a score.
	if i := slices.IndexFunc(r.Cases, func(c CaseResult) bool { return c.Verdict == spec.JE }); i >= 0 {
		r.Verdict, r.Message = spec.JE, fmt.Sprintf("case %q: %s", r.Cases[i].Name, r.Cases[i].Message)
	}
	if g.refused != nil {
		refused := admit.RefusalFor(g.refused)
		r.Verdict, r.Message = refused.Verdict, g.solution.OwnNames(refused.Reason)
	}
	marks := g.marks(r.Cases)
	total := g.score(ctx, r, marks)
	var remark string
	selection := len(r.Cases) < len(p.Cases) || g.options.Part != "" || g.suite.OneGroup
	settled := g.options.Until != UntilEnd && !g.options.FailFast && !g.gaveUp
	r.AsExpected, remark = expect.Check(p, g.submission, expect.Result{Verdict: r.Verdict, Marks: marks, Total: total, Selection: selection, Settled: settled})
	if r.GaveUp = g.gaveUp && r.Ran(); r.GaveUp {
		remark = strings.TrimSpace(fmt.Sprintf("gave up after %s in a row; the cases that were not run earn nothing\n%s", human.Count(g.options.MaxTimeouts, "time-out"), remark))
	}
	if g.options.Until != UntilEnd && r.Ran() {
		r.Unscored, r.Checkpoint = g.unscored(r.Cases), g.checkpoint(r.Cases)
	}
	if r.Message = cmp.Or(r.Message, remark); r.Ran() && r.Verdict != spec.AC {
		r.Mistake, r.BuildNotes = mistake(r.Cases), g.solution.OwnNames(g.notes.Warnings)
	}
	if r.Ran() && g.notes.EmbedsInput {
		r.BuildNotes = strings.TrimSpace("It embeds its input, so it was built for each case.\n" + r.BuildNotes)
	}
	return r
}

func (g *grading) unscored(cases []CaseResult) bool {
	skipped, _ := g.newStopper(UntilScore).skips(cases)
	for i, c := range cases {
		if c.Verdict == spec.SKIP && !skipped[i] {
			return true
		}
	}
	return false
}

// score fills in the scores of a result, whose verdict the groups may yet change.
func (g *grading) score(ctx context.Context, r *Result, marks []score.Mark) score.Total {
	ran := g.refused == nil && r.Verdict != spec.JE
	var grader score.Grader
	if ran {
		grader = func(args []string, stdin string) (string, error) {
			return g.suite.Grader(ctx, g.options.NoCache, args, stdin)
		}
	}
	total, err := score.Of(g.suite.Problem, marks, g.part(), grader)
	rounded := total.Rounded()
	switch r.MaxScore = rounded.MaxScore; {
	case ran && err != nil:
		r.Verdict, r.Message = spec.JE, clip.Valid(err.Error())
		return total
	case ran && r.Verdict == spec.AC && total.Verdict != spec.AC:
		r.Verdict, r.Message = total.Verdict, "every case is AC, but the package's grader gives "+string(total.Verdict)
	}
	if ran {
		r.Score = &rounded.Score
	} else if r.Verdict == spec.CE {
		r.Score = new(0.0)
	}
	if !ran && g.suite.Problem.Scoring.Whole {
		// These groups promise a true score, and there is none.
		return total
	}
	shown := func(grade score.Grade) score.Grade {
		if g.refused != nil {
			grade.Verdict, grade.Score = spec.SKIP, 0
		}
		return grade.Rounded()
	}
	r.Parts, r.Groups = each.Map(total.Parts, shown), each.Map(total.Listed, shown)
	return total
}

func mistake(cases []CaseResult) string {
	hash := sha256.New()
	for _, c := range cases {
		fmt.Fprintln(hash, cmp.Or(c.Mistake, string(c.Verdict)))
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}
