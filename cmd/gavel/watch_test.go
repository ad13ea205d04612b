package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gavel/gavel/internal/testenv"
)

const (
	sumProblem = "[limits]\ntime = 600\n[[case]]\nname = \"small\"\ninput = \"1 2\"\nexpect = 3\n"
	rightSum   = "print(sum(map(int, input().split())))\n"
	wrongSum   = "print(0)\n"
	waiting    = "^watching for changes"
)

// process is gavel, running in a workspace of its own.
type process struct {
	testing.TB
	dir   string
	cmd   *exec.Cmd
	lines chan string
}

func sumWorkspace(t testing.TB) *process {
	testenv.Need(t, "python3")
	r := &process{TB: t, dir: t.TempDir(), lines: make(chan string, 1000)}
	r.save("cases/sum/problem.toml", sumProblem)
	r.save("submissions/sum/a.py", rightSum)
	return r
}

func (r *process) command(args ...string) *exec.Cmd {
	cmd := exec.Command("gavel", args...)
	cmd.Dir, cmd.Env = r.dir, append(os.Environ(), "GAVEL_CACHE="+testenv.Cache(r), "GORACE=atexit_sleep_ms=0")
	return cmd
}

func (r *process) start(args ...string) {
	r.cmd = r.command(args...)
	out, err := r.cmd.StdoutPipe()
	r.must(err)
	r.cmd.Stderr = r.cmd.Stdout
	r.must(r.cmd.Start())
	go func() {
		defer close(r.lines)
		for lines := bufio.NewScanner(out); lines.Scan(); {
			r.lines <- lines.Text()
		}
	}()
	r.Cleanup(func() {
		if r.cmd.ProcessState == nil {
			r.stop(os.Interrupt)
		}
	})
}

func (r *process) stop(signal os.Signal) int {
	r.cmd.Process.Signal(signal)
	for range r.lines {
	}
	r.cmd.Wait()
	return r.cmd.ProcessState.ExitCode()
}

func (r *process) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *process) path(name string) string { return filepath.Join(r.dir, name) }

// save writes a file as the editors do that never leave half of one.
func (r *process) save(name, text string) {
	r.Helper()
	temporary := filepath.Join(r.dir, ".saving")
	r.must(os.MkdirAll(filepath.Dir(r.path(name)), 0o777))
	r.must(os.WriteFile(temporary, []byte(text), 0o666))
	r.must(os.Rename(temporary, r.path(name)))
}

// await returns the output up to the first line that matches.
func (r *process) await(pattern string) string {
	r.Helper()
	var seen strings.Builder
	for wanted, hung := regexp.MustCompile(pattern), time.After(2*time.Minute); ; {
		select {
		case line, ok := <-r.lines:
			if !ok {
				r.Fatalf("gavel ended before %q:\n%s", pattern, &seen)
			}
			if seen.WriteString(line + "\n"); wanted.MatchString(line) {
				return seen.String()
			}
		case <-hung:
			r.Fatalf("no %q in:\n%s", pattern, &seen)
		}
	}
}

