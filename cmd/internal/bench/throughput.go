package main

import (
	"fmt"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// tenthOfClass is graded ten times over, in different programs.
var tenthOfClass = slices.Concat(
	slices.Repeat([]string{"sum.py"}, 12), slices.Repeat([]string{"sum.cpp"}, 6), slices.Repeat([]string{"Main.java"}, 2))

// class takes minutes, so it has one round: half of the script, gavel, the other half.
func class(r *rig) error {
	const cases = 30
	problem := r.problem(cases)
	warmUp, _ := r.submissions(slices.Compact(slices.Clone(tenthOfClass)))
	folder, sources := r.submissions(slices.Repeat(tenthOfClass, 10))
	script := func(sources []string) side {
		return func() error {
			var group errgroup.Group
			group.SetLimit(runtime.GOMAXPROCS(0))
			for _, source := range sources {
				group.Go(func() error { return r.plainGrade(source, cases) })
			}
			return group.Wait()
		}
	}
	half, gavel := len(sources)/2, r.grading(problem, folder)
	var times [5]time.Duration
	for i, s := range []side{r.grading(problem, warmUp), script(sources[:half]), gavel, script(sources[half:]), gavel} {
		var err error
		if times[i], err = s.timed(); err != nil {
			return err
		}
	}
	show("a class of 200 on 30 cases", faster(times[2], times[1]+times[3]), "at least 3× faster")
	show("that class again", faster(times[4], times[2]), "at least 20× faster")
	return nil
}

func twoJobs(r *rig) error {
	for _, work := range []struct {
		name            string
		programs        []string
		cases           int
		compileEachTime bool
	}{
		{"a class of 20 on 30 cases", tenthOfClass, 30, true},
		{"2,000 cases of sum.c", []string{"sum.c"}, 2000, false},
	} {
		problem := r.problem(work.cases)
		folder, _ := r.submissions(work.programs)
		with := func(jobs string) side {
			return func() error {
				if work.compileEachTime {
					folder, _ = r.submissions(work.programs)
				}
				return r.grading(jobs, "--no-cache", problem, folder)()
			}
		}
		times, err := r.interleave(with("-j2"), with("-j1"))
		if err != nil {
			return err
		}
		show("-j2 against -j1, "+work.name, faster(times[0], times[1]), "at least 1.8× faster")
	}
	return nil
}

func scale(r *rig) error {
	source, thirty := r.program("sum.c"), r.problem(30)
	few, _ := r.submissions(slices.Repeat([]string{"sum.py"}, 10))
	many, _ := r.submissions(slices.Repeat([]string{"sum.py"}, 100))
	times, err := r.interleave(
		r.grading("--no-cache", r.problem(5000), source), r.grading("--no-cache", r.problem(500), source),
		r.grading("--no-cache", thirty, many), r.grading("--no-cache", thirty, few))
	if err != nil {
		return err
	}
	show("5,000 cases against 500", multiple(times[0], times[1]), "at most 11× the time")
	show("100 submissions against 10", multiple(times[2], times[3]), "at most 11× the time")

	folder, _ := r.submissions(slices.Repeat([]string{"sum.c"}, 20))
	peak, err := peakMemory(r.grade("--format", "json", r.problem(5000), folder))
	if err == nil {
		show("100,000 results", fmt.Sprintf("%d MiB resident", peak), "under 200 MiB")
	}
	return err
}
