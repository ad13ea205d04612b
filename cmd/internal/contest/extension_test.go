package contest

import (
	"fmt"
	"testing"
	"time"
)

func TestUnrecordedEnd(t *testing.T) {
	for name, c := range map[string]struct {
		teams   int
		first   time.Duration
		outcome Outcome
		want    time.Duration
	}{
		"extended":            {6, 61 * time.Minute, Rejected, 67 * time.Minute},
		"a few late teams":    {4, 61 * time.Minute, Accepted, 0},
		"never judged":        {6, 61 * time.Minute, Pending, 0},
		"practice afterwards": {6, 70 * time.Minute, Accepted, 0},
	} {
		var attempts []Attempt
		for i := range c.teams {
			attempts = append(attempts, Attempt{Team: fmt.Sprint(i), At: c.first + time.Duration(i)*time.Minute, Result: Result{Outcome: c.outcome}})
		}
		if got := UnrecordedEnd(attempts, Rules{Duration: time.Hour}); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
