package main

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

// interleave returns the median time of each side of a comparison. A first round,
// which prepares toolchains and warms the page cache, does not count.
func (w *workspace) interleave(sides ...func()) (medians []time.Duration) {
	times := make([][]time.Duration, len(sides))
	for range 1 + w.rounds {
		for i, side := range sides {
			times[i] = append(times[i], timed(side))
		}
	}
	for _, rounds := range times {
		medians = append(medians, slices.Sorted(slices.Values(rounds[1:]))[w.rounds/2])
	}
	return medians
}

// peakMemory runs the command and shows its own peak. The figure of wait4 would be
// that of its largest descendant.
func (w *workspace) peakMemory(cmd *exec.Cmd) string {
	cmd.Stderr = os.Stderr
	if !w.check(cmd.Start()) {
		return ""
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	kib := 0
	for {
		select {
		case err := <-ended:
			w.check(err)
			return fmt.Sprintf("%d MiB resident", kib>>10)
		case <-time.After(5 * time.Millisecond):
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
			if _, peak, ok := strings.Cut(string(status), "VmHWM:"); ok {
				fmt.Sscan(peak, &kib)
			}
		}
	}
}

func (w *workspace) show(work, result, target string) {
	if target != "" {
		target = "target: " + target
	}
	if w.ctx.Err() == nil {
		fmt.Println(strings.TrimSpace(fmt.Sprintf("%-44s %-44s %s", work, result, target)))
	}
}

func faster(took, baseline time.Duration) string {
	return fmt.Sprintf("%.2f× faster (%s against %s)", baseline.Seconds()/took.Seconds(), brief(took), brief(baseline))
}

func multiple(took, baseline time.Duration) string {
	return fmt.Sprintf("%.2f× the time (%s against %s)", took.Seconds()/baseline.Seconds(), brief(took), brief(baseline))
}

func brief(d time.Duration) string {
	if d >= time.Second {
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
	return fmt.Sprintf("%.3g ms", d.Seconds()*1000)
}
