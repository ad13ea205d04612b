package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge"
)

// mutants times gavel mutate on a Python reference with 30 small cases and a time limit of 10 s.
func mutants(w *workspace) {
	folder := w.folder("problem")
	w.programIn(folder, "stats.py", 0)
	problem := w.programIn(folder, "stats.toml", 0)
	w.output(w.gavel("regen", problem))
	var found judge.Mutated
	took := w.interleave(func() { found = w.mutate(problem, "--mutants", "100") })[0]
	if len(found.Mutants) != 100 {
		w.cancel(fmt.Errorf("there are %d mutants", len(found.Mutants)))
	}
	w.show("mutate, 100 Python mutants on 30 cases", brief(took), "under 30 s on two cores")

	// Two solutions have one mutant for each flag, which loops in one and fails at once in the other.
	const flags = 20
	sum := w.problem(30, `limits.time = "10s"`)
	flagged := func(body string) string {
		lines := strings.Repeat("stuck = False\nwhile stuck: "+body+"\n", flags)
		return w.write(filepath.Join(w.folder("program"), "sum.py"), lines+"print(sum(map(int, input().split())))\n")
	}
	looping, failing := flagged("pass"), flagged("raise SystemExit")
	// All that loop also share half of --time, which is taken from the search.
	mutating := func(source string) func() { return func() { found = w.mutate(sum, source, "-j1", "--time", "0.01") } }
	times := w.interleave(mutating(failing), mutating(looping), w.grading("-j1", "--no-cache", sum, looping))
	if stopped := each.Count(found.Mutants, func(m judge.Mutant) bool { return m.StoppedMillis > 0 }); stopped != flags {
		w.cancel(fmt.Errorf("%d mutants looped", stopped))
	}
	w.show("  one that loops, to grading the original", multiple((times[1]-times[0])/time.Duration(flags), times[2]), "a few times the time")
}

func (w *workspace) mutate(args ...string) (found judge.Mutated) {
	// The exit code is 1 where a mutant is exposed.
	report, err := w.gavel(append([]string{"mutate", "--format", "json"}, args...)...).Output()
	if json.Unmarshal(report, &found) != nil {
		w.cancel(fmt.Errorf("mutate %v: %w", args, err))
	}
	return found
}
