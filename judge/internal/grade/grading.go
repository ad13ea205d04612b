package grade

import (
	"context"
	"slices"
	"sync"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/panics"
	"github.com/gavel/gavel/judge/internal/admit"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/score"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/suite"
	"github.com/gavel/gavel/judge/internal/toolchain"
)

// maxDetails is how many failing cases of a submission keep their Detail, besides
// samples, so that memory does not grow with the failures.
const maxDetails = 10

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
	// last is the index of the last case that counts, and skipped marks those before
	// it that do not.
	last    int
	skipped map[int]bool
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
	g.cases, g.last, g.skipped = g.blankCases(), len(g.suite.Cases)-1, map[int]bool{}
	defer func() { g.cases, g.solution = nil, nil }()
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
	pending := g.recallAll(log)
	if len(pending) == 0 {
		log.Load(buildNotesKey, &g.notes)
		return nil
	}
	if err := g.env.Build(ctx, g.solution); err != nil {
		return err
	}
	if g.notes = g.solution.BuildNotes(); g.notes != (runner.BuildNotes{}) {
		log.Store(buildNotesKey, g.notes)
	}
	sets := slices.Collect(slices.Chunk(pending, 1))
	if g.suite.Problem.SharedCases {
		sets = each.Group(pending, func(i int) cache.Key { return g.suite.Cases[i].Key })
	}
	return g.env.Pool.Each(ctx, len(sets), func(ctx context.Context, slots *runner.Slots, n int) error {
		return g.judgeOnce(ctx, slots, log, sets[n])
	})
}

// recallAll records the outcomes that are cached, and returns the cases that are left.
// Runs that were timed to derive the limit count too, where they fit it.
func (g *grading) recallAll(log *cache.Log) (pending []int) {
	var timed *cache.Log
	if limit := g.suite.Problem.Timing.DerivedUnder; limit > 0 {
		timed = g.env.Cache.Log(g.suite.Runner.Key(g.solution.WithTime(limit)))
		defer timed.Close()
	}
	fits := func(o *runner.Outcome) bool {
		return o.Verdict != spec.TLE && o.CPUMillis <= runner.Millis(g.solution.Time) && o.WallMillis <= runner.Millis(g.solution.Limits.Wall)
	}
	for i, c := range g.suite.Cases {
		var o runner.Outcome
		switch {
		case !g.counts(i):
		case !g.options.NoCache && (log.Load(c.Key, &o) || timed != nil && timed.Load(c.Key, &o) && fits(&o)):
			g.record(i, o, true)
		default:
			pending = append(pending, i)
		}
	}
	return pending
}

// judgeOnce runs once for cases that all ask the same.
func (g *grading) judgeOnce(ctx context.Context, slots *runner.Slots, log *cache.Log, same []int) error {
	if same = slices.DeleteFunc(same, func(i int) bool { return !g.counts(i) }); len(same) == 0 {
		return nil
	}
	c := g.suite.Cases[same[0]]
	o, err := g.suite.Runner.Judge(ctx, slots, g.solution, c.Case)
	if err != nil {
		return err
	}
	if err := g.solution.LateCompileError(ctx, slots, o); err != nil {
		if refused := admit.RefusalFor(err); refused.Verdict == spec.CE {
			log.Store(compileErrorKey, refused.Reason)
		}
		return err
	}
	if !o.Uncacheable {
		log.Store(c.Key, &o)
	}
	for n, i := range same {
		g.record(i, o, n > 0)
	}
	return nil
}

func (g *grading) counts(i int) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return i <= g.last && !g.skipped[i]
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
	g.mu.Unlock()
	if g.onCase != nil {
		g.onCase(i, &judged)
	}
}

// keep says whether the case keeps its Detail. The first failures in the problem's order
// do, whatever order they come in.
func (g *grading) keep(i int, c *CaseResult) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.cases[i] = *c
	g.stopAfter(i, c.Verdict)
	if c.Verdict == spec.AC || c.Sample || g.suite.Runner.Verbose() {
		return true
	}
	at, _ := slices.BinarySearch(g.detailed, i)
	if g.detailed = slices.Insert(g.detailed, at, i); len(g.detailed) > maxDetails {
		if dropped := &g.cases[g.detailed[maxDetails]]; dropped.Verdict != spec.JE {
			dropped.Detail = nil
		}
		g.detailed = g.detailed[:maxDetails]
	}
	return g.cases[i].Detail != nil
}

// stopAfter leaves out what a failed case makes needless. Where the score must stay
// true, FailFast leaves out only the rest of a group that is lost.
func (g *grading) stopAfter(i int, verdict spec.Verdict) {
	scoring, cases := &g.suite.Problem.Scoring, g.suite.Cases
	switch {
	case verdict == spec.JE || verdict == spec.TLE && g.options.StopAtTLE:
		g.last = min(g.last, i)
	case verdict == spec.AC || !g.options.FailFast:
	case !scoring.Whole:
		g.last = min(g.last, i)
	default:
		end := score.Irrelevant(&scoring.Root, cases[i].Index)
		for later := i + 1; later < len(cases) && cases[later].Index < end; later++ {
			g.skipped[later] = true
		}
	}
}
