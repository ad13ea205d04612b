package slot

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// clockTick is the unit of the times in /proc/PID/stat.
const clockTick = 10 * time.Millisecond

type meter struct {
	usage
	// waits holds the time that each thread has waited for a CPU.
	waits map[string]time.Duration
	// reapedCPU and reapedPeak are of the processes that have been waited for.
	reapedCPU  time.Duration
	reapedPeak int64
	// faulted is a page for each page fault of the first process, once it has ended.
	faulted int64
	// mapped is the most that the run had resident of files and its input.
	mapped int64
	// shared is the size of the run's shared anonymous mappings.
	shared int64
	// refused is the largest allocation that was not granted.
	refused int64
	checks  int
}

// checkEvery is the longest that a run goes unmeasured. Without a cgroup, only
// measuring bounds its memory.
func (b *box) checkEvery() time.Duration {
	if b.cgroup != nil {
		return 50 * time.Millisecond
	}
	return 10 * time.Millisecond
}

// tasksOf returns the folders in /proc of a process's threads.
func tasksOf(pid int) (tasks []string) {
	dir := "/proc/" + strconv.Itoa(pid) + "/task/"
	entries, _ := os.ReadDir(dir) // The process may have gone.
	for _, e := range entries {
		tasks = append(tasks, dir+e.Name())
	}
	return tasks
}

// eachProcess visits the processes of a run, each before its children.
func (b *box) eachProcess(l Limits, p process, visit func(pid int, tasks []string)) {
	queue := []int{p.pid}
	alone := b.Level != Off && b.cgroup == nil && !l.Children
	if !alone {
		for _, orphan := range b.ownChildren() {
			if orphan != p.pid {
				queue = append(queue, orphan)
			}
		}
	}
	for i := 0; i < len(queue); i++ {
		tasks := tasksOf(queue[i])
		visit(queue[i], tasks)
		for t := 0; !alone && t < len(tasks); t++ {
			for _, child := range strings.Fields(readFile(tasks[t] + "/children")) {
				queue = append(queue, int(atoi(child)))
			}
		}
	}
}

func (b *box) measure(r *Request, p process) usage {
	m := &b.meter
	m.checks++
	b.reapOrphans(p)
	if b.cgroup != nil {
		b.eachProcess(r.Limits, p, func(_ int, tasks []string) { m.addWaits(tasks) })
		b.cgroup.measure(m)
		return m.usage
	}
	cpu, threads, own, mapped := m.reapedCPU, 0, int64(0), int64(0)
	room := scratchRoom(r)
	b.eachProcess(r.Limits, p, func(pid int, tasks []string) {
		m.addWaits(tasks)
		o, f := residentMemory(tasks, r.Stdin.Size+placedSize(r))
		cpu, threads, own, mapped = cpu+processCPU(pid), threads+len(tasks), own+o, mapped+f
		if b.rootFS == nil && m.checks%scratchCheckEvery == 0 {
			room -= deletedSize(pid)
		}
	})
	m.cpu, m.peak, m.mapped = max(m.cpu, cpu), max(m.peak, own), max(m.mapped, mapped)
	m.outOfMemory = m.peak > r.Limits.Memory
	// The listener enforces this limit, but threads that start together can slip past it.
	if threads > 2*r.Limits.Processes || threads > r.Limits.Processes && b.listener < 0 {
		m.note, m.overrun = tooManyNote(r.Limits), true
	}
	if b.rootFS == nil && m.checks%scratchCheckEvery == 0 && (room < 0 || overflows(b.scratch, &room) || overflows(b.redirects.dir, &room)) {
		m.note, m.overrun = scratchFullNote, true
	}
	return m.usage
}

// scratchCheckEvery spaces out the walks of a scratch folder on disk.
const scratchCheckEvery = 3

func tooManyNote(l Limits) string {
	return fmt.Sprintf("it reached the limit of %d processes and threads", l.Processes)
}

// reapOrphans keeps ended orphans from counting against the process limit.
func (b *box) reapOrphans(p process) {
	for _, pid := range b.ownChildren() {
		var used unix.Rusage
		if pid == p.pid {
			continue
		}
		if reaped, _ := unix.Wait4(pid, nil, unix.WNOHANG|unix.WALL, &used); reaped > 0 {
			b.meter.addReaped(cpuTime(&used), used.Maxrss)
		}
	}
}

func (m *meter) addWaits(tasks []string) {
	if m.waits == nil {
		m.waits = map[string]time.Duration{}
	}
	for _, task := range tasks {
		if stat := strings.Fields(readFile(task + "/schedstat")); len(stat) > 1 {
			wait := time.Duration(atoi(stat[1]))
			m.waited += max(wait-m.waits[task], 0)
			m.waits[task] = wait
		}
	}
}

func (m *meter) addReaped(cpu time.Duration, peakKiB int64) {
	m.reapedCPU += cpu
	m.reapedPeak = max(m.reapedPeak, peakKiB<<10)
}

// finish gives the final figures of a run that had no cgroup. The kernel's peak
// catches what lay between two measurements, but has mapped files in it, and is
// never less than the slot's own. For runs that small, page faults say more.
func (m *meter) finish(l Limits) {
	const counterDrift = 1 << 20
	m.cpu = max(m.cpu, m.reapedCPU)
	peak := m.reapedPeak - m.mapped
	if m.faulted > 0 && m.reapedPeak <= valueOf(readFile("/proc/self/status"), "VmHWM:")<<10+counterDrift {
		peak = min(peak, m.faulted)
	}
	m.peak = max(m.peak, peak)
	m.outOfMemory = m.peak > l.Memory
}

// processCPU returns the CPU time of a process and of the children it has reaped.
func processCPU(pid int) (cpu time.Duration) {
	// The name before these fields may have spaces in it, so count from the last ')'.
	stat := readFile("/proc/" + strconv.Itoa(pid) + "/stat")
	stat = stat[strings.LastIndexByte(stat, ')')+1:]
	const userTime, afterTimes = 11, 15
	if words := strings.Fields(stat); len(words) >= afterTimes {
		for _, ticks := range words[userTime:afterTimes] {
			cpu += time.Duration(atoi(ticks)) * clockTick
		}
	}
	return cpu
}

// residentMemory returns what a process holds of its own, and of files. Inputs
// are shared memory to the kernel, so up to their size that counts as files.
func residentMemory(tasks []string, inputs int64) (own, mapped int64) {
	// A main thread that has exited shows no memory.
	for _, task := range tasks {
		status := readFile(task + "/status")
		if valueOf(status, "VmRSS:") == 0 {
			continue
		}
		shared := valueOf(status, "RssShmem:") << 10
		own = (valueOf(status, "RssAnon:") + valueOf(status, "VmSwap:") + valueOf(status, "VmPTE:")) << 10
		return own + max(shared-inputs, 0), valueOf(status, "RssFile:")<<10 + min(shared, inputs)
	}
	return 0, 0
}

// deletedSize returns the size of the nameless files that a process holds open.
func deletedSize(pid int) (size int64) {
	dir := "/proc/" + strconv.Itoa(pid) + "/fd/"
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		var stat unix.Stat_t
		if unix.Stat(dir+e.Name(), &stat) != nil || stat.Nlink != 0 {
			continue
		}
		if name, _ := os.Readlink(dir + e.Name()); name != "/memfd:stdin (deleted)" {
			size += stat.Size
		}
	}
	return size
}
