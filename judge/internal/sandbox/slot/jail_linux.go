package slot

import (
	"errors"
	"syscall"
	"time"
)

// jail contains and measures the runs of a slot.
type jail struct {
	Setup
	// scratch is where the slot finds the scratch folder, and home where runs do.
	scratch, home string
	sight         *sight
	// grants serve the landlock level, and view those with namespaces.
	grants grants
	view   *view
	cgroup *cgroup
	// listener has the filter's questions, children lists the slot's child
	// processes, and lastPID steers the next pid. Each is -1 where there is none.
	listener, children, lastPID int
	python                      forkServers
	meter                       meter
}

func newJail(setup Setup) (*jail, error) {
	const closeOnExec = 4
	j := &jail{Setup: setup, scratch: setup.Dir + "/scratch", listener: -1, lastPID: -1}
	j.home = j.scratch
	resetSignals()
	// Whoever started gavel may have left descriptors open in it.
	_, _, errno := syscall.RawSyscall(sysCloseRange, socketFD, 1<<31, closeOnExec)
	if errno != 0 && j.Level != Off {
		return nil, during("close inherited descriptors", errno)
	}
	// A core limit of 1 also keeps a crash from the host's crash reporter.
	err := errors.Join(lowerLimit(syscall.RLIMIT_CORE, 1), prctl(prSetChildSubreaper, 1))
	if err != nil {
		return nil, during("set the slot's limits", err)
	}
	if err := j.build(); err != nil {
		return nil, err
	}
	return j, j.rehearse()
}

func (j *jail) build() (err error) {
	j.sight = newSight(j.System, j.Hidden)
	if j.Level.HasNamespaces() {
		if j.view, err = newView(&j.Setup); err != nil {
			return err
		}
		j.scratch, j.home = j.view.root+scratchPath, scratchPath
		j.lastPID, _ = open("/proc/sys/kernel/ns_last_pid", syscall.O_WRONLY)
	} else if err := renewFolder(j.scratch); err != nil {
		return err
	}
	if j.Level == NamespacesCgroup {
		if j.cgroup, err = newCgroup(j.Cgroup); err != nil {
			return err
		}
	}
	j.children, err = open("/proc/thread-self/children", syscall.O_RDONLY)
	if j.Level == Off {
		return nil
	}
	if err != nil {
		return err
	}
	if err := errors.Join(prctl(syscall.PR_SET_DUMPABLE, 0), prctl(prSetNoNewPrivs, 1)); err != nil {
		return during("give up privileges", err)
	}
	return j.loadFilter()
}

// rehearse takes every step of a run but the last, so that a level that does not
// work here is known before anything is judged.
func (j *jail) rehearse() error {
	r := &Request{Limits: Limits{CPU: time.Second, Memory: 64 << 20, Scratch: 1 << 20, Processes: 1}}
	if err := j.prepare(r); err != nil {
		return err
	}
	p, err := j.spawn(r, func(s *script) { s.add("exit", syscall.SYS_EXIT_GROUP) })
	if err != nil {
		return err
	}
	if _, _, err := j.finish(r, p, true, 0); err != nil {
		return err
	}
	return j.renew(r)
}

// prepare sets up all but the run's own files and streams.
func (j *jail) prepare(r *Request) error {
	j.meter = meter{}
	if j.Level != Off {
		changed, err := j.sight.include(r.Readable)
		if changed && j.view != nil {
			err = j.view.show(j.sight.entries)
		} else if changed {
			err = j.grants.show(j.sight.entries)
		}
		if err != nil {
			return err
		}
	}
	if j.view != nil {
		if err := j.view.sizeScratch(r); err != nil {
			return err
		}
	}
	if j.cgroup != nil {
		if err := j.cgroup.limit(r.Limits); err != nil {
			return err
		}
	}
	j.warmUp(r)
	return nil
}

