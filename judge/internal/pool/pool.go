// Package pool limits concurrent builds and runs. It shares a fixed number of slots
// among any number of callers: first come, first served, unless they give a Priority.
package pool

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gavel/gavel/internal/panics"
)

// turn is how long Each keeps a slot before it queues again. Staying spares a
// sandbox the change from one program to another; leaving keeps callers moving.
const turn = 100 * time.Millisecond

// Pool is safe for concurrent use.
type Pool[Slot any] struct {
	size    int
	newSlot func() Slot
	// A token is the right to use a slot. One that comes back goes to a caller who waits on
	// urgent, or else to tokens. Reserve has one more, for urgent callers alone.
	tokens, urgent, reserve chan token
	// idle limits the slots of idle work, so that other work finds one at once.
	idle chan token

	mu sync.Mutex
	// free is a stack, so that light use keeps to the slots that are warm.
	free []Slot
	// active counts the callers between Begin and its end, and joined those of Join.
	active, joined int
	// fewer is closed, and replaced, when either count goes down.
	fewer chan struct{}
}

type token struct{}

func filled(n int) chan token {
	tokens := make(chan token, n)
	for range n {
		tokens <- token{}
	}
	return tokens
}

func New[Slot any](size int, newSlot func() Slot) *Pool[Slot] {
	return &Pool[Slot]{
		size: size, newSlot: newSlot, fewer: make(chan struct{}),
		tokens: filled(size), urgent: make(chan token), reserve: filled(1), idle: filled(max(1, size-1)),
	}
}

func (p *Pool[Slot]) Size() int { return p.size }

// Do waits for a slot and calls work with it. Work must not wait for another slot.
func (p *Pool[Slot]) Do(ctx context.Context, work func(Slot) error) error {
	release, err := p.acquire(ctx)
	if err != nil {
		return err
	}
	defer release()
	p.mu.Lock()
	if len(p.free) == 0 {
		p.free = append(p.free, p.newSlot())
	}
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
	for helper := range min(n, p.size) {
		group.Go(func() (err error) {
			for err == nil && p.await(waiting, func() bool { return helper == 0 || p.joined < p.size }) == nil {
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