func TestWatch(t *testing.T) {
	t.Parallel()
	r := sumWorkspace(t)
	r.save("submissions/sum/b.py", rightSum)
	r.start("grade", "--watch", "-o", "cases/sum/report.csv")
	r.await("^2 submissions: 2 accepted")
	r.await(waiting)

	t.Log("only what changed is shown, and the report, though among the problem's files, is no change")
	r.save("submissions/sum/a.py", wrongSum)
	if seen := r.await(waiting); strings.Contains(seen, "b.py") || !strings.Contains(seen, "1 submission: 1 failed") {
		t.Fatal(seen)
	}
	csv, err := os.ReadFile(r.path("cases/sum/report.csv"))
	if !regexp.MustCompile(`a.py,python,WA.*\n.*b.py,python,AC`).Match(csv) {
		t.Fatalf("the file lacks a result (%v):\n%s", err, csv)
	}

	t.Log("an editor that moves the old file away and writes a new one")
	r.must(os.Rename(r.path("submissions/sum/a.py"), r.path("submissions/sum/a.py~")))
	r.must(os.WriteFile(r.path("submissions/sum/a.py"), []byte(rightSum), 0o666))
	r.await(`a.py +\. +AC`)

	t.Log("a new folder is graded, and then watched")
	r.save("submissions/sum/carol/main.py", wrongSum)
	r.await(`carol.* WA`)
	r.save("submissions/sum/carol/main.py", rightSum)
	r.await(`carol.* AC`)

	t.Log("a half-written problem")
	r.save("cases/sum/problem.toml", sumProblem+"[[case]]\nname = \"ha")
	r.await("^gavel: .*problem.toml")
	r.save("cases/sum/problem.toml", sumProblem+"[[case]]\nname = \"half\"\ninput = \"2 2\"\nexpect = 4\n")
	r.await(`a.py +\.\. +AC`)
	r.await("^3 submissions: 3 accepted")

	t.Log("a save during a run that would take twenty minutes")
	r.save("submissions/sum/b.py", "import time\ntime.sleep(9999)\n")
	r.await("── .* b.py")
	r.save("submissions/sum/b.py", wrongSum)
	r.await(`b.py +WW +WA`)

	if code := r.stop(os.Interrupt); code != 130 {
		t.Errorf("exit code %d, want 130", code)
	}
}

func TestWatchOneFileThroughALink(t *testing.T) {
	t.Parallel()
	r := sumWorkspace(t)
	r.must(os.Symlink("submissions/sum/a.py", r.path("link.py")))
	r.start("grade", "sum", "link.py", "--watch")
	r.await(`link.py +\. +AC`)
	for _, step := range [][2]string{{wrongSum, "WA"}, {rightSum, "AC"}} {
		r.save("submissions/sum/a.py", step[0])
		r.await("link.py .* " + step[1])
	}
}

func TestSignalEndsCleanlyAndKeepsTheOldReport(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		r := sumWorkspace(t)
		r.save("submissions/sum/b.py", "import time\ntime.sleep(9999)\n")
		r.save("out/report.json", "old")
		r.start("grade", "-j2", "-o", "out/report.json")
		r.await(`a.py +\. +AC`) // so rows are streamed into a pipe, too
		code := r.stop(signal)
		left, _ := os.ReadDir(r.path("out"))
		if old, _ := os.ReadFile(r.path("out/report.json")); code != 130 || string(old) != "old" || len(left) != 1 {
			t.Errorf("%v: exit code %d, report %q, files %v", signal, code, old, left)
		}
	}
}

func TestClosedStdoutEndsQuietly(t *testing.T) {
	t.Parallel()
	r := sumWorkspace(t)
	reader, writer, err := os.Pipe()
	r.must(err)
	defer writer.Close()
	reader.Close()
	var stderr strings.Builder
	cmd := r.command("grade")
	cmd.Stdout, cmd.Stderr = writer, &stderr
	cmd.Run()
	if code := cmd.ProcessState.ExitCode(); code != 141 || strings.Contains(stderr.String(), "gavel:") {
		t.Errorf("exit code %d, stderr %q", code, &stderr)
	}
}

// BenchmarkWatchSaveToVerdict times a save of a Python solution that has never
// been seen, until its row on eight cases is printed.
func BenchmarkWatchSaveToVerdict(b *testing.B) {
	r := sumWorkspace(b)
	r.must(r.command("new", "add", "--lang", "python").Run())
	r.save("attempt.py", rightSum)
	r.start("grade", "add", "attempt.py", "--watch")
	r.await(waiting)
	var times []time.Duration
	for b.Loop() {
		began := time.Now()
		r.save("attempt.py", fmt.Sprintf("%s# %d\n", rightSum, began.UnixNano()))
		if row := r.await(`attempt.py +\.{8} +AC`); strings.Contains(row, "ms*") {
			b.Fatalf("the result was cached:\n%s", row)
		}
		times = append(times, time.Since(began))
		r.await(waiting)
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(times[len(times)-1].Seconds()*1000, "worst-ms")
}
