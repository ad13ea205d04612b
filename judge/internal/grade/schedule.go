package grade

import (
	"cmp"
	"context"
	"slices"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/admit"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
)

// run is for cases that all ask the same.
type run struct {
	cases []int
	// failures counts the earlier submissions that it has stopped.
	failures int
}

// pending returns the runs of the cases that count and have no verdict, in order.
func (g *grading) pending() []*run {
	var left []int
	for i := range g.cases {
		if g.cases[i].Verdict == "" {
			left = append(left, i)
		}
	}
	sets := slices.Collect(slices.Chunk(left, 1))
	if g.suite.Problem.SharedCases {
		sets = each.Group(left, func(i int) cache.Key { return g.suite.Cases[i].Key })
	}
	return each.Filter(each.Map(sets, func(same []int) *run { return &run{cases: same} }), g.wanted)
}

func (g *grading) wanted(r *run) bool {
	return slices.ContainsFunc(r.cases, func(i int) bool { return !g.skipped[i] })
}

// runAll takes more than one round only where a case was left out for a failure that
// then turned out not to count.
func (g *grading) runAll(ctx context.Context, log *cache.Log) error {
	history := g.openHistory()
	defer history.close()
	g.running = map[*run]context.CancelFunc{}
	for g.waiting = g.pending(); len(g.waiting) > 0; g.waiting = g.pending() {
		g.likeliestFirst(history)
		err := g.env.Pool.Each(ctx, len(g.waiting), func(ctx context.Context, slots *runner.Slots, _ int) error {
			return g.runNext(ctx, slots, log)
		})
		if err != nil {
			return err
		}
		g.replan()
	}
	history.add(g.cases, g.skipped)
	return nil
}

// likeliestFirst moves up the runs that have stopped others. Where the verdict is that of
// the first failure, the first case keeps its place: a program that fails every case, such
// as an endless loop, would otherwise run twice.
func (g *grading) likeliestFirst(history history) {
	for _, r := range g.waiting {
		r.failures = history.failures(g.cases[r.cases[0]].Name)
	}
	movable := g.waiting[1:]
	if g.options.AnyFailure {
		movable = g.waiting
	}
	slices.SortStableFunc(movable, func(a, b *run) int { return cmp.Compare(b.failures, a.failures) })
}

// start takes the next run that is wanted, if there is one. Its context ends once it is not.
func (g *grading) start(ctx context.Context) (*run, context.Context) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for len(g.waiting) > 0 {
		r := g.waiting[0]
		if g.waiting = g.waiting[1:]; g.wanted(r) {
			// The others show as cached, so the first must be one that counts.
			first := slices.IndexFunc(r.cases, func(i int) bool { return !g.skipped[i] })
			r.cases[0], r.cases[first] = r.cases[first], r.cases[0]
			ctx, g.running[r] = context.WithCancel(ctx)
			return r, ctx
		}
	}
	return nil, nil
}

func (g *grading) end(r *run) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.running[r]()
	delete(g.running, r)
}

func (g *grading) runNext(ctx context.Context, slots *runner.Slots, log *cache.Log) error {
	r, wanted := g.start(ctx)
	if r == nil {
		return nil
	}
	c := g.suite.Cases[r.cases[0]]
	o, err := g.suite.Runner.Judge(wanted, slots, g.solution, c.Case)
	if g.end(r); err != nil {
		return ctx.Err()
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
	for n, i := range r.cases {
		g.record(i, o, n > 0)
	}
	if g.options.mayStopAt(o.Verdict) {
		g.replan()
	}
	return nil
}

// replan finds which cases count by the verdicts so far, and stops the runs of the others.
func (g *grading) replan() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.skipped, g.gaveUp = g.newStopper(g.options.Until).skips(g.cases)
	for r, stop := range g.running {
		if !g.wanted(r) {
			stop()
		}
	}
	// After a failure it remains to find the first, so a guess at a later one is no use.
	slices.SortFunc(g.waiting, func(a, b *run) int { return cmp.Compare(a.cases[0], b.cases[0]) })
}

// history counts, for each of a problem's cases, the submissions that were stopped by it.
// It only orders runs, so counts that are lost do no harm. The zero value has none.
type history struct{ log *cache.Log }

func (g *grading) openHistory() history {
	if !g.options.mayStopAt(spec.WA) {
		return history{}
	}
	return history{g.env.Cache.Log(cache.StableKey("failures", g.suite.Problem.Slug))}
}

func (h history) failures(name string) (n int) {
	if h.log != nil {
		h.log.Load(cache.StableKey(name), &n)
	}
	return n
}

// add counts the first failure, which is the one that decides.
func (h history) add(cases []CaseResult, skipped []bool) {
	for i, c := range cases {
		if h.log != nil && !skipped[i] && c.Verdict.Failed() {
			h.log.Store(cache.StableKey(c.Name), h.failures(c.Name)+1)
			return
		}
	}
}

func (h history) close() {
	if h.log != nil {
		h.log.Close()
	}
}
