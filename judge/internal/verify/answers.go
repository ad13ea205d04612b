package verify

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/clip"
	"github.com/gavel/gavel/judge/internal/grade"
	"github.com/gavel/gavel/judge/internal/regen"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/suite"
)

func (v *verifier) checkChecker(ctx context.Context) (Finding, error) {
	p := v.problem
	var passed []string
	if p.Reference != nil {
		if err := v.judgeReference(ctx); err != nil {
			return Finding{}, err
		}
		passed = append(passed, "accepts the reference on every case")
	}
	// An output that is given alone can be checked only where that is all there is to it.
	if v.suite.Runner.Task.FreeText() && p.Task.Passes == 0 {
		outputs, err := v.testOutputs(ctx)
		if err != nil {
			return Finding{}, err
		}
		if len(p.Task.Checkers) > 0 {
			mistakes, err := v.feedJunk(ctx)
			if mistakes != nil || err != nil {
				return Finding{Status: findingAdvice, Summary: "it mishandles output that makes no sense", Details: mistakes, Hint: p.Hints.RejectJunk}, err
			}
			passed = append(passed, "rejects junk")
		} else if p.Hints.Comparison != "" {
			passed = append(passed, p.Hints.Comparison)
		}
		if outputs > 0 {
			passed[len(passed)-1] += "; right on " + human.Count(outputs, "given output")
		}
	}
	if passed == nil {
		return Finding{Status: findingSkipped, Summary: "there is no reference for it to accept"}, nil
	}
	return Finding{Status: findingOK, Summary: strings.Join(passed, ", and ")}, nil
}

// judgeReference grades the reference on every case, under its own generous limits.
func (v *verifier) judgeReference(ctx context.Context) error {
	ref, err := v.preparer.Reference(ctx)
	if err != nil {
		return err
	}
	runs := make([]grade.CaseResult, len(v.cases))
	err = v.preparer.Each(ctx, len(v.cases), func(ctx context.Context, slots *runner.Slots, i int) error {
		o, err := v.suite.Runner.Judge(ctx, slots, ref.Solution, v.cases[i].Case)
		if runs[i] = (grade.CaseResult{Name: v.cases[i].Name, Outcome: o}); err == nil && o.Verdict != spec.AC {
			hint := "mend the checker or the reference"
			if len(v.problem.Task.Checkers) == 0 {
				hint += "; where answers may vary, name a program under [check]"
			}
			return v.problem.CaseFault(runs[i].Name, fmt.Sprintf("the reference gets %s: %s", o.Verdict, o.Message), hint)
		}
		return err
	})
	if err == nil {
		v.referenceRun = v.slowestOf("the reference", ref.Solution.Request.Language, runs)
	}
	return err
}

// testOutputs checks the outputs that the problem gives as right or wrong, and counts them.
func (v *verifier) testOutputs(ctx context.Context) (n int, _ error) {
	n = each.Count(v.problem.ValidatorTests, func(test spec.ValidatorTest) bool { return test.Output != "" })
	return n, v.eachTest(ctx, func(ctx context.Context, slots *runner.Slots, test *spec.ValidatorTest, c *suite.Case) error {
		if test.Output == "" {
			return nil
		}
		output, err := v.preparer.Store.File(ctx, test.Output, blob.Raw)
		if err != nil {
			return err
		}
		const hint = "mend the checker, or the output that is given"
		switch result, err := v.suite.Runner.Check(ctx, slots, c.Case, runner.Answer{Text: output}); {
		case runner.IsCheckerFailure(err):
			return v.problem.CaseFault(c.Name, err.Error(), hint)
		case err != nil:
			return err
		case result.Accepted && test.Kind == spec.InvalidOutput:
			return v.problem.CaseFault(c.Name, "the output is accepted", hint)
		case !result.Accepted && test.Kind == spec.ValidOutput:
			return v.problem.CaseFault(c.Name, "the output is rejected: "+result.Message, hint)
		}
		return nil
	})
}

// junkOutputs are wrong for nearly any problem.
var junkOutputs = []struct{ name, text string }{
	{"an empty output", ""},
	{"a line of nonsense", "@#! nonsense ~ -99999999999999999999999\n"},
}

const junkCases = 4

// feedJunk says where the checker fails on junk, or accepts it on every case tried.
func (v *verifier) feedJunk(ctx context.Context) (mistakes []string, err error) {
	err = v.env.Pool.Do(ctx, func(slots *runner.Slots) error {
		for _, junk := range junkOutputs {
			mistake := "it accepts " + junk.name + " on every case tried"
			for _, c := range v.cases[:min(len(v.cases), junkCases)] {
				result, err := v.suite.Runner.Check(ctx, slots, c.Case, runner.Answer{Text: blob.Of([]byte(junk.text))})
				if runner.IsCheckerFailure(err) {
					mistake = fmt.Sprintf("case %q with %s: %v", c.Name, junk.name, err)
					break
				} else if err != nil {
					return err
				}
				if !result.Accepted {
					mistake = ""
				}
			}
			if mistake != "" {
				mistakes = append(mistakes, mistake)
			}
		}
		return nil
	})
	return mistakes, err
}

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
	if sums := v.problem.Checksums; err == nil && sums != nil && f.Status != findingError {
		f, err = Finding{Status: findingOK, Summary: "every input and answer has the hash in " + sums.File}, suite.Mismatches(v.problem, v.cases)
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
	case len(found.Conflicts) > 0 && v.problem.Store == nil:
		f.Summary, f.Hint = "the reference disagrees with the package's answers", "mend whichever is wrong"
	case len(found.Conflicts) > 0:
		f.Summary, f.Hint = "the reference disagrees with an expect", "mend whichever is wrong, then "+f.Hint
	case f.Details == nil && found.Differs:
		f.Details = []string{"the answers are the same, but the reference or the file has been edited"}
	case f.Details == nil:
		return Finding{Status: findingOK, Summary: "fresh: the reference gives every one"}
	}
	return f
}
