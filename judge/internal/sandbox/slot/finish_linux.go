package slot

import (
	"syscall"
	"time"
)

// finish ends whatever is left of a run, and takes its last measurements.
func (j *jail) finish(r *Request, p process, ended bool, elapsed time.Duration) (syscall.WaitStatus, usage, error) {
	m := &j.meter
	if elapsed > quietStart {
		m.addWaits(tasksOf(p.pid))
	}
	if !ended {
		j.kill(p.pid)
	}
	var status syscall.WaitStatus
	if p.forked {
		var err error
		if status, err = j.awaitFork(r); err != nil {
			return 0, usage{}, err
		}
	} else {
		var used syscall.Rusage
		_, status, used = reap(p.pid)
		m.addReaped(cpuTime(&used), used.Maxrss)
		m.faulted = (used.Minflt + used.Majflt) * int64(syscall.Getpagesize())
		syscall.Close(p.ended)
	}
	if j.children < 0 {
		j.kill(-p.pid)
	}
	j.killStrays()

	failed := status != 0
	if j.cgroup == nil {
		m.settle(r.Limits)
	} else if err := j.cgroup.settle(m, r.Limits, failed); err != nil {
		return 0, usage{}, err
	}
	if failed && m.refused > r.Limits.Memory {
		m.outOfMemory = true
	}
	if failed && j.view != nil && j.view.scratchFull() {
		m.note = scratchFullNote
	}
	return status, m.usage, nil
}

func (j *jail) kill(pid int) {
	syscall.RawSyscall6(syscall.SYS_KILL, uintptr(pid), uintptr(syscall.SIGKILL), 0, 0, 0, uintptr(j.Filters.Pass))
}

// ownChildren lists the slot's children but for its fork servers. Every orphan
// of a run becomes one.
func (j *jail) ownChildren() (pids []int) {
	list, _ := reread(j.children)
	words := fields(list)
	if list != "" && list[len(list)-1] > ' ' {
		words = words[:len(words)-1] // The buffer has cut it short.
	}
	for _, word := range words {
		if pid := int(atoi(word)); !j.python.has(pid) {
			pids = append(pids, pid)
		}
	}
	return pids
}

// killStrays kills and reaps the processes that a run has left behind.
func (j *jail) killStrays() {
	for strays := j.ownChildren(); len(strays) > 0; strays = j.ownChildren() {
		if j.view != nil {
			// No fork can outrun this. It takes the fork servers too.
			j.kill(-1)
			j.stopServers()
		}
		for _, pid := range strays {
			j.kill(pid)
		}
		for _, pid := range strays {
			_, _, used := reap(pid)
			j.meter.addReaped(cpuTime(&used), used.Maxrss)
		}
	}
}

func (j *jail) killAll() {
	j.stopServers()
	j.killStrays()
}
