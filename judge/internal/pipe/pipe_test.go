package pipe

import (
	"os"
	"sync/atomic"
	"syscall"
	"testing"
)

// An empty pipe that seemed unread would turn a TLE into a WA.
func TestSignalsDoNotMakeAPipeUnread(t *testing.T) {
	p, err := New(nil)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	var done atomic.Bool
	go func() {
		defer done.Store(true)
		for range 100_000 {
			syscall.Kill(os.Getpid(), syscall.SIGURG)
		}
	}()
	for !done.Load() {
		if p.Unread() {
			t.Fatal("an empty pipe has bytes to read")
		}
	}
	if p.Offer(); !p.Unread() {
		t.Error("the offer is not there to read")
	}
}
