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

// Rejudge queues the selected submissions again, and returns how many they are.
func (q *Queue) Rejudge(selection store.Selection) (int, error) {
	work, err := q.options.Store.Rejudge(selection)
	if err != nil {
		return 0, err
	}
	q.enqueue(work...)
	return len(work), nil
}

func (q *Queue) enqueue(work ...store.Work) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, w := range work {
		if earlier := q.live[w.ID]; earlier != nil {
			if earlier.Attempt > w.Attempt {
				continue
			}
			earlier.signal()
		}
		p := &progress{Progress: Progress{Attempt: w.Attempt}}
		q.live[w.ID] = p
		t := &ticket{lane: w.User, language: w.Language, since: time.Now(), run: func() { q.attempt(w, p) }}
		if w.Attempt > 1 {
			t.lane = rejudgeLane
		}
		q.lanes.add(t, false)
	}
	q.nudge()
}

// attempt judges a stored submission and records the result.
func (q *Queue) attempt(work store.Work, p *progress) {
	defer q.forget(work.ID, p)
	var sub store.Submission
	loaded := q.persist(work, func() (err error) {
		sub, err = q.options.Store.Submission(work.ID)
		return err
	})
	if !loaded || sub.Attempt != work.Attempt || sub.Result != nil {
		return
	}
	start := time.Now()
	result := q.judge(sub, p)
	took := time.Since(start)
	if result.Verdict == judge.JE && q.stopped() {
		return // the stop is the likely cause; the next start tries again
	}
	q.persist(work, func() error {
		recorded, err := q.options.Store.Record(work, result)
		if recorded {
			q.options.OnRecord(sub.Summary, result, took)
		}
		return err
	})
}

func (q *Queue) judge(sub store.Submission, p *progress) judge.Result {
	task := Task{
		// The time keeps the ID apart from one that a restored backup gives out again.
		ID:      fmt.Sprintf("s%d-%d-%x", sub.ID, sub.Attempt, sub.Created.UnixMilli()),
		Job:     judge.Job{Submission: Program(fmt.Sprint(sub.ID), sub.Language, sub.Part, sub.Source)},
		NoCache: sub.Attempt > 1,
	}
	var result judge.Result
	var err error
	if task.Problem, err = q.options.Problem(sub.Problem); err == nil {
		result, err = q.options.Backend.Judge(q.judging, task, func(e judge.Event) { q.note(p, e) })
	}
	if err != nil {
		return judge.Result{
			Problem: sub.Problem, Submission: task.Submission.Name, Language: sub.Language,
			Verdict: judge.JE, Message: err.Error(), Cases: []judge.CaseResult{},
		}
	}
	return result
}

// persist calls use until it succeeds or the queue stops, and says which.
func (q *Queue) persist(work store.Work, use func() error) bool {
	for {
		err := use()
		if err == nil {
			return true
		}
		q.options.Log.Error("the store failed", "submission", work.ID, "error", err)
		select {
		case <-time.After(retryPause):
		case <-q.stopping:
			return false
		}
	}
}

// Program makes what the engine grades of the one source text that a board takes.
func Program(name, language, part, source string) judge.Submission {
	return judge.Submission{Name: name, Language: language, Part: part, Files: []judge.File{{Data: []byte(source)}}}
}
