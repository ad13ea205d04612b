package slot

import (
	"errors"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// box contains and measures the runs of a slot.
type box struct {
	Setup
	// scratch is where the slot finds the scratch folder, and home where runs do.
	scratch, home string
	rules         *pathRules
	// The rules are enforced by landlock at that level, and by rootFS inside namespaces.
	landlock  landlockRules
	rootFS    *rootFS
	cgroup    *cgroup
	redirects redirects
	// These are descriptors, or -1: listener has the seccomp notifications, children
	// lists the slot's child processes, and lastPID sets the next pid.
	listener, children, lastPID int
	python                      forkServers
	meter                       meter
}

func newBox(setup Setup) (*box, error) {
	b := &box{Setup: setup, scratch: setup.Dir + "/scratch", listener: -1, lastPID: -1}
	b.home, b.redirects = b.scratch, redirects{dir: b.Dir + "/temp"}
	resetSignals()
	// Whoever started gavel may have left descriptors open in it.
	if err := unix.CloseRange(socketFD, 1<<31, unix.CLOSE_RANGE_CLOEXEC); err != nil && b.Level != Off {
		return nil, wrap("close inherited descriptors", err)
	}
	// A core limit of 1 also keeps a crash from the host's crash reporter.
	err := errors.Join(unix.Setrlimit(unix.RLIMIT_CORE, new(fixedLimit(unix.RLIMIT_CORE, 1))), unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0))
	if err != nil {
		return nil, wrap("set the slot's limits", err)
	}
	if err := b.build(); err != nil {
		return nil, err
	}
	return b, b.selfTest()
}

func (b *box) build() (err error) {
	b.rules = newPathRules(b.System, b.Hidden)
	if b.Level.HasNamespaces() {
		if b.rootFS, err = newRootFS(&b.Setup); err != nil {
			return err
		}
		b.scratch, b.home = b.rootFS.root+scratchPath, scratchPath
		b.rules.fixed = append(b.rules.fixed, b.rootFS.own...)
		b.lastPID, _ = open("/proc/sys/kernel/ns_last_pid", unix.O_WRONLY)
	} else if err := resetFolder(b.scratch); err != nil {
		return err
	}
	if b.Level == NamespacesCgroup {
		if b.cgroup, err = newCgroup(b.Cgroup); err != nil {
			return err
		}
	}
	b.children, err = open("/proc/thread-self/children", unix.O_RDONLY)
	if b.Level == Off {
		return nil
	}
	if err != nil {
		return err
	}
	if err := errors.Join(unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0), unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)); err != nil {
		return wrap("give up privileges", err)
	}
	return b.loadFilter()
}

// selfTest takes every step of a run but exec, so that a level that does not
// work here is known before anything is judged.
func (b *box) selfTest() error {
	r := &Request{Limits: Limits{CPU: time.Second, Memory: 64 << 20, Scratch: 1 << 20, Processes: 1}}
	if err := b.prepare(r); err != nil {
		return err
	}
	p, err := b.spawn(r, func(s *childCalls) { s.add("exit", unix.SYS_EXIT_GROUP) })
	if err != nil {
		return err
	}
	if _, _, err := b.finish(r, p, true, 0); err != nil {
		return err
	}
	return b.reset()
}

// prepare sets up all but the run's own files and streams.
func (b *box) prepare(r *Request) error {
	b.meter = meter{}
	if b.Level != Off {
		changed, err := b.rules.update(r.Readable)
		if changed && b.rootFS != nil {
			err = b.rootFS.apply(b.rules.current)
		} else if changed {
			err = b.landlock.apply(b.rules.current)
		}
		if err != nil {
			return err
		}
	}
	if b.rootFS != nil {
		if err := b.rootFS.tmpfs.resize(r); err != nil {
			return err
		}
	}
	if b.cgroup != nil {
		if err := b.cgroup.limit(r.Limits); err != nil {
			return err
		}
	}
	b.chooseServer(r)
	return nil
}

