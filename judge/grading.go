package judge

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/toolchain"
)

// maxDetails is how many failing cases of a submission keep their Detail, besides
// samples, so that memory does not grow with the failures.
const maxDetails = 10

// compileErrorKey holds, among a program's results, that it turned out on its first
// run not to compile.
const compileErrorKey cache.Key = "compile-error"

// grading is one submission on its way to a result.
type grading struct {
	*paper
	submission Submission
	job        int
	options    GradeOptions
	emit       func(Event)

	contestant *contestant
	// key names the log of the contestant's cached outcomes.
	key      cache.Key
	buildKey cache.Key
	refused  error

	mu sync.Mutex
	// outcomes has a nil for each case that has not been judged.
	outcomes []*outcome
	// last is the index of the last case that counts: the first JE, or under
	// FailFast the first failure.
	last int
	// moot marks the cases before last that count no more.
	moot map[int]bool
	// detailed lists in order the failing cases that keep their Detail.
	detailed []int
}

func (g *grading) admit(ctx context.Context) {
	g.contestant, g.buildKey, g.refused = g.examiner.admit(ctx, g.submission, g.options.Part)
	if g.refused == nil && len(g.cases) == 0 {
		g.refused = &refusal{SKIP, "no case is selected"}
	}
	if g.refused == nil {
		g.key = g.keyOf(g.contestant)
	}
}

func (g *grading) keyOf(c *contestant) cache.Key {
	return cache.NewKey(g.buildKey, g.rulesKey, c.time, c.limits, c.part)
}

// grade returns an error only when the context ends.
func (g *grading) grade(ctx context.Context) (Result, error) {
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	g.emit(Event{Kind: Started, Job: g.job})
	g.outcomes, g.last, g.moot = make([]*outcome, len(g.cases)), len(g.cases)-1, map[int]bool{}
	defer func() { g.outcomes, g.contestant = nil, nil }()
	if g.refused == nil {
		g.refused = g.judgeCases(ctx)
	}
	r := g.result()
	g.applyPackageRules(ctx, &r)
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	return r, nil
}

// judgeCases builds the submission only if some outcome is not in the cache.
func (g *grading) judgeCases(ctx context.Context) error {
	log := g.judge.cache.Log(g.key)
	defer log.Close()
	if message, ok := recall[string](g, log, compileErrorKey); ok {
		return &toolchain.CompileError{Message: message}
	}
	tried := g.trialLog()
	if tried != nil {
		defer tried.Close()
	}
	var pending []int
	for i := range g.cases {
		if !g.counts(i) {
			continue
		}
		o, ok := recall[outcome](g, log, g.caseKeys[i])
		if !ok && tried != nil {
			o, ok = g.recallTrial(tried, i)
		}
		if ok {
			o.Cached = true
			g.record(i, &o)
		} else {
			pending = append(pending, i)
		}
	}
	if len(pending) == 0 {
		return nil
	}
	if err := g.build(ctx, g.contestant); err != nil {
		return err
	}
	sets := g.distinct(pending)
	return g.judge.pool.Each(ctx, len(sets), func(ctx context.Context, s *seat, n int) error {
		return g.judgePending(ctx, s, log, sets[n])
	})
}

// judgePending runs once for cases that all ask the same.
func (g *grading) judgePending(ctx context.Context, s *seat, log *cache.Log, same []int) error {
	if same = slices.DeleteFunc(same, func(i int) bool { return !g.counts(i) }); len(same) == 0 {
		return nil
	}
	c, i := g.contestant, same[0]
	o, err := g.judgeCase(ctx, s, c, g.cases[i])
	if err != nil {
		return err
	}
	if err := c.lateCompileError(ctx, s, o); err != nil {
		if refused := refusalFor(err); refused.verdict == CE {
			remember(log, compileErrorKey, refused.reason)
		}
		return err
	}
	if !o.unsteady {
		remember(log, g.caseKeys[i], &o)
	}
	for _, i := range same {
		g.record(i, o.copied())
		o.Cached = true
	}
	return nil
}

func recall[T any](g *grading, log *cache.Log, key cache.Key) (value T, ok bool) {
	data, ok := log.Get(key)
	ok = ok && !g.options.NoCache && json.Unmarshal(data, &value) == nil
	return value, ok
}

func remember(log *cache.Log, key cache.Key, value any) {
	if data, err := json.Marshal(value); err == nil {
		log.Put(key, data)
	}
}

func (g *grading) counts(i int) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return i <= g.last && !g.moot[i]
}

// record completes an outcome with what belongs to the case and to this submission,
// and tells of it.
func (g *grading) record(i int, o *outcome) {
	tc := g.cases[i]
	o.Name, o.Sample = tc.Name, tc.Sample
	if o.Mistake == "" {
		o.Mistake = string(o.Verdict)
	}
	if o.Verdict == RE {
		o.Message = g.ownNames(g.contestant, o.Message)
	}
	g.mu.Lock()
	g.outcomes[i] = o
	g.stopAfter(i, o.Verdict)
	if o.Verdict != AC && !tc.Sample && !g.verbose {
		g.limitDetails(i)
	}
	judged := o.CaseResult
	g.mu.Unlock()
	if judged.Detail != nil {
		judged.Detail.Input, judged.Detail.Stderr = tc.shown(), g.ownNames(g.contestant, judged.Detail.Stderr)
	}
	g.emit(Event{Kind: CaseJudged, Job: g.job, Case: &judged, CaseIndex: i})
}

// limitDetails keeps those of the first failures in the problem's order, whatever
// order they come in.
func (g *grading) limitDetails(failed int) {
	at, _ := slices.BinarySearch(g.detailed, failed)
	if g.detailed = slices.Insert(g.detailed, at, failed); len(g.detailed) > maxDetails {
		if dropped := g.outcomes[g.detailed[maxDetails]]; dropped.Verdict != JE {
			dropped.Detail = nil
		}
		g.detailed = g.detailed[:maxDetails]
	}
}
