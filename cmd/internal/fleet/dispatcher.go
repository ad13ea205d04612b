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
	"github.com/gavel/gavel/judge"
)

// Dispatcher is the board's side of the fleet. It is a queue.Fleet.
type Dispatcher struct {
	broker  *Broker
	engine  *judge.Judge
	roster  *roster
	waiting prometheus.Histogram

	mu      sync.Mutex
	errands map[string]*errand
	packs   map[string]*pack
	// lastWait is how long the task that started last had waited for a worker.
	lastWait time.Duration
}

// NewDispatcher listens until the broker is closed. The engine runs generators and
// references, and no submission.
func NewDispatcher(broker *Broker, engine *judge.Judge) (*Dispatcher, error) {
	d := &Dispatcher{
		broker: broker, engine: engine, roster: newRoster(), waiting: newWaitHistogram(),
		errands: map[string]*errand{}, packs: map[string]*pack{},
	}
	for subject, handler := range map[string]nats.MsgHandler{
		helloSubject:        d.onHello,
		eventSubject + "*":  d.toErrand(eventSubject, (*errand).onProgress),
		resultSubject + "*": d.toErrand(resultSubject, (*errand).onReply),
	} {
		if _, err := broker.conn.Subscribe(subject, handler); err != nil {
			return nil, err
		}
	}
	return d, broker.conn.Publish(rollCallSubject, nil)
}

func (d *Dispatcher) onHello(msg *nats.Msg) {
	var worker hello
	if json.Unmarshal(msg.Data, &worker) != nil {
		return
	}
	if d.roster.hear(worker) {
		log := d.broker.log.With("id", worker.ID, "host", worker.Host, "version", worker.Version)
		switch {
		case worker.Protocol != protocol:
			log.Error("a worker speaks another protocol, and gets no jobs", "protocol", worker.Protocol, "wanted", protocol)
		case worker.Version != judge.Version():
			log.Warn("a worker of another version joined", "board", judge.Version())
		default:
			log.Info("a worker joined", "jobs", worker.Seats, "languages", worker.Languages)
		}
	}
	answer, _ := json.Marshal(hello{Protocol: protocol, Version: judge.Version()})
	_ = msg.Respond(answer) // the worker asks again
}

// toErrand drops what comes for a task that nobody waits for: a repeat, or a late result.
func (d *Dispatcher) toErrand(prefix string, handle func(*errand, *nats.Msg)) nats.MsgHandler {
	return func(msg *nats.Msg) {
		d.mu.Lock()
		e := d.errands[strings.TrimPrefix(msg.Subject, prefix)]
		d.mu.Unlock()
		if e != nil {
			handle(e, msg)
		}
	}
}

// Offers implements queue.Backend.
func (d *Dispatcher) Offers(_ context.Context, language string) bool {
	return d.roster.offers(language)
}

// Accepts implements queue.Backend.
func (d *Dispatcher) Accepts(language string, inFlight int) bool {
	return d.roster.accepts(language, inFlight)
}

// Judge implements queue.Backend. It outlasts any failure of the broker or a worker.
func (d *Dispatcher) Judge(ctx context.Context, task queue.Task, onEvent func(judge.Event)) (judge.Result, error) {
	e := &errand{Dispatcher: d, task: task, onEvent: onEvent, since: time.Now(), replies: make(chan *nats.Msg, 1)}
	d.mu.Lock()
	d.errands[task.ID] = e
	d.mu.Unlock()
	defer func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.errands, task.ID)
	}()
	defer d.roster.release(&e.assignment)
	return e.run(ctx)
}

// Status implements queue.Fleet.
func (d *Dispatcher) Status() queue.FleetStatus {
	status := queue.FleetStatus{Connected: d.broker.conn.IsConnected(), Workers: d.roster.list()}
	d.mu.Lock()
	defer d.mu.Unlock()
	status.LastWait = d.lastWait
	for _, e := range d.errands {
		if !e.started {
			status.Queued++
			status.LongestWait = max(status.LongestWait, time.Since(e.since))
		}
	}
	return status
}
