package main

import (
	"context"
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

//go:embed testdata
var programs embed.FS

// workspace is a temporary folder with a gavel binary and a cache of its own. The
// first error ends its context, after which no command starts and nothing is shown.
type workspace struct {
	ctx      context.Context
	cancel   context.CancelCauseFunc
	dir      string
	rounds   int
	goJudge  string
	packages string
	// serial makes each program written differ from all before it.
	serial int
	// python is the real interpreter. A version manager's shim would slow the baseline.
	python func() string
}

// check keeps the first error, and says whether there has been none.
func (w *workspace) check(err error) bool {
	if err != nil {
		w.cancel(err)
	}
	return w.ctx.Err() == nil
}

func (w *workspace) setUp() {
	build := w.command("go", "build", "-o", filepath.Join(w.dir, "gavel"), "github.com/gavel/gavel/cmd/gavel")
	build.Dir, build.Env = "", append(os.Environ(), "CGO_ENABLED=0")
	w.output(build)
	_, level, _ := strings.Cut(w.output(w.grade(w.problem(1), w.program("sum.c"))), "sandbox: ")
	fmt.Printf("%d CPUs, medians of %d rounds, sandbox %s\n", runtime.GOMAXPROCS(0), w.rounds, level)
}

func (w *workspace) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(w.ctx, args[0], args[1:]...)
	cmd.Dir = w.dir
	return cmd
}

func (w *workspace) gavel(args ...string) *exec.Cmd {
	cmd := w.command(append([]string{filepath.Join(w.dir, "gavel")}, args...)...)
	cmd.Env = append(os.Environ(), "GAVEL_CACHE="+filepath.Join(w.dir, "cache"))
	return cmd
}

// grade is a command that fails unless every submission gets AC.
func (w *workspace) grade(args ...string) *exec.Cmd {
	return w.gavel(append([]string{"grade"}, args...)...)
}

func (w *workspace) grading(args ...string) func() {
	return func() { w.output(w.grade(args...)) }
}

func (w *workspace) output(cmd *exec.Cmd) string {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		w.cancel(fmt.Errorf("%v: %w\n%.2000s%.2000s", cmd.Args, err, stdout, stderr.String()))
	}
	return string(stdout)
}

func (w *workspace) write(name, content string) string {
	path := filepath.Join(w.dir, name)
	w.check(os.MkdirAll(filepath.Dir(path), 0o755))
	w.check(os.WriteFile(path, []byte(content), 0o644))
	return path
}

func (w *workspace) folder(prefix string) string {
	w.serial++
	return prefix + strconv.Itoa(w.serial)
}

func input(i int) string  { return fmt.Sprintf("%d 1\n", i) }
func answer(i int) string { return fmt.Sprintf("%d\n", i+1) }

// problem writes a problem of n sums, with more of problem.toml ahead of them.
func (w *workspace) problem(n int, settings ...string) string {
	var toml strings.Builder
	toml.WriteString(strings.Join(settings, "\n") + "\n")
	for i := range n {
		fmt.Fprintf(&toml, "[[case]]\nname = \"sum %d\"\ninput = %q\nexpect = %s", i, input(i), answer(i))
	}
	return w.write(w.folder("problem")+"/problem.toml", toml.String())
}

// program writes a program that no cache has seen.
func (w *workspace) program(name string) string {
	return w.programIn(w.folder("program"), name, w.serial)
}

func (w *workspace) programIn(folder, name string, serial int) string {
	source, err := programs.ReadFile("testdata/" + name)
	w.check(err)
	return w.write(filepath.Join(folder, name), strings.ReplaceAll(string(source), "SERIAL", strconv.Itoa(serial)))
}

// submissions writes a folder with a new submission of each name, and lists them.
func (w *workspace) submissions(names []string) (folder string, sources []string) {
	folder = w.folder("class")
	for _, name := range names {
		student := w.folder("student")
		sources = append(sources, w.programIn(filepath.Join(folder, student), name, w.serial))
	}
	return folder, sources
}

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
	kib := 0
	for {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
		// A process that has ended has no memory to report.
		_, peak, running := strings.Cut(string(status), "VmHWM:")
		if !running {
			w.check(cmd.Wait())
			return fmt.Sprintf("%d MiB resident", kib>>10)
		}
		fmt.Sscan(peak, &kib)
		time.Sleep(5 * time.Millisecond)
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
