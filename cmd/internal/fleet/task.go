package fleet

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/gavel/gavel/cmd/internal/board/queue"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge"
)

const (
	// checkEvery is how often a task with no result is looked for on the broker.
	checkEvery = 2 * time.Second
	// maxRepacks is how often pieces may go missing before the task is given up.
	maxRepacks = 3
)

// task is a queue.Task on its way to a worker and back.
type task struct {
	queue.Task
	dispatcher *Dispatcher
	broker     *Broker
	onEvent    func(judge.Event)
	since      time.Time
	replies    chan *nats.Msg
	// started is guarded by the dispatcher's lock.
	started bool

	assignment
	packed  judge.Packed
	repacks int
	// queuedAs is the subject under which the job was last known to be queued.
	queuedAs string
	warned   bool
}

func (t *task) onProgress(msg *nats.Msg) {
	var p progress
	if t.broker.decode(context.Background(), msg.Header, msg.Data, &p) != nil {
		return
	}
	t.dispatcher.markStarted(t)
	if p.Case == nil {
		t.onEvent(judge.Event{Kind: judge.Started})
	} else {
		t.onEvent(judge.Event{Kind: judge.CaseJudged, Case: p.Case, CaseIndex: p.Index})
	}
}

func (t *task) onReply(msg *nats.Msg) {
	select {
	case t.replies <- msg:
	default:
	}
}

// permanentError is one that no retry would mend.
type permanentError struct{ error }

func (t *task) run(ctx context.Context) (judge.Result, error) {
	for {
		result, err := t.step(ctx)
		if result != nil {
			return *result, nil
		}
		if failed, ok := errors.AsType[permanentError](err); ok {
			return judge.Result{}, failed.error
		}
		if err != nil && sleep(ctx, retryPause) {
			t.warn("the broker failed; retrying the task", "error", err)
		}
		if ctx.Err() != nil {
			return judge.Result{}, ctx.Err()
		}
	}
}

// step makes sure that the job is queued, and waits a while for its result.
func (t *task) step(ctx context.Context) (*judge.Result, error) {
	msg, err := t.enqueue(ctx)
	if errors.Is(err, nats.ErrMaxPayload) {
		return nil, permanentError{human.WithHint(err, "raise max_payload in the broker's configuration")}
	} else if err != nil {
		return nil, err
	}
	if msg == nil {
		select {
		case msg = <-t.replies:
		case <-time.After(checkEvery):
			return nil, nil
		case <-ctx.Done():
			return nil, nil
		}
	}
	var answer reply
	if err := t.broker.decode(ctx, msg.Header, msg.Data, &answer); errors.Is(err, errBroker) {
		return nil, err
	} else if err != nil {
		// Judging again gives a result that can be read.
		answer = reply{Error: err.Error(), Missing: true}
	}
	switch {
	case answer.Result != nil:
		answer.Result.Checkpoint = answer.Checkpoint
		return answer.Result, nil
	case !answer.Missing:
		return nil, permanentError{errors.New(answer.Error)}
	case t.repacks == maxRepacks:
		return nil, permanentError{human.WithHint(errors.New(answer.Error), "the broker keeps losing the problem; its max_file_store may be too small")}
	}
	if err := remove(ctx, t.broker.results, resultSubject+t.ID); err != nil {
		return nil, err
	}
	// The same reply may have come both ways.
	select {
	case <-t.replies:
	default:
	}
	t.repacks++
	t.packed = judge.Packed{}
	return nil, nil
}

// enqueue is ensureQueued for a broker that may be full. Another task may be what fills
// it, or old problems: only a task that fails alone on a cleared broker is too large.
func (t *task) enqueue(ctx context.Context) (*nats.Msg, error) {
	msg, err := func() (*nats.Msg, error) {
		t.dispatcher.storage.RLock()
		defer t.dispatcher.storage.RUnlock()
		return t.ensureQueued(ctx)
	}()
	if !isFull(err) {
		return msg, err
	}
	t.dispatcher.storage.Lock()
	defer t.dispatcher.storage.Unlock()
	for range 2 {
		if msg, err = t.ensureQueued(ctx); !isFull(err) {
			return msg, err
		}
		if err := t.broker.clear(ctx); err != nil {
			return nil, err
		}
	}
	if t.packed.Hash != "" || t.Input != nil {
		return nil, permanentError{errFull("this job", err)}
	}
	// The error is not wrapped, so that later tasks do not clear the broker for it.
	err = errors.New(errFull("the cases of "+t.Problem.Slug, err).Error())
	t.dispatcher.packOf(t.Problem).refuse(err)
	return nil, permanentError{err}
}

// withdrawRun takes a run that nobody waits for any more from its queue. A submission's
// job stays, for the board's next start.
func (t *task) withdrawRun(ctx context.Context) {
	if ctx.Err() != nil && t.queuedAs != "" && (t.SamplesOnly || t.Input != nil) {
		_ = remove(context.WithoutCancel(ctx), t.broker.jobs, t.queuedAs) // at worst it is judged for nothing
	}
}

// ensureQueued returns the task's reply if the broker has one, as it may from before
// the board's restart. Otherwise it leaves the job in the queue of a group that can run it.
func (t *task) ensureQueued(ctx context.Context) (_ *nats.Msg, err error) {
	if t.packed.Hash == "" {
		if t.packed, err = t.dispatcher.pack(ctx, t.Task, t.repacks > 0); err != nil && !errors.Is(err, errBroker) {
			return nil, permanentError{err}
		} else if err != nil {
			return nil, err
		}
	}
	languages := append([]string{t.Submission.Language}, t.packed.Languages...)
	t.dispatcher.registry.assign(&t.assignment, t.Priority, languages)
	subject, queued := jobSubject+t.group+"."+t.ID, true
	if t.group == "" {
		t.warn("a task waits for a worker with all its languages", "languages", languages)
	} else if queued, err = t.moveTo(ctx, subject); err != nil {
		return nil, err
	}
	// A worker stores the result before the job leaves the queue. So in this order,
	// finding neither means that the job is lost.
	stored, err := last(ctx, t.broker.results, resultSubject+t.ID)
	if stored != nil {
		return &nats.Msg{Header: stored.Header, Data: stored.Data}, nil
	}
	if err != nil || queued {
		return nil, err
	}
	customInput := t.Input != nil
	err = t.broker.publish(ctx, subject, job{
		Problem: t.packed.Hash, Submission: t.Submission, Priority: t.Priority, Until: t.Until, Checkpoint: t.Checkpoint,
		NoCache: t.NoCache || customInput, SamplesOnly: t.SamplesOnly, Verbose: t.SamplesOnly || customInput,
	})
	return nil, err
}

// moveTo takes the job from a group that has gone, and says whether it is queued
// under the subject.
func (t *task) moveTo(ctx context.Context, subject string) (queued bool, err error) {
	if t.queuedAs != "" && t.queuedAs != subject {
		if err := remove(ctx, t.broker.jobs, t.queuedAs); err != nil {
			return false, err
		}
	}
	t.queuedAs = subject
	msg, err := last(ctx, t.broker.jobs, subject)
	return msg != nil, err
}

// warn logs once for each task.
func (t *task) warn(message string, args ...any) {
	if !t.warned {
		t.warned = true
		t.broker.log.With("task", t.ID).Warn(message, args...)
	}
}
