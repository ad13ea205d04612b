package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gavel/gavel/internal/testenv"
	"github.com/gavel/gavel/judge"
)

// The copier sleeps for as many tenths of a second as its input's first character
// says, under a name that a test can find, and then prints the rest. With an
// argument it is a generator.
const copier = `#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>
int main(int argc, char **argv) {
	static char buffer[1 << 16];
	if (argc > 1) {
		for (int i = 0; i < 200000; i++) printf("0%d\n", i);
		return 0;
	}
	read(0, buffer, 1);
	prctl(PR_SET_NAME, "napping");
	usleep((buffer[0] - '0') * 100000);
	for (ssize_t n; (n = read(0, buffer, sizeof buffer)) > 0;) write(1, buffer, n);
}`

// faultRig is a workspace with a cache of its own.
type faultRig struct {
	*testing.T
	dir, cache string
}

func newFaultRig(t *testing.T, toml string) *faultRig {
	testenv.Need(t, "gcc")
	t.Parallel()
	r := &faultRig{T: t, dir: t.TempDir(), cache: t.TempDir()}
	r.write("cases/copy/problem.toml", "reference = '../../copy.c'\nlimits = { time = 20, output = 512 }\n"+toml)
	r.write("copy.c", copier)
	r.write("submissions/copy/copy.c", copier)
	r.write("submissions/copy/wrong_answer/mute.c", "int main(void) {}")
	return r
}

const (
	shortNap  = "[[case]]\nname = 'nap'\ninput = '9ok'\nexpect = 'ok'\n"
	longNap   = "[[case]]\nname = 'nap'\ninput = '~ok'\nexpect = 'ok'\n"
	generated = "[[case]]\nname = 'small'\ninput = '0ok'\n[[case]]\nname = 'generated'\ngenerate = '../../copy.c large'\n"
)

func (r *faultRig) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *faultRig) write(name, content string) { saveFile(r, filepath.Join(r.dir, name), content) }

func saveFile(t testing.TB, path, content string) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func (r *faultRig) start(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.Context(), args[0], args[1:]...)
	cmd.Dir, cmd.Env = r.dir, append(os.Environ(), "GAVEL_CACHE="+r.cache, "GORACE=atexit_sleep_ms=0")
	cmd.Stdout, cmd.Stderr = new(bytes.Buffer), new(bytes.Buffer)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	r.check(cmd.Start())
	return cmd
}

func (r *faultRig) wait(cmd *exec.Cmd, code int) {
	r.Helper()
	if cmd.Wait(); cmd.ProcessState.ExitCode() != code {
		r.Fatalf("%v: %v, want exit code %d\n%s%s", cmd.Args, cmd.ProcessState, code, cmd.Stdout, cmd.Stderr)
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never came true that %s", what)
		}
	}
}

func procFile(pid int, name string) string {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
	return string(data)
}

func procStatus(pid int, field string) (value int) {
	_, rest, _ := strings.Cut(procFile(pid, "status"), "\n"+field+":")
	fmt.Sscan(rest, &value)
	return value
}

func descendants(root int) []int {
	children := map[int][]int{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			parent := procStatus(pid, "PPid")
			children[parent] = append(children[parent], pid)
		}
	}
	found := children[root]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i]]...)
	}
	return found
}

// napping waits for the copier to run, and returns it with all of gavel's processes.
func (r *faultRig) napping(gavel *exec.Cmd) (copier int, all []int) {
	eventually(r, "the submission runs", func() bool {
		all = descendants(gavel.Process.Pid)
		i := slices.IndexFunc(all, func(pid int) bool { return procFile(pid, "comm") == "napping\n" })
		if i >= 0 {
			copier = all[i]
		}
		return i >= 0
	})
	return copier, all
}

