package queue

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/judge"
)

// askAgain is how often a backend that accepts nothing is asked again.
const askAgain = 200 * time.Millisecond

// Options configure a Queue. All must be set.
type Options struct {
	Store   *store.Store
	Backend Backend
	// Problem returns the current version of a problem.
	Problem func(slug string) (*judge.Problem, error)
	// OnStart is told how long each task waited in its lane.
	OnStart func(waited time.Duration)
	// OnRecord is called once a result is stored, before those who watch hear of it.
	OnRecord func(submission store.Summary, result judge.Result, took time.Duration)
	Log      *slog.Logger
}

// Queue feeds a Backend. It is safe for concurrent use.
type Queue struct {
	options Options
	// judging ends when tasks in flight are given up, and stopping before that.
	judging  context.Context
	giveUp   context.CancelFunc
	stopping chan struct{}
	wake     chan struct{}
	busy     sync.WaitGroup

	mu    sync.Mutex
	lanes lanes
	live  map[int64]*progress
}

// Start starts a queue, with all that the store has no result for.
func Start(options Options) (*Queue, error) {
	unfinished, err := options.Store.Unfinished()
	if err != nil {
		return nil, err
	}
	q := &Queue{
		options:  options,
		stopping: make(chan struct{}),
		wake:     make(chan struct{}, 1),
		lanes:    lanes{byID: map[int64]*lane{}},
		live:     map[int64]*progress{},
	}
	q.judging, q.giveUp = context.WithCancel(context.Background())
	if len(unfinished) > 0 {
		options.Log.Info("resuming unfinished submissions", "count", len(unfinished))
	}
	q.enqueue(unfinished...)
	q.busy.Go(q.dispatch)
	return q, nil
}

// Stop starts no more tasks, and waits for those in flight until ctx ends. The
// rest stay in the store for the next start.
func (q *Queue) Stop(ctx context.Context) {
	close(q.stopping)
	defer q.giveUp()
	defer context.AfterFunc(ctx, q.giveUp)()
	q.busy.Wait()
}

func (q *Queue) stopped() bool {
	select {
	case <-q.stopping:
		return true
	default:
		return false
	}
}

// Depth returns how many tasks wait, and how many the backend has.
func (q *Queue) Depth() (waiting, inFlight int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.lanes.waiting, q.lanes.inFlight
}

func (q *Queue) nudge() {
	select {
	case q.wake <- struct{}{}:
	default:
	}
}

func (q *Queue) dispatch() {
	ticker := time.NewTicker(askAgain)
	defer ticker.Stop()
	for !q.stopped() {
		if t := q.next(); t != nil {
			q.busy.Go(func() { q.serve(t) })
			continue
		}
		select {
		case <-q.wake:
		case <-ticker.C:
		case <-q.stopping:
		}
	}
}

func (q *Queue) next() *ticket {
	q.mu.Lock()
	defer q.mu.Unlock()
	answers := map[string]bool{}
	return q.lanes.take(func(language string) bool {
		accepted, asked := answers[language]
		if !asked {
			accepted = q.options.Backend.Accepts(language, q.lanes.inFlight)
			answers[language] = accepted
		}
		return accepted
	})
}

func (q *Queue) serve(t *ticket) {
	q.options.OnStart(time.Since(t.since))
	t.run()
	q.mu.Lock()
	q.lanes.finish(t)
	q.mu.Unlock()
	q.nudge()
}
