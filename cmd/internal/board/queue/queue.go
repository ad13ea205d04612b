package queue

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/internal/panics"
	"github.com/gavel/gavel/judge"
)

const askAgain = 200 * time.Millisecond

// Problems supplies what tasks are judged on.
type Problems interface {
	// Ready returns the current version of a problem, or nil while its tasks must wait.
	// It must not block. Checked receives a value when it may have a new answer.
	Ready(slug string) *judge.Problem
	Checked() <-chan struct{}
	// Guard is called before a version is used. Afterwards, changed reports whether its
	// files may have changed under that use.
	Guard(version *judge.Problem) (changed func() bool)
}

// Options configure a Queue. All must be set.
type Options struct {
	Store    *store.Store
	Backend  Backend
	Problems Problems
	// Ranked reports whether a problem's scores make a ranking, so that a verdict waits for the score.
	Ranked func(slug string) bool
	// OnStart is told how long each task waited in its lane.
	OnStart func(waited time.Duration)
	// OnRecord is called once a result is stored, before those who watch hear of it.
	OnRecord func(submission store.Summary, result judge.Result, took time.Duration)
	// OnComplete is called likewise once its remaining cases are stored.
	OnComplete func(submission store.Summary)
	Log        *slog.Logger
}

// Queue feeds a Backend. It is safe for concurrent use.
type Queue struct {
	options Options
	// open ends when no more tasks start, and judging when those in flight are given up.
	open, judging context.Context
	close, giveUp context.CancelFunc
	wake          chan struct{}
	busy          sync.WaitGroup

	mu    sync.Mutex
	lanes [judge.Idle + 1]lanes
	live  map[int64]*progress
}

// Start starts a queue, with all that the store has no whole result for.
func Start(options Options) (*Queue, error) {
	unfinished, err := options.Store.Unfinished()
	if err != nil {
		return nil, err
	}
	q := &Queue{options: options, wake: make(chan struct{}, 1), live: map[int64]*progress{}}
	q.open, q.close = context.WithCancel(context.Background())
	q.judging, q.giveUp = context.WithCancel(context.Background())
	if len(unfinished) > 0 {
		options.Log.Info("resuming unfinished submissions", "count", len(unfinished))
	}
	q.Add(unfinished...)
	if err := q.Resume(""); err != nil {
		return nil, err
	}
	q.busy.Go(q.dispatch)
	return q, nil
}

// Stop starts no more tasks, and waits for those in flight until ctx ends. The
// rest stay in the store for the next start.
func (q *Queue) Stop(ctx context.Context) {
	q.close()
	defer q.giveUp()
	defer context.AfterFunc(ctx, q.giveUp)()
	q.busy.Wait()
}

// Depth returns how many tasks wait, and how many the backend has, without idle ones.
func (q *Queue) Depth() (waiting, inFlight int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	normal, urgent := &q.lanes[judge.Normal], &q.lanes[judge.Urgent]
	return normal.waiting + urgent.waiting, normal.inFlight + urgent.inFlight
}

// Incomplete returns how many submissions have a verdict, and cases still to run.
func (q *Queue) Incomplete() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.lanes[judge.Idle].waiting + q.lanes[judge.Idle].inFlight
}

// update changes the lanes under the lock, and has dispatch look at them again.
func (q *Queue) update(change func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	change()
	select {
	case q.wake <- struct{}{}:
	default:
	}
}

func (q *Queue) dispatch() {
	for q.open.Err() == nil {
		if q.startNext() {
			continue
		}
		select {
		case <-q.wake:
		case <-q.options.Problems.Checked():
		case <-time.After(askAgain):
		case <-q.open.Done():
		}
	}
}

func (q *Queue) startNext() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	problem := memoize(q.options.Problems.Ready)
	for _, priority := range []judge.Priority{judge.Urgent, judge.Normal, judge.Idle} {
		ls := &q.lanes[priority]
		accepts := func(inFlight int) func(string) bool {
			return memoize(func(language string) bool { return q.options.Backend.Accepts(language, priority, inFlight) })
		}
		one, two := accepts(ls.inFlight), accepts(ls.inFlight+1)
		t := ls.take(func(t *ticket) bool {
			// The slow lane leaves room for a task that will soon be done.
			crowds := t.lane == slowLane && ls.byID[slowLane].inFlight > 0 && !two(t.language)
			return one(t.language) && !crowds && problem(t.problem) != nil
		})
		if t == nil {
			continue
		}
		q.busy.Go(func() {
			if priority != judge.Idle {
				q.options.OnStart(time.Since(t.since))
			}
			t.run(problem(t.problem))
			q.update(func() { ls.count(t, -1) })
		})
		return true
	}
	return false
}

func memoize[T any](ask func(string) T) func(string) T {
	answers := map[string]T{}
	return func(key string) T {
		answer, asked := answers[key]
		if !asked {
			answer = ask(key)
			answers[key] = answer
		}
		return answer
	}
}

// judge turns a panic of the backend into an error. Otherwise one task would end the
// board, and end it again at each start.
func (q *Queue) judge(ctx context.Context, task Task, onEvent func(judge.Event)) (_ judge.Result, err error) {
	defer panics.Recover(&err)
	return q.options.Backend.Judge(ctx, task, onEvent)
}

var ErrStopping = errors.New("the board is restarting")

// Run judges a task in the user's turn among those of its priority, and records nothing.
// It sets the task's ID and problem.
func (q *Queue) Run(ctx context.Context, user int64, problem string, task Task) (judge.Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var result judge.Result
	var err error
	done := make(chan struct{})
	t := &ticket{priority: task.Priority, lane: user, language: task.Submission.Language, problem: problem, run: func(p *judge.Problem) {
		task.ID, task.Problem = "r"+rand.Text(), p
		result, err = q.judge(ctx, task, func(judge.Event) {})
		close(done)
	}}
	q.update(func() { q.lanes[t.priority].add(t, true) })
	defer q.update(func() { q.lanes[t.priority].remove(t) })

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
