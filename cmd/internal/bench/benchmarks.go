package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gavel/gavel/judge"
)

// furtherCase interleaves gavel with sides that each run n cases, and returns the
// time of one case for each, gavel first. Gavel's is the difference between grading
// n+1 cases and grading one, so that it covers loading, checking and reporting.
func (w *workspace) furtherCase(args []string, n int, others ...func()) []time.Duration {
	one := w.grading(append([]string{"-j1", "--no-cache", w.problem(1)}, args...)...)
	many := w.grading(append([]string{"-j1", "--no-cache", w.problem(1 + n)}, args...)...)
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
		times := w.furtherCase([]string{source}, n, func() { w.plainCases(run, n) })
		w.show("each further case of "+name, faster(times[0], times[1]), target)
	}
}

// pypy grades from a workspace whose languages.toml gives .py to PyPy.
func pypy(w *workspace) {
	const n = 150
	source := w.program("sum.py")
	workspace := filepath.Dir(w.write("pypy/languages.toml", "format = 1\n[pypy]\nrank = 0\n"))
	times := w.furtherCase([]string{"-C", workspace, source}, n, func() { w.plainCases([]string{"pypy3", source}, n) })
	w.show("each further case of sum.py in PyPy", faster(times[0], times[1]), "")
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
	times := w.furtherCase([]string{source}, n, sides...)
	w.show("each further case of sum.c, to a bare spawn", multiple(times[0], times[1]), "at most 1.4× the time")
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
	w.show("a class of 200 on 30 cases", faster(first, baseline), "at least 5× faster")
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

// largeCase has 1 GiB of input, of output and of answer.
func largeCase(w *workspace) {
	source := w.programIn("large", "cat.c", 0)
	problem := w.write("large/problem.toml", "reference = 'cat.c'\nlimits = { time = 20, output = '2GiB' }\n[[case]]\nname = 'large'\ninput_file = 'large.in'")
	file, err := os.Create(filepath.Join(w.dir, "large/large.in"))
	w.check(err)
	defer file.Close()
	mebibyte := strings.Repeat("1234567 7654321\n", 1<<16)
	for range 1 << 10 {
		_, err := file.WriteString(mebibyte)
		w.check(err)
	}
	w.show("regen a case of 1 GiB", w.peakMemory(w.gavel("regen", problem)), "under 100 MiB")
	w.show("grade a case of 1 GiB", w.peakMemory(w.grade(problem, source)), "under 100 MiB")
}

// steady fails unless programs a little under and a little over the limit get the
// same verdict every time, with more jobs than CPUs.
func steady(w *workspace) {
	const runs, limitMillis = 200, 500
	problem := w.problem(runs, fmt.Sprintf("limits.time = '%dms'", limitMillis))
	expect := func(percent int, want judge.Verdict) {
		source := w.programIn(w.folder("burn"), "burn.c", limitMillis*percent/100)
		result := w.results("-j8", "--no-cache", problem, source)[0]
		cases := slices.DeleteFunc(result.Cases, func(c judge.CaseResult) bool { return c.Verdict != want })
		w.show(fmt.Sprintf("%d%% of the time limit, at -j8", percent), fmt.Sprintf("%s in %d of %d runs", want, len(cases), runs), "all")
		if len(cases) != runs {
			w.cancel(fmt.Errorf("%d runs got another verdict", runs-len(cases)))
		}
	}
	expect(85, judge.AC)
	expect(115, judge.TLE)
}
