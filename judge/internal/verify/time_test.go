package verify

import (
	"testing"
	"time"

	"github.com/gavel/gavel/judge/internal/spec"
)

func TestTimeRule(t *testing.T) {
	rule := spec.Timing{Multiplier: 2, Margin: 1.5, Steps: []time.Duration{time.Second, 500 * time.Millisecond, 100 * time.Millisecond}}
	run := func(millis, factor float64, stopped bool) *TimedRun {
		return &TimedRun{CPUMillis: millis, TimeFactor: factor, Stopped: stopped}
	}
	for _, test := range []struct {
		limit               float64
		accepted, tooSlow   *TimedRun
		summary, arithmetic string
	}{
		{1000, run(400, 4, false), run(2000, 1, true),
			"ok: 1 s fits; the margin is over 20×", "2 × 100 ms = 200 ms ≤ limit ≤ 2 s / 1.5 = 1.33 s; suggested: 1 s"},
		{2000, run(1200, 1, false), nil,
			"advice: 2 s is too tight; no submission is meant to be too slow", "2 × 1.2 s = 2.4 s ≤ limit; suggested: 3 s"},
		{1000, run(120, 1, false), run(1200, 2, false),
			"advice: 1 s is too loose; the margin is 5×", "2 × 120 ms = 240 ms ≤ limit ≤ 600 ms / 1.5 = 400 ms; suggested: 300 ms"},
		{1000, run(600, 1, false), run(1200, 1, false),
			"advice: 1 s is too tight; the margin is 2×", "2 × 600 ms = 1.2 s ≤ limit ≤ 1.2 s / 1.5 = 800 ms; no limit fits"},
	} {
		f := adviseOnLimit(rule, spec.Hints{}, &Timing{LimitMillis: test.limit, SlowestAccepted: test.accepted, FastestTooSlow: test.tooSlow})
		if summary, arithmetic := f.Status+": "+f.Summary, f.Details[len(f.Details)-1]; summary != test.summary || arithmetic != test.arithmetic {
			t.Errorf("got\n%s\n%s\nwant\n%s\n%s", summary, arithmetic, test.summary, test.arithmetic)
		}
	}
}
