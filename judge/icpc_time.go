package judge

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/icpc"
	"github.com/gavel/gavel/judge/internal/spec"
)

// trialTime is what a submission gets for each case while the limit is unknown.
const trialTime = 20 * time.Second

// trial makes a call of Grade one that only times: on the cases that it selects, up
// to each submission's first TLE.
type trial struct{ selects func(name string) bool }

// WithTimeLimit returns a copy of the problem with another CPU time for each case.
func (p *Problem) WithTimeLimit(limit time.Duration) *Problem {
	return p.withTimeLimit(limit, "")
}

func (p *Problem) withTimeLimit(limit time.Duration, origin string) *Problem {
	changed := *p.spec
	changed.Limits.Time = limit
	if changed.Package != nil {
		pkg := *changed.Package
		pkg.Timing.Origin, changed.Package = origin, &pkg
	}
	return newProblem(&changed)
}

// DeriveTimeLimit returns the problem itself if it has a time limit. An ICPC package
// may have none, and then Limits.Time is 0: the copy that is returned has the limit
// that the format derives from the package's own submissions, and the arithmetic in
// its Notes. Grade and Verify do this themselves where it has not been done.
func (j *Judge) DeriveTimeLimit(ctx context.Context, p *Problem) (*Problem, error) {
	return j.deriveTimeLimit(ctx, p, false)
}

func (j *Judge) deriveTimeLimit(ctx context.Context, p *Problem, afresh bool) (*Problem, error) {
	pkg := p.spec.Package
	if pkg == nil || p.Limits.Time > 0 {
		return p, nil
	}
	const hint = "give one with --time-limit"
	lower, upper, err := boundingSubmissions(p)
	if err != nil {
		return nil, err
	}
	j.notify(Notice{Text: p.Slug + ": timing its submissions to derive the time limit"})
	runs, stopped, err := j.timeSubmissions(ctx, p.WithTimeLimit(trialTime), lower, afresh)
	if err != nil {
		return nil, err
	}
	if len(runs) == 0 {
		return nil, &spec.Fault{Where: p.spec.File, What: "there is no time limit, and no accepted submission that gavel can run to derive one", Hint: hint}
	}
	limit, origin := icpc.Derive(pkg.Timing, slices.MaxFunc(runs, byCPU))
	for _, run := range stopped {
		origin += "; leaves out " + run.Submission + ", which did not end"
	}
	// To the legacy format the margin is advice, which Verify gives.
	if !pkg.Legacy {
		ceiling := icpc.Ceiling(pkg.Timing, limit)
		tooFast, stopped, err := j.timeSubmissions(ctx, p.WithTimeLimit(ceiling), upper, afresh)
		if err != nil {
			return nil, err
		}
		if len(tooFast) > 0 {
			return nil, &spec.Fault{Where: p.spec.File, Hint: hint, What: fmt.Sprintf(
				"no time limit fits: it must be at least %v, as %s; but a submission that is meant to be too slow needs only %v, which is under %v × %[1]v",
				limit, origin, slices.MinFunc(tooFast, byCPU), pkg.Timing.Margin)}
		}
		if len(stopped) > 0 {
			origin += fmt.Sprintf("; those meant to be too slow need over %v × %v", pkg.Timing.Margin, limit)
		}
	}
	return p.withTimeLimit(limit, origin), nil
}

func byCPU(a, b icpc.Timed) int { return int(a.CPU - b.CPU) }

// bounding maps globs of cases, one a line, to the submissions that are timed on them.
type bounding map[string][]Submission

func boundingSubmissions(p *Problem) (lower, upper bounding, err error) {
	own, _, err := p.packageSubmissions(nil)
	lower, upper = bounding{}, bounding{}
	for _, s := range own {
		fast, slow := icpc.Bounds(p.spec.Package, s.Name)
		if globs := strings.Join(fast, "\n"); fast != nil {
			lower[globs] = append(lower[globs], s)
		}
		for _, glob := range slices.Compact(slow) {
			upper[glob] = append(upper[glob], s)
		}
	}
	return lower, upper, err
}

// timeSubmissions returns the slowest run of each submission that could be run, apart
// from those that were stopped at the problem's limit.
func (j *Judge) timeSubmissions(ctx context.Context, p *Problem, submissions bounding, afresh bool) (ended, stopped []icpc.Timed, err error) {
	for _, globs := range slices.Sorted(maps.Keys(submissions)) {
		var jobs []Job
		for _, s := range submissions[globs] {
			jobs = append(jobs, Job{Problem: p, Submission: s})
		}
		results, err := j.Grade(ctx, jobs, GradeOptions{NoCache: afresh, trial: &trial{icpc.Matcher(strings.Split(globs, "\n"))}})
		if err != nil {
			return nil, nil, err
		}
		for _, r := range results {
			if r.Verdict == JE {
				return nil, nil, errors.New(p.spec.File + ": time " + r.Submission + ": " + r.Message)
			}
			if r.Verdict == SKIP || r.Verdict == CE {
				continue
			}
			slowest := slices.MaxFunc(r.Cases, func(a, b CaseResult) int { return int(100 * (a.CPUMillis - b.CPUMillis)) })
			run := icpc.Timed{Submission: r.Submission, Case: slowest.Name, CPU: time.Duration(slowest.CPUMillis * float64(time.Millisecond))}
			if slices.ContainsFunc(r.Cases, func(c CaseResult) bool { return c.Verdict == TLE }) {
				stopped = append(stopped, run)
			} else {
				ended = append(ended, run)
			}
		}
	}
	return ended, stopped, nil
}

// trialLog opens the outcomes that the submission had while the limit was derived,
// or returns nil. Those that fit the limit need no second run.
func (g *grading) trialLog() *cache.Log {
	if g.Package == nil || g.Package.Timing.Origin == "" {
		return nil
	}
	tried := &contestant{limits: g.contestant.limits, part: g.contestant.part}
	tried.setTime(trialTime)
	return g.judge.cache.Log(g.keyOf(tried))
}

func (g *grading) recallTrial(log *cache.Log, i int) (outcome, bool) {
	o, ok := recall[outcome](g, log, g.caseKeys[i])
	return o, ok && o.Verdict != TLE && o.CPUMillis <= milliseconds(g.contestant.time) && o.WallMillis <= milliseconds(g.contestant.limits.Wall)
}
