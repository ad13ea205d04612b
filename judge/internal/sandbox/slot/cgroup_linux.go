package slot

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// cgroupFiles names what differs between the two versions of cgroups.
type cgroupFiles struct {
	join, limit, usage, peak, events string
	// cache and shared are keys of memory.stat.
	cache, shared string
}

var (
	cgroupV1 = cgroupFiles{"tasks", "memory.limit_in_bytes", "memory.usage_in_bytes", "memory.max_usage_in_bytes", "memory.oom_control", "cache ", "shmem "}
	cgroupV2 = cgroupFiles{"cgroup.procs", "memory.max", "memory.current", "memory.peak", "memory.events", "file ", "shmem "}
)

// smallPeak is a peak in which page cache is not worth looking for.
const smallPeak = 2 << 20

// maxIdleCharge is what an empty cgroup may still show: the kernel charges 256 KiB
// at a time, and keeps what is left of that for each CPU.
const maxIdleCharge = 768 << 10

// cgroup holds the current run, and nothing else. On v1 the cgroups for CPU time
// and pids last as long as the slot, since nothing of a run stays behind in them.
type cgroup struct {
	Cgroup
	cgroupFiles
	serial int
	dir    string
	// owned lists the descriptors that go with dir.
	owned []int

	folder, joinFD, usageFD, peakFD, cpuFD, deniedFD int
	slotJoinFDs                                      []int

	memoryLimit  int64
	processLimit int
	cpuBefore    time.Duration
	deniedBefore int64
}

func newCgroup(c Cgroup) (*cgroup, error) {
	g := &cgroup{Cgroup: c, cgroupFiles: cgroupV2}
	if !c.Unified {
		var err error
		g.cgroupFiles = cgroupV1
		g.slotJoinFDs = []int{g.open(c.CPU+"/tasks", unix.O_WRONLY, &err), g.open(c.Pids+"/tasks", unix.O_WRONLY, &err)}
		g.cpuFD = g.open(c.CPU+"/cpuacct.usage", unix.O_RDONLY, &err)
		g.deniedFD = g.open(c.Pids+"/pids.events", unix.O_RDONLY, &err)
		if g.owned = nil; err != nil {
			return nil, err
		}
	}
	return g, g.create()
}

func (g *cgroup) open(path string, flags int, failed *error) int {
	fd, err := open(path, flags)
	if err != nil {
		*failed = err
		return -1
	}
	g.owned = append(g.owned, fd)
	return fd
}

func (g *cgroup) create() (err error) {
	g.serial++
	g.dir, g.memoryLimit = g.Memory+"/run-"+strconv.Itoa(g.serial), 0
	if err := os.Mkdir(g.dir, 0o755); err != nil {
		return err
	}
	g.joinFD = g.open(g.dir+"/"+g.join, unix.O_WRONLY, &err)
	g.usageFD = g.open(g.dir+"/"+g.usage, unix.O_RDONLY, &err)
	if !g.Unified {
		g.peakFD = g.open(g.dir+"/"+g.peak, unix.O_RDWR, &err)
		return err
	}
	g.processLimit, g.cpuBefore, g.deniedBefore = 0, 0, 0
	g.folder = g.open(g.dir, unix.O_RDONLY|unix.O_DIRECTORY, &err)
	g.cpuFD = g.open(g.dir+"/cpu.stat", unix.O_RDONLY, &err)
	g.deniedFD = g.open(g.dir+"/pids.events", unix.O_RDONLY, &err)
	g.peakFD = g.open(g.dir+"/"+g.peak, unix.O_RDONLY, new(error)) // It came with Linux 5.19.
	return err
}

// joinFDs are the files to which a process writes 0 in order to join.
func (g *cgroup) joinFDs() []int {
	return append(slices.Clip(g.slotJoinFDs), g.joinFD)
}

func (g *cgroup) limit(l Limits) error {
	if g.memoryLimit != 0 && g.memoryLimit != l.Memory {
		if err := g.replace(); err != nil {
			return err
		}
	}
	if g.memoryLimit == 0 {
		if err := g.limitMemory(l.Memory); err != nil {
			return err
		}
	}
	if g.processLimit == l.Processes {
		return nil
	}
	dir := g.Pids
	if g.Unified {
		dir = g.dir
	}
	g.processLimit = l.Processes
	return writeFile(dir+"/pids.max", strconv.Itoa(l.Processes))
}

