package judge

import (
	"context"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/verify"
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

// Timing holds the time limit against the submissions.
type Timing struct {
	LimitMillis     float64   `json:"limit_ms"`
	SlowestAccepted *TimedRun `json:"slowest_accepted"`
	// SlowestInTime is set where a wrong submission that must be in time too, as in an
	// ICPC package of 2025-09, is slower than every accepted one. It then bounds the limit.
	SlowestInTime *TimedRun `json:"slowest_in_time,omitempty"`
	// FastestTooSlow is nil where no submission is meant to run out of time.
	FastestTooSlow *TimedRun `json:"fastest_too_slow"`
	// SuggestedMillis is 0 where no limit keeps the two safely apart.
	SuggestedMillis float64 `json:"suggested_ms"`
}

// TimedRun is the slowest run of one program. Programs are compared by CPUMillis
// divided by TimeFactor.
type TimedRun struct {
	Submission string  `json:"submission"`
	Case       string  `json:"case"`
	CPUMillis  float64 `json:"cpu_ms"`
	TimeFactor float64 `json:"time_factor"`
	// Stopped says that the run would have taken longer still.
	Stopped bool `json:"stopped"`
}

// Verify checks that a problem is fit to publish. It runs everything again, whatever
// is cached, and writes nothing to the problem's folder. A mistake in the problem is
// a finding; an error means that the judge could not judge.
func (j *Judge) Verify(ctx context.Context, p *Problem, options VerifyOptions) (Verification, error) {
	submissions := each.Map(options.Submissions, func(s Submission) spec.Submission { return spec.Submission(s) })
	r, err := verify.Run(ctx, j.env, p.spec, submissions, options.OnProgress)
	if err != nil {
		return Verification{}, err
	}
	v := Verification{
		Problem: p.Slug, Fit: r.Fit,
		Findings: each.Map(r.Findings, func(f verify.Finding) Finding { return Finding(f) }),
		Catches:  append([]Catch{}, each.Map(r.Catches, func(c verify.Catch) Catch { return Catch(c) })...),
	}
	if t := r.Timing; t != nil {
		v.Timing = &Timing{
			LimitMillis: t.LimitMillis, SuggestedMillis: t.SuggestedMillis,
			SlowestAccepted: (*TimedRun)(t.SlowestAccepted), SlowestInTime: (*TimedRun)(t.SlowestInTime), FastestTooSlow: (*TimedRun)(t.FastestTooSlow),
		}
	}
	return v, nil
}
