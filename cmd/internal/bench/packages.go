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

	"github.com/gavel/gavel/judge"
)

// packages grades each package's own submissions beside BAPCtools, first from their
// sources and then once they are built. Both stop a submission whose result is settled.
func packages(w *workspace) {
	folders, _ := filepath.Glob(w.packages)
	if len(folders) == 0 {
		w.cancel(fmt.Errorf("-packages %q matches nothing", w.packages))
	}
	var total [4]time.Duration
	for _, folder := range folders {
		copied, temp := w.upgraded(folder), filepath.Join(w.dir, w.folder("bapctools"))
		var results []judge.Result
		gavel := func() { results = w.results("--lazy", "--no-cache", copied) }
		peer := func() { w.bapctools(copied, temp, results) }
		// It takes minutes, so it has one round, after one that prepares gavel's toolchains.
		gavel()
		w.forgetBuilds()
		times := []time.Duration{timed(gavel), timed(peer), timed(gavel), timed(peer)}
		for i := range total {
			total[i] += times[i]
		}
		w.show(filepath.Base(folder)+", to BAPCtools", faster(times[0], times[1]), "")
		w.show("  once built", faster(times[2], times[3]), "")
	}
	w.show("all packages, to BAPCtools", faster(total[0], total[1]), "at least 3× faster, 10× on small cases")
	w.show("  once built", faster(total[2], total[3]), "")
}

// upgraded returns a copy that BAPCtools takes: in the newest format, and without the
// folders of submissions that the format does not name.
func (w *workspace) upgraded(folder string) string {
	copied := filepath.Join(w.dir, w.folder("contest"), filepath.Base(folder))
	w.check(os.CopyFS(copied, os.DirFS(folder)))
	folders, _ := filepath.Glob(filepath.Join(copied, "submissions/*"))
	for _, f := range folders {
		if !slices.Contains([]string{"accepted", "wrong_answer", "time_limit_exceeded", "run_time_error", "submissions.yaml"}, filepath.Base(f)) {
			w.check(os.RemoveAll(f))
		}
	}
	w.output(w.bt(copied, w.dir, "upgrade"))
	return copied
}

func (w *workspace) bt(folder, temp string, args ...string) *exec.Cmd {
	cmd := w.command(append(append([]string{"bt"}, args...), "--no-bar")...)
	cmd.Dir, cmd.Env = folder, append(os.Environ(), "TMPDIR="+temp)
	return cmd
}

// forgetBuilds keeps what is prepared once for each toolchain.
func (w *workspace) forgetBuilds() {
	builds, _ := filepath.Glob(filepath.Join(w.dir, "cache/*/builds/*"))
	for _, build := range builds {
		w.check(os.RemoveAll(build))
	}
}

// bapctools runs the submissions that gavel ran. Its exit code also covers the package's
// style, so the check is that it names each of them.
func (w *workspace) bapctools(folder, temp string, results []judge.Result) {
	w.check(os.MkdirAll(temp, 0o755))
	printed, err := w.bt(folder, temp, "run", "--no-generate", "--no-test-case-sanity-checks", fmt.Sprint("--jobs=", runtime.GOMAXPROCS(0))).CombinedOutput()
	for _, r := range results {
		if r.Verdict != judge.SKIP && !strings.Contains(string(printed), r.Submission+":") {
			w.cancel(fmt.Errorf("bt did not run %s: error %v\n%.2000s", r.Submission, err, printed))
		}
	}
}
