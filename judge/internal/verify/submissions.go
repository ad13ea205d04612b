package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/clip"
	"github.com/gavel/gavel/judge/internal/grade"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/timelimit"
)

func (v *verifier) checkSubmissions(ctx context.Context) (Finding, error) {
	timed, err := timelimit.Resolve(ctx, v.env, v.problem, true)
	if err != nil {
		return Finding{}, err
	}
	v.problem, v.suite = timed, new(*v.suite)
	v.suite.Problem = timed
	v.results, err = grade.All(ctx, v.env, v.suite, v.submissions, grade.Options{NoCache: true}, func(done int) { v.progress(done, len(v.submissions)) })
	if err != nil {
		return Finding{}, err
	}
	var unexpected, skipped []string
	for _, r := range v.results {
		switch {
		case r.Verdict == spec.SKIP:
			skipped = append(skipped, r.Submission.Name+" was not run: "+clip.Line(r.Message))
			continue
		case !r.AsExpected:
			unexpected = append(unexpected, describeUnexpected(r))
		}
		if meantToFail(r) {
			v.report.Catches = append(v.report.Catches, catchOf(r))
		}
	}
	ran := len(v.results) - len(skipped)
	f := Finding{Status: findingAdvice, Summary: fmt.Sprintf("%d of %d got their folder's verdict", ran-len(unexpected), ran), Details: skipped}
	for _, rule := range v.problem.Expectations.Rules {
		if rule.Groups != nil && !slices.ContainsFunc(v.submissions, rule.Binds) {
			unexpected = append(unexpected, fmt.Sprintf("no submission matches %q, of which results are expected", rule.Submissions))
		}
	}
	switch {
	case unexpected != nil:
		f.Status, f.Details = findingError, append(unexpected, skipped...)
		f.Hint = v.problem.Command("grade") + " shows the runs" + v.problem.Hints.Unexpected
	case len(v.results) == 0:
		f.Summary, f.Hint = "there are none", v.problem.Hints.AddSubmissions
	case skipped != nil:
		f.Summary += fmt.Sprintf(", and %d could not be run", len(skipped))
	case len(v.report.Catches) == 0:
		f.Summary += ", but none is wrong on purpose"
		if f.Hint = "add the likely mistakes to wrong_answer/, to see that the cases catch them"; v.problem.Submissions != nil {
			f.Hint = v.problem.Hints.AddSubmissions
		}
	default:
		f.Status = findingOK
	}
	return f, nil
}

// meantToFail goes by the result where the folder has a name of its own.
func meantToFail(r *grade.Result) bool {
	want := spec.FolderVerdicts[cmp.Or(r.Submission.Folder, spec.Accepted)]
	if want == "" && r.Submission.Folder != spec.PartiallyAccepted {
		want = r.Verdict
	}
	return want != spec.AC && want != spec.CE && r.Verdict != spec.CE && r.Verdict != spec.JE
}

func caseFailed(c grade.CaseResult) bool { return c.Verdict.Failed() }

func catchOf(r *grade.Result) Catch {
	failed := each.Map(each.Filter(r.Cases, caseFailed), func(c grade.CaseResult) string { return c.Name })
	return Catch{Submission: r.Submission.Name, Verdict: r.Verdict, Cases: append([]string{}, failed...)}
}

func describeUnexpected(r *grade.Result) string {
	got := r.Submission.Name + " got " + string(r.Verdict)
	if r.Submission.Folder == spec.PartiallyAccepted && r.Score != nil {
		got += fmt.Sprintf(" with %g of %g points", *r.Score, r.MaxScore)
	}
	first := slices.IndexFunc(r.Cases, caseFailed)
	switch {
	case r.Message != "":
		line, _, _ := strings.Cut(strings.TrimSpace(r.Message), "\n")
		return got + ": " + line
	case first >= 0:
		return fmt.Sprintf("%s on case %q: %s", got, r.Cases[first].Name, r.Cases[first].Message)
	}
	return got + ": no case catches it"
}
