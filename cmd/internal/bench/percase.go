package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// furtherCase interleaves gavel with sides that each run n cases, and returns the
// time of one case for each, gavel first. Gavel's is the difference between grading
// n+1 cases and grading one, so that it covers loading, checking and reporting.
func (r *rig) furtherCase(source string, n int, others ...side) ([]time.Duration, error) {
	one := r.grading("-j1", "--no-cache", r.problem(1), source)
	many := r.grading("-j1", "--no-cache", r.problem(1+n), source)
	times, err := r.interleave(append([]side{one, many}, others...)...)
	if err != nil {
		return nil, err
	}
	times[1] -= times[0]
	for i := range times {
		times[i] /= time.Duration(n)
	}
	return times[1:], nil
}

func furtherCases(name string, n int, target string) func(*rig) error {
	return func(r *rig) error {
		source := r.program(name)
		run, err := r.plainBuild(source)
		if err != nil {
			return err
		}
		times, err := r.furtherCase(source, n, func() error { return r.plainCases(run, n) })
		if err == nil {
			show("each further case of "+name, faster(times[0], times[1]), target)
		}
		return err
	}
}

func staticC(r *rig) error {
	const n = 1000
	source := r.program("sum.c")
	run, err := r.plainBuild(source)
	if err != nil {
		return err
	}
	binary := run[0]
	peers, sides := []string(nil), []side{r.spawning(n, binary)}
	if bwrap, err := exec.LookPath("bwrap"); err == nil {
		peers = append(peers, "bubblewrap")
		sides = append(sides, r.spawning(n, bwrap, "--unshare-all", "--die-with-parent", "--ro-bind", binary, "/sum", "--tmpfs", "/tmp", "/sum"))
	}
	if r.goJudge != "" {
		judging, err := r.goJudging(n, binary)
		if err != nil {
			return err
		}
		peers, sides = append(peers, "go-judge"), append(sides, judging)
	}
	times, err := r.furtherCase(source, n, sides...)
	if err != nil {
		return err
	}
	show("each further case of sum.c, to a bare spawn", multiple(times[0], times[1]), "at most 2.5× the time")
	for i, peer := range peers {
		show("  the same for "+peer, multiple(times[2+i], times[1]), "")
	}
	return nil
}

// spawning does nothing but start a program and wait for it, n times.
func (r *rig) spawning(n int, args ...string) side {
	inputFile := r.write("input", input(0))
	return func() error {
		stdin, err := os.Open(inputFile)
		if err != nil {
			return err
		}
		defer stdin.Close()
		discard, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		defer discard.Close()
		attributes := &syscall.ProcAttr{Files: []uintptr{stdin.Fd(), discard.Fd(), os.Stderr.Fd()}}
		for range n {
			if _, err := stdin.Seek(0, io.SeekStart); err != nil {
				return err
			}
			pid, err := syscall.ForkExec(args[0], args, attributes)
			if err != nil {
				return err
			}
			var status syscall.WaitStatus
			if _, err := syscall.Wait4(pid, &status, 0, nil); err != nil || status != 0 {
				return fmt.Errorf("%v: status %d, error %v", args, status, err)
			}
		}
		return nil
	}
}

func compileAndGrade(name, target string) func(*rig) error {
	return func(r *rig) error {
		problem := r.problem(1)
		times, err := r.interleave(
			func() error { return r.grading(problem, r.program(name))() },
			func() error { return r.plainGrade(r.program(name), 1) })
		if err == nil {
			show("compile and grade "+name, faster(times[0], times[1]), target)
		}
		return err
	}
}
