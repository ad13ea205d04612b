// Package pool limits concurrent builds and runs. It shares a fixed number of slots
// among any number of callers, first come, first served.
package pool

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/gavel/gavel/internal/panics"
)

// turn is how long Each keeps a slot before it queues again. Staying spares a
// sandbox the change from one program to another; leaving keeps callers moving.
const turn = 100 * time.Millisecond

// Pool is safe for concurrent use.
type Pool[Slot any] struct {
	size  int
	queue *semaphore.Weighted

	mu sync.Mutex
	// free is a stack, so that light use keeps to the slots that are warm.
	free []Slot
}

func New[Slot any](size int, newSlot func() Slot) *Pool[Slot] {
	p := &Pool[Slot]{size: size, queue: semaphore.NewWeighted(int64(size))}
	for range size {
		p.free = append(p.free, newSlot())
	}
	return p
}

func (p *Pool[Slot]) Size() int { return p.size }

// Do waits for a slot and calls work with it. Work must not wait for another slot.
func (p *Pool[Slot]) Do(ctx context.Context, work func(Slot) error) error {
	if err := p.queue.Acquire(ctx, 1); err != nil {
		return err
	}
	defer p.queue.Release(1)
	p.mu.Lock()
	slot := p.free[len(p.free)-1]
	p.free = p.free[:len(p.free)-1]
	p.mu.Unlock()
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.free = append(p.free, slot)
	}()
	return panics.Guard(func() error { return work(slot) })
}

// Each calls work for 0 to n-1, starting them in order on as many slots as it can
// get. The first error cancels the rest and is returned.
func (p *Pool[Slot]) Each(ctx context.Context, n int, work func(ctx context.Context, slot Slot, i int) error) error {
	group, working := errgroup.WithContext(ctx)
	// Once all is handed out, those who still wait for a slot must not hold up the end.
	waiting, handedOut := context.WithCancel(working)
	defer handedOut()
	var next atomic.Int64
	takeTurn := func(slot Slot) error {
		for start := time.Now(); time.Since(start) < turn && waiting.Err() == nil; {
			i := int(next.Add(1)) - 1
			if i >= n-1 {
				handedOut()
			}
			if i < n {
				if err := work(working, slot, i); err != nil {
					return err
				}
			}
		}
		return nil
	}
	for range min(n, p.size) {
		group.Go(func() (err error) {
			for err == nil && waiting.Err() == nil {
				// Do itself fails only when waiting ends.
				_ = p.Do(waiting, func(slot Slot) error {
					err = panics.Guard(func() error { return takeTurn(slot) })
					return nil
				})
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
