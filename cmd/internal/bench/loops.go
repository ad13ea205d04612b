package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge"
)

// loops grades the class with one in twenty replaced by an endless loop. It takes
// minutes, so it has one round, and each side gets new programs.
func loops(w *workspace) {
	// Without an all-or-nothing group every case scores, and --lazy would run them all.
	problem := w.problem(30, `limits.time = "1s"`, `groups = "auto"`, `group = [{ name = "all", points = 100 }]`)
	right := slices.Repeat(tenthOfClass, 10)
	looping := slices.Clone(right)
	for i := 0; i < len(looping); i += len(tenthOfClass) {
		looping[i] = "loop.py"
	}
	grade := func(names []string, flags ...string) time.Duration {
		folder, _ := w.submissions(names)
		var results []judge.Result
		took := timed(func() { results = w.results(append(flags, problem, folder)...) })
		count := func(v judge.Verdict) int {
			return each.Count(results, func(r judge.Result) bool { return r.Verdict == v })
		}
		if loops := each.Count(names, func(name string) bool { return name == "loop.py" }); count(judge.TLE) != loops || count(judge.AC) != len(names)-loops {
			w.cancel(fmt.Errorf("grade %v: %d got AC and %d TLE", flags, count(judge.AC), count(judge.TLE)))
		}
		return took
	}
	grade(slices.Compact(slices.Clone(tenthOfClass)))
	without, full := grade(right), grade(looping)
	w.show("a class with 5% loops, to one without", multiple(full, without), "")
	for _, flags := range []string{"--lazy", "--max-timeouts 2"} {
		w.show("  with "+flags+", to all its cases", faster(grade(looping, strings.Fields(flags)...), full), "")
	}
}

// results are those of a grade whose submissions may fail.
func (w *workspace) results(args ...string) []judge.Result {
	text, failure := w.grade(append([]string{"--format", "json"}, args...)...).Output()
	var report struct{ Results []judge.Result }
	if json.Unmarshal(text, &report) != nil || len(report.Results) == 0 {
		w.cancel(fmt.Errorf("grade %v: %w", args, failure))
		return []judge.Result{{}}
	}
	return report.Results
}
