// Package timelimit derives a time limit from a problem's own submissions.
package timelimit

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/grade"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/suite"
)

// trialTime is what a submission gets for each case while the limit is unknown.
const trialTime = 20 * time.Second

func With(p *spec.Problem, limit time.Duration) *spec.Problem {
	p = new(*p)
	p.Limits.Time, p.Timing.Origin, p.Timing.DerivedUnder = limit, "", 0
	return p
}

// Note says where the limit comes from, or is empty.
func Note(p *spec.Problem) string {
	if p.Timing.Origin == "" {
		return ""
	}
	return fmt.Sprintf("time limit %v: %s", p.Limits.Time, p.Timing.Origin)
}

// Resolve returns the problem itself if it has a time limit, and otherwise a copy with one.
func Resolve(ctx context.Context, env *runner.Env, p *spec.Problem, noCache bool) (*spec.Problem, error) {
	if p.Limits.Time > 0 || p.Submissions == nil {
		return p, nil
	}
	const hint = "give one with --time-limit"
	own, err := p.Submissions()
	if err != nil {
		return nil, err
	}
	env.Progress(p.Slug + ": timing its submissions to derive the time limit")
	runs, stopped, err := timeAll(ctx, env, With(p, trialTime), own, spec.InTime, noCache)
	if err != nil {
		return nil, err
	}
	if len(runs) == 0 {
		return nil, &spec.Fault{Where: p.File, What: "there is no time limit, and no accepted submission that gavel can run to derive one", Hint: hint}
	}
	limit, origin := derive(p.Timing, slices.MaxFunc(runs, byCPU))
	for _, run := range stopped {
		origin += "; leaves out " + run.submission + ", which did not end"
	}
	if margin := p.Timing.Margin; p.Timing.Strict {
		tooFast, stopped, err := timeAll(ctx, env, With(p, time.Duration(float64(limit)*margin)), own, spec.TooSlow, noCache)
		if err != nil {
			return nil, err
		}
		if len(tooFast) > 0 {
			return nil, &spec.Fault{Where: p.File, Hint: hint, What: fmt.Sprintf(
				"no time limit fits: it must be at least %v, as %s; but a submission that is meant to be too slow needs only %v, which is under %v × %[1]v",
				limit, origin, slices.MinFunc(tooFast, byCPU), margin)}
		}
		if len(stopped) > 0 {
			origin += fmt.Sprintf("; those meant to be too slow need over %v × %v", margin, limit)
		}
	}
	p = With(p, limit)
	p.Timing.Origin, p.Timing.DerivedUnder = origin, trialTime
	return p, nil
}

// timed is the slowest run of one submission.
type timed struct {
	submission, name string
	cpu              time.Duration
}

func (t timed) String() string {
	return fmt.Sprintf("%.3fs (%s on %s)", t.cpu.Seconds(), t.submission, t.name)
}

func byCPU(a, b timed) int { return cmp.Compare(a.cpu, b.cpu) }

// derive returns the time limit that the slowest run calls for, and the arithmetic.
func derive(t spec.Timing, slowest timed) (limit time.Duration, arithmetic string) {
	needed, step := time.Duration(math.Round(float64(slowest.cpu)*t.Multiplier)), t.Steps[0]
	limit = max(1, (needed+step-1)/step) * step
	return limit, fmt.Sprintf("%v × %v = %.3fs, rounded up to a multiple of %v", t.Multiplier, slowest, needed.Seconds(), step)
}

// byCases maps globs of cases, one a line, to the submissions that are timed on them.
// One that must be in time is so on all its globs; one that is too slow is so on each.
func byCases(p *spec.Problem, own []spec.Submission, bound spec.Bound) map[string][]spec.Submission {
	sets := map[string][]spec.Submission{}
	for _, s := range own {
		binding := each.Filter(p.Expectations.For(s), func(rule spec.Rule) bool { return rule.Bound == bound })
		globs := each.Distinct(each.Map(binding, func(rule spec.Rule) string { return rule.Cases }))
		if bound == spec.InTime && globs != nil {
			globs = []string{strings.Join(globs, "\n")}
		}
		for _, glob := range globs {
			sets[glob] = append(sets[glob], s)
		}
	}
	return sets
}

// timeAll tells the submissions that ended from those that were stopped at the limit.
func timeAll(ctx context.Context, env *runner.Env, p *spec.Problem, own []spec.Submission, bound spec.Bound, noCache bool) (ended, stopped []timed, err error) {
	p.Scoring = spec.Scoring{}
	preparer := suite.Open(env, p, suite.Options{})
	defer preparer.Close()
	sets := byCases(p, own, bound)
	for _, globs := range slices.Sorted(maps.Keys(sets)) {
		matchers := each.Map(strings.Split(globs, "\n"), spec.Matcher)
		cases, err := preparer.Prepare(ctx, func(c *spec.Case) bool {
			return slices.ContainsFunc(matchers, func(matches func(string) bool) bool { return matches(c.Name) })
		})
		if err != nil {
			return nil, nil, err
		}
		results, err := grade.All(ctx, env, cases, sets[globs], grade.Options{NoCache: noCache, StopAtTLE: true}, nil)
		if err != nil {
			return nil, nil, err
		}
		for _, r := range results {
			if r.Verdict == spec.JE {
				return nil, nil, fmt.Errorf("%s: time %s: %s", p.File, r.Submission.Name, r.Message)
			} else if !r.Ran() {
				continue
			}
			slowest := grade.Slowest(r.Cases)
			if run := (timed{r.Submission.Name, slowest.Name, runner.Duration(slowest.CPUMillis)}); r.TimedOut() {
				stopped = append(stopped, run)
			} else {
				ended = append(ended, run)
			}
		}
	}
	return ended, stopped, nil
}
