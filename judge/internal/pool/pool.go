// Package pool shares a fixed number of seats among any number of callers, first
// come, first served.
package pool

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
)

// turn is how long Each keeps a seat before it queues again. Staying spares a
// slot the change from one program to another; leaving keeps callers moving.
const turn = 100 * time.Millisecond

// Pool is safe for concurrent use.
type Pool[Seat any] struct {
	size  int
	queue *semaphore.Weighted

	mu sync.Mutex
	// free is a stack, so that light use keeps to the seats that are warm.
	free []Seat
}

// New makes a pool of size seats.
func New[Seat any](size int, newSeat func() Seat) *Pool[Seat] {
	p := &Pool[Seat]{size: size, queue: semaphore.NewWeighted(int64(size))}
	for range size {
		p.free = append(p.free, newSeat())
	}
	return p
}

// Size returns the number of seats.
func (p *Pool[Seat]) Size() int { return p.size }

// Do waits for a seat and calls work with it. Work must not wait for another seat.
func (p *Pool[Seat]) Do(ctx context.Context, work func(Seat) error) error {
	if err := p.queue.Acquire(ctx, 1); err != nil {
		return err
	}
	defer p.queue.Release(1)
	p.mu.Lock()
	seat := p.free[len(p.free)-1]
	p.free = p.free[:len(p.free)-1]
	p.mu.Unlock()
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.free = append(p.free, seat)
	}()
	return work(seat)
}

// Each calls work for 0 to n-1, starting them in order on as many seats as it can
// get. The first error cancels the rest and is returned.
func (p *Pool[Seat]) Each(ctx context.Context, n int, work func(ctx context.Context, seat Seat, i int) error) error {
	group, working := errgroup.WithContext(ctx)
	// Once all is handed out, those who still wait for a seat must not hold up the end.
	waiting, handedOut := context.WithCancel(working)
	defer handedOut()
	var next atomic.Int64
	takeTurn := func(seat Seat) error {
		for start := time.Now(); time.Since(start) < turn && waiting.Err() == nil; {
			i := int(next.Add(1)) - 1
			if i >= n-1 {
				handedOut()
			}
			if i < n {
				if err := work(working, seat, i); err != nil {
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
				_ = p.Do(waiting, func(seat Seat) error {
					err = takeTurn(seat)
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
