package judge

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gavel/gavel/judge/internal/blob"
)

// checkAnswers leaves the cases with the reference's answers, so that the later
// checks can go on where the stored ones are stale.
func (v *verifier) checkAnswers(ctx context.Context) (Finding, error) {
	f := Finding{Status: findingSkipped, Summary: "there is no reference to hold them against"}
	var err error
	if v.Interactive && !v.needsAnswers() {
		f.Summary = "the interactor decides"
	}
	if !v.needsAnswers() || v.Reference == nil {
		err = v.loadAnswers(ctx, v.cases)
	} else {
		var found Regenerated
		found, err = v.regen(ctx, v.cases, RegenOptions{Check: true, OnProgress: v.progress})
		f = v.freshness(found)
	}
	if err == nil {
		v.paper, err = v.newPaper(ctx, v.cases)
	}
	return f, err
}

func (v *verifier) freshness(found Regenerated) Finding {
	f := Finding{Status: findingError, Summary: "answers.toml is stale", Hint: "run " + v.Command("regen")}
	for _, c := range slices.Concat(found.Conflicts, found.Changes) {
		old, now := oneLine(c.Old), oneLine(c.New)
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

func (v *verifier) checkChecker(ctx context.Context) (Finding, error) {
	f, err := v.judgeReference(ctx)
	if err != nil || v.Check.Program == nil || v.Interactive || v.Function != nil || len(v.Parts) > 0 {
		return f, err
	}
	if f.Details, err = v.feedJunk(ctx); f.Details != nil {
		f.Status, f.Summary = findingAdvice, "it mishandles output that makes no sense"
		f.Hint = "give a wrong answer for anything malformed, or contestants will get JE or AC for it"
	} else if f.Status == findingSkipped {
		f.Status, f.Summary = findingOK, "rejects junk; there is no reference for it to accept"
	} else {
		f.Summary += ", and rejects junk"
	}
	return f, err
}

// judgeReference grades the reference on every case, under its own generous limits.
func (v *verifier) judgeReference(ctx context.Context) (Finding, error) {
	if v.Reference == nil {
		return Finding{Status: findingSkipped, Summary: "there is no reference for it to accept"}, nil
	}
	ref, err := v.buildReference(ctx)
	if err != nil {
		return Finding{}, err
	}
	runs := make([]CaseResult, len(v.cases))
	err = v.eachCase(ctx, len(v.cases), func(ctx context.Context, s *seat, i int) error {
		o, err := v.judgeCase(ctx, s, ref.contestant, v.cases[i])
		runs[i], runs[i].Name = o.CaseResult, v.cases[i].Name
		if err == nil && o.Verdict != AC {
			return v.caseFault(runs[i].Name, fmt.Sprintf("the reference gets %s: %s", o.Verdict, o.Message),
				"mend the checker or the reference; where answers may vary, name a program under [check]")
		}
		return err
	})
	if err != nil {
		return Finding{}, err
	}
	v.referenceRun = v.slowestOf("the reference", ref.request.Language, runs)
	return Finding{Status: findingOK, Summary: "accepts the reference on every case"}, nil
}

// junkOutputs are wrong for nearly any problem.
var junkOutputs = []struct{ name, text string }{
	{"an empty output", ""},
	{"a line of nonsense", "@#! nonsense ~ -99999999999999999999999\n"},
}

// junkCases is how many cases the checker is fed junk on.
const junkCases = 4

// feedJunk says where the checker fails on junk, or accepts it on every case tried.
func (v *verifier) feedJunk(ctx context.Context) (lapses []string, err error) {
	err = v.judge.pool.Do(ctx, func(s *seat) error {
		for _, junk := range junkOutputs {
			lapse := "it accepts " + junk.name + " on every case tried"
			for _, tc := range v.cases[:min(len(v.cases), junkCases)] {
				ruled, err := v.runChecker(ctx, s, tc, blob.Of([]byte(junk.text)), tc.answer.text)
				if failed, ok := errors.AsType[checkerFailure](err); ok {
					lapse = fmt.Sprintf("case %q with %s: %v", tc.Name, junk.name, failed)
					break
				} else if err != nil {
					return err
				}
				if !ruled.accepted {
					lapse = ""
				}
			}
			if lapse != "" {
				lapses = append(lapses, lapse)
			}
		}
		return nil
	})
	return lapses, err
}
