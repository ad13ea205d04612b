package queue

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/gavel/gavel/judge"
)

// ErrStopping says that a run was given up because the queue is stopping.
var ErrStopping = errors.New("the board is restarting")

// Run judges a task in the user's turn, ahead of their own submissions, and
// records nothing. It sets the task's ID and problem.
func (q *Queue) Run(ctx context.Context, user int64, problem string, task Task) (judge.Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var result judge.Result
	var err error
	done := make(chan struct{})
	t := &ticket{lane: user, language: task.Submission.Language, problem: problem, run: func(p *judge.Problem) {
		task.ID, task.Problem = "r"+rand.Text(), p
		result, err = q.judge(ctx, task, func(judge.Event) {})
		close(done)
	}}
	q.update(func() { q.lanes.add(t, true) })
	defer q.update(func() { q.lanes.remove(t) })

	select {
	case <-done:
		return result, err
	case <-ctx.Done():
		return judge.Result{}, ctx.Err()
	case <-q.open.Done():
		return judge.Result{}, ErrStopping
	}
}

// Preview judges a stored submission as a rejudge would, and records nothing.
func (q *Queue) Preview(ctx context.Context, id int64) (judge.Result, error) {
	if err := ctx.Err(); err != nil {
		return judge.Result{}, err
	}
	sub, err := q.options.Store.Submission(id)
	if err != nil {
		return judge.Result{}, err
	}
	task := Task{Job: judge.Job{Submission: Program(fmt.Sprint(id), sub.Language, sub.Part, sub.Source)}, NoCache: true}
	result, err := q.Run(ctx, rejudgeLane, sub.Problem, task)
	if err != nil && ctx.Err() == nil && !errors.Is(err, ErrStopping) {
		return Failed(sub.Problem, task.Submission, err), nil
	}
	return result, err
}
