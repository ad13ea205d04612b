package slot

import (
	"runtime"
	"syscall"
	"time"
)

const (
	// quietStart is how long a run's output is left in its pipes, so that a short
	// run wakes the slot only once.
	quietStart = 2 * time.Millisecond
	// backlog is how much output may wait for the judge before the run has to.
	backlog = 256 << 10
	// However busy the machine, a run ends after starvedFactor times its wall
	// limit plus starvedGrace.
	starvedFactor = 10
	starvedGrace  = 10 * time.Second
)

const scratchFullNote = "the scratch folder is full"

// process is the first process of a run.
type process struct {
	pid int
	// ended becomes readable when the process has ended.
	ended  int
	forked bool
}

// usage is what a run has used so far.
type usage struct {
	cpu time.Duration
	// waited is the time spent waiting for a busy CPU.
	waited      time.Duration
	peak        int64
	outOfMemory bool
	// note tells what was denied. If overrun is set too, the run must be stopped.
	note    string
	overrun bool
}

// run is one request being served.
type run struct {
	*server
	*Request
	process
	streams []*stream
	// open lists the descriptors to close after the run.
	open    []int
	started time.Time
	// stalled is the time for which the judge did not take the output.
	stalled time.Duration
	broke   Limit
	// cancelled says that the judge has spoken during the run, which it does only
	// to cancel it, or has hung up.
	cancelled bool
}

func (r *run) execute() (Outcome, error) {
	if err := r.jail.prepare(r.Request); err != nil {
		return Outcome{}, err
	}
	if err := r.placeFiles(); err != nil {
		return Outcome{}, err
	}
	fds, err := r.openStreams()
	if err != nil {
		return Outcome{}, err
	}
	r.started = time.Now()
	if r.process, err = r.jail.start(r.Request, fds); err != nil {
		return Outcome{}, err
	}
	closeAll(r.received...)
	r.received = nil
	if r.Limits.Children && !r.jail.Level.HasNamespaces() {
		if err := r.send(KindGroup, (*Group)(&r.pid)); err != nil {
			return Outcome{}, err
		}
	}
	ended, err := r.watch()
	if err != nil {
		return Outcome{}, err
	}
	return r.conclude(ended)
}

// watch passes output on until the process has ended or must be stopped.
func (r *run) watch() (ended bool, err error) {
	const endedAt, socketAt, listenerAt, streamsAt = 0, 1, 2, 3
	fds := make([]pollFD, streamsAt+len(r.streams))
	fds[endedAt], fds[listenerAt] = readable(r.ended), readable(r.jail.listener)
	nextCheck := r.untilCheck(usage{})
	for r.cancelled = len(r.unread) > 0; !r.cancelled && r.broke == ""; {
		elapsed := time.Since(r.started)
		if elapsed >= nextCheck {
			u := r.jail.measure(r.Request, r.process)
			if r.broke = r.broken(u, elapsed); r.broke != "" || u.overrun {
				break
			}
			nextCheck = elapsed + r.untilCheck(u)
		}
		timeout, congested := nextCheck-elapsed, len(r.unsent) >= backlog
		fds[socketAt] = readable(socketFD)
		if congested {
			fds[socketAt].events |= pollOut
		}
		for i, s := range r.streams {
			fds[streamsAt+i] = readable(s.fd)
		}
		watched := fds
		if congested || elapsed < quietStart {
			watched = fds[:streamsAt]
		}
		if elapsed < quietStart {
			timeout = min(timeout, quietStart-elapsed)
		}
		if err := poll(watched, timeout); err != nil {
			return false, during("wait for the run", err)
		}
		if congested {
			r.stalled += time.Since(r.started) - elapsed
		}
		if fds[endedAt].revents != 0 {
			return true, nil
		}
		r.cancelled = fds[socketAt].revents&^pollOut != 0
		if fds[listenerAt].revents != 0 {
			r.jail.answer(r.Request, r.process)
		}
		if err := r.forward(watched[streamsAt:]); err != nil {
			return false, err
		}
	}
	return false, nil
}

// untilCheck returns how long the run may go unmeasured.
func (r *run) untilCheck(u usage) time.Duration {
	soonestOverrun := (r.Limits.CPU - u.cpu) / time.Duration(runtime.NumCPU())
	return min(max(soonestOverrun, 2*time.Millisecond), r.jail.checkEvery())
}

// wall returns the elapsed time less what was not the run's doing. The waits of
// threads overlap, so their sum is not allowed to take it below the CPU time.
func (r *run) wall(u usage, elapsed time.Duration) time.Duration {
	return min(elapsed, max(elapsed-u.waited-r.stalled, u.cpu))
}

func (r *run) broken(u usage, elapsed time.Duration) Limit {
	switch l := r.Limits; {
	case u.outOfMemory:
		return MemoryLimit
	case r.broke == OutputLimit:
		return OutputLimit
	case u.cpu > l.CPU:
		return CPULimit
	case r.wall(u, elapsed) > l.Wall, elapsed > starvedFactor*l.Wall+starvedGrace:
		return WallLimit
	}
	return r.broke
}

func (r *run) conclude(ended bool) (Outcome, error) {
	elapsed := time.Since(r.started)
	status, u, err := r.jail.finish(r.Request, r.process, ended, elapsed)
	if err != nil {
		return Outcome{}, err
	}
	if err := r.drain(); err != nil {
		return Outcome{}, err
	}
	if r.KeepTo != "" && ended {
		if err := r.keep(); err != nil {
			return Outcome{}, during("keep the run's files", err)
		}
	}
	o := Outcome{Broke: r.broken(u, elapsed), CPU: u.cpu, Wall: r.wall(u, elapsed), Memory: u.peak, Note: u.note, Forked: r.forked}
	if status.Signaled() {
		o.Signal = status.Signal()
	} else {
		o.ExitCode = status.ExitStatus()
	}
	if o.Signal == syscall.SIGXFSZ {
		o.Note = scratchFullNote
	}
	return o, nil
}

// pollFD is struct pollfd. A negative descriptor is passed over.
type pollFD struct {
	fd              int32
	events, revents int16
}

const pollIn, pollOut = 1, 4

func readable(fd int) pollFD { return pollFD{fd: int32(fd), events: pollIn} }

func cpuTime(u *syscall.Rusage) time.Duration {
	return time.Duration(u.Utime.Nano() + u.Stime.Nano())
}
