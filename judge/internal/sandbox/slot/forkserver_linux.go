package slot

import (
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

//go:embed forkserver.py
var forkServerSource string

const (
	// coldRuns is how many runs with one key a slot starts cold. A server takes about
	// as long to start as they do, so a gavel with few cases is better off without.
	coldRuns = 2
	// maxServers bounds the servers of a slot. The least recently used one goes.
	maxServers = 4
	// firstServerPID is among the pids that the filter keeps runs from signalling.
	firstServerPID = FirstRunPID - 100
	serverTimeout  = 30 * time.Second
	// maxForkRequest is the size of the server's buffer.
	maxForkRequest = 1 << 16
)

// serverKey is everything that affects how an interpreter starts.
type serverKey struct {
	command, env string
	program      fileID
	stack        uint64
	// piped matters because sys.stdin remembers whether it can seek.
	piped bool
}

// forkServer is a Python interpreter that runs forkserver.py.
type forkServer struct {
	key  serverKey
	runs int
	// pid is 0 until the server has started.
	pid, control int
	// unusable says that the interpreter cannot be a server.
	unusable bool
}

type forkServers struct {
	// all has the most recently used last.
	all []*forkServer
	// chosen serves the current run, or is nil.
	chosen *forkServer
}

func (f *forkServers) has(pid int) bool {
	return slices.ContainsFunc(f.all, func(s *forkServer) bool { return s.pid == pid })
}

// joinNUL packs arguments or variables, which have no NUL in them.
func joinNUL(list []string) string { return strings.Join(list, "\x00") }

// canFork says that a forked run would be confined as tightly as a cold one.
func (b *box) canFork(r *Request) bool {
	noChildren, ownSignals := b.needsOwnFilter(r.Limits)
	return r.PythonScript > 0 && !noChildren && !ownSignals && b.children >= 0 && (b.rootFS == nil || b.lastPID >= 0)
}

// chooseServer chooses the run's server, and starts it while the scratch folder is
// still empty. Whatever goes wrong, the run can start cold.
func (b *box) chooseServer(r *Request) {
	f := &b.python
	f.chosen = nil
	var stat unix.Stat_t
	if !b.canFork(r) || unix.Stat(r.Args[0], &stat) != nil {
		return
	}
	s := b.serverFor(serverKey{joinNUL(r.Args[:r.PythonScript]), joinNUL(r.Env), fileIDOf(&stat), stackLimit(r.Limits).Cur, r.Piped})
	if s.runs++; s.runs <= coldRuns || s.unusable {
		return
	}
	if s.pid == 0 && b.startServer(s, r) != nil {
		b.stopServer(s)
		s.unusable = true
		return
	}
	f.chosen = s
}

func (b *box) serverFor(key serverKey) *forkServer {
	f, s := &b.python, &forkServer{key: key}
	if i := slices.IndexFunc(f.all, func(s *forkServer) bool { return s.key == key }); i >= 0 {
		s = f.all[i]
		f.all = slices.Delete(f.all, i, i+1)
	} else if len(f.all) == maxServers {
		b.stopServer(f.all[0])
		f.all = slices.Delete(f.all, 0, 1)
	}
	f.all = append(f.all, s)
	return s
}

func (b *box) startServer(server *forkServer, r *Request) error {
	// Its streams are of the same kinds as its children's will be.
	pipe, err := newPipe()
	if err != nil {
		return err
	}
	defer closeAll(pipe[:]...)
	stdin := pipe[0]
	if !r.Piped {
		if stdin, err = b.stdin(Input{}, func(int) error { return nil }); err != nil {
			return err
		}
		defer unix.Close(stdin)
	}
	s := newChildCalls()
	b.addCommonSteps(s, r.Limits)
	if b.Level == Landlock {
		// This must leave room for the rules of any run, which each child adds.
		ruleset, err := b.ruleset(b.Dir, "/")
		if err != nil {
			return err
		}
		defer unix.Close(ruleset)
		s.add("enter Landlock", unix.SYS_LANDLOCK_RESTRICT_SELF, uintptr(ruleset))
	}
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	s.exec(append(slices.Clone(r.Args[:r.PythonScript]), "-c", forkServerSource), environment(r, b.home), []int{stdin, pipe[1], pipe[1], ends[1]})
	b.nextPID(firstServerPID)
	p, err := s.spawn(-1, b.Filters.Bypass)
	unix.Close(ends[1])
	if err != nil {
		unix.Close(ends[0])
		return err
	}
	unix.Close(p.ended)
	server.pid, server.control = p.pid, ends[0]
	if b.rootFS != nil && p.pid >= FirstRunPID {
		return errors.New("runs could signal the fork server")
	}
	_, err = b.receiveFrom(server, r)
	return err
}

// receiveFrom returns the words of the next message from a server or its child.
func (b *box) receiveFrom(s *forkServer, r *Request) ([]string, error) {
	for deadline := time.Now().Add(serverTimeout); time.Now().Before(deadline); {
		fds := []unix.PollFd{readable(s.control), readable(b.listener)}
		if err := poll(fds, time.Second); err != nil {
			return nil, err
		}
		if fds[0].Revents != 0 {
			var buffer [128]byte
			n, _ := unix.Read(s.control, buffer[:])
			if n <= 0 {
				return nil, errors.New("the fork server died")
			}
			return strings.Fields(string(buffer[:n])), nil
		}
		if fds[1].Revents != 0 {
			b.handleNotification(r, process{pid: s.pid})
		}
	}
	return nil, errors.New("the fork server does not answer")
}

// fork has the chosen server start the run. If it does not, the run is untouched.
func (b *box) fork(r *Request, streams []int) (_ process, started bool, _ error) {
	s := b.python.chosen
	if s == nil {
		return process{}, false, nil
	}
	fds := slices.Clone(streams)
	if b.cgroup != nil {
		fds = append(fds, b.cgroup.joinFDs()...)
	}
	request := fmt.Sprint(len(streams), len(fds)-len(streams))
	for _, l := range b.rlimits(r) {
		request += fmt.Sprintf(" %d %d", l.resource, fixedLimit(l.resource, l.value).Max)
	}
	if request += "\x00" + joinNUL(r.Args[r.PythonScript:]); len(request) > maxForkRequest {
		return process{}, false, nil
	}
	if b.Level == Landlock {
		ruleset, err := b.ruleset(b.scratch)
		if err != nil {
			return process{}, false, err
		}
		defer unix.Close(ruleset)
		fds = append(fds, ruleset)
	}
	if err := unix.Sendmsg(s.control, []byte(request), unix.UnixRights(fds...), nil, noSignal); err != nil {
		b.stopServer(s)
		return process{}, false, nil
	}
	words, err := b.receiveFrom(s, r)
	if err != nil || words[0] != "started" {
		return process{}, false, err
	}
	b.meter.mapped = atoi(words[2]) * int64(unix.Getpagesize())
	return process{pid: int(atoi(words[1])), ended: s.control, forked: true}, true, nil
}

// awaitFork waits for the server to reap the run's first process.
func (b *box) awaitFork(r *Request) (unix.WaitStatus, error) {
	words, err := b.receiveFrom(b.python.chosen, r)
	if err != nil {
		return 0, err
	}
	b.meter.addReaped(time.Duration(atoi(words[2]))*time.Microsecond, atoi(words[3]))
	return unix.WaitStatus(atoi(words[1])), nil
}

func (b *box) stopServer(s *forkServer) {
	if s.pid != 0 {
		b.kill(s.pid)
		reap(s.pid)
		unix.Close(s.control)
		s.pid = 0
	}
}

func (b *box) stopServers() {
	for _, s := range b.python.all {
		b.stopServer(s)
	}
}
