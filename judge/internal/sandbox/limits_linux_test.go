package sandbox

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gavel/gavel/internal/testenv"
)

// limitVariants are one for each way of measuring.
var limitVariants = []variant{coldVariants[0], coldVariants[1], coldVariants[2], coldVariants[4], forkedVariants[0], forkedVariants[1]}

// unit is far more CPU time than a probe takes to start.
var unit = func() time.Duration {
	if os.Getenv(slowVariable) != "" {
		return 500 * time.Millisecond
	}
	return 100 * time.Millisecond
}()

func TestLimitsCPU(t *testing.T) {
	each(t, limitVariants, func(r *rig) {
		limited := func(args ...any) ran {
			c := r.command(args...)
			c.Limits.CPU, c.Limits.Children = 2*unit, true
			return r.run(c)
		}
		// The limit is on the whole process, so the probe counts its own start too.
		// Under emulation that alone can take a unit.
		o := limited("spin-until", unit.Milliseconds())
		spun, err := time.ParseDuration(o.stdout)
		r.expect(o.OK() && err == nil && o.CPU >= spun, "the time that it used", o)
		o = limited("spin", 10_000)
		r.expect(o.Broke == CPULimit && o.CPU > 2*unit && o.CPU < 2*unit+time.Second, "a stop at the CPU limit", o)
		o = limited("spin-threads", unit.Milliseconds())
		r.expect(o.Broke == CPULimit, "threads to add up", o)
		if r.level == NamespacesCgroup {
			o = limited("children", 4, "spin", unit.Milliseconds())
			r.expect(o.Broke == CPULimit, "children to add up", o)
		}
	})
}

func TestLimitsWall(t *testing.T) {
	each(t, limitVariants, func(r *rig) {
		c := r.command("sleep", sleeper())
		c.Limits.Wall = 2 * unit
		o := r.run(c)
		r.expect(o.Broke == WallLimit && o.Wall > 2*unit && o.CPU < o.Wall, "a stop at the wall limit", o)
	})
}

func TestLimitsWallOnBusyCPU(t *testing.T) {
	each(t, limitVariants[:2], func(r *rig) {
		// Slots inherit the one CPU of this thread, which ends with the goroutine.
		var cpus, one unix.CPUSet
		must(r, unix.SchedGetaffinity(0, &cpus))
		for cpu := 0; one.Count() == 0; cpu++ {
			if cpus.IsSet(cpu) {
				one.Set(cpu)
			}
		}
		var group sync.WaitGroup
		for range 6 {
			group.Go(func() {
				runtime.LockOSThread()
				c := r.command("spin", unit.Milliseconds())
				c.Limits.Wall = 4 * unit
				err := unix.SchedSetaffinity(0, &one)
				if o, runErr := r.sandbox.NewSlot().Run(r.Context(), c); err != nil || runErr != nil || !o.OK() {
					r.Errorf("got %+v, %v, %v", o, err, runErr)
				}
			})
		}
		group.Wait()
	})
}

func TestLimitsWallWithSlowJudge(t *testing.T) {
	each(t, limitVariants[:1], func(r *rig) {
		c := r.command("print", 1, 4*mebibyte)
		c.Limits.Output, c.Limits.Wall = 4*mebibyte, 6*unit
		pause := sync.OnceFunc(func() { time.Sleep(8 * unit) })
		c.Stdout = writerFunc(func([]byte) error { pause(); return nil })
		o := r.run(c)
		r.expect(o.OK(), "the judge's delay not to count", o)
	})
}

