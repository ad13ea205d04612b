package pool

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func newSlot() *atomic.Bool { return new(atomic.Bool) }

func TestCallersShareTheSlots(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := New(3, newSlot)
		var calls [4][30]int
		var wg sync.WaitGroup
		start := time.Now()
		for caller := range calls {
			wg.Go(func() {
				err := p.Each(t.Context(), 30, func(_ context.Context, taken *atomic.Bool, i int) error {
					if taken.Swap(true) {
						t.Error("two calls have one slot")
					}
					calls[caller][i]++
					time.Sleep(time.Second)
					taken.Store(false)
					return nil
				})
				if err != nil {
					t.Error(err)
				}
			})
		}
		wg.Wait()
		for _, counts := range calls {
			for i, n := range counts {
				if n != 1 {
					t.Errorf("item %d was worked on %d times", i, n)
				}
			}
		}
		if took := time.Since(start); took != 40*time.Second {
			t.Errorf("120 s of work on 3 slots took %v on the fake clock", took)
		}
	})
}

func TestFirstErrorStopsTheRest(t *testing.T) {
	failure := errors.New("failure")
	calls := 0
	err := New(1, newSlot).Each(t.Context(), 100, func(context.Context, *atomic.Bool, int) error {
		calls++
		return failure
	})
	if err != failure || calls != 1 {
		t.Errorf("error %v after %d calls", err, calls)
	}
}

func TestEachDoesNotWaitForASlotItNoLongerNeeds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := New(2, newSlot)
		err := p.Do(t.Context(), func(*atomic.Bool) error {
			return p.Each(t.Context(), 5, func(context.Context, *atomic.Bool, int) error { return nil })
		})
		if err != nil {
			t.Error(err)
		}
	})
}
