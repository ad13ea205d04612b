package slot

import (
	"os"
	"runtime"
	"syscall"
)

// Name is the whole command line of a slot.
const Name = "gavel-slot"

func init() {
	if len(os.Args) != 1 || os.Args[0] != Name {
		return
	}
	// Once this thread is locked, the runtime makes threads from another one.
	runtime.LockOSThread()
	c := newConn()
	c.queue(KindFailure, []byte(serve(c).Error()))
	_ = c.flush(0) // Usually the error is that nobody listens any more.
	syscall.Exit(0)
}

// server is a slot's state from run to run.
type server struct {
	*conn
	jail *jail
	// chunk carries bytes from one descriptor to another.
	chunk []byte
}

func serve(c *conn) error {
	syscall.CloseOnExec(socketFD)
	syscall.Umask(0o022)
	var setup Setup
	if err := c.receive(KindSetup, &setup); err != nil {
		return err
	}
	j, err := newJail(setup)
	if err != nil {
		return err
	}
	defer j.killAll()
	s := &server{conn: c, jail: j, chunk: make([]byte, 64<<10)}
	err = c.send(KindReady, nil)
	for err == nil {
		err = s.serveOne()
	}
	return err
}

func (s *server) serveOne() error {
	var r Request
	if err := s.receive(KindRun, &r); err != nil {
		return err
	}
	run := &run{server: s, Request: &r}
	outcome, err := run.execute()
	if err != nil {
		return err
	}
	kind := KindOutcome
	if run.cancelled {
		kind = KindCancelled
	}
	if err := s.send(kind, &outcome); err != nil {
		return err
	}
	// The judge checks the output meanwhile.
	closeAll(run.open...)
	return s.jail.renew(&r)
}

func closeAll(fds ...int) {
	for _, fd := range fds {
		syscall.Close(fd)
	}
}

// environment returns the fixed variables, overridden by the request's.
func environment(r *Request, scratch string) []string {
	env := make([]string, 0, len(r.Env)+5)
	set := func(entry string) {
		name, _, _ := cut(entry, "=")
		for i, old := range env {
			if oldName, _, _ := cut(old, "="); oldName == name {
				env[i] = entry
				return
			}
		}
		env = append(env, entry)
	}
	env = append(env, "PATH=/usr/local/bin:/usr/bin:/bin", "LANG="+locale, "LC_ALL="+locale, "HOME="+scratch, "TMPDIR="+scratch)
	for _, entry := range r.Env {
		set(replaceAll(entry, "$SCRATCH", scratch))
	}
	return env
}

// stackLimit returns the stack limit of a run. The hard limit stays as it is,
// since programs commonly ask for all of it, and memory is bounded anyway.
func stackLimit(l Limits) syscall.Rlimit {
	var limit syscall.Rlimit
	_ = syscall.Getrlimit(syscall.RLIMIT_STACK, &limit) // It cannot fail.
	// An endless recursion must pass the memory limit before it overflows.
	const headroom = 8 << 20
	limit.Cur = min(uint64(l.Memory)+headroom, limit.Max)
	if l.SmallStack {
		limit.Cur = min(8<<20, limit.Max)
	}
	return limit
}
