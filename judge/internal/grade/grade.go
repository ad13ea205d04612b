// Package grade runs submissions on suites, and tells of each step. Results are the
// same in whatever order the cases ran.
package grade

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/suite"
)

type Job struct {
	Suite      *suite.Suite
	Submission spec.Submission
}

type Options struct {
	// Part grades that part alone, for submissions that name none themselves.
	Part string
	// FailFast stops each submission at its first failure, and StopAtTLE at its first TLE.
	FailFast, StopAtTLE bool
	// AnyFailure stops it at whichever failure comes first, so the verdict is one of those
	// that it deserves, and the score says nothing.
	AnyFailure bool
	Until      Until
	// MaxTimeouts, unless it is 0, gives up on a submission after so many TLEs in a row.
	MaxTimeouts int
	// Checkpoint is that of an earlier Result. Its cases are not run again.
	Checkpoint []byte
	NoCache    bool
}

// Until says what must be known before cases are left out. Package judge documents it.
type Until int

const (
	UntilEnd Until = iota
	UntilScore
	UntilSettled
	UntilVerdict
)

// Observer is told of the steps of each job, in this order and one at a time. What
// it is given must not be changed.
type Observer struct {
	// Queued comes for every job before all else, with names and no verdicts. It and
	// the next two may be nil.
	Queued     func(job int, r *Result)
	Started    func(job int)
	CaseJudged func(job, index int, c *CaseResult)
	Finished   func(job int, r *Result)
}

// Run keeps as many submissions under way as the pool has slots. The last of them share
// the slots that are left, so that none is idle while there is work. The only error is the context's.
func Run(ctx context.Context, env *runner.Env, jobs []Job, options Options, observer Observer) error {
	var telling sync.Mutex
	tell := func(call func()) {
		telling.Lock()
		defer telling.Unlock()
		call()
	}
	gradings := make([]*grading, len(jobs))
	for i, job := range jobs {
		g := newGrading(ctx, env, job, options)
		if gradings[i], g.job = g, i; observer.CaseJudged != nil {
			g.onCase = func(index int, c *CaseResult) { tell(func() { observer.CaseJudged(i, index, c) }) }
		}
		if observer.Queued != nil {
			observer.Queued(i, g.queued())
		}
	}
	// Of identical submissions, taken in turn, all but the first find their work done.
	sets := each.Group(gradings, func(g *grading) cache.Key { return g.key })
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(len(sets), env.Pool.Size()) {
		leave := env.Pool.Join(ctx)
		workers.Go(func() {
			defer leave()
			for n := next.Add(1); n <= int64(len(sets)); n = next.Add(1) {
				for _, g := range sets[n-1] {
					if ctx.Err() == nil && observer.Started != nil {
						tell(func() { observer.Started(g.job) })
					}
					result := g.grade(ctx)
					if ctx.Err() != nil {
						return
					}
					tell(func() { observer.Finished(g.job, result) })
				}
			}
		})
	}
	workers.Wait()
	return ctx.Err()
}

// All is Run on one suite, for a caller that wants the results in order. It calls
// onFinished, which may be nil, with the number that are done.
func All(ctx context.Context, env *runner.Env, s *suite.Suite, submissions []spec.Submission, options Options, onFinished func(done int)) ([]*Result, error) {
	jobs := each.Map(submissions, func(submission spec.Submission) Job { return Job{s, submission} })
	results, done := make([]*Result, len(jobs)), 0
	return results, Run(ctx, env, jobs, options, Observer{Finished: func(job int, r *Result) {
		if results[job], done = r, done+1; onFinished != nil {
			onFinished(done)
		}
	}})
}