func (j *jail) start(r *Request, fds []int) (process, error) {
	for i, fd := range fds {
		if isPipe := i > 0 || r.Piped; !isPipe || !j.SwitchUser {
			continue
		}
		// Opening /dev/stdout and its like checks the mode of the pipe.
		if err := syscall.Fchmod(fd, 0o666); err != nil {
			return process{}, during("share a pipe", err)
		}
	}
	// Every run gets the same pid, which then says nothing of earlier runs.
	j.nextPID(FirstRunPID)
	if p, ok, err := j.fork(r, fds); ok || err != nil {
		return p, err
	}
	return j.spawn(r, func(s *script) { s.exec(r.Args, environment(r, j.home), fds) })
}

func (j *jail) nextPID(pid int) bool {
	return j.lastPID >= 0 && rewrite(j.lastPID, itoa(pid-1)) == nil
}

// spawn starts a process under all of a run's restrictions.
func (j *jail) spawn(r *Request, last func(*script)) (process, error) {
	s, unified := newScript(), -1
	if j.cgroup != nil && j.Cgroup.Unified {
		unified = j.cgroup.folder
	} else if j.cgroup != nil {
		for _, fd := range j.cgroup.entrances() {
			s.add("join a cgroup", syscall.SYS_WRITE, uintptr(fd), s.text("0"), 1)
		}
	}
	j.enter(s, r.Limits)
	for _, l := range j.backstops(r) {
		s.limit(l.resource, syscall.Rlimit{Cur: l.value, Max: l.value})
	}
	if j.Level == Landlock {
		ruleset, err := j.ruleset(j.scratch)
		if err != nil {
			return process{}, err
		}
		defer syscall.Close(ruleset)
		s.allowOwnProc(ruleset)
		s.add("enter Landlock", sysLandlockRestrictSelf, uintptr(ruleset))
	}
	j.addFilters(s, r.Limits)
	last(s)
	return s.spawn(unified, j.Filters.Pass)
}

// enter adds the steps that runs and fork servers have in common.
func (j *jail) enter(s *script, l Limits) {
	s.add("start a session", syscall.SYS_SETSID)
	s.limit(syscall.RLIMIT_STACK, stackLimit(l))
	if j.view != nil {
		s.add("change the root", syscall.SYS_CHROOT, s.text(j.view.root))
	} else {
		s.add("tie the run to the slot", syscall.SYS_PRCTL, syscall.PR_SET_PDEATHSIG, uintptr(syscall.SIGKILL))
	}
	s.add("enter the scratch folder", syscall.SYS_CHDIR, s.text(j.home))
	if j.SwitchUser {
		s.add("leave all groups", syscall.SYS_SETGROUPS)
		s.add("change the group", syscall.SYS_SETRESGID, Nobody, Nobody, Nobody)
		s.add("change the user", syscall.SYS_SETRESUID, Nobody, Nobody, Nobody)
	}
	if j.Level != Off {
		// With no_new_privs, exec gives none back, even to root.
		const version3 = 0x20080522
		s.add("drop capabilities", syscall.SYS_CAPSET, hold(s, &[2]uint32{version3}), hold(s, new([6]uint32)))
	}
}

// maxOpenFiles bounds what a run can hold in the buffers of pipes and sockets.
const maxOpenFiles = 1024

type backstop struct {
	resource int
	value    uint64
}

// backstops are the limits that the kernel holds a run to, however slow the slot.
func (j *jail) backstops(r *Request) []backstop {
	limits := []backstop{{syscall.RLIMIT_CPU, uint64(r.Limits.CPU/time.Second) + 3}, {syscall.RLIMIT_NOFILE, maxOpenFiles}}
	if j.view == nil {
		limits = append(limits, backstop{syscall.RLIMIT_FSIZE, uint64(r.Limits.Scratch + placedSize(r))})
	}
	for i, l := range limits {
		var own syscall.Rlimit
		if syscall.Getrlimit(l.resource, &own) == nil {
			limits[i].value = min(l.value, own.Max)
		}
	}
	return limits
}

// renew removes what a run has left, and makes ready for the next.
func (j *jail) renew(r *Request) error {
	if j.view == nil {
		return during("empty the scratch folder", renewFolder(j.scratch))
	}
	if err := j.view.renewScratch(r); err != nil || j.cgroup == nil {
		return err
	}
	return j.cgroup.renew(&j.meter)
}
