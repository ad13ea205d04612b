package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/internal/spec"
)

// VerifyOptions adjust one call of Verify.
type VerifyOptions struct {
	// Submissions are held against their folders. Collect finds a problem's own.
	Submissions []Submission
	// OnProgress, where set, is called with the name of the check under way, one
	// call at a time. Total is 0 where the check does not count its steps.
	OnProgress func(check string, done, total int)
}

// Verification is what Verify found. Its JSON form is a problem of the JSON report.
// Its text may come from programs: escape it for wherever it is shown.
type Verification struct {
	Problem string `json:"problem"`
	// Fit says that no finding is an error.
	Fit bool `json:"fit"`
	// Findings has an element for each check, always in the same order.
	Findings []Finding `json:"findings"`
	// Timing is nil where no accepted program was timed.
	Timing *Timing `json:"timing"`
	// Catches has an element for each submission that is meant to fail a case.
	Catches []Catch `json:"catches"`
}

// Finding is the outcome of one check.
type Finding struct {
	// Check is "inputs", "generators", "repeats", "bounds", "answers", "checker",
	// "submissions" or "time limit". Later releases may add more.
	Check string `json:"check"`
	// Status is "ok", "advice", "error", or "skipped" where the check does not apply
	// or an earlier error is in its way.
	Status string `json:"status"`
	// Summary is one line. Each of Details is one matter, and may have several.
	Summary string   `json:"summary"`
	Details []string `json:"details,omitempty"`
	Hint    string   `json:"hint,omitempty"`
}

// Catch lists the cases that a wrong submission fails.
type Catch struct {
	Submission string   `json:"submission"`
	Verdict    Verdict  `json:"verdict"`
	Cases      []string `json:"cases"`
}

const (
	findingOK      = "ok"
	findingAdvice  = "advice"
	findingError   = "error"
	findingSkipped = "skipped"
)

// verifier holds what each check leaves for the later ones.
type verifier struct {
	*examiner
	options VerifyOptions
	found   Verification
	// current is the name of the check under way.
	current string

	// cases is set once all inputs are valid, and generated is when they were made.
	cases     []*testCase
	generated time.Time
	// inputKeys is equal for cases that ask the same.
	inputKeys []string
	// paper is set once every case has its answer.
	paper *paper
	// referenceRun is the reference's slowest run, where it was accepted.
	referenceRun *TimedRun
	results      []Result
}

// Verify checks that a problem is fit to publish. It runs everything afresh, whatever
// is cached, and writes nothing to the problem's folder. A mistake in the problem is
// a finding; an error means that the judge could not judge.
func (j *Judge) Verify(ctx context.Context, p *Problem, options VerifyOptions) (Verification, error) {
	v := &verifier{examiner: j.examine(p, examination{afresh: true}), options: options}
	defer v.close()
	hasInputs := func() bool { return v.cases != nil }
	hasAnswers := func() bool { return v.paper != nil }
	checks := []struct {
		name  string
		place int
		ready func() bool
		run   func(context.Context) (Finding, error)
	}{
		{"inputs", 0, func() bool { return true }, v.checkInputs},
		{"bounds", 3, hasInputs, v.checkBounds},
		{"repeats", 2, hasInputs, v.checkRepeats},
		{"answers", 4, hasInputs, v.checkAnswers},
		{"checker", 5, hasAnswers, v.checkChecker},
		{"submissions", 6, hasAnswers, v.checkSubmissions},
		{"time limit", 7, hasAnswers, v.checkTimeLimit},
		// This comes last so that the clock has moved on since the first run.
		{"generators", 1, hasInputs, v.checkGenerators},
	}
	v.found = Verification{Problem: p.Slug, Fit: true, Findings: make([]Finding, len(checks)), Catches: []Catch{}}
	for _, check := range checks {
		finding, err := Finding{Status: findingSkipped, Summary: "mend the errors above first"}, error(nil)
		if v.current = check.name; check.ready() {
			v.progress(0, 0)
			finding, err = v.packageCheck(check.name, check.run)(ctx)
		}
		if errors.Is(err, ErrInvalid) {
			finding, err = v.findingOf(err), nil
		}
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return Verification{}, err
		}
		finding.Check = check.name
		v.found.Findings[check.place] = finding
		v.found.Fit = v.found.Fit && finding.Status != findingError
	}
	return v.found, nil
}

func (v *verifier) progress(done, total int) {
	if v.options.OnProgress != nil {
		v.options.OnProgress(v.current, done, total)
	}
}

// findingOf lists the mistakes that an error joins, with the first one's hint.
func (v *verifier) findingOf(err error) Finding {
	f := Finding{Status: findingError}
	var add func(error)
	add = func(err error) {
		switch err := err.(type) {
		case interface{ Unwrap() []error }:
			for _, one := range err.Unwrap() {
				add(one)
			}
		case *spec.Fault:
			// The report is about this problem, so its file goes without saying.
			brief := spec.Fault{Where: strings.TrimPrefix(strings.TrimPrefix(err.Where, v.File), ": "), What: err.What}
			f.Details, f.Hint = append(f.Details, brief.Error()), cmp.Or(f.Hint, err.Hint)
		default:
			f.Details = append(f.Details, err.Error())
		}
	}
	add(err)
	f.Summary = "found " + counted(len(f.Details), "mistake")
	return f
}

// counted counts things whose plural ends in s.
func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
