package fleet

import (
	"context"
	"encoding/json"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/gavel/gavel/cmd/internal/board/queue"
	"github.com/gavel/gavel/internal/panics"
	"github.com/gavel/gavel/judge"
)

// Dispatcher is the board's side of the fleet. It is a queue.Fleet.
type Dispatcher struct {
	broker   *Broker
	engine   *judge.Judge
	registry *registry
	waiting  prometheus.Histogram

	mu    sync.Mutex
	tasks map[string]*task
	packs map[string]*pack
	// lastWait is how long the task that started last had waited for a worker.
	lastWait time.Duration
}

// NewDispatcher listens until the broker is closed. The engine runs generators and
// references, and no submission.
func NewDispatcher(broker *Broker, engine *judge.Judge) (*Dispatcher, error) {
	d := &Dispatcher{
		broker: broker, engine: engine, registry: newRegistry(), waiting: prometheus.NewHistogram(waitHistogram),
		tasks: map[string]*task{}, packs: map[string]*pack{},
	}
	for subject, handler := range map[string]nats.MsgHandler{
		helloSubject:        d.onHello,
		eventSubject + "*":  d.toTask(eventSubject, (*task).onProgress),
		resultSubject + "*": d.toTask(resultSubject, (*task).onReply),
	} {
		if _, err := broker.conn.Subscribe(subject, handler); err != nil {
			return nil, err
		}
	}
	return d, broker.conn.Publish(helloRequestSubject, nil)
}

func (d *Dispatcher) onHello(msg *nats.Msg) {
	var worker hello
	if json.Unmarshal(msg.Data, &worker) != nil {
		return
	}
	if d.registry.update(worker) {
		log := d.broker.log.With("id", worker.ID, "host", worker.Host, "version", worker.Version)
		switch {
		case worker.Protocol != protocol:
			log.Error("a worker speaks another protocol, and gets no jobs", "protocol", worker.Protocol, "wanted", protocol)
		case worker.Version != judge.Version():
			log.Warn("a worker of another version joined", "board", judge.Version())
		default:
			log.Info("a worker joined", "jobs", worker.Slots, "languages", worker.Languages)
		}
	}
	answer, _ := json.Marshal(hello{Protocol: protocol, Version: judge.Version()})
	_ = msg.Respond(answer) // the worker asks again
}

// toTask drops what comes for a task that nobody waits for: a repeat, or a late result.
func (d *Dispatcher) toTask(prefix string, handle func(*task, *nats.Msg)) nats.MsgHandler {
	return func(msg *nats.Msg) {
		d.mu.Lock()
		t := d.tasks[strings.TrimPrefix(msg.Subject, prefix)]
		d.mu.Unlock()
		if t != nil {
			handle(t, msg)
		}
	}
}

func (d *Dispatcher) Offers(_ context.Context, language string) bool {
	return d.registry.offers(language)
}

func (d *Dispatcher) Accepts(language string, inFlight int) bool {
	return d.registry.accepts(language, inFlight)
}

// Judge implements queue.Backend. It outlasts any failure of the broker or a worker.
func (d *Dispatcher) Judge(ctx context.Context, given queue.Task, onEvent func(judge.Event)) (_ judge.Result, err error) {
	defer panics.Recover(&err)
	t := &task{Task: given, dispatcher: d, broker: d.broker, onEvent: onEvent, since: time.Now(), replies: make(chan *nats.Msg, 1)}
	d.mu.Lock()
	d.tasks[t.ID] = t
	d.mu.Unlock()
	defer func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.tasks, t.ID)
	}()
	defer d.registry.release(&t.assignment)
	return t.run(ctx)
}

func (d *Dispatcher) markStarted(t *task) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !t.started {
		t.started, d.lastWait = true, time.Since(t.since)
		d.waiting.Observe(d.lastWait.Seconds())
	}
}

func (d *Dispatcher) Status() queue.FleetStatus {
	status := queue.FleetStatus{Connected: d.broker.conn.IsConnected(), Workers: d.registry.list()}
	d.mu.Lock()
	defer d.mu.Unlock()
	status.LastWait = d.lastWait
	for _, t := range d.tasks {
		if !t.started {
			status.Queued++
			status.LongestWait = max(status.LongestWait, time.Since(t.since))
		}
	}
	return status
}

// pack is one version of a problem, as stored in the object store. The board loads
// a problem anew whenever it changes, so the pointer tells versions apart.
type pack struct {
	problem *judge.Problem

	mu     sync.Mutex
	packed judge.Packed
}

// pack packs each version of a problem once, and again where a worker has found a
// piece of it missing.
func (d *Dispatcher) pack(ctx context.Context, task queue.Task, again bool) (judge.Packed, error) {
	if task.Input != nil {
		return d.engine.Pack(ctx, task.Problem, d.broker, judge.PackOptions{Input: task.Input})
	}
	d.mu.Lock()
	p := d.packs[task.Problem.Slug]
	if p == nil || p.problem != task.Problem {
		p = &pack{problem: task.Problem}
		d.packs[task.Problem.Slug] = p
	}
	d.mu.Unlock()

	p.mu.Lock()
	defer p.mu.Unlock()
	if p.packed.Hash == "" || again {
		packed, err := d.engine.Pack(ctx, task.Problem, d.broker, judge.PackOptions{})
		if err != nil {
			return judge.Packed{}, err
		}
		p.packed = packed
	}
	return p.packed, nil
}