func TestLimitsMemory(t *testing.T) {
	each(t, limitVariants, func(r *rig) {
		o := r.probe("allocate", 48, 0)
		r.expect(o.OK() && o.Memory >= 46*mebibyte && o.Memory < 60*mebibyte, "a peak of about 48 MiB", o)
		for _, args := range [][]any{{"allocate", 70, 0}, {"allocate", 512, 0}, {"allocate-shared", 80, 0}} {
			o = r.probe(args...)
			r.expect(o.Broke == MemoryLimit, fmt.Sprint(args, " to break the limit"), o)
		}
		o = r.probe("reserve", 256)
		r.expect(o.OK(), "untouched memory not to count", o)
		if r.level == Off {
			return
		}
		o = r.probe("hoard", 80)
		r.expect(o.Broke == MemoryLimit, "memory that is not resident to count", o)
		for _, load := range []string{"fill-memfd", "map-zero"} {
			o = r.probe(load, 80)
			r.expect(o.Broke == MemoryLimit || o.ExitCode == refused, "no memory outside the count by "+load, o)
		}
		if readText("/proc/sys/vm/overcommit_memory") != "1" {
			o = r.probe("reserve", 16<<20)
			r.expect(o.Broke == MemoryLimit, "a refused 16 TiB to break the limit", o)
		}
		c := r.command("children", 3, "allocate", 30, 20_000)
		c.Limits.Children = true
		o = r.run(c)
		r.expect(o.Broke == MemoryLimit, "children to add up", o)
		o = r.probe()
		r.expect(o.OK() && (r.level != NamespacesCgroup || o.Memory < 8*mebibyte), "nothing charged to the next run", o)
	})
}

func TestLimitsMemoryLeavesOutFiles(t *testing.T) {
	const size = 72 * mebibyte
	dir := openDir(t)
	input := openFile(t, dir, "input", "")
	must(t, os.Truncate(input, size))
	each(t, limitVariants[:2], func(r *rig) {
		small := func(what string, c Command) {
			o := r.run(c)
			r.expect(o.OK() && o.Memory < 56*mebibyte && (o.stdout == strconv.Itoa(size) || c.Stdout != nil), what+" not to count", o)
		}
		c := r.command("count", "/dev/stdin")
		c.Stdin.Path = input
		small("stdin", c)
		c = r.command("map-stdin")
		c.Stdin.Data = make([]byte, size)
		small("mapped stdin", c)
		c = r.command("count", "input.txt")
		c.Files = []File{{Name: "input.txt", Content: Content{Path: input}}}
		small("an input file", c)

		cold := openFile(r, dir, r.name, "")
		must(r, os.Truncate(cold, size))
		c = r.command("count", cold)
		c.Readable = append(c.Readable, cold)
		small("page cache", c)
		c = r.command("print", 1, size)
		c.Stdout, c.Limits.Output = io.Discard, size
		small("output", c)
	})
}

func TestLimitsOutput(t *testing.T) {
	each(t, limitVariants, func(r *rig) {
		o := r.probe("print", 1, mebibyte)
		r.expect(o.OK() && len(o.stdout) == mebibyte, "all output up to the limit", o)
		for _, size := range []int{mebibyte + 1, 1 << 32} {
			o = r.probe("print", 1, size)
			r.expect(o.Broke == OutputLimit && len(o.stdout) == mebibyte, "a stop at the output limit", o)
		}
		c := r.command("print", 3, mebibyte+1)
		c.Result = io.Discard
		o = r.run(c)
		r.expect(o.Broke == OutputLimit, "the result to be limited too", o)

		total := 0
		c = r.command("print", 2, 16*mebibyte)
		c.Stderr = writerFunc(func(p []byte) error { total += len(p); return nil })
		o = r.run(c)
		r.expect(o.OK() && total == 16*mebibyte, "no limit on stderr", o)
	})
}

func TestLimitsProcesses(t *testing.T) {
	each(t, allVariants, func(r *rig) {
		c := r.command("threads", 8)
		c.Limits.Processes = 32
		o := r.run(c)
		r.expect(o.OK(), "a few threads", o)
		for _, c := range []Command{r.command("threads", 100), r.command("children", 40, "sleep", 5000)} {
			c.Limits.Processes, c.Limits.Children = 32, true
			o = r.run(c)
			r.expect(!o.OK() && strings.Contains(o.Note, "limit of 32"), "a stop at the process limit", o)
		}
		o = r.probe("children", 1, "exit", 0)
		if r.level == NamespacesCgroup || r.level == Off {
			r.expect(o.OK(), "a child", o)
		} else {
			r.expect(o.ExitCode == refused && (r.oldKernel || strings.Contains(o.Note, "start a process")), "no child, and a note", o)
		}
	})
}

