package fleet

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/semaphore"

	"github.com/gavel/gavel/judge"
)

const (
	// A job goes to another worker once its heartbeats have stopped for ackWait.
	ackWait   = 10 * time.Second
	heartbeat = 2 * time.Second
	// pullTime bounds a request for a job, and so how long a frozen worker still
	// attracts one. Cutting a request short could lose the job that answers it.
	pullTime = time.Second

	// From its suspectTry-th delivery a job runs alone, so that if it is what kills
	// workers it takes no other with it. After maxTries it is a JE.
	suspectTry = 3
	maxTries   = 4
)

// Worker takes jobs from the broker and judges them.
type Worker struct {
	broker *Broker
	self   hello
	grade  grader

	busy, judged atomic.Int32
	// greet asks for a hello before the next is due.
	greet chan struct{}
}

type grader func(context.Context, job, func(judge.Event)) (judge.Result, error)

// NewWorker makes a worker that holds up to seats jobs, in the given languages.
func NewWorker(broker *Broker, engine *judge.Judge, languages []string, seats int) *Worker {
	return newWorker(broker, hello{Sandbox: engine.Sandbox(), Languages: languages, Seats: seats},
		func(ctx context.Context, j job, onEvent func(judge.Event)) (result judge.Result, err error) {
			err = engine.Unpack(ctx, j.Problem, broker, func(p *judge.Problem) error {
				options := judge.GradeOptions{NoCache: j.NoCache, SamplesOnly: j.SamplesOnly, Verbose: j.Verbose, OnEvent: onEvent}
				results, err := engine.Grade(ctx, []judge.Job{{Problem: p, Submission: j.Submission}}, options)
				if err == nil {
					result = results[0]
				}
				return err
			})
			return result, err
		})
}

func newWorker(broker *Broker, self hello, grade grader) *Worker {
	self.Protocol, self.Version, self.ID = protocol, judge.Version(), rand.Text()[:8]
	self.Host, _ = os.Hostname()
	self.Languages = slices.Sorted(slices.Values(self.Languages))
	return &Worker{broker: broker, self: self, grade: grade, greet: make(chan struct{}, 1)}
}

// Run works until ctx ends, and then finishes the jobs that it holds. It fails only
// where the board speaks another protocol.
func (w *Worker) Run(ctx context.Context) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	rollCall, err := w.broker.conn.Subscribe(rollCallSubject, func(*nats.Msg) {
		select {
		case w.greet <- struct{}{}:
		default:
		}
	})
	if err != nil {
		return err
	}
	defer rollCall.Unsubscribe()
	w.broker.log.Info("working", "id", w.self.ID, "jobs", w.self.Seats, "languages", w.self.Languages, "sandbox", w.self.Sandbox, "version", w.self.Version)
	finished, finish := context.WithCancel(context.Background())
	go func() {
		defer finish()
		w.pull(ctx)
	}()
	refusal := w.announce(ctx, finished)
	stop(refusal)
	<-finished.Done()
	return refusal
}

// announce says hello until the worker has finished, or the board turns out to be
// of another protocol.
func (w *Worker) announce(working, finished context.Context) error {
	leaving := working.Done()
	for {
		self := w.self
		self.Busy, self.Judged, self.Leaving = int(w.busy.Load()), int(w.judged.Load()), working.Err() != nil
		data, _ := json.Marshal(self)
		var board hello
		// With no board there is no answer, and jobs that it left can still be done.
		if answer, err := w.broker.conn.Request(helloSubject, data, heartbeat); err == nil && json.Unmarshal(answer.Data, &board) == nil && board.Protocol != protocol {
			return fmt.Errorf("this worker is gavel %s and speaks protocol %d, but the board is gavel %s and speaks protocol %d\n  hint: run the same version on both",
				self.Version, protocol, board.Version, board.Protocol)
		}
		select {
		case <-finished.Done():
			return nil
		case <-leaving:
			leaving = nil
		case <-w.greet:
		case <-time.After(heartbeat):
		}
	}
}

// pull asks for one job whenever a seat is free, and returns when all are free again.
func (w *Worker) pull(ctx context.Context) {
	all := int64(w.self.Seats)
	seats := semaphore.NewWeighted(all)
	// Acquire fails only when its context ends.
	defer seats.Acquire(context.Background(), all)
	var queue jetstream.Consumer
	for seats.Acquire(ctx, 1) == nil {
		msg, try, err := w.next(ctx, &queue)
		switch {
		case err != nil:
			seats.Release(1)
		case try < suspectTry || try > maxTries:
			go func() {
				defer seats.Release(1)
				w.serve(ctx, msg, try, func() {})
			}()
		default:
			w.serve(ctx, msg, try, func() { _ = seats.Acquire(context.Background(), all-1) })
			seats.Release(all)
		}
	}
}

// next returns a job, and which delivery of it this is.
func (w *Worker) next(ctx context.Context, queue *jetstream.Consumer) (msg jetstream.Msg, try int, err error) {
	if *queue == nil {
		if *queue, err = w.joinCrew(ctx); err != nil {
			*queue = nil
			pause(ctx, retryPause)
			return nil, 0, err
		}
	}
	if msg, err = (*queue).Next(jetstream.FetchMaxWait(pullTime)); err != nil {
		// A queue that the broker has lost may look no different from an empty one.
		*queue = nil
		return nil, 0, err
	}
	metadata, err := msg.Metadata()
	if err != nil {
		return nil, 0, err
	}
	return msg, int(metadata.NumDelivered), nil
}

func (w *Worker) joinCrew(ctx context.Context) (jetstream.Consumer, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	crew := w.self.crew()
	queue, err := w.broker.js.Consumer(ctx, jobStream, crew)
	if errors.Is(err, jetstream.ErrConsumerNotFound) {
		return w.broker.js.CreateOrUpdateConsumer(ctx, jobStream, jetstream.ConsumerConfig{
			Durable:       crew,
			FilterSubject: jobSubject + crew + ".*",
			AckPolicy:     jetstream.AckExplicitPolicy,
			AckWait:       ackWait,
			MaxAckPending: -1,
			MaxWaiting:    1 << 14,
		})
	}
	return queue, err
}
