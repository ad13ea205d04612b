package main

import (
	"os/exec"
	"time"
)

// furtherCase interleaves gavel with sides that each run n cases, and returns the
// time of one case for each, gavel first. Gavel's is the difference between grading
// n+1 cases and grading one, so that it covers loading, checking and reporting.
func (w *workspace) furtherCase(source string, n int, others ...func()) []time.Duration {
	one := w.grading("-j1", "--no-cache", w.problem(1), source)
	many := w.grading("-j1", "--no-cache", w.problem(1+n), source)
	times := w.interleave(append([]func(){one, many}, others...)...)
	times[1] -= times[0]
	for i := range times {
		times[i] /= time.Duration(n)
	}
	return times[1:]
}

func furtherCases(name string, n int, target string) func(*workspace) {
	return func(w *workspace) {
		source := w.program(name)
		run := w.plainBuild(source)
		times := w.furtherCase(source, n, func() { w.plainCases(run, n) })
		w.show("each further case of "+name, faster(times[0], times[1]), target)
	}
}

func staticC(w *workspace) {
	const n = 1000
	source := w.program("sum.c")
	binary := w.plainBuild(source)[0]
	peers, sides := []string(nil), []func(){w.spawning(n, binary)}
	if bwrap, err := exec.LookPath("bwrap"); err == nil {
		peers = append(peers, "bubblewrap")
		sides = append(sides, w.spawning(n, bwrap, "--unshare-all", "--die-with-parent", "--ro-bind", binary, "/sum", "--tmpfs", "/tmp", "/sum"))
	}
	if w.goJudge != "" {
		peers, sides = append(peers, "go-judge"), append(sides, w.goJudging(n, binary))
	}
	times := w.furtherCase(source, n, sides...)
	w.show("each further case of sum.c, to a bare spawn", multiple(times[0], times[1]), "at most 2.5× the time")
	for i, peer := range peers {
		w.show("  the same for "+peer, multiple(times[2+i], times[1]), "")
	}
}

func compileAndGrade(name, target string) func(*workspace) {
	return func(w *workspace) {
		problem := w.problem(1)
		times := w.interleave(
			func() { w.output(w.grade(problem, w.program(name))) },
			func() { w.plainCases(w.plainBuild(w.program(name)), 1) })
		w.show("compile and grade "+name, faster(times[0], times[1]), target)
	}
}
