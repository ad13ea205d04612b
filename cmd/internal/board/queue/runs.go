package queue

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/gavel/gavel/judge"
)

// ErrStopping says that a run was given up because the queue is stopping.
var ErrStopping = errors.New("the board is restarting")

// Run judges a task in the user's turn, ahead of their own submissions, and
// records nothing. It sets the task's ID.
func (q *Queue) Run(ctx context.Context, user int64, task Task) (judge.Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	task.ID = "r" + rand.Text()
	var result judge.Result
	var err error
	done := make(chan struct{})
	q.mu.Lock()
	q.lanes.add(&ticket{lane: user, language: task.Submission.Language, since: time.Now(), run: func() {
		defer close(done)
		if err = ctx.Err(); err == nil {
			result, err = q.options.Backend.Judge(ctx, task, func(judge.Event) {})
		}
	}}, true)
	q.mu.Unlock()
	q.nudge()

	select {
	case <-done:
		return result, err
	case <-ctx.Done():
		return judge.Result{}, ctx.Err()
	case <-q.stopping:
		return judge.Result{}, ErrStopping
	}
}
