package main

import (
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// tenthOfClass is graded ten times over, in different programs.
var tenthOfClass = slices.Concat(
	slices.Repeat([]string{"sum.py"}, 12), slices.Repeat([]string{"sum.cpp"}, 6), slices.Repeat([]string{"Main.java"}, 2))

// class takes minutes, so it has one round: half of the script, gavel, the other half.
func class(w *workspace) {
	const cases = 30
	problem := w.problem(cases)
	warmUp, _ := w.submissions(slices.Compact(slices.Clone(tenthOfClass)))
	folder, sources := w.submissions(slices.Repeat(tenthOfClass, 10))
	script := func(sources []string) time.Duration {
		var group errgroup.Group
		group.SetLimit(runtime.GOMAXPROCS(0))
		start := time.Now()
		for _, source := range sources {
			group.Go(func() error {
				w.plainCases(w.plainBuild(source), cases)
				return nil
			})
		}
		w.check(group.Wait())
		return time.Since(start)
	}
	w.output(w.grade(problem, warmUp))
	baseline := script(sources[:len(sources)/2])
	first := timed(w.grading(problem, folder))
	baseline += script(sources[len(sources)/2:])
	again := timed(w.grading(problem, folder))
	w.show("a class of 200 on 30 cases", faster(first, baseline), "at least 3× faster")
	w.show("that class again", faster(again, first), "at least 20× faster")
}

func twoJobs(w *workspace) {
	compare := func(name, problem string, folder func() string) {
		with := func(jobs string) func() {
			return func() { w.output(w.grade(jobs, "--no-cache", problem, folder())) }
		}
		times := w.interleave(with("-j2"), with("-j1"))
		w.show("-j2 against -j1, "+name, faster(times[0], times[1]), "at least 1.8× faster")
	}
	compare("a class of 20 on 30 cases", w.problem(30), func() string {
		uncompiled, _ := w.submissions(tenthOfClass)
		return uncompiled
	})
	compiledOnce, _ := w.submissions([]string{"sum.c"})
	compare("2,000 cases of sum.c", w.problem(2000), func() string { return compiledOnce })
}

func scale(w *workspace) {
	source, thirty := w.program("sum.c"), w.problem(30)
	few, _ := w.submissions(slices.Repeat([]string{"sum.py"}, 10))
	many, _ := w.submissions(slices.Repeat([]string{"sum.py"}, 100))
	times := w.interleave(
		w.grading("--no-cache", w.problem(5000), source), w.grading("--no-cache", w.problem(500), source),
		w.grading("--no-cache", thirty, many), w.grading("--no-cache", thirty, few))
	w.show("5,000 cases against 500", multiple(times[0], times[1]), "at most 11× the time")
	w.show("100 submissions against 10", multiple(times[2], times[3]), "at most 11× the time")

	folder, _ := w.submissions(slices.Repeat([]string{"sum.c"}, 20))
	w.show("100,000 results", w.peakMemory(w.grade("--format", "json", w.problem(5000), folder)), "under 200 MiB")
}
