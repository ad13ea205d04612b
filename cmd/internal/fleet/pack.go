package fleet

import (
	"context"
	"sync"
	"time"

	"github.com/gavel/gavel/cmd/internal/board/queue"
	"github.com/gavel/gavel/judge"
)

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
