package queue

import (
	"fmt"
	"time"

	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/judge"
)

// retryPause is the wait before the store is tried again, as when its disk is full.
const retryPause = time.Second

// maxRepeats bounds how often a verdict other than JE is set aside because the problem
// changed. A file in its folder that is written all the time must not stop judging.
const maxRepeats = 2

// Submit stores a draft durably, queues it and returns its ID.
func (q *Queue) Submit(draft store.Draft) (int64, error) {
	work, err := q.options.Store.Submit(draft)
	if err == nil && work.Attempt > 0 {
		q.Add(work)
	}
	return work.ID, err
}

// Add queues work that is in the store, in place of any that it holds for the same submission.
func (q *Queue) Add(work ...store.Work) {
	q.update(func() {
		for _, w := range work {
			lane := w.User
			if w.Attempt > 1 {
				lane = rejudgeLane
			}
			q.hold(w, Progress{}, ticket{lane: lane})
		}
	})
}

// Resume queues the remaining cases of the stored submissions to a problem, or with "" to any.
func (q *Queue) Resume(problem string) error {
	incomplete, err := q.options.Store.Incomplete(problem)
	q.update(func() {
		for _, s := range incomplete {
			if p := q.live[s.ID]; p == nil || p.problem != s.Problem {
				q.holdRest(store.Work{ID: s.ID, User: s.User, Problem: s.Problem, Language: s.Language, Attempt: s.Attempt}, s.Verdict)
			}
		}
	})
	return err
}

func (q *Queue) holdRest(w store.Work, verdict judge.Verdict) {
	t := ticket{priority: judge.Idle, lane: w.User}
	if verdict == judge.TLE {
		t.lane = slowLane
	}
	q.hold(w, Progress{Running: true, Settled: true}, t)
}

// hold completes a ticket and queues it, unless a later attempt is held. It needs the lock.
func (q *Queue) hold(w store.Work, state Progress, t ticket) {
	if earlier := q.live[w.ID]; earlier != nil {
		if earlier.Attempt > w.Attempt {
			return
		}
		earlier.signal()
		q.lanes[earlier.priority].remove(&earlier.ticket)
	}
	p := &progress{Progress: state, ticket: t}
	p.Attempt, p.language, p.problem = w.Attempt, w.Language, w.Problem
	p.run = func(problem *judge.Problem) {
		if again := q.attempt(w, problem, p); again {
			q.putBack(w.ID, p)
		} else {
			q.forget(w.ID, p)
		}
	}
	q.live[w.ID] = p
	q.lanes[p.priority].add(&p.ticket, false)
}

// attempt judges a stored submission, or its remaining cases, and records the result,
// unless the problem changed meanwhile and it must be judged again.
func (q *Queue) attempt(work store.Work, problem *judge.Problem, p *progress) (again bool) {
	var sub store.Submission
	loaded := q.retry(work, func() (err error) {
		sub, err = q.options.Store.Submission(work.ID)
		return err
	})
	rest := p.priority == judge.Idle
	if !loaded || sub.Attempt != work.Attempt || rest && sub.Checkpoint == nil || !rest && sub.Result != nil {
		return false
	}
	task, ctx := q.taskOf(sub, problem, p), q.judging
	if rest {
		// Nobody waits for these, so a stop does not.
		ctx = q.open
	}
	changed := q.options.Problems.Guard(problem)
	start := time.Now()
	result, err := q.judge(ctx, task, func(e judge.Event) { q.note(p, e) })
	took := time.Since(start)
	if err != nil {
		result = Failed(sub.Problem, task.Submission, err)
	}
	if result.Verdict == judge.JE && q.open.Err() != nil {
		return false // the stop is the likely cause; the next start tries again
	}
	if (result.Verdict == judge.JE || p.repeats < maxRepeats) && changed() {
		return true
	}
	if rest {
		q.complete(work, sub, result)
		return false
	}
	q.retry(work, func() error {
		recorded, err := q.options.Store.Record(work, result)
		if recorded {
			q.options.OnRecord(sub.Summary, result, took)
		}
		if recorded && result.Checkpoint != nil {
			q.update(func() { q.holdRest(work, result.Verdict) })
		}
		return err
	})
	return false
}

func (q *Queue) taskOf(sub store.Submission, problem *judge.Problem, p *progress) Task {
	task := Task{
		// The time keeps the ID apart from one that a restored backup gives out again.
		ID:       fmt.Sprintf("s%d-%d-%x", sub.ID, sub.Attempt, sub.Created.UnixMilli()),
		Job:      judge.Job{Problem: problem, Submission: Program(fmt.Sprint(sub.ID), sub.Language, sub.Part, sub.Source)},
		Priority: p.priority, Checkpoint: sub.Checkpoint,
	}
	switch {
	case sub.Checkpoint != nil:
		task.ID += "-rest"
	case sub.Attempt > 1:
		// A rejudge reports how each score has changed, so it needs them all.
		task.NoCache = true
	case q.options.Ranked(sub.Problem):
		task.Until = judge.UntilScore
	default:
		task.Until = judge.UntilVerdict
	}
	if p.repeats > 0 {
		task.ID += fmt.Sprint("-", p.repeats)
	}
	return task
}

// complete stores the remaining cases, unless they contradict what has been shown. Only a
// rejudge may change that.
func (q *Queue) complete(work store.Work, sub store.Submission, result judge.Result) {
	if !store.OutcomeOf(*sub.Result).Stands(store.OutcomeOf(result)) {
		why := "the problem has changed, and would now give " + string(result.Verdict)
		if store.Failed(result.Verdict) {
			why = result.Message
		}
		q.options.Log.Error("could not judge the remaining cases", "submission", work.ID, "problem", sub.Problem, "error", why)
		result = *sub.Result
		result.Message = "The remaining cases need a rejudge: " + why
	}
	q.retry(work, func() error {
		completed, err := q.options.Store.Complete(work, result)
		if completed {
			q.options.OnComplete(sub.Summary)
		}
		return err
	})
}

// retry calls use until it succeeds or the queue stops, and says which.
func (q *Queue) retry(work store.Work, use func() error) bool {
	for {
		err := use()
		if err == nil {
			return true
		}
		q.options.Log.Error("the store failed", "submission", work.ID, "error", err)
		select {
		case <-time.After(retryPause):
		case <-q.open.Done():
			return false
		}
	}
}

// Program makes what the engine grades of the one source text that a board takes.
func Program(name, language, part, source string) judge.Submission {
	return judge.Submission{Name: name, Language: language, Part: part, Files: []judge.File{{Data: []byte(source)}}}
}

// Failed is the result of a program that could not be judged.
func Failed(problem string, program judge.Submission, err error) judge.Result {
	return judge.Result{
		Problem: problem, Submission: program.Name, Language: program.Language,
		Verdict: judge.JE, Message: err.Error(), Cases: []judge.CaseResult{},
	}
}