// cgroupsOf returns the folders of the process's cgroups that are not the test's.
func cgroupsOf(pid int) (dirs []string) {
	for line := range strings.Lines(procFile(pid, "cgroup")) {
		if !strings.Contains(procFile(os.Getpid(), "cgroup"), line) {
			fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
			dirs = append(dirs, filepath.Join("/sys/fs/cgroup", fields[1], fields[2]))
		}
	}
	return dirs
}

func running(pid int) bool {
	status := procFile(pid, "status")
	return status != "" && !strings.Contains(status, "State:\tZ")
}

func (r *faultRig) wantNothingLeft(cgroups []string) {
	r.Helper()
	left, _ := filepath.Glob(filepath.Join(r.cache, "*/tmp/*"))
	for _, dir := range cgroups {
		if _, err := os.Stat(dir); err == nil {
			left = append(left, dir)
		}
	}
	if len(left) > 0 {
		r.Errorf("left behind: %v", left)
	}
}

func TestCtrlCLeavesNothing(t *testing.T) {
	r := newFaultRig(t, longNap)
	gavel := r.start("gavel", "grade")
	copier, all := r.napping(gavel)
	cgroups := cgroupsOf(copier)
	// A terminal signals the whole process group.
	r.check(syscall.Kill(-gavel.Process.Pid, syscall.SIGINT))
	r.wait(gavel, 130)
	if slices.ContainsFunc(all, running) {
		t.Errorf("some of %v still run", all)
	}
	r.wantNothingLeft(cgroups)
	r.wait(r.start("gavel", "grade"), 0)
}

func TestNextRunCleansUpAfterAKill(t *testing.T) {
	r := newFaultRig(t, generated)
	r.wait(r.start("gavel", "regen"), 0)
	toml, _ := os.ReadFile(filepath.Join(r.dir, "cases/copy/problem.toml"))
	r.write("cases/copy/problem.toml", string(toml)+"[[case]]\nname = 'endless'\ninput = '~'")
	gavel := r.start("gavel", "regen")
	copier, all := r.napping(gavel)
	cgroups := cgroupsOf(copier)
	r.check(gavel.Process.Kill())
	r.wait(gavel, -1)
	eventually(r, "no process is left", func() bool { return !slices.ContainsFunc(all, running) })

	r.write("cases/copy/problem.toml", string(toml))
	r.wait(r.start("gavel", "regen", "--check"), 0)
	r.wantNothingLeft(cgroups)
}

func TestDyingSlotChangesNoVerdict(t *testing.T) {
	r := newFaultRig(t, longNap)
	gavel := r.start("gavel", "grade", "copy", "copy.c")
	copier, _ := r.napping(gavel)
	slot := procStatus(copier, "PPid")
	if slot <= 1 || slot == gavel.Process.Pid {
		t.Fatalf("the submission's parent is %d, not a slot", slot)
	}
	r.check(syscall.Kill(slot, syscall.SIGKILL))
	r.wait(gavel, 0)
}

func TestDamagedCacheChangesNoVerdict(t *testing.T) {
	r := newFaultRig(t, generated)
	r.wait(r.start("gavel", "regen"), 0)
	r.wait(r.start("gavel", "grade"), 0)
	for _, damage := range []func([]byte) []byte{
		func(data []byte) []byte { return data[:len(data)/2] },
		func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("WA"), []byte("AC")) },
		func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("1"), []byte("2")) },
	} {
		damaged := 0
		r.check(filepath.WalkDir(r.cache, func(path string, entry fs.DirEntry, err error) error {
			if data, err := os.ReadFile(path); err == nil && entry.Name() != "manifest" && !bytes.Equal(data, damage(data)) {
				damaged++
				return os.WriteFile(path, damage(data), 0)
			}
			return err
		}))
		if damaged == 0 {
			t.Fatal("nothing was damaged")
		}
		r.wait(r.start("gavel", "grade"), 0)
	}
}

