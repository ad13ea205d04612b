package pool

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// call takes steps of n items of a second each, and returns how long it took on the fake clock.
func call(t *testing.T, p *Pool[*atomic.Bool], priority Priority, steps ...int) time.Duration {
	start := time.Now()
	ctx, end, err := p.Begin(t.Context(), priority)
	if err != nil {
		t.Error(err)
		return 0
	}
	defer end()
	defer p.Join(ctx)()
	for _, n := range steps {
		if err := p.Each(ctx, n, func(context.Context, *atomic.Bool, int) error { time.Sleep(time.Second); return nil }); err != nil {
			t.Error(err)
		}
	}
	return time.Since(start)
}

func TestAnUrgentCallerWaitsForOneRunAtMost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := New(2, newSlot)
		var wg sync.WaitGroup
		for range 6 {
			wg.Go(func() { call(t, p, Normal, 30) })
		}
		time.Sleep(time.Second / 4)
		if took := call(t, p, Urgent, 1, 1, 1); took != 3*time.Second {
			t.Errorf("three steps on the reserve took %v", took)
		}
		wg.Go(func() { call(t, p, Urgent, 30) })
		synctest.Wait()
		if took := call(t, p, Urgent, 1, 1, 1); took != 3*time.Second+3*time.Second/4 {
			t.Errorf("with the reserve taken, they took %v", took)
		}
		wg.Wait()
	})
}

func TestIdleWorkDelaysNobody(t *testing.T) {
	for size, want := range map[int]time.Duration{1: 3500 * time.Millisecond, 2: 3 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			p := New(size, newSlot)
			idle := make(chan time.Duration)
			go func() { idle <- call(t, p, Idle, 10) }()
			time.Sleep(time.Second / 2)
			if took := call(t, p, Normal, 1, 1, 1); took != want {
				t.Errorf("on %d slots, three steps took %v", size, took)
			}
			if took := <-idle; took != time.Second/2+want+9*time.Second {
				t.Errorf("on %d slots, the idle work took %v", size, took)
			}
		})
	}
}

func TestASecondSlotIsTakenOnlyWhenNobodyNeedsIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := New(2, newSlot)
		leave := p.Join(t.Context())
		time.AfterFunc(4*time.Second, leave)
		if took := call(t, p, Normal, 10); took != 7*time.Second {
			t.Errorf("four items on one slot and six on two took %v", took)
		}
	})
}
