package verify

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/gavel/gavel/judge/internal/admit"
	"github.com/gavel/gavel/judge/internal/grade"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/timelimit"
)

// Timing holds the time limit against the submissions.
type Timing struct {
	LimitMillis, SuggestedMillis float64
	// SlowestInTime is nil unless a wrong submission, which must be in time too, is slower
	// than every accepted one.
	SlowestAccepted, SlowestInTime, FastestTooSlow *TimedRun
}

// TimedRun is the slowest run of one program.
type TimedRun struct {
	Submission, Case      string
	CPUMillis, TimeFactor float64
	Stopped               bool
}

func (r *TimedRun) millis() float64 { return r.CPUMillis / r.TimeFactor }

func byTime(a, b *TimedRun) int { return cmp.Compare(a.millis(), b.millis()) }

// inTimeFactor is the multiple of the limit for which a submission that should be in
// time, and is not, may run in order to show what it needs.
const inTimeFactor = 5

func (v *verifier) checkTimeLimit(ctx context.Context) (Finding, error) {
	rule := v.problem.Timing
	t := &Timing{LimitMillis: runner.Millis(v.problem.Limits.Time), SlowestAccepted: v.referenceRun}
	accepted, wrong, tooSlow := v.bounding()
	acceptedRuns, err := v.timeAll(ctx, accepted, inTimeFactor*t.LimitMillis)
	if err != nil {
		return Finding{}, err
	} else if acceptedRuns != nil {
		t.SlowestAccepted = slices.MaxFunc(acceptedRuns, byTime)
	} else if t.SlowestAccepted == nil {
		return Finding{Status: findingSkipped, Summary: "no accepted program ran"}, nil
	}
	wrongRuns, err := v.timeAll(ctx, wrong, inTimeFactor*t.LimitMillis)
	if err != nil {
		return Finding{}, err
	}
	slowest := slices.MaxFunc(slices.Insert(wrongRuns, 0, t.SlowestAccepted), byTime)
	if slowest != t.SlowestAccepted {
		t.SlowestInTime = slowest
	}
	// Running for longer than this would change neither the finding nor the suggestion.
	enough := rule.Margin * max(t.LimitMillis, suggest(rule, slowest.millis(), math.Inf(1)))
	slowRuns, err := v.timeAll(ctx, tooSlow, max(enough, 2*t.LimitMillis))
	if err != nil {
		return Finding{}, err
	} else if slowRuns != nil {
		t.FastestTooSlow = slices.MinFunc(slowRuns, byTime)
	}
	v.report.Timing = t
	f := adviseOnLimit(rule, v.problem.Hints, t)
	if note := timelimit.Note(v.problem); note != "" {
		f.Details = append(f.Details, note)
	}
	return f, nil
}

// bounding sorts out the results that bound the limit on all cases.
func (v *verifier) bounding() (accepted, wrong, tooSlow []*grade.Result) {
	for _, r := range v.results {
		rules := v.problem.Expectations.For(r.Submission)
		bound := func(b spec.Bound) bool {
			return slices.ContainsFunc(rules, func(rule spec.Rule) bool { return rule.Bound == b && rule.Cases == "" })
		}
		switch {
		case !r.Ran():
		case r.Submission.Folder == "" || bound(spec.InTime) && slices.ContainsFunc(rules, spec.Rule.AcceptsAll):
			if r.Verdict == spec.AC || r.Verdict == spec.TLE {
				accepted = append(accepted, r)
			}
		case bound(spec.InTime):
			wrong = append(wrong, r)
		case bound(spec.TooSlow) && (r.TimedOut() || r.Verdict == spec.AC), bound(spec.MayBeTooSlow) && r.TimedOut():
			tooSlow = append(tooSlow, r)
		}
	}
	return accepted, wrong, tooSlow
}

// timeAll returns the slowest run of each submission. Cases that ran out of time run
// again for up to limit, in milliseconds before the time factor.
func (v *verifier) timeAll(ctx context.Context, results []*grade.Result, limit float64) (runs []*TimedRun, _ error) {
	var reruns []func(context.Context, *runner.Slots) error
	for _, r := range results {
		slowest := v.slowestOf(r.Submission.Name, r.Language, r.Cases)
		if runs = append(runs, slowest); !r.TimedOut() {
			continue
		}
		s, err := admit.Solution(ctx, v.env, v.problem, r.Submission, "")
		if err == nil {
			err = v.env.Build(ctx, s)
		}
		if err != nil {
			return nil, err
		}
		s = s.WithTime(runner.Duration(limit * slowest.TimeFactor))
		s.Limits.CPU = s.Time
		reruns = append(reruns, func(ctx context.Context, slots *runner.Slots) error { return v.rerun(ctx, slots, s, r.Cases, slowest) })
	}
	return runs, v.env.Pool.Each(ctx, len(reruns), func(ctx context.Context, slots *runner.Slots, i int) error { return reruns[i](ctx, slots) })
}

