package slot

import (
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// outputDelay is how long a run's output is left in its pipes, so that a short
	// run wakes the slot only once.
	outputDelay = 2 * time.Millisecond
	// maxUnsent is how much output may wait for the judge before the run blocks.
	maxUnsent = 256 << 10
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

type run struct {
	*Request
	process
	conn *conn
	box  *box
	// buffer carries bytes from one descriptor to another.
	buffer  []byte
	streams []*stream
	// open lists the descriptors to close after the run.
	open    []int
	started time.Time
	// stalled is the time for which the judge did not take the output.
	stalled time.Duration
	broke   Limit
	// cancelled says that the socket became readable during the run. The judge has
	// then sent a cancellation or closed it.
	cancelled bool
}

func (r *run) execute() (Outcome, error) {
	if err := r.box.prepare(r.Request); err != nil {
		return Outcome{}, err
	}
	for _, f := range r.Files {
		if err := r.place(f); err != nil {
			return Outcome{}, wrap("put "+f.Name+" in the scratch folder", err)
		}
	}
	fds, err := r.openStreams()
	if err != nil {
		return Outcome{}, err
	}
	r.started = time.Now()
	if r.process, err = r.box.start(r.Request, fds); err != nil {
		return Outcome{}, err
	}
	closeAll(r.conn.passedFDs...)
	r.conn.passedFDs = nil
	if r.Limits.Children && !r.box.Level.HasNamespaces() {
		if err := r.conn.send(KindGroup, r.pid); err != nil {
			return Outcome{}, err
		}
	}
	ended, err := r.watch()
	if err != nil {
		return Outcome{}, err
	}
	return r.finish(ended)
}

// watch forwards output until the process has ended or must be stopped.
func (r *run) watch() (ended bool, err error) {
	const endedAt, socketAt, listenerAt, streamsAt = 0, 1, 2, 3
	fds := make([]unix.PollFd, streamsAt+len(r.streams))
	fds[endedAt], fds[listenerAt] = readable(r.ended), readable(r.box.listener)
	nextCheck := r.untilCheck(usage{})
	for r.cancelled = r.conn.Buffered() > 0; !r.cancelled && r.broke == ""; {
		elapsed := time.Since(r.started)
		if elapsed >= nextCheck {
			u := r.box.measure(r.Request, r.process)
			if r.broke = r.broken(u, elapsed); r.broke != "" || u.overrun {
				break
			}
			nextCheck = elapsed + r.untilCheck(u)
		}
		timeout, congested := nextCheck-elapsed, r.conn.Unsent.Len() >= maxUnsent
		fds[socketAt] = readable(socketFD)
		if congested {
			fds[socketAt].Events |= unix.POLLOUT
		}
		for i, s := range r.streams {
			fds[streamsAt+i] = readable(s.fd)
		}
		watched := fds
		if congested || elapsed < outputDelay {
			watched = fds[:streamsAt]
		}
		if elapsed < outputDelay {
			timeout = min(timeout, outputDelay-elapsed)
		}
		if err := poll(watched, timeout); err != nil {
			return false, wrap("wait for the run", err)
		}
		if congested {
			r.stalled += time.Since(r.started) - elapsed
		}
		if fds[endedAt].Revents != 0 {
			return true, nil
		}
		r.cancelled = fds[socketAt].Revents&^unix.POLLOUT != 0
		if fds[listenerAt].Revents != 0 {
			r.box.handleNotification(r.Request, r.process)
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
	return min(max(soonestOverrun, 2*time.Millisecond), r.box.checkEvery())
}

// wall returns the elapsed time less the waits for a CPU and the judge. The waits of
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

func (r *run) finish(ended bool) (Outcome, error) {
	elapsed := time.Since(r.started)
	status, u, err := r.box.finish(r.Request, r.process, ended, elapsed)
	if err != nil {
		return Outcome{}, err
	}
	if err := r.drain(); err != nil {
		return Outcome{}, err
	}
	if r.KeepTo != "" && ended {
		if err := r.keep(); err != nil {
			return Outcome{}, wrap("keep the run's files", err)
		}
	}
	o := Outcome{CPU: u.cpu, Wall: r.wall(u, elapsed), Memory: u.peak, Note: u.note, Forked: r.forked}
	if r.ResultFile != "" && !r.cancelled {
		if err := r.sendResultFile(&o); err != nil {
			return Outcome{}, wrap("read "+r.ResultFile, err)
		}
	}
	o.Broke = r.broken(u, elapsed)
	if status.Signaled() {
		o.Signal = status.Signal()
	} else {
		o.ExitCode = status.ExitStatus()
	}
	if o.Signal == unix.SIGXFSZ {
		o.Note = scratchFullNote
	}
	return o, nil
}
