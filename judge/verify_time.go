package judge

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/gavel/gavel/judge/internal/spec"
)

// Timing holds the time limit against the submissions.
type Timing struct {
	LimitMillis     float64   `json:"limit_ms"`
	SlowestAccepted *TimedRun `json:"slowest_accepted"`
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

func (r *TimedRun) millis() float64 { return r.CPUMillis / r.TimeFactor }

// timeRule says that a limit is at least headroom times the slowest accepted run,
// and that a too-slow one takes at least overshoot times the limit. The suggestion
// is a multiple of the first of steps, in milliseconds, that allows one.
type timeRule struct {
	headroom, overshoot float64
	steps               []float64
}

var defaultTimeRule = timeRule{headroom: 2, overshoot: 1.5, steps: []float64{1000, 500, 100, 10}}

// acceptedPatience is the multiple of the limit for which a submission that should
// be accepted, and is not, may run in order to show what it needs.
const acceptedPatience = 5

func (v *verifier) checkTimeLimit(ctx context.Context) (Finding, error) {
	return v.holdTimeLimit(ctx, defaultTimeRule, meantToBeInTime, meantToBeTooSlow)
}

func (v *verifier) holdTimeLimit(ctx context.Context, rule timeRule, isInTime, isTooSlow func(Result) bool) (Finding, error) {
	byTime := func(a, b *TimedRun) int { return cmp.Compare(a.millis(), b.millis()) }
	t := &Timing{LimitMillis: milliseconds(v.Limits.Time), SlowestAccepted: v.referenceRun}
	accepted, err := v.timeAll(ctx, isInTime, acceptedPatience*t.LimitMillis)
	if err != nil {
		return Finding{}, err
	}
	if len(accepted) > 0 {
		t.SlowestAccepted = slices.MaxFunc(accepted, byTime)
	}
	if t.SlowestAccepted == nil {
		return Finding{Status: findingSkipped, Summary: "no accepted program ran"}, nil
	}
	// Running for longer than this would change neither the finding nor the suggestion.
	enough := rule.overshoot * max(t.LimitMillis, rule.suggest(t.SlowestAccepted.millis(), math.Inf(1)))
	tooSlow, err := v.timeAll(ctx, isTooSlow, max(enough, 2*t.LimitMillis))
	if err != nil {
		return Finding{}, err
	}
	if len(tooSlow) > 0 {
		t.FastestTooSlow = slices.MinFunc(tooSlow, byTime)
	}
	v.found.Timing = t
	return rule.apply(t), nil
}

func meantToBeInTime(r Result) bool {
	return wantedVerdict(r) == AC && (r.Verdict == AC || r.Verdict == TLE)
}

func meantToBeTooSlow(r Result) bool {
	timedOut := slices.ContainsFunc(r.Cases, func(c CaseResult) bool { return c.Verdict == TLE })
	return wantedVerdict(r) == TLE && (timedOut || r.Verdict == AC) || r.Folder == spec.PartiallyAccepted && timedOut
}

// timeAll returns the slowest run of each chosen submission. Cases that ran out of
// time run again for up to patience, in milliseconds before the time factor.
func (v *verifier) timeAll(ctx context.Context, chosen func(Result) bool, patience float64) ([]*TimedRun, error) {
	var runs []*TimedRun
	var reruns []func(context.Context, *seat) error
	for i, r := range v.results {
		if !chosen(r) {
			continue
		}
		slowest := v.slowestOf(r.Submission, r.Language, r.Cases)
		runs = append(runs, slowest)
		if !slices.ContainsFunc(r.Cases, func(c CaseResult) bool { return c.Verdict == TLE }) {
			continue
		}
		c, _, err := v.admit(ctx, v.options.Submissions[i], "")
		if err == nil {
			err = v.build(ctx, c)
		}
		if err != nil {
			return nil, err
		}
		c.setTime(time.Duration(patience * slowest.TimeFactor * float64(time.Millisecond)))
		c.limits.CPU = c.time
		reruns = append(reruns, func(ctx context.Context, s *seat) error { return v.rerun(ctx, s, c, r.Cases, slowest) })
	}
	return runs, v.judge.pool.Each(ctx, len(reruns), func(ctx context.Context, s *seat, i int) error { return reruns[i](ctx, s) })
}

// rerun raises slowest by running the cases that ran out of time, until one does again.
func (v *verifier) rerun(ctx context.Context, s *seat, c *contestant, cases []CaseResult, slowest *TimedRun) error {
	for i, first := range cases {
		if first.Verdict != TLE {
			continue
		}
		o, err := v.judgeCase(ctx, s, c, v.cases[i])
		if err != nil {
			return err
		}
		if o.Verdict == TLE {
			slowest.Case, slowest.CPUMillis, slowest.Stopped = first.Name, milliseconds(c.time), true
			return nil
		}
		if o.CPUMillis > slowest.CPUMillis {
			slowest.Case, slowest.CPUMillis = first.Name, o.CPUMillis
		}
	}
	return nil
}

func (v *verifier) slowestOf(name, language string, cases []CaseResult) *TimedRun {
	slowest := slices.MaxFunc(cases, func(a, b CaseResult) int { return cmp.Compare(a.CPUMillis, b.CPUMillis) })
	return &TimedRun{Submission: name, Case: slowest.Name, CPUMillis: slowest.CPUMillis, TimeFactor: cmp.Or(v.Limits.TimeFactor[language], 1)}
}

// suggest returns the lowest round limit between the two times, or 0.
func (rule timeRule) suggest(accepted, tooSlow float64) float64 {
	for _, step := range rule.steps {
		if limit := max(1, math.Ceil(accepted*rule.headroom/step)) * step; limit*rule.overshoot <= tooSlow {
			return limit
		}
	}
	return 0
}

// apply makes the suggestion and shows its arithmetic. A limit that gives a
// submission the wrong verdict is an error of that submission's, so this only advises.
func (rule timeRule) apply(t *Timing) Finding {
	accepted, tooSlow := t.SlowestAccepted.millis(), math.Inf(1)
	f := Finding{Status: findingAdvice, Details: []string{"slowest accepted: " + t.SlowestAccepted.describe()}}
	window := fmt.Sprintf("%g × %s = %s ≤ limit", rule.headroom, roughTime(accepted), roughTime(accepted*rule.headroom))
	margin := "no submission is meant to be too slow"
	if slow := t.FastestTooSlow; slow != nil {
		tooSlow = slow.millis()
		f.Details = append(f.Details, "fastest too slow: "+slow.describe())
		window += fmt.Sprintf(" ≤ %s / %g = %s", roughTime(tooSlow), rule.overshoot, roughTime(tooSlow/rule.overshoot))
		margin = "the margin is " + slow.qualifier() + threeDigits(tooSlow/max(accepted, 0.01)) + "×"
	}
	if !t.SlowestAccepted.Stopped {
		t.SuggestedMillis = rule.suggest(accepted, tooSlow)
	}
	if t.SuggestedMillis > 0 {
		window += "; suggested: " + roughTime(t.SuggestedMillis)
		f.Hint = fmt.Sprintf(`set time = "%gs" under [limits]`, t.SuggestedMillis/1000)
	} else {
		window += "; no limit fits"
		f.Hint = "speed up the accepted submission, give its language a time_factor, or add a larger case"
	}
	f.Details = append(f.Details, window)
	verdict := "fits"
	switch {
	case t.LimitMillis < accepted*rule.headroom:
		verdict = "is too tight"
	case t.LimitMillis*rule.overshoot > tooSlow:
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
