package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/gavel/gavel/judge"
)

// eachBackend calls use for a board that judges by itself, and for one with a worker.
// Start starts them, and returns what kills them.
func eachBackend[T interface {
	testing.TB
	Run(string, func(T)) bool
}](t T, binary string, use func(t T, r *fleetProcesses, start func() (kill func()))) {
	for _, name := range []string{"local", "worker"} {
		t.Run(name, func(t T) {
			r := &fleetProcesses{boardProcess: newBoardProcess(t, binary)}
			if name == "worker" {
				r.useBroker()
			}
			r.token = r.addUser("ann")
			use(t, r, func() func() {
				r.start()
				if r.broker == nil {
					return func() { r.stop(syscall.SIGKILL) }
				}
				w := r.worker("-j2")
				return func() {
					r.check(w.Process.Kill())
					r.stop(syscall.SIGKILL)
					r.broker.Wipe()
				}
			})
		})
	}
}

func (r *fleetProcesses) setTimeLimit(seconds float64) {
	saveFile(r.tb, filepath.Join(r.dir, "cases/double/problem.toml"), fmt.Sprintln("limits.time =", seconds)+doubleProblem)
}

// runSamples runs a right program that no cache has seen.
func (r *fleetProcesses) runSamples() {
	source := fmt.Sprint("print(2 * int(input()))  # ", time.Now().UnixNano())
	body, _ := json.Marshal(map[string]string{"problem": "double", "language": "python", "source": source})
	var ran struct{ Result judge.Result }
	if r.api(r.token, "POST", "runs", string(body), &ran); ran.Result.Verdict != judge.AC {
		r.tb.Errorf("the run gave %+v", ran.Result)
	}
}

func (r *fleetProcesses) state(id int64) string {
	var sub struct{ Status, Verdict string }
	r.api(r.token, "GET", fmt.Sprint("submissions/", id), "", &sub)
	return sub.Status + " " + sub.Verdict
}

// Under a limit of ten minutes, whatever waited for a sleeping program would not end in time.
func TestNobodyWaitsForEndlessPrograms(t *testing.T) {
	t.Parallel()
	eachBackend(t, "gavel", func(t *testing.T, r *fleetProcesses, start func() func()) {
		r.setTimeLimit(600)
		kill := start()
		wrong := r.post("double", "import time\nif input() != '2': time.sleep(9999)")
		eventually(t, "the verdict is out", func() bool { return r.state(wrong) == "running WA" })
		if verdict := r.verdict(r.token, r.submit(r.token, "right", 0)); verdict != "AC" {
			t.Errorf("beside the remaining cases, a submission got %q", verdict)
		}
		for i := range 5 {
			r.submit(r.addUser(fmt.Sprint("user", i)), "endless", 9999)
		}
		eventually(t, "the queue is full", func() bool { return r.metric("gavel_queue_in_flight") >= 2 && r.metric("gavel_queue_waiting") > 0 })
		r.runSamples()
		if n := r.metric("gavel_queue_incomplete"); n != 1 {
			t.Errorf("%d submissions have cases left", n)
		}

		kill()
		r.setTimeLimit(0.001)
		defer start()()
		if got := verdicts(r.result(wrong)); got != "WA 0: WA TLE TLE" {
			t.Errorf("after a restart it has %s", got)
		}
	})
}

// BenchmarkRunOnABusyBoard times runs of the samples while others' endless loops fill the
// queue, in time limits. Run it with -benchtime 1x.
func BenchmarkRunOnABusyBoard(b *testing.B) {
	const limit, loops, runs = 2 * time.Second, 12, 9
	eachBackend(b, buildGavel(b), func(b *testing.B, r *fleetProcesses, start func() func()) {
		r.setTimeLimit(limit.Seconds())
		defer start()()
		timeRuns := func(pause time.Duration) (took []time.Duration) {
			for range runs {
				time.Sleep(pause)
				began := time.Now()
				r.runSamples()
				took = append(took, time.Since(began))
			}
			return slices.Sorted(slices.Values(took))
		}
		for b.Loop() {
			idle, own := timeRuns(0), r.token
			for i := range loops {
				r.token = r.addUser(fmt.Sprint("user", time.Now().UnixNano()))
				r.post("double", fmt.Sprintf("while True: pass  # %d %s", i, r.token))
			}
			r.token = own
			busy := timeRuns(limit / 5)
			if r.metric("gavel_queue_waiting") == 0 {
				b.Error("the queue did not stay full")
			}
			b.ReportMetric(idle[runs/2].Seconds()*1000, "idle-median-ms")
			b.ReportMetric(busy[runs/2].Seconds()*1000, "busy-median-ms")
			b.ReportMetric(busy[runs-1].Seconds()/limit.Seconds(), "busy-worst-limits")
		}
		b.ReportMetric(0, "ns/op")
	})
}
