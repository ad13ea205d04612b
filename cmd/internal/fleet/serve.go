package fleet

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/gavel/gavel/judge"
)

// lastTryTime is how long a worker that is stopping tries to store a result.
const lastTryTime = 20 * time.Second

// serve sees one delivery of a job through, and calls makeRoom before anything else.
// That working ends does not stop it.
func (w *Worker) serve(working context.Context, msg jetstream.Msg, try int, makeRoom func()) {
	ctx, done := context.WithCancel(context.Background())
	defer done()
	go func() {
		for pause(ctx, heartbeat) {
			_ = msg.InProgress() // if it is lost, the job is at worst judged twice
		}
	}()
	makeRoom()
	w.busy.Add(1)
	defer w.busy.Add(-1)
	task := msg.Subject()[strings.LastIndexByte(msg.Subject(), '.')+1:]
	log := w.broker.log.With("task", task, "try", try)
	if try > 1 {
		// It may be only the acknowledgement that was lost.
		if stored, _ := w.broker.last(ctx, resultStream, resultSubject+task); stored != nil {
			_ = msg.Ack()
			return
		}
	}
	log.Debug("started")
	answer, err := w.answer(ctx, msg, task, try)
	if err != nil {
		log.Warn("leaving the job to another try", "error", err)
		// It comes back in the middle of a request for a job, not as one expires.
		_ = msg.NakWithDelay(pullTime + pullTime/2)
		return
	}
	if err := w.store(working, task, answer); err != nil {
		log.Error("could not store the result", "error", err)
		return
	}
	_ = msg.Ack()
	w.judged.Add(1)
	if answer.Result != nil {
		log.Info("judged", "problem", answer.Result.Problem, "verdict", answer.Result.Verdict)
	} else {
		log.Warn("could not judge", "error", answer.Error)
	}
}

// answer fails where another try may do better.
func (w *Worker) answer(ctx context.Context, msg jetstream.Msg, task string, try int) (reply, error) {
	if try > maxTries {
		return reply{Error: fmt.Sprintf("given up: %d workers took this job, and none of them finished it", maxTries)}, nil
	}
	var j job
	var result judge.Result
	err := w.broker.decode(ctx, msg.Headers(), msg.Data(), &j)
	if err == nil {
		result, err = w.grade(ctx, j, func(event judge.Event) { w.tell(ctx, task, event) })
	}
	_, misread := errors.AsType[otherProtocol](err)
	switch {
	case err == nil:
		return reply{Result: &result}, nil
	case errors.Is(err, errMissing):
		return reply{Error: err.Error(), Missing: true}, nil
	case misread || errors.Is(err, judge.ErrInvalid) || try == maxTries:
		return reply{Error: fmt.Sprintf("worker %s on %s: %v", w.self.ID, w.self.Host, err)}, nil
	}
	return reply{}, err
}

// tell sends progress, and does not mind if it is lost.
func (w *Worker) tell(ctx context.Context, task string, event judge.Event) {
	if event.Kind != judge.Started && event.Kind != judge.CaseJudged {
		return
	}
	if msg, err := w.broker.encode(ctx, eventSubject+task, progress{Case: event.Case, Index: event.CaseIndex}); err == nil {
		_ = w.broker.conn.PublishMsg(msg)
	}
}

// store waits for the broker for as long as the worker runs, and a little longer.
func (w *Worker) store(working context.Context, task string, answer reply) error {
	ctx, giveUp := context.WithCancel(context.Background())
	defer giveUp()
	defer context.AfterFunc(working, func() { time.AfterFunc(lastTryTime, giveUp) })()
	for {
		err := w.broker.publish(ctx, resultSubject+task, answer)
		if err == nil || !pause(ctx, retryPause) {
			return err
		}
	}
}
