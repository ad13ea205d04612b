package grade

import (
	"context"
	"slices"
	"sync"

	"github.com/gavel/gavel/internal/panics"
	"github.com/gavel/gavel/judge/internal/admit"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/suite"
	"github.com/gavel/gavel/judge/internal/toolchain"
)

// maxDetails is how many failing cases of a submission keep their Detail, besides
// samples, so that memory does not grow with the failures.
const maxDetails = 10

// maxPendingDetails is that number until the result, since some may turn out not to count.
const maxPendingDetails = 5 * maxDetails

// compileErrorKey holds, among a program's outcomes, that it turned out on its first
// run not to compile.
const compileErrorKey cache.Key = "compile-error"

// buildNotesKey holds its notes there, for when it need not be built.
const buildNotesKey cache.Key = "build-notes"

// grading is one submission on its way to a result.
type grading struct {
	env        *runner.Env
	suite      *suite.Suite
	submission spec.Submission
	job        int
	options    Options
	onCase     func(index int, c *CaseResult)

	solution *runner.Solution
	// key names the log of the solution's cached outcomes.
	key     cache.Key
	refused error
	notes   runner.BuildNotes

	mu sync.Mutex
	// cases has no verdict for one that has not been judged.
	cases []CaseResult
	// skipped marks those that do not count, by the verdicts so far.
	skipped []bool
	gaveUp  bool
	// waiting has the runs that are still to start, and running those under way.
	waiting []*run
	running map[*run]context.CancelFunc
	// detailed lists in order the failing cases that keep their Detail.
	detailed []int
}

func newGrading(ctx context.Context, env *runner.Env, job Job, options Options) *grading {
	g := &grading{env: env, suite: job.Suite, submission: job.Submission, options: options}
	g.refused = panics.Guard(func() (err error) {
		g.solution, err = admit.Solution(ctx, env, g.suite.Problem, g.submission, options.Part)
		return err
	})
	if g.refused == nil && len(g.suite.Cases) == 0 {
		g.refused = &admit.Refusal{Verdict: spec.SKIP, Reason: "no case is selected"}
	}
	if g.refused == nil {
		g.solution.Request.InputAs = g.suite.Runner.InputAs()
		g.key = g.suite.Runner.Key(g.solution)
	}
	return g
}

// grade returns nothing of use once the context has ended.
func (g *grading) grade(ctx context.Context) (r *Result) {
	g.cases, g.skipped = g.blankCases(), make([]bool, len(g.suite.Cases))
	defer func() { g.cases, g.skipped, g.solution = nil, nil, nil }()
	if g.refused == nil && ctx.Err() == nil {
		g.refused = panics.Guard(func() error { return g.judgeCases(ctx) })
	}
	if err := panics.Guard(func() error { r = g.result(ctx); return nil }); err != nil {
		r = g.named(g.cases)
		r.Verdict, r.Message = spec.JE, err.Error()
	}
	return r
}

// judgeCases builds the submission only if some outcome is not in the cache.
func (g *grading) judgeCases(ctx context.Context) error {
	log := g.env.Cache.Log(g.key)
	defer log.Close()
	var message string
	if !g.options.NoCache && log.Load(compileErrorKey, &message) {
		return &toolchain.CompileError{Message: message}
	}
	if g.recallAll(log); len(g.pending()) == 0 {
		log.Load(buildNotesKey, &g.notes)
		return nil
	}
	if err := g.env.Build(ctx, g.solution); err != nil {
		return err
	}
	if g.notes = g.solution.BuildNotes(); g.notes != (runner.BuildNotes{}) {
		log.Store(buildNotesKey, g.notes)
	}
	return g.runAll(ctx, log)
}

// recallAll records the outcomes that are in the checkpoint or the cache. Runs that were
// timed to derive the limit count too, where they fit it.
func (g *grading) recallAll(log *cache.Log) {
	var timed *cache.Log
	if limit := g.suite.Problem.Timing.DerivedUnder; limit > 0 {
		timed = g.env.Cache.Log(g.suite.Runner.Key(g.solution.WithTime(limit)))
		defer timed.Close()
	}
	fits := func(o *runner.Outcome) bool {
		return o.Verdict != spec.TLE && o.CPUMillis <= runner.Millis(g.solution.Time) && o.WallMillis <= runner.Millis(g.solution.Limits.Wall)
	}
	earlier, stopper := readCheckpoint(g.options.Checkpoint), g.newStopper(g.options.Until)
	for i, c := range g.suite.Cases {
		if g.skipped[i] = !stopper.needs(i); g.skipped[i] {
			continue
		}
		var o runner.Outcome
		if saved, ok := earlier[c.Name]; ok && saved.Key == c.Key {
			g.record(i, saved.Outcome, saved.Cached)
		} else if !g.options.NoCache && (log.Load(c.Key, &o) || timed != nil && timed.Load(c.Key, &o) && fits(&o)) {
			g.record(i, o, true)
		}
		stopper.see(i, &g.cases[i].Outcome)
	}
	g.replan()
}

func (g *grading) record(i int, o runner.Outcome, cached bool) {
	c := g.suite.Cases[i]
	judged := CaseResult{Name: c.Name, Sample: c.Sample, Cached: cached, Outcome: o}
	if o.Verdict != spec.AC && o.Verdict != spec.JE {
		judged.Hint = c.Spec.Hint
	}
	if !g.keep(i, &judged) {
		judged.Detail = nil
	}
	judged.Outcome = judged.For(g.solution, c.Case)
	g.mu.Lock()
	// A failure that came since may have taken the Detail's place.
	if g.cases[i].Message = judged.Message; g.cases[i].Detail != nil {
		g.cases[i].Detail = judged.Detail
	}
	skipped := g.skipped[i]
	g.mu.Unlock()
	if g.onCase != nil && !skipped {
		g.onCase(i, &judged)
	}
}

// keep says whether the case keeps its Detail. The first failures in the problem's order
// do, whatever order they come in.
func (g *grading) keep(i int, c *CaseResult) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.cases[i] = *c; c.Verdict == spec.AC || c.Sample || g.suite.Runner.Verbose() {
		return true
	}
	at, _ := slices.BinarySearch(g.detailed, i)
	g.detailed = slices.Insert(g.detailed, at, i)
	if g.options.Until == UntilEnd && !g.options.FailFast {
		g.trimDetails(maxDetails)
	} else {
		g.trimDetails(maxPendingDetails)
	}
	return g.cases[i].Detail != nil
}

func (g *grading) trimDetails(n int) {
	for ; len(g.detailed) > n; g.detailed = g.detailed[:len(g.detailed)-1] {
		if dropped := &g.cases[g.detailed[len(g.detailed)-1]]; dropped.Verdict != spec.JE {
			dropped.Detail = nil
		}
	}
}
