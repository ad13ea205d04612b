package timelimit

import (
	"testing"
	"time"

	"github.com/gavel/gavel/judge/internal/spec"
)

func TestDerive(t *testing.T) {
	timing := spec.Timing{Multiplier: 2, Steps: []time.Duration{time.Second}}
	if _, got := derive(timing, timed{"x", "secret/a/2", 610 * time.Millisecond}); got != "2 × 0.610s (x on secret/a/2) = 1.220s, rounded up to a multiple of 1s" {
		t.Error(got)
	}
	timing.Multiplier = 5
	for cpu, want := range map[time.Duration]time.Duration{0: time.Second, 400 * time.Millisecond: 2 * time.Second, 401 * time.Millisecond: 3 * time.Second} {
		if got, _ := derive(timing, timed{cpu: cpu}); got != want {
			t.Errorf("%v gives %v, want %v", cpu, got, want)
		}
	}
}
