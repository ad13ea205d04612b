package fleet

import (
	"context"
	"sync"

	"github.com/gavel/gavel/cmd/internal/board/queue"
	"github.com/gavel/gavel/judge"
)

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
