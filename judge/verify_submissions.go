package judge

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/spec"
)

func (v *verifier) checkSubmissions(ctx context.Context) (Finding, error) {
	if err := v.gradeSubmissions(ctx); err != nil {
		return Finding{}, err
	}
	var unexpected, skipped []string
	for _, r := range v.results {
		switch {
		case r.Verdict == SKIP:
			skipped = append(skipped, r.Submission+" was not run: "+oneLine(r.Message))
			continue
		case !r.AsExpected:
			unexpected = append(unexpected, describeUnexpected(r))
		}
		if meantToFail(r) {
			v.found.Catches = append(v.found.Catches, catchOf(r))
		}
	}
	ran := len(v.results) - len(skipped)
	f := Finding{Status: findingAdvice, Summary: fmt.Sprintf("%d of %d got their folder's verdict", ran-len(unexpected), ran), Details: skipped}
	switch {
	case unexpected != nil:
		f.Status, f.Details = findingError, append(unexpected, skipped...)
		f.Hint = v.Command("grade") + " shows the runs, and `gavel stress` can find a missing case"
	case len(v.results) == 0:
		f.Summary, f.Hint = "there are none", "put right and wrong solutions in submissions/"+v.Slug+"/accepted, wrong_answer and so on"
	case skipped != nil:
		f.Summary += fmt.Sprintf(", and %d could not be run", len(skipped))
	case len(v.found.Catches) == 0:
		f.Summary += ", but none is wrong on purpose"
		f.Hint = "add the likely mistakes to wrong_answer/, to see that the cases catch them"
	default:
		f.Status = findingOK
	}
	return f, nil
}

func (v *verifier) gradeSubmissions(ctx context.Context) (err error) {
	gradings := make([]*grading, len(v.options.Submissions))
	for i, s := range v.options.Submissions {
		gradings[i] = &grading{paper: v.paper, submission: s}
	}
	done := 0
	v.results, err = v.judge.gradeAll(ctx, gradings, GradeOptions{NoCache: true, OnEvent: func(event Event) {
		if event.Kind == Finished {
			done++
			v.progress(done, len(gradings))
		}
	}})
	return err
}

// wantedVerdict is empty for a folder that names no single verdict.
func wantedVerdict(r Result) Verdict { return spec.FolderVerdicts[cmp.Or(r.Folder, spec.Accepted)] }

// meantToFail goes by the result where the folder has a name of its own, as it may in
// an ICPC package.
func meantToFail(r Result) bool {
	want := wantedVerdict(r)
	if want == "" && r.Folder != spec.PartiallyAccepted {
		want = r.Verdict
	}
	return want != AC && want != CE && r.Verdict != CE && r.Verdict != JE
}

func caseFailed(c CaseResult) bool { return c.Verdict != AC && c.Verdict != SKIP }

func catchOf(r Result) Catch {
	catch := Catch{Submission: r.Submission, Verdict: r.Verdict, Cases: []string{}}
	for _, c := range r.Cases {
		if caseFailed(c) {
			catch.Cases = append(catch.Cases, c.Name)
		}
	}
	return catch
}

func describeUnexpected(r Result) string {
	got := r.Submission + " got " + string(r.Verdict)
	if r.Folder == spec.PartiallyAccepted && r.Score != nil {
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
