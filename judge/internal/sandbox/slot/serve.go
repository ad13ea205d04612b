package slot

import (
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// Name is the whole command line of a slot.
const Name = "gavel-slot"

func init() {
	if len(os.Args) != 1 || os.Args[0] != Name {
		return
	}
	// Once this thread is locked, the runtime makes threads from another one.
	runtime.LockOSThread()
	c := &conn{}
	c.Wire = NewWire(c)
	_ = c.send(KindFailure, serve(c).Error()) // Usually the error is that the judge has gone.
	unix.Exit(0)
}

func serve(c *conn) error {
	unix.CloseOnExec(socketFD)
	unix.Umask(0o022)
	var setup Setup
	if err := c.receive(&setup); err != nil {
		return err
	}
	b, err := newBox(setup)
	if err != nil {
		return err
	}
	defer b.killAll()
	buffer := make([]byte, chunkSize)
	for err = c.send(KindReady, nil); err == nil; {
		err = (&run{conn: c, box: b, buffer: buffer, Request: &Request{}}).serve()
	}
	return err
}

func (r *run) serve() error {
	if err := r.conn.receive(r.Request); err != nil {
		return err
	}
	outcome, err := r.execute()
	if err != nil {
		return err
	}
	if r.cancelled {
		err = r.conn.send(KindCancelled, nil)
	} else {
		err = r.conn.send(KindOutcome, &outcome)
	}
	if err != nil {
		return err
	}
	// The judge checks the output meanwhile.
	closeAll(r.open...)
	return r.box.reset()
}

// userName is what a run is told that its user and group are called.
const userName = "nobody"

// environment returns the fixed variables, overridden by the request's.
func environment(r *Request, scratch string) []string {
	env := []string{
		"PATH=/usr/local/bin:/usr/bin:/bin", "LANG=" + locale, "LC_ALL=" + locale,
		"HOME=" + scratch, "TMPDIR=" + scratch, "USER=" + userName, "LOGNAME=" + userName,
	}
	for _, entry := range r.Env {
		entry = strings.ReplaceAll(entry, "$SCRATCH", scratch)
		name, _, _ := strings.Cut(entry, "=")
		if i := slices.IndexFunc(env, func(old string) bool { return strings.HasPrefix(old, name+"=") }); i >= 0 {
			env[i] = entry
		} else {
			env = append(env, entry)
		}
	}
	return env
}

// stackLimit returns the stack limit of a run. The hard limit stays as it is,
// since programs commonly ask for all of it, and memory is bounded anyway.
func stackLimit(l Limits) unix.Rlimit {
	var limit unix.Rlimit
	_ = unix.Getrlimit(unix.RLIMIT_STACK, &limit) // It cannot fail.
	// An endless recursion must pass the memory limit before it overflows.
	const headroom = 8 << 20
	limit.Cur = min(uint64(l.Memory)+headroom, limit.Max)
	if l.SmallStack {
		limit.Cur = min(8<<20, limit.Max)
	}
	return limit
}