func (g *cgroup) limitMemory(limit int64) error {
	g.memoryLimit = limit
	if err := writeFile(g.dir+"/"+g.cgroupFiles.limit, fmt.Sprint(limit)); err != nil {
		return err
	}
	swapFile, swapLimit := "/memory.memsw.limit_in_bytes", limit
	if g.Unified {
		swapFile, swapLimit = "/memory.swap.max", 0
	}
	err := writeFile(g.dir+swapFile, fmt.Sprint(swapLimit))
	if !errors.Is(err, unix.ENOENT) {
		return err
	}
	// The kernel does not account for swap.
	if g.Unified {
		return nil
	}
	return writeFile(g.dir+"/memory.swappiness", "0")
}

func (g *cgroup) cpu() (time.Duration, error) {
	stat, err := readOpen(g.cpuFD)
	if g.Unified {
		return time.Duration(valueOf(stat, "usage_usec ")) * time.Microsecond, err
	}
	return time.Duration(atoi(stat)), err
}

func (g *cgroup) killedForMemory() bool {
	return valueOf(readFile(g.dir+"/"+g.events), "oom_kill ") > 0
}

// pageCache returns what is charged to the run for files that it has read. The
// kernel takes that back before it finds the run out of memory.
func (g *cgroup) pageCache() int64 {
	stat := readFile(g.dir + "/memory.stat")
	return valueOf(stat, g.cache) - valueOf(stat, g.shared)
}

func (g *cgroup) charged() int64 {
	text, _ := readOpen(g.usageFD)
	return atoi(text)
}

// measure ignores errors, which finish reports.
func (g *cgroup) measure(m *meter) {
	cpu, _ := g.cpu()
	m.cpu = cpu - g.cpuBefore
	m.peak = max(m.peak, g.charged()-g.pageCache())
	m.outOfMemory = g.killedForMemory()
}

// finish gives the final figures of a run.
func (g *cgroup) finish(m *meter, l Limits, failed bool) error {
	cpu, err := g.cpu()
	if err != nil {
		return wrap("read the run's CPU time", err)
	}
	m.cpu, g.cpuBefore = cpu-g.cpuBefore, cpu
	events, _ := readOpen(g.deniedFD)
	if denied := valueOf(events, "max "); denied > g.deniedBefore {
		m.note, g.deniedBefore = tooManyNote(l), denied
	}
	if g.peakFD < 0 {
		m.peak, m.outOfMemory = min(max(m.peak, m.reapedPeak), l.Memory), g.killedForMemory()
		return nil
	}
	text, err := readOpen(g.peakFD)
	if err != nil {
		return wrap("read the run's peak memory", err)
	}
	peak := atoi(text)
	if peak <= smallPeak && !failed {
		m.peak = peak
		return nil
	}
	if m.outOfMemory = g.killedForMemory(); !m.outOfMemory {
		m.peak = max(m.peak, peak-g.pageCache())
		return nil
	}
	if m.peak = peak; peak < l.Memory-l.Memory/8-smallPeak {
		return errors.New("the machine ran out of memory and killed the run")
	}
	return nil
}

// reset prepares for the next run. Making a memory cgroup costs more than all
// the rest of a run, so one that is left empty is used again.
func (g *cgroup) reset(m *meter) error {
	if !g.Unified && !m.outOfMemory && g.charged() <= maxIdleCharge {
		return wrap("reset the peak of memory", writeOpen(g.peakFD, "0"))
	}
	limits := Limits{Memory: g.memoryLimit, Processes: g.processLimit}
	if err := g.replace(); err != nil {
		return err
	}
	return g.limit(limits)
}

func (g *cgroup) replace() error {
	closeAll(g.owned...)
	g.owned = g.owned[:0]
	// If the kernel is not done with it yet, it is removed with the slot's cgroup.
	_ = unix.Rmdir(g.dir)
	return g.create()
}
