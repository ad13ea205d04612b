package queue

import (
	"fmt"
	"time"

	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/judge"
)

// retryPause is the wait before the store is tried again, as when its disk is full.
const retryPause = time.Second

// Submit stores a draft durably, queues it and returns its ID.
func (q *Queue) Submit(draft store.Draft) (int64, error) {
	work, err := q.options.Store.Submit(draft)
	if err == nil && work.Attempt > 0 {
		q.enqueue(work)
	}
	return work.ID, err
}

func (q *Queue) Rejudge(selection store.Selection) (int, error) {
	work, err := q.options.Store.Rejudge(selection)
	if err != nil {
		return 0, err
	}
	q.enqueue(work...)
	return len(work), nil
}

func (q *Queue) enqueue(work ...store.Work) {
	q.update(func() {
		for _, w := range work {
			if earlier := q.live[w.ID]; earlier != nil {
				if earlier.Attempt > w.Attempt {
					continue
				}
				earlier.signal()
				q.lanes.remove(&earlier.ticket)
			}
			p := &progress{Progress: Progress{Attempt: w.Attempt}}
			p.ticket = ticket{lane: w.User, language: w.Language, problem: w.Problem, run: func(problem *judge.Problem) { q.attempt(w, problem, p) }}
			if w.Attempt > 1 {
				p.lane = rejudgeLane
			}
			q.live[w.ID] = p
			q.lanes.add(&p.ticket, false)
		}
	})
}

func (q *Queue) attempt(work store.Work, problem *judge.Problem, p *progress) {
	defer q.forget(work.ID, p)
	var sub store.Submission
	loaded := q.retry(work, func() (err error) {
		sub, err = q.options.Store.Submission(work.ID)
		return err
	})
	if !loaded || sub.Attempt != work.Attempt || sub.Result != nil {
		return
	}
	task := Task{
		// The time keeps the ID apart from one that a restored backup gives out again.
		ID:      fmt.Sprintf("s%d-%d-%x", sub.ID, sub.Attempt, sub.Created.UnixMilli()),
		Job:     judge.Job{Problem: problem, Submission: Program(fmt.Sprint(sub.ID), sub.Language, sub.Part, sub.Source)},
		NoCache: sub.Attempt > 1,
	}
	start := time.Now()
	result, err := q.judge(q.judging, task, func(e judge.Event) { q.note(p, e) })
	took := time.Since(start)
	if err != nil {
		result = Failed(sub.Problem, task.Submission, err)
	}
	if result.Verdict == judge.JE && q.open.Err() != nil {
		return // the stop is the likely cause; the next start tries again
	}
	q.retry(work, func() error {
		recorded, err := q.options.Store.Record(work, result)
		if recorded {
			q.options.OnRecord(sub.Summary, result, took)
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
