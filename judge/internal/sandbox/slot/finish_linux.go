package slot

import (
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

func (b *box) finish(r *Request, p process, ended bool, elapsed time.Duration) (unix.WaitStatus, usage, error) {
	m := &b.meter
	if elapsed > outputDelay {
		m.addWaits(tasksOf(p.pid))
	}
	if !ended {
		b.kill(p.pid)
	}
	var status unix.WaitStatus
	if p.forked {
		var err error
		if status, err = b.awaitFork(r); err != nil {
			return 0, usage{}, err
		}
	} else {
		var used unix.Rusage
		status, used = reap(p.pid)
		m.addReaped(cpuTime(&used), used.Maxrss)
		m.faulted = (used.Minflt + used.Majflt) * int64(unix.Getpagesize())
		unix.Close(p.ended)
	}
	if b.children < 0 {
		b.kill(-p.pid)
	}
	b.killLeftovers()

	failed := status != 0
	if b.cgroup == nil {
		m.finish(r.Limits)
	} else if err := b.cgroup.finish(m, r.Limits, failed); err != nil {
		return 0, usage{}, err
	}
	if failed && m.refused > r.Limits.Memory {
		m.outOfMemory = true
	}
	if failed && b.rootFS != nil && b.rootFS.tmpfs.full() {
		m.note = scratchFullNote
	}
	return status, m.usage, nil
}

func (b *box) kill(pid int) {
	unix.RawSyscall6(unix.SYS_KILL, uintptr(pid), uintptr(unix.SIGKILL), 0, 0, 0, uintptr(b.Filters.Bypass))
}

// ownChildren lists the slot's children except its fork servers. Every orphan
// of a run becomes one.
func (b *box) ownChildren() (pids []int) {
	list, _ := readOpen(b.children)
	// A space follows each pid, unless the buffer has cut it short.
	for word := range strings.FieldsSeq(list[:strings.LastIndexByte(list, ' ')+1]) {
		if pid := int(atoi(word)); !b.python.has(pid) {
			pids = append(pids, pid)
		}
	}
	return pids
}

func (b *box) killLeftovers() {
	for leftovers := b.ownChildren(); len(leftovers) > 0; leftovers = b.ownChildren() {
		if b.rootFS != nil {
			// Unlike killing by pid, this cannot miss a new child. It kills the fork servers too.
			b.kill(-1)
			b.stopServers()
		}
		for _, pid := range leftovers {
			b.kill(pid)
		}
		for _, pid := range leftovers {
			_, used := reap(pid)
			b.meter.addReaped(cpuTime(&used), used.Maxrss)
		}
	}
}

func (b *box) killAll() {
	b.stopServers()
	b.killLeftovers()
}
