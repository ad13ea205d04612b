package sandbox

import (
	"io"
	"os"
	"slices"
	"syscall"
	"testing"
	"time"
)

// BenchmarkTrivial compares a run of a static C program with a bare spawn and wait.
func BenchmarkTrivial(b *testing.B) {
	program := buildC(b, "#include <unistd.h>\nint main(void) { char b[9]; return write(1, b, read(0, b, 9)) < 0; }")
	compare(b, Command{Args: []string{program}, Readable: []string{program}, Limits: usualLimits}, program)
}

// BenchmarkDynamic does the same for a program that opens its libraries.
func BenchmarkDynamic(b *testing.B) {
	const program = "/bin/cat"
	compare(b, Command{Args: []string{program}, Limits: usualLimits}, program)
}

// BenchmarkPython compares a run from the fork server with a cold, uncontained interpreter.
func BenchmarkPython(b *testing.B) {
	const source = "import sys, collections, heapq, itertools, math, re, functools, bisect, typing\nprint(sum(map(int, input().split())))"
	c := pythonCommand(b, source)
	compare(b, c, c.Args[0], openFile(b, b.TempDir(), "main.py", source))
}

// compare interleaves bursts of both sides, so that they share the machine's load,
// and so that what a slot does after a run counts against the next.
func compare(b *testing.B, c Command, bare ...string) {
	const burst = 10
	input := openFile(b, b.TempDir(), "input", "1 2\n")
	c.Stdin.Data, c.Stdout, c.Stderr = []byte("1 2\n"), io.Discard, io.Discard
	for _, level := range levels {
		b.Run(string(level), func(b *testing.B) {
			needLevel(b, level)
			s, err := Open(Config{Level: level, TempDir: b.TempDir()})
			must(b, err)
			defer s.Close()
			slot := s.NewSlot()
			var contained, spawned []time.Duration
			timed := func(times *[]time.Duration, run func()) {
				run()
				start := time.Now()
				for range burst {
					run()
				}
				*times = append(*times, time.Since(start)/burst)
			}
			for b.Loop() {
				timed(&contained, func() {
					if o, err := slot.Run(b.Context(), c); err != nil || !o.OK() {
						b.Fatal(o, err)
					}
				})
				timed(&spawned, func() { spawnBare(b, bare, input) })
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(contained), "µs/run")
			b.ReportMetric(median(spawned), "µs/bare")
			b.ReportMetric(median(contained)/median(spawned), "×bare")
		})
	}
}

func spawnBare(b *testing.B, args []string, input string) {
	stdin, err := syscall.Open(input, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	must(b, err)
	defer syscall.Close(stdin)
	null, err := syscall.Open(os.DevNull, syscall.O_WRONLY|syscall.O_CLOEXEC, 0)
	must(b, err)
	defer syscall.Close(null)
	pid, err := syscall.ForkExec(args[0], args, &syscall.ProcAttr{Files: []uintptr{uintptr(stdin), uintptr(null), uintptr(null)}})
	must(b, err)
	var status syscall.WaitStatus
	for err = syscall.EINTR; err == syscall.EINTR; {
		_, err = syscall.Wait4(pid, &status, 0, nil)
	}
	if err != nil || status != 0 {
		b.Fatal(status, err)
	}
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2]) / float64(time.Microsecond)
}
