// Command bench measures the gavel binary against doing the same work without it.
// Both sides of each comparison take turns within one run, and only their ratio
// means anything. docs/performance.md describes each measurement.
//
// Usage, from the checkout:
//
//	go run ./cmd/internal/bench [-rounds N] [-go-judge 127.0.0.1:5050] [-packages GLOB] [NAME...]
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync"

	"github.com/gavel/gavel/internal/each"
)

type benchmark struct {
	name string
	run  func(*workspace)
	// onRequest leaves it out unless it is named.
	onRequest bool
}

var benchmarks = []benchmark{
	{name: "c", run: staticC},
	{name: "python", run: furtherCases("sum.py", 300, "at least 15× faster")},
	{name: "pypy", run: pypy},
	{name: "javascript", run: furtherCases("sum.js", 40, "at least 3× faster")},
	{name: "typescript", run: furtherCases("sum.ts", 40, "at least 3× faster")},
	{name: "java", run: furtherCases("Main.java", 40, "at least 1.6× faster")},
	{name: "compile-cpp", run: compileAndGrade("sum.cpp", "at least 3.5× faster")},
	{name: "compile-java", run: compileAndGrade("Main.java", "at least 1.5× faster")},
	{name: "class", run: class},
	{name: "jobs", run: twoJobs},
	{name: "scale", run: scale},
	{name: "similar", run: similar},
	{name: "mutate", run: mutants},
	{name: "loops", run: loops, onRequest: true},
	{name: "packages", run: packages, onRequest: true},
	{name: "large", run: largeCase, onRequest: true},
	{name: "steady", run: steady, onRequest: true},
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() error {
	w := &workspace{}
	flag.IntVar(&w.rounds, "rounds", 5, "turns that each side takes")
	flag.StringVar(&w.goJudge, "go-judge", "", "loopback `address` of a running go-judge to compare with")
	flag.StringVar(&w.packages, "packages", "", "`glob` of the ICPC packages to grade beside BAPCtools' bt, which must be on PATH")
	flag.Parse()
	chosen, err := choose(flag.Args())
	if err != nil {
		return err
	}
	if w.rounds < 1 {
		return fmt.Errorf("-rounds must be at least 1")
	}
	if w.dir, err = os.MkdirTemp("", "gavel-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(w.dir)
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	w.ctx, w.cancel = context.WithCancelCause(interrupted)
	w.python = sync.OnceValue(func() string {
		return w.output(w.command("python3", "-c", "import sys; print(sys.executable, end='')"))
	})
	w.setUp()
	for _, b := range chosen {
		if b.run(w); w.ctx.Err() != nil {
			return fmt.Errorf("%s: %w", b.name, context.Cause(w.ctx))
		}
	}
	return nil
}

func choose(names []string) ([]benchmark, error) {
	known := each.Map(benchmarks, func(b benchmark) string { return b.name })
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("no benchmark %q; there are %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(benchmarks, func(b benchmark) bool {
		return !slices.Contains(names, b.name) && (b.onRequest || len(names) > 0)
	}), nil
}