// rerun raises slowest by running the cases that ran out of time, until one does again.
func (v *verifier) rerun(ctx context.Context, slots *runner.Slots, s *runner.Solution, cases []grade.CaseResult, slowest *TimedRun) error {
	for i, first := range cases {
		if first.Verdict != spec.TLE {
			continue
		}
		o, err := v.suite.Runner.Judge(ctx, slots, s, v.cases[i].Case)
		if err != nil {
			return err
		}
		if o.Verdict == spec.TLE {
			slowest.Case, slowest.CPUMillis, slowest.Stopped = first.Name, runner.Millis(s.Time), true
			return nil
		}
		if o.CPUMillis > slowest.CPUMillis {
			slowest.Case, slowest.CPUMillis = first.Name, o.CPUMillis
		}
	}
	return nil
}

func (v *verifier) slowestOf(name, language string, cases []grade.CaseResult) *TimedRun {
	slowest := grade.Slowest(cases)
	return &TimedRun{Submission: name, Case: slowest.Name, CPUMillis: slowest.CPUMillis, TimeFactor: cmp.Or(v.problem.Limits.TimeFactor[language], 1)}
}

// suggest returns the lowest round limit between the two times, or 0.
func suggest(rule spec.Timing, inTime, tooSlow float64) float64 {
	for _, duration := range rule.Steps {
		step := runner.Millis(duration)
		if limit := max(1, math.Ceil(inTime*rule.Multiplier/step)) * step; limit*rule.Margin <= tooSlow {
			return limit
		}
	}
	return 0
}

// adviseOnLimit makes the suggestion and shows its arithmetic. A limit that gives a
// submission the wrong verdict is an error of that submission's, so this only advises.
func adviseOnLimit(rule spec.Timing, hints spec.Hints, t *Timing) Finding {
	slowest := cmp.Or(t.SlowestInTime, t.SlowestAccepted)
	inTime, tooSlow := slowest.millis(), math.Inf(1)
	f := Finding{Status: findingAdvice, Details: []string{"slowest accepted: " + t.SlowestAccepted.describe()}}
	if t.SlowestInTime != nil {
		f.Details = append(f.Details, "slowest that must be in time: "+slowest.describe())
	}
	window := fmt.Sprintf("%g × %s = %s ≤ limit", rule.Multiplier, roughTime(inTime), roughTime(inTime*rule.Multiplier))
	margin := "no submission is meant to be too slow"
	if slow := t.FastestTooSlow; slow != nil {
		tooSlow = slow.millis()
		f.Details = append(f.Details, "fastest too slow: "+slow.describe())
		window += fmt.Sprintf(" ≤ %s / %g = %s", roughTime(tooSlow), rule.Margin, roughTime(tooSlow/rule.Margin))
		margin = "the margin is " + slow.qualifier() + threeDigits(tooSlow/max(inTime, 0.01)) + "×"
	}
	if !slowest.Stopped {
		t.SuggestedMillis = suggest(rule, inTime, tooSlow)
	}
	if t.SuggestedMillis > 0 {
		window += "; suggested: " + roughTime(t.SuggestedMillis)
		f.Hint = fmt.Sprintf(hints.SetTimeLimit, t.SuggestedMillis/1000)
	} else {
		window += "; no limit fits"
		f.Hint = hints.SpeedUp
	}
	f.Details = append(f.Details, window)
	verdict := "fits"
	switch {
	case t.LimitMillis < inTime*rule.Multiplier:
		verdict = "is too tight"
	case t.LimitMillis*rule.Margin > tooSlow:
		verdict = "is too loose"
	default:
		f.Status, f.Hint = findingOK, ""
	}
	f.Summary = fmt.Sprintf("%s %s; %s", roughTime(t.LimitMillis), verdict, margin)
	return f
}

func (r *TimedRun) describe() string {
	took := r.qualifier() + roughTime(r.CPUMillis)
	if r.TimeFactor != 1 {
		took += fmt.Sprintf(" / %g = %s", r.TimeFactor, roughTime(r.millis()))
	}
	return fmt.Sprintf("%s, %s on %q", took, r.Submission, r.Case)
}

func (r *TimedRun) qualifier() string {
	if r.Stopped {
		return "over "
	}
	return ""
}

func roughTime(millis float64) string {
	if millis < 999.5 {
		return threeDigits(millis) + " ms"
	}
	return threeDigits(millis/1000) + " s"
}

func threeDigits(x float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 3, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}
