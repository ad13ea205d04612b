package judge

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/gavel/gavel/judge/internal/icpc"
	"github.com/gavel/gavel/judge/internal/spec"
)

// blankResult has the names of the submission and of its cases.
func (g *grading) blankResult() *Result {
	r := &Result{
		Problem:    g.Slug,
		Submission: g.submission.Name,
		Submitter:  g.submission.Submitter,
		Folder:     g.submission.Folder,
		MaxScore:   g.maxScore(),
		Cases:      make([]CaseResult, len(g.cases)),
	}
	if c := g.contestant; c != nil {
		r.Language, r.TimeLimitMillis = c.request.Language, milliseconds(c.time)
	}
	for i, tc := range g.cases {
		r.Cases[i] = CaseResult{Name: tc.Name, Sample: tc.Sample}
	}
	return r
}

// maxScore is the most that the submission can get for what is selected.
func (g *grading) maxScore() float64 {
	var most Subscore
	groups, _ := g.selectedGroups()
	for _, group := range groups {
		most.MaxScore += group.Points
	}
	if g.contestant != nil && g.contestant.part != allParts {
		most.MaxScore /= float64(len(g.Parts))
	}
	if g.Package != nil && g.Package.Scoring.Scored {
		most.MaxScore = icpc.MaxScore(g.Problem)
	}
	return most.rounded().MaxScore
}

// result is the same in whatever order the cases ran.
func (g *grading) result() Result {
	r := *g.blankResult()
	for i, o := range g.outcomes {
		if o == nil || !g.counts(i) || g.refused != nil {
			r.Cases[i].Verdict = SKIP
			g.outcomes[i] = &outcome{CaseResult: r.Cases[i]}
		} else {
			r.Cases[i] = o.CaseResult
		}
	}
	r.Verdict = firstFailure(r.Cases, func(c CaseResult) Verdict { return c.Verdict })
	// With a case unjudged, any other verdict would come with too low a score.
	if i := slices.IndexFunc(r.Cases, func(c CaseResult) bool { return c.Verdict == JE }); i >= 0 {
		r.Verdict, r.Message = JE, fmt.Sprintf("case %q: %s", r.Cases[i].Name, r.Cases[i].Message)
	}
	if g.refused != nil {
		refused := refusalFor(g.refused)
		r.Verdict, r.Message = refused.verdict, g.ownNames(g.contestant, refused.reason)
	}
	g.score(&r)
	r.Mistake = g.mistake(r.Verdict)
	r.AsExpected = g.asExpected(&r)
	return r
}

// firstFailure returns the first verdict that is neither AC nor SKIP; failing that,
// SKIP if there is one, and otherwise AC.
func firstFailure[T any](items []T, verdictOf func(T) Verdict) Verdict {
	verdict := AC
	for _, item := range items {
		switch v := verdictOf(item); v {
		case AC:
		case SKIP:
			verdict = SKIP
		default:
			return v
		}
	}
	return verdict
}

func (g *grading) mistake(verdict Verdict) string {
	if g.refused != nil || verdict == AC || verdict == JE {
		return ""
	}
	hash := sha256.New()
	for _, o := range g.outcomes {
		fmt.Fprintln(hash, o.Mistake)
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

// asExpected holds a result against the submission's folder.
func (g *grading) asExpected(r *Result) bool {
	if r.Score == nil {
		return false
	}
	want, named := spec.FolderVerdicts[r.Folder]
	if !named && r.Folder != spec.PartiallyAccepted {
		want = AC
	}
	if r.Verdict == want {
		return true
	}
	selection := len(g.cases) < len(g.Cases) || g.options.Part != ""
	if selection && r.Verdict == AC && want != CE {
		r.Message = "passes all that was selected; the failure that its folder names may lie elsewhere"
		return true
	}
	// Points may also lie in the cases that were not run.
	somePoints := *r.Score > 0 || selection || g.options.FailFast
	return r.Folder == spec.PartiallyAccepted && r.Verdict != CE && somePoints && *r.Score < r.MaxScore
}
