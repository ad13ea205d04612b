package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge"
)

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
		cmd := w.grade("-j8", "--no-cache", "--format", "json", problem, source)
		cmd.Stderr = os.Stderr
		// A TLE makes gavel exit with 1, so the report decides.
		text, _ := cmd.Output()
		var report struct{ Results []judge.Result }
		if !w.check(json.Unmarshal(text, &report)) {
			return
		}
		cases := slices.DeleteFunc(report.Results[0].Cases, func(c judge.CaseResult) bool { return c.Verdict != want })
		w.show(fmt.Sprintf("%d%% of the time limit, at -j8", percent), fmt.Sprintf("%s in %d of %d runs", want, len(cases), runs), "all")
		if len(cases) != runs {
			w.cancel(fmt.Errorf("%d runs got another verdict", runs-len(cases)))
		}
	}
	expect(85, judge.AC)
	expect(115, judge.TLE)
}
