package icpc

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/gavel/gavel/judge/internal/spec"
)

// Bounds returns the globs of cases on which the submission at a path below
// submissions must be fast enough, and those on which it must be too slow.
func Bounds(pkg *spec.Package, name string) (lower, upper []string) {
	for _, rule := range rulesFor(pkg, name) {
		switch {
		case rule.Untimed:
		case slices.Equal(rule.Required, verdicts{spec.TLE}):
			upper = append(upper, rule.Cases)
		case pkg.Legacy && folderOf(name) != spec.Accepted:
		case rule.Permitted != nil && !slices.Contains(rule.Permitted, spec.TLE):
			lower = append(lower, rule.Cases)
		}
	}
	return lower, upper
}

// Matcher returns whether a case's name matches any of the globs.
func Matcher(globs []string) func(name string) bool {
	var matchers []func(string) bool
	for _, glob := range globs {
		matchers = append(matchers, matcher(glob))
	}
	return func(name string) bool {
		return slices.ContainsFunc(matchers, func(matches func(string) bool) bool { return matches(name) })
	}
}

// Timed is one run that bounds the time limit.
type Timed struct {
	Submission, Case string
	CPU              time.Duration
}

func (t Timed) String() string {
	return fmt.Sprintf("%.3fs (%s on %s)", t.CPU.Seconds(), t.Submission, t.Case)
}

// Derive returns the time limit that the slowest run calls for, and the arithmetic.
func Derive(t spec.Timing, slowest Timed) (limit time.Duration, arithmetic string) {
	needed := time.Duration(math.Round(float64(slowest.CPU) * t.Multiplier))
	limit = max(1, (needed+t.Resolution-1)/t.Resolution) * t.Resolution
	return limit, fmt.Sprintf("%v × %v = %.3fs, rounded up to a multiple of %v", t.Multiplier, slowest, needed.Seconds(), t.Resolution)
}

// Ceiling returns the time that a submission must exceed to count as too slow.
func Ceiling(t spec.Timing, limit time.Duration) time.Duration {
	return time.Duration(float64(limit) * t.Margin)
}
