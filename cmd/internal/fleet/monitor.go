package fleet

import (
	"context"
	"errors"
)

// probeSubject has a token more than a result's subject, so no board takes it for one.
const probeSubject = resultSubject + "probe.board"

// health is what the last probe found.
type health struct {
	// err says why the broker cannot take jobs.
	err    error
	atRisk bool
}

// monitor probes the broker until its connection is closed. Being connected proves
// nothing: the streams may be lost, full or without a leader.
func (d *Dispatcher) monitor() {
	var state stateLog
	for sleep(context.Background(), checkEvery) && !d.broker.conn.IsClosed() {
		found := d.probe()
		// A task that is storing its problem clears up after itself.
		if isFull(found.err) && d.storage.TryLock() {
			_ = d.broker.clear(context.Background()) // the next probe tells whether it helped
			d.storage.Unlock()
		}
		d.health.Store(&found)
		state.update(d.broker.log, found.err, "the broker cannot take jobs", "the broker takes jobs again")
	}
}

// probe makes what is missing, and stores a message.
func (d *Dispatcher) probe() (found health) {
	ctx, cancel := context.WithTimeout(context.Background(), requestTimeout)
	defer cancel()
	if _, found.err = d.broker.openStreams(ctx); found.err == nil {
		found.atRisk, found.err = d.broker.checkReplicas(ctx)
	}
	if found.err == nil {
		_, found.err = d.broker.js.Publish(ctx, probeSubject, nil)
	}
	if isFull(found.err) {
		found.err = errFull("another message", found.err)
	} else if errors.Is(found.err, context.DeadlineExceeded) {
		found.err = errors.New("JetStream does not answer")
	}
	return found
}