func (b *box) start(r *Request, fds []int) (process, error) {
	for i, fd := range fds {
		if isPipe := i > 0 || r.Piped; !isPipe || !b.SwitchUser {
			continue
		}
		// Opening /dev/stdout and its like checks the mode of the pipe.
		if err := unix.Fchmod(fd, 0o666); err != nil {
			return process{}, wrap("share a pipe", err)
		}
	}
	// Every run gets the same pid, which then says nothing of earlier runs.
	b.nextPID(FirstRunPID)
	if p, ok, err := b.fork(r, fds); ok || err != nil {
		return p, err
	}
	return b.spawn(r, func(s *childCalls) { s.exec(r.Args, environment(r, b.home), fds) })
}

func (b *box) nextPID(pid int) bool {
	return b.lastPID >= 0 && writeOpen(b.lastPID, strconv.Itoa(pid-1)) == nil
}

func (b *box) spawn(r *Request, last func(*childCalls)) (process, error) {
	s, unified := newChildCalls(), -1
	if b.Cgroup.Unified {
		unified = b.cgroup.folder
	} else if b.cgroup != nil {
		for _, fd := range b.cgroup.joinFDs() {
			s.add("join a cgroup", unix.SYS_WRITE, uintptr(fd), s.text("0"), 1)
		}
	}
	b.addCommonSteps(s, r.Limits)
	for _, l := range b.rlimits(r) {
		s.limit(l.resource, fixedLimit(l.resource, l.value))
	}
	if b.Level == Landlock {
		ruleset, err := b.ruleset(b.scratch)
		if err != nil {
			return process{}, err
		}
		defer unix.Close(ruleset)
		s.allowOwnProc(ruleset)
		s.add("enter Landlock", unix.SYS_LANDLOCK_RESTRICT_SELF, uintptr(ruleset))
	}
	b.addFilters(s, r.Limits)
	last(s)
	return s.spawn(unified, b.Filters.Bypass)
}

// addCommonSteps adds the steps that runs and fork servers have in common.
func (b *box) addCommonSteps(s *childCalls, l Limits) {
	s.add("start a session", unix.SYS_SETSID)
	s.limit(unix.RLIMIT_STACK, stackLimit(l))
	if b.rootFS != nil {
		s.add("change the root", unix.SYS_CHROOT, s.text(b.rootFS.root))
	} else {
		s.add("ask to die with the slot", unix.SYS_PRCTL, unix.PR_SET_PDEATHSIG, uintptr(unix.SIGKILL))
	}
	s.add("enter the scratch folder", unix.SYS_CHDIR, s.text(b.home))
	if b.SwitchUser {
		s.add("leave all groups", unix.SYS_SETGROUPS)
		s.add("change the group", unix.SYS_SETRESGID, Nobody, Nobody, Nobody)
		s.add("change the user", unix.SYS_SETRESUID, Nobody, Nobody, Nobody)
	}
	if b.Level != Off {
		// With no_new_privs, exec gives none back, even to root.
		s.add("drop capabilities", unix.SYS_CAPSET, hold(s, &unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}), hold(s, new([2]unix.CapUserData)))
	}
}

// maxOpenFiles bounds what a run can hold in the buffers of pipes and sockets.
const maxOpenFiles = 1024

type rlimit struct {
	resource int
	value    uint64
}

// rlimits are the limits that the kernel enforces, even if the slot is slow to check.
func (b *box) rlimits(r *Request) []rlimit {
	limits := []rlimit{{unix.RLIMIT_CPU, uint64(r.Limits.CPU/time.Second) + 3}, {unix.RLIMIT_NOFILE, maxOpenFiles}}
	if b.rootFS == nil {
		limits = append(limits, rlimit{unix.RLIMIT_FSIZE, uint64(r.Limits.Scratch + placedSize(r))})
	}
	return limits
}

// reset removes what a run has left, and prepares for the next.
func (b *box) reset() error {
	if b.rootFS == nil {
		return wrap("empty the scratch folder", errors.Join(resetFolder(b.scratch), b.redirects.reset()))
	}
	if err := b.rootFS.reset(); err != nil || b.cgroup == nil {
		return err
	}
	return b.cgroup.reset(&b.meter)
}
