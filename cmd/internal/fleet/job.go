package fleet

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/gavel/gavel/internal/panics"
	"github.com/gavel/gavel/judge"
)

const (
	// From try isolatedTry on, a job runs alone, so that if it is what kills workers it
	// takes no other job with it. After maxTries it is a JE.
	isolatedTry = 3
	maxTries    = 4

	// maxRefusals of a result by a full broker leave the board time to clear it twice.
	// After that the result itself is too large.
	maxRefusals = int(3 * checkEvery / retryPause)

	// shutdownTimeout is how long a worker that is stopping tries to store a result.
	shutdownTimeout = 20 * time.Second
)

// serve judges one delivery of a job and stores the reply. It goes on after working ends,
// unless the job is idle.
func (w *Worker) serve(working context.Context, msg jetstream.Msg, priority judge.Priority) {
	ctx, done := context.WithCancel(context.Background())
	defer done()
	go func() {
		for sleep(ctx, heartbeat) {
			_ = msg.InProgress() // if it is lost, the job is at worst judged twice
		}
	}()
	if priority == judge.Idle {
		defer context.AfterFunc(working, done)()
	} else {
		w.busy.Add(1)
		defer w.busy.Add(-1)
	}
	task := msg.Subject()[strings.LastIndexByte(msg.Subject(), '.')+1:]
	w.starting.Lock()
	try, err := w.startTry(ctx, msg, task)
	if try >= isolatedTry && try <= maxTries {
		w.running.Wait()
		defer w.starting.Unlock()
	} else {
		w.running.Add(1)
		defer w.running.Done()
		w.starting.Unlock()
	}
	log := w.broker.log.With("task", task, "try", try)
	if try > 1 {
		// It may be only the acknowledgement that was lost.
		if stored, _ := last(ctx, w.broker.results, resultSubject+task); stored != nil {
			_ = msg.Ack()
			return
		}
	}
	var answer reply
	if err == nil {
		log.Debug("started")
		answer, err = w.answer(ctx, msg, task, try)
	}
	if err != nil {
		log.Warn("leaving the job to another try", "error", err)
		_ = msg.NakWithDelay(retryPause)
		return
	}
	if err := w.store(working, task, answer); err != nil {
		log.Error("could not store the result", "error", err)
		return
	}
	_ = msg.Ack()
	if priority != judge.Idle {
		w.judged.Add(1)
	}
	if answer.Result != nil {
		log.Info("judged", "problem", answer.Result.Problem, "verdict", answer.Result.Verdict)
	} else {
		log.Warn("could not judge", "error", answer.Error)
	}
}

// startTry records that a try of the job starts, and returns its number.
//
// The broker's count of deliveries will not do. If a redelivery is due when the only
// request for a job has expired or lost its worker, nats-server 2.9 counts it unsent, and
// then sends the queue's latest job again as a first delivery.
func (w *Worker) startTry(ctx context.Context, msg jetstream.Msg, task string) (try int, err error) {
	metadata, err := msg.Metadata()
	if err != nil {
		return 0, err
	}
	for try = 1; try <= maxTries; try++ {
		subject := fmt.Sprintf("%s%s.%d.%d", resultSubject, task, metadata.Sequence.Stream, try)
		if _, err = w.broker.js.Publish(ctx, subject, nil, jetstream.WithExpectLastSequencePerSubject(0)); !hasCode(err, jetstream.JSErrCodeStreamWrongLastSequence) {
			return try, err
		}
	}
	return try, nil
}

// answer fails where another try may do better.
func (w *Worker) answer(ctx context.Context, msg jetstream.Msg, task string, try int) (reply, error) {
	if try > maxTries {
		return reply{Error: fmt.Sprintf("given up: %d workers took this job, and none of them finished it", maxTries)}, nil
	}
	result, err := w.judge(ctx, msg, task)
	_, misread := errors.AsType[protocolError](err)
	switch {
	case err == nil:
		return reply{Result: &result, Checkpoint: result.Checkpoint}, nil
	case errors.Is(err, errMissing):
		return reply{Error: err.Error(), Missing: true}, nil
	case misread || errors.Is(err, panics.Err) || errors.Is(err, judge.ErrInvalid) || try == maxTries:
		return reply{Error: fmt.Sprintf("worker %s on %s: %v", w.self.ID, w.self.Host, err)}, nil
	}
	return reply{}, err
}

func (w *Worker) judge(ctx context.Context, msg jetstream.Msg, task string) (_ judge.Result, err error) {
	defer panics.Recover(&err)
	var j job
	if err := w.broker.decode(ctx, msg.Headers(), msg.Data(), &j); err != nil {
		return judge.Result{}, err
	}
	return w.grade(ctx, j, func(event judge.Event) {
		if event.Kind != judge.Started && event.Kind != judge.CaseJudged {
			return
		}
		if msg, err := w.broker.encode(ctx, eventSubject+task, progress{Case: event.Case, Index: event.CaseIndex}); err == nil {
			_ = w.broker.conn.PublishMsg(msg) // the result repeats what is lost
		}
	})
}

// store waits for the broker for as long as the worker runs, and shutdownTimeout more.
func (w *Worker) store(working context.Context, task string, answer reply) error {
	ctx, giveUp := context.WithCancel(context.Background())
	defer giveUp()
	defer context.AfterFunc(working, func() { time.AfterFunc(shutdownTimeout, giveUp) })()
	for refusals := 0; ; {
		err := w.broker.publish(ctx, resultSubject+task, answer)
		if err == nil || !sleep(ctx, retryPause) {
			return err
		}
		if isFull(err) {
			if refusals++; refusals == maxRefusals {
				answer = reply{Error: errFull("the result", err).Error()}
			}
		}
	}
}