func TestLimitsScratch(t *testing.T) {
	each(t, limitVariants, func(r *rig) {
		c := r.command("fill", 7, 50)
		c.Files = append(c.Files, File{Name: "input.txt", Content: Content{Data: make([]byte, 3*mebibyte)}})
		o := r.run(c)
		r.expect(o.OK(), "room besides its files", o)
		for _, args := range [][]any{{"fill", 40, 20_000}, {"fill", 40, 20_000, "nameless"}} {
			o = r.probe(args...)
			r.expect(!o.OK() && (o.Note == "the scratch folder is full" || len(args) == 4 && o.ExitCode == refused), "a full folder", o)
		}
		c = r.command("write-sparsely")
		c.Keep = &Keep{From: ".", To: r.TempDir()}
		o = r.run(c)
		r.expect(o.Broke == OutputLimit, "no more kept than there was room for", o)
	})
}

func TestLimitsExits(t *testing.T) {
	each(t, allVariants, func(r *rig) {
		o := r.probe("exit", 7)
		r.expect(o.ExitCode == 7 && o.Signal == 0 && o.Broke == "", "exit code 7", o)
		for _, signal := range []syscall.Signal{syscall.SIGABRT, syscall.SIGSEGV, syscall.SIGTERM, syscall.SIGKILL} {
			o = r.probe("die", int(signal))
			r.expect(o.Signal == signal && o.Broke == "", signal.String(), o)
		}
		c := r.command()
		c.Stdin.Data = make([]byte, 10*mebibyte)
		o = r.run(c)
		r.expect(o.OK(), "unread input not to matter", o)
	})
}

func TestLimitsStack(t *testing.T) {
	var own unix.Rlimit
	must(t, unix.Getrlimit(unix.RLIMIT_STACK, &own))
	each(t, limitVariants, func(r *rig) {
		for small, size := range map[bool]uint64{false: 72, true: 8} {
			c := r.command("shape")
			c.Limits.SmallStack = small
			o, want := r.run(c), fmt.Sprint(min(size, own.Max/mebibyte), runtime.NumCPU())
			r.expect(o.stdout == want, "a stack and CPU count of "+want, o)
		}
	})
}

// buildC returns a static program.
func buildC(t testing.TB, source string) string {
	testenv.Need(t, "gcc")
	dir := openDir(t)
	if output, err := exec.Command("gcc", "-static", "-o", dir+"/program", openFile(t, dir, "main.c", source)).CombinedOutput(); err != nil {
		testenv.Missing(t, fmt.Sprintf("gcc cannot link statically: %s", output))
	}
	must(t, os.Chmod(dir+"/program", 0o755))
	return dir + "/program"
}

func TestFiguresAreTheRunsOwn(t *testing.T) {
	trivial := buildC(t, "int main(void) { return 0; }")
	deep := buildC(t, "int f(int n) { volatile char a[100]; a[0] = 0; return n ? f(n - 1) + a[0] : 0; } int main(void) { return f(200000); }")
	each(t, coldVariants, func(r *rig) {
		o := r.run(Command{Args: []string{deep}, Readable: []string{deep}, Limits: usualLimits})
		r.expect(o.OK() && o.Memory > 20*mebibyte, "a deep recursion", o)
		small := usualLimits
		small.Memory = 12 * mebibyte
		o = r.run(Command{Args: []string{deep}, Readable: []string{deep}, Limits: small})
		r.expect(o.Broke == MemoryLimit, "a stack past the memory limit", o)
		// Interrupts are charged to whatever runs, so the least of several counts.
		least := time.Hour
		for range 20 {
			o = r.run(Command{Args: []string{trivial}, Readable: []string{trivial}, Limits: usualLimits})
			r.expect(o.OK() && o.Memory < 2*mebibyte, "under 2 MiB", o)
			least = min(least, o.CPU)
		}
		if least <= 0 || least >= 2*time.Millisecond {
			r.Errorf("a trivial program took %v of CPU time", least)
		}
	})
}