func TestGavelsShareACache(t *testing.T) {
	r := newFaultRig(t, generated+shortNap)
	r.wait(r.start("gavel", "regen"), 0)
	r.cache = t.TempDir()
	var gavels []*exec.Cmd
	for range 4 {
		// With no room at all, each one evicts what it can as it ends.
		gavels = append(gavels, r.start("env", "GAVEL_CACHE_MIB=0", "gavel", "grade"))
	}
	for _, gavel := range gavels {
		r.wait(gavel, 0)
	}
	r.wantNothingLeft(nil)
}

// onSmallDisk runs a script in a mount namespace of its own, with a tmpfs of that
// size at dir.
func (r *faultRig) onSmallDisk(dir, size, script string) *exec.Cmd {
	if exec.Command("unshare", "--mount", "true").Run() != nil {
		testenv.Missing(r, "a private mount namespace takes root")
	}
	return r.start("unshare", "--mount", "sh", "-ec", `mount -t tmpfs -o size="$1" small "$0"; `+script, dir, size)
}

func TestFullCacheDiskIsNoVerdict(t *testing.T) {
	r := newFaultRig(t, generated)
	r.wait(r.start("gavel", "regen"), 0)
	codes := map[string]bool{}
	for _, size := range []string{"4k", "400k", "1200k", "3m", "4500k", "5500k", "7m", "20m"} {
		shell := r.onSmallDisk(r.cache, size, `
			gavel grade --format json >report.json && echo 0 || echo $?
			mount -o remount,size=64m "$0"
			gavel grade >&2`)
		r.wait(shell, 0)
		code := strings.TrimSpace(fmt.Sprint(shell.Stdout))
		if codes[code] = true; code != "0" && code != "3" {
			t.Errorf("%s: exit code %s\n%s", size, code, shell.Stderr)
		}
		var report struct{ Results []judge.Result }
		data, _ := os.ReadFile(filepath.Join(r.dir, "report.json"))
		json.Unmarshal(data, &report)
		for _, result := range report.Results {
			if !result.AsExpected && result.Verdict != judge.JE {
				t.Errorf("%s: %+v", size, result)
			}
		}
	}
	if !codes["0"] || !codes["3"] {
		t.Errorf("the sizes should range from too small to enough, but the exit codes were %v", codes)
	}
}

func TestFullDiskKeepsTheOldAnswers(t *testing.T) {
	r := newFaultRig(t, "[[case]]\nname = 'small'\ninput = '0ok'\n")
	r.wait(r.start("gavel", "regen"), 0)
	r.check(os.Rename(filepath.Join(r.dir, "cases/copy"), filepath.Join(r.dir, "old")))
	r.write("more.toml", "[[case]]\nname = 'generated'\ngenerate = '../../copy.c large'\n")
	r.wait(r.onSmallDisk("cases", "64k", `
		cp -r old cases/copy
		cat more.toml >>cases/copy/problem.toml
		gavel regen && exit 9
		cp old/problem.toml cases/copy
		find cases -type d -empty -delete
		diff -r old cases/copy`), 0)
}

func TestLargeCaseStreams(t *testing.T) {
	const mebibytes = 256
	r := newFaultRig(t, "check.kind = 'exact'\n[[case]]\nname = 'large'\ninput_file = 'large.in'\nbinary = true")
	r.write("cases/copy/large.in", "0")
	r.check(os.Truncate(filepath.Join(r.dir, "cases/copy/large.in"), mebibytes<<20))
	for _, command := range []string{"regen", "grade"} {
		gavel := r.start("gavel", command)
		peak := 0
		eventually(r, "gavel ends", func() bool {
			peak = max(peak, procStatus(gavel.Process.Pid, "VmHWM")>>10)
			return !running(gavel.Process.Pid)
		})
		if r.wait(gavel, 0); peak == 0 || peak > mebibytes/2 {
			t.Errorf("%s took %d MiB for a case of %d MiB", command, peak, mebibytes)
		}
	}
}
