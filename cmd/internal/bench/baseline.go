package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// plainBuild compiles a source as a script would, and returns the command that runs it.
func (w *workspace) plainBuild(source string) (run []string) {
	binary := filepath.Join(w.dir, "plain-"+filepath.Base(filepath.Dir(source)))
	switch filepath.Ext(source) {
	case ".c":
		w.output(w.command("gcc", "-O2", "-static", "-o", binary, source))
	case ".cpp":
		w.output(w.command("g++", "-O2", "-o", binary, source))
	case ".java":
		w.output(w.command("javac", "-d", binary, source))
		return []string{"java", "-cp", binary, "Main"}
	case ".py":
		return []string{w.python(), source}
	default:
		// For TypeScript the baseline is the same program with its types already stripped.
		return []string{"node", w.program("sum.js")}
	}
	return []string{binary}
}

// plainCases runs the command on n cases, uncontained, and compares its output.
func (w *workspace) plainCases(run []string, n int) {
	for i := range n {
		cmd := w.command(run...)
		cmd.Stdin = strings.NewReader(input(i))
		if got := w.output(cmd); got != answer(i) {
			w.cancel(fmt.Errorf("%v printed %q for %q", run, got, input(i)))
		}
	}
}

// spawning does nothing but start a program and wait for it, n times.
func (w *workspace) spawning(n int, args ...string) func() {
	inputFile := w.write("input", input(0))
	return func() {
		stdin, err := os.Open(inputFile)
		w.check(err)
		defer stdin.Close()
		discard, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
		w.check(err)
		defer discard.Close()
		attributes := &syscall.ProcAttr{Files: []uintptr{stdin.Fd(), discard.Fd(), os.Stderr.Fd()}}
		for range n {
			if _, err := stdin.Seek(0, io.SeekStart); !w.check(err) {
				return
			}
			pid, err := syscall.ForkExec(args[0], args, attributes)
			if !w.check(err) {
				return
			}
			var status syscall.WaitStatus
			if _, err := syscall.Wait4(pid, &status, 0, nil); err != nil || status != 0 {
				w.cancel(fmt.Errorf("%v: status %d, error %v", args, status, err))
			}
		}
	}
}
