package fleet

import (
	"context"
	"encoding/json"
	"strings"
	"sync"
	"sync/atomic"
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

	health atomic.Pointer[health]
	// storage is held for reading while a task stores anything, and for writing to
	// clear the broker when that is full.
	storage sync.RWMutex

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
	d.health.Store(new(d.probe()))
	go d.monitor()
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

func (d *Dispatcher) Accepts(language string, priority judge.Priority, inFlight int) bool {
	return d.registry.accepts(language, priority, inFlight)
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
	defer t.withdrawRun(ctx)
	return t.run(ctx)
}

// waits leaves out idle tasks, whose wait is no sign of too few workers.
func (t *task) waits() bool { return !t.started && t.Priority != judge.Idle }

func (d *Dispatcher) markStarted(t *task) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if t.waits() {
		t.started, d.lastWait = true, time.Since(t.since)
		d.waiting.Observe(d.lastWait.Seconds())
	}
}

func (d *Dispatcher) Status() queue.FleetStatus {
	found := d.health.Load()
	status := queue.FleetStatus{AtRisk: found.atRisk, Workers: d.registry.list()}
	if !d.broker.conn.IsConnected() {
		status.Trouble = "the broker cannot be reached"
	} else if found.err != nil {
		status.Trouble = found.err.Error()
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	status.LastWait = d.lastWait
	for _, t := range d.tasks {
		if t.waits() {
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
	// refusal says that the problem did not fit the broker at refusedAt.
	refusal   error
	refusedAt time.Time
}

// refusalTTL keeps a problem that does not fit from clearing the broker with each submission.
const refusalTTL = time.Minute

func (p *pack) refuse(err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.packed, p.refusal, p.refusedAt = judge.Packed{}, err, time.Now()
}

func (d *Dispatcher) packOf(problem *judge.Problem) *pack {
	d.mu.Lock()
	defer d.mu.Unlock()
	if p := d.packs[problem.Slug]; p == nil || p.problem != problem {
		d.packs[problem.Slug] = &pack{problem: problem}
	}
	return d.packs[problem.Slug]
}

// pack packs each version of a problem once, and again where a worker has found a
// piece of it missing.
func (d *Dispatcher) pack(ctx context.Context, task queue.Task, again bool) (judge.Packed, error) {
	if task.Input != nil {
		return d.engine.Pack(ctx, task.Problem, d.broker, judge.PackOptions{Input: task.Input, Args: &task.Args})
	}
	p := d.packOf(task.Problem)
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Since(p.refusedAt) < refusalTTL {
		return judge.Packed{}, p.refusal
	}
	if p.packed.Hash == "" || again {
		packed, err := d.engine.Pack(ctx, task.Problem, d.broker, judge.PackOptions{})
		if err != nil {
			return judge.Packed{}, err
		}
		p.packed = packed
	}
	return p.packed, nil
}
