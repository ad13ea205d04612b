package fleet

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/semaphore"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge"
)

const (
	// A job goes to another worker once its heartbeats have stopped for ackWait.
	ackWait   = 10 * time.Second
	heartbeat = 2 * time.Second
	// pullTimeout bounds a request for a job, and so how long a frozen worker may still be
	// sent one. A request is never cancelled, since a job may be on its way.
	pullTimeout = time.Second
)

type Worker struct {
	broker *Broker
	self   hello
	grade  grader

	busy, judged atomic.Int32
	// A job that runs alone waits for those that are running, and holds starting until it ends.
	starting sync.Mutex
	running  sync.WaitGroup
}

type grader func(context.Context, job, func(judge.Event)) (judge.Result, error)

// NewWorker makes a worker that holds up to slots jobs of each priority. Toolchains has the version of
// each language that it takes.
func NewWorker(broker *Broker, engine *judge.Judge, toolchains map[string]string, slots int) *Worker {
	return newWorker(broker, hello{Sandbox: engine.Sandbox(), Languages: slices.Collect(maps.Keys(toolchains)), Toolchains: toolchains, Slots: slots},
		func(ctx context.Context, j job, onEvent func(judge.Event)) (result judge.Result, err error) {
			err = engine.Unpack(ctx, j.Problem, broker, func(p *judge.Problem) error {
				options := judge.GradeOptions{NoCache: j.NoCache, SamplesOnly: j.SamplesOnly, Verbose: j.Verbose, OnEvent: onEvent}
				options.Priority, options.Until, options.Checkpoint = j.Priority, j.Until, j.Checkpoint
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
	self.Protocol, self.Version, self.ID, self.Priorities = protocol, judge.Version(), rand.Text()[:8], true
	self.Host, _ = os.Hostname()
	self.Languages = slices.Sorted(slices.Values(self.Languages))
	return &Worker{broker: broker, self: self, grade: grade}
}

// Run works until ctx ends, and then finishes the jobs that it holds. It fails only
// where the board speaks another protocol.
func (w *Worker) Run(ctx context.Context) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	requests := make(chan *nats.Msg, 16)
	subscription, err := w.broker.conn.ChanSubscribe(helloRequestSubject, requests)
	if err != nil {
		return err
	}
	defer subscription.Unsubscribe()
	w.broker.log.Info("working", "id", w.self.ID, "jobs", w.self.Slots, "languages", w.self.Languages, "sandbox", w.self.Sandbox, "version", w.self.Version)
	finished, finish := context.WithCancel(context.Background())
	go func() {
		defer finish()
		var pulling sync.WaitGroup
		for priority := range priorities {
			pulling.Go(func() { w.pull(ctx, priority) })
		}
		pulling.Wait()
	}()
	refusal := w.announce(ctx, finished, requests)
	stop(refusal)
	<-finished.Done()
	return refusal
}

// announce says hello until the worker has finished, or the board turns out to be
// of another protocol.
func (w *Worker) announce(working, finished context.Context, requests <-chan *nats.Msg) error {
	leaving := working.Done()
	var state stateLog
	for {
		self := w.self
		self.Busy, self.Judged, self.Leaving = int(w.busy.Load()), int(w.judged.Load()), working.Err() != nil
		data, _ := json.Marshal(self)
		var board hello
		answer, err := w.broker.conn.Request(helloSubject, data, heartbeat)
		// Without a board the worker goes on: the jobs that one left can still be done.
		if w.broker.conn.IsConnected() {
			state.update(w.broker.log.With("broker", w.broker.conn.ConnectedAddr()), err,
				"no board is at this broker: start gavel serve with the same --nats, where several URLs must be brokers of one cluster", "found the board")
		}
		if err == nil && json.Unmarshal(answer.Data, &board) == nil && board.Protocol != protocol {
			return human.WithHint(fmt.Errorf("this worker is gavel %s and speaks protocol %d, but the board is gavel %s and speaks protocol %d",
				self.Version, protocol, board.Version, board.Protocol), "run the same version on both")
		}
		select {
		case <-finished.Done():
			return nil
		case <-leaving:
			leaving = nil
		case <-requests:
		case <-time.After(heartbeat):
		}
	}
}

// pull asks for one job whenever a slot is free, and returns when all are free again.
func (w *Worker) pull(ctx context.Context, priority judge.Priority) {
	held := int64(w.self.Slots)
	if priority == judge.Idle {
		// Taking all that the board sends lets a quick one pass the slow ones.
		held *= jobsPerSlot
	}
	slots := semaphore.NewWeighted(held)
	// Acquire fails only when its context ends.
	defer slots.Acquire(context.Background(), held)
	var state stateLog
	for ctx.Err() == nil {
		consumer, err := w.consumer(ctx, priority)
		if ctx.Err() == nil && priority == judge.Normal {
			state.update(w.broker.log, err, "cannot ask the broker for jobs", "asking the broker for jobs again")
		}
		if err != nil {
			sleep(ctx, retryPause)
		}
		// A queue that the broker has lost may look like an empty one, so a request that
		// brings no job is followed by a look at the consumer.
		for err == nil && slots.Acquire(ctx, 1) == nil {
			var msg jetstream.Msg
			msg, err = consumer.Next(jetstream.FetchMaxWait(pullTimeout))
			go func() {
				defer slots.Release(1)
				if msg != nil {
					w.serve(ctx, msg, priority)
				}
			}()
		}
	}
}

// consumer returns the queue of the worker's group, and makes it where it is missing.
func (w *Worker) consumer(ctx context.Context, priority judge.Priority) (jetstream.Consumer, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	group := w.self.group(priority)
	consumer, err := w.broker.jobs.Consumer(ctx, group)
	if errors.Is(err, jetstream.ErrConsumerNotFound) {
		return w.broker.jobs.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
			Durable:       group,
			FilterSubject: jobSubject + group + ".*",
			AckPolicy:     jetstream.AckExplicitPolicy,
			AckWait:       ackWait,
			MaxAckPending: -1,
			MaxWaiting:    1 << 14,
		})
	}
	return consumer, err
}
