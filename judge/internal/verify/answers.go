package verify

import (
	"context"
	"fmt"
	"slices"

	"github.com/gavel/gavel/judge/internal/clip"
	"github.com/gavel/gavel/judge/internal/regen"
)

// checkAnswers leaves the cases with the reference's answers, so that the later
// checks can go on where the stored ones are stale.
func (v *verifier) checkAnswers(ctx context.Context) (Finding, error) {
	f := Finding{Status: findingSkipped, Summary: "there is no reference to hold them against"}
	var err error
	if v.problem.Interactive && v.problem.Task.NoAnswer {
		f.Summary = "the interactor decides"
	}
	if v.problem.Task.NoAnswer || v.problem.Reference == nil {
		err = v.preparer.Answers(ctx, v.cases)
	} else {
		var found regen.Report
		found, err = regen.Cases(ctx, v.preparer, v.cases, regen.Options{Check: true, OnProgress: v.progress})
		f = v.freshness(found)
	}
	if err == nil {
		v.suite, err = v.preparer.Suite(ctx, v.cases)
	}
	return f, err
}

func (v *verifier) freshness(found regen.Report) Finding {
	f := Finding{Status: findingError, Summary: "answers.toml is stale", Hint: "run " + v.problem.Command("regen")}
	for _, c := range slices.Concat(found.Conflicts, found.Changes) {
		old, now := clip.Line(c.Old), clip.Line(c.New)
		f.Details = append(f.Details, fmt.Sprintf("case %q: %s", c.Case, map[string]string{
			"conflict":      fmt.Sprintf("expect is %s, but the reference gives %s", old, now),
			"changed":       fmt.Sprintf("the stored answer is %s, but the reference gives %s", old, now),
			"added":         "no answer is stored",
			"removed":       "its stored answer is no longer needed",
			"input changed": "the input has changed",
		}[c.Kind]))
	}
	switch {
	case len(found.Conflicts) > 0:
		f.Summary, f.Hint = "the reference disagrees with an expect", "mend whichever is wrong, then "+f.Hint
	case f.Details == nil && found.Differs:
		f.Details = []string{"the answers are the same, but the reference or the file has been edited"}
	case f.Details == nil:
		return Finding{Status: findingOK, Summary: "fresh: the reference gives every one"}
	}
	return f
}
