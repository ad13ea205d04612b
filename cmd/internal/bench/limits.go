package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/judge"
)

// peakMemory runs the command and returns its own peak in MiB. The figure of wait4
// would be that of its largest descendant.
func peakMemory(cmd *exec.Cmd) (int, error) {
	cmd.Stderr = os.Stderr
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	kib := 0
	for {
		select {
		case err := <-ended:
			return kib >> 10, err
		case <-time.After(5 * time.Millisecond):
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
			if _, peak, ok := strings.Cut(string(status), "VmHWM:"); ok {
				fmt.Sscan(peak, &kib)
			}
		}
	}
}

// largeCase has 1 GiB of input, of output and of answer.
func largeCase(r *rig) error {
	source := r.programIn("large", "cat.c", 0)
	problem := r.write("large/problem.toml", "reference = 'cat.c'\nlimits = { time = 20, output = '2GiB' }\n[[case]]\nname = 'large'\ninput_file = 'large.in'")
	file, err := os.Create(filepath.Join(r.dir, "large/large.in"))
	if err != nil {
		return err
	}
	defer file.Close()
	mebibyte := strings.Repeat("1234567 7654321\n", 1<<16)
	for range 1 << 10 {
		if _, err := file.WriteString(mebibyte); err != nil {
			return err
		}
	}
	regen := r.grade(problem)
	regen.Args[1] = "regen"
	for _, cmd := range []*exec.Cmd{regen, r.grade(problem, source)} {
		peak, err := peakMemory(cmd)
		if err != nil {
			return err
		}
		show(cmd.Args[1]+" a case of 1 GiB", fmt.Sprintf("%d MiB resident", peak), "under 100 MiB")
	}
	return nil
}

// steady fails unless programs a little under and a little over the limit get the
// same verdict every time, with more jobs than CPUs.
func steady(r *rig) error {
	const runs, limitMillis = 200, 500
	problem := r.problem(runs, fmt.Sprintf("limits.time = '%dms'", limitMillis))
	for _, program := range []struct {
		percent int
		want    judge.Verdict
	}{{85, judge.AC}, {115, judge.TLE}} {
		source := r.programIn(r.folder("burn"), "burn.c", limitMillis*program.percent/100)
		// A TLE makes gavel exit with 1, so the report decides.
		text, failure := output(r.grade("-j8", "--no-cache", "--format", "json", problem, source))
		var report struct{ Results []judge.Result }
		if err := json.Unmarshal([]byte(text), &report); err != nil {
			return cmp.Or(failure, err)
		}
		cases := slices.DeleteFunc(report.Results[0].Cases, func(c judge.CaseResult) bool { return c.Verdict != program.want })
		show(fmt.Sprintf("%d%% of the time limit, at -j8", program.percent), fmt.Sprintf("%s in %d of %d runs", program.want, len(cases), runs), "all")
		if len(cases) != runs {
			return fmt.Errorf("%d runs got another verdict", runs-len(cases))
		}
	}
	return nil
}
