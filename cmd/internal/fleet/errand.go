package fleet

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/gavel/gavel/cmd/internal/board/queue"
	"github.com/gavel/gavel/judge"
)

const (
	// checkEvery is how often a task with no result is looked for on the broker.
	checkEvery = 2 * time.Second
	// maxRepacks is how often pieces may go missing before the task is given up.
	maxRepacks = 3
)

// errand is one task on its way to a worker and back.
type errand struct {
	*Dispatcher
	task    queue.Task
	onEvent func(judge.Event)
	since   time.Time
	replies chan *nats.Msg
	// started is guarded by the dispatcher's lock.
	started bool

	assignment
	packed  judge.Packed
	repacks int
	// queuedAs is the subject under which the job was last known to be queued.
	queuedAs string
	warned   bool
}

func (e *errand) onProgress(msg *nats.Msg) {
	var p progress
	if e.broker.decode(context.Background(), msg.Header, msg.Data, &p) != nil {
		return
	}
	e.mu.Lock()
	if !e.started {
		e.started, e.lastWait = true, time.Since(e.since)
		e.waiting.Observe(e.lastWait.Seconds())
	}
	e.mu.Unlock()
	if p.Case == nil {
		e.onEvent(judge.Event{Kind: judge.Started})
	} else {
		e.onEvent(judge.Event{Kind: judge.CaseJudged, Case: p.Case, CaseIndex: p.Index})
	}
}

func (e *errand) onReply(msg *nats.Msg) {
	select {
	case e.replies <- msg:
	default:
	}
}

// final is an error that no retry would mend.
type final struct{ error }

func (e *errand) run(ctx context.Context) (judge.Result, error) {
	for {
		result, err := e.step(ctx)
		if result != nil {
			return *result, nil
		}
		if failed, ok := errors.AsType[final](err); ok {
			return judge.Result{}, failed.error
		}
		if err != nil && pause(ctx, retryPause) {
			e.warn("the broker failed a task, which will be tried until it works", "error", err)
			// The next step finds out whether this helped.
			_ = e.broker.makeStreams(ctx)
		}
		if ctx.Err() != nil {
			return judge.Result{}, ctx.Err()
		}
	}
}

// step sees that the job is queued, and waits a while for its result.
func (e *errand) step(ctx context.Context) (*judge.Result, error) {
	msg, err := e.ensureQueued(ctx)
	if err != nil {
		return nil, err
	}
	if msg == nil {
		select {
		case msg = <-e.replies:
		case <-time.After(checkEvery):
			return nil, nil
		case <-ctx.Done():
			return nil, nil
		}
	}
	var answer reply
	if err := e.broker.decode(ctx, msg.Header, msg.Data, &answer); errors.Is(err, errBroker) {
		return nil, err
	} else if err != nil {
		// Judging again gives a result that can be read.
		answer = reply{Error: err.Error(), Missing: true}
	}
	switch {
	case answer.Result != nil:
		return answer.Result, nil
	case !answer.Missing || e.repacks == maxRepacks:
		return nil, final{errors.New(answer.Error)}
	}
	if err := e.broker.remove(ctx, resultStream, resultSubject+e.task.ID); err != nil {
		return nil, err
	}
	// The same reply may have come both ways.
	select {
	case <-e.replies:
	default:
	}
	e.repacks++
	e.packed = judge.Packed{}
	return nil, nil
}

// ensureQueued returns the task's reply if the broker has one, as it may from before
// the board's restart. Otherwise it leaves the job in the queue of a crew that can run it.
func (e *errand) ensureQueued(ctx context.Context) (_ *nats.Msg, err error) {
	if e.packed.Hash == "" {
		if e.packed, err = e.pack(ctx, e.task, e.repacks > 0); err != nil && !errors.Is(err, errBroker) {
			return nil, final{err}
		} else if err != nil {
			return nil, err
		}
	}
	languages := append([]string{e.task.Submission.Language}, e.packed.Languages...)
	e.roster.assign(&e.assignment, languages)
	subject, queued := jobSubject+e.crew+"."+e.task.ID, true
	if e.crew == "" {
		e.warn("a task waits for a worker with all its languages", "languages", languages)
	} else if queued, err = e.moveTo(ctx, subject); err != nil {
		return nil, err
	}
	// A worker stores the result before the job leaves the queue. So in this order,
	// finding neither means that the job is lost.
	stored, err := e.broker.last(ctx, resultStream, resultSubject+e.task.ID)
	if stored != nil {
		return &nats.Msg{Header: stored.Header, Data: stored.Data}, nil
	}
	if err != nil || queued {
		return nil, err
	}
	trying := e.task.Input != nil
	err = e.broker.publish(ctx, subject, job{
		Problem: e.packed.Hash, Submission: e.task.Submission,
		NoCache: e.task.NoCache || trying, SamplesOnly: e.task.SamplesOnly, Verbose: e.task.SamplesOnly || trying,
	})
	if err != nil {
		return nil, fmt.Errorf("queue the job: %w", err)
	}
	return nil, nil
}

// moveTo takes the job from a crew that has gone, and says whether it is queued
// under the subject.
func (e *errand) moveTo(ctx context.Context, subject string) (queued bool, err error) {
	if e.queuedAs != "" && e.queuedAs != subject {
		if err := e.broker.remove(ctx, jobStream, e.queuedAs); err != nil {
			return false, err
		}
	}
	e.queuedAs = subject
	msg, err := e.broker.last(ctx, jobStream, subject)
	return msg != nil, err
}

// warn logs once for each task.
func (e *errand) warn(message string, args ...any) {
	if !e.warned {
		e.warned = true
		e.broker.log.With("task", e.task.ID).Warn(message, args...)
	}
}
