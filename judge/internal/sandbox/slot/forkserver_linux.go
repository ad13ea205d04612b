package slot

import (
	_ "embed"
	"errors"
	"slices"
	"syscall"
	"time"
)

//go:embed forkserver.py
var forkServerSource string

const (
	// coldRuns is how many runs of a kind a slot starts cold. A server takes about
	// as long to start as they do, so a gavel with few cases is better off without.
	coldRuns = 2
	// maxServers bounds the servers of a slot. The least recently used one goes.
	maxServers = 4
	// firstServerPID is among the pids that the filter keeps runs from signalling.
	firstServerPID = FirstRunPID - 100
	// serverPatience is how long a server may take to answer.
	serverPatience = 30 * time.Second
	// maxForkRequest is the size of the server's buffer.
	maxForkRequest = 1 << 16
)

// serverKind is all that an interpreter takes in as it starts.
type serverKind struct {
	command, env string
	program      [2]uint64
	stack        uint64
	// piped matters because sys.stdin remembers whether it can seek.
	piped bool
}

// forkServer is a Python interpreter that runs forkserver.py.
type forkServer struct {
	kind serverKind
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

func joinNUL(list []string) (joined string) {
	for _, s := range list {
		joined += "\x00" + s
	}
	return joined
}

// canFork says that a forked run would be held as tightly as a cold one.
func (j *jail) canFork(r *Request) bool {
	noChildren, ownSignals := j.needsOwnFilter(r.Limits)
	return r.PythonScript > 0 && !noChildren && !ownSignals && j.children >= 0 && (j.view == nil || j.lastPID >= 0)
}

// warmUp chooses the run's server, and starts it while the scratch folder is
// still empty. Whatever goes wrong, the run can start cold.
func (j *jail) warmUp(r *Request) {
	f := &j.python
	f.chosen = nil
	var stat syscall.Stat_t
	if !j.canFork(r) || syscall.Stat(r.Args[0], &stat) != nil {
		return
	}
	s := j.serverFor(serverKind{joinNUL(r.Args[:r.PythonScript]), joinNUL(r.Env), identityOf(&stat), stackLimit(r.Limits).Cur, r.Piped})
	if s.runs++; s.runs <= coldRuns || s.unusable {
		return
	}
	if s.pid == 0 && j.startServer(s, r) != nil {
		j.stopServer(s)
		s.unusable = true
		return
	}
	f.chosen = s
}

func (j *jail) serverFor(kind serverKind) *forkServer {
	f, s := &j.python, &forkServer{kind: kind}
	if i := slices.IndexFunc(f.all, func(s *forkServer) bool { return s.kind == kind }); i >= 0 {
		s = f.all[i]
		f.all = slices.Delete(f.all, i, i+1)
	} else if len(f.all) == maxServers {
		j.stopServer(f.all[0])
		f.all = slices.Delete(f.all, 0, 1)
	}
	f.all = append(f.all, s)
	return s
}

func (j *jail) startServer(server *forkServer, r *Request) error {
	// Its streams are of the same kinds as its children's will be.
	pipe, err := newPipe()
	if err != nil {
		return err
	}
	defer closeAll(pipe[:]...)
	stdin := pipe[0]
	if !r.Piped {
		if stdin, err = j.stdin(Input{}, func(int) error { return nil }); err != nil {
			return err
		}
		defer syscall.Close(stdin)
	}
	s := newScript()
	j.enter(s, r.Limits)
	if j.Level == Landlock {
		// This must leave room for the rules of any run, which each child adds.
		ruleset, err := j.ruleset(j.Dir, "/")
		if err != nil {
			return err
		}
		defer syscall.Close(ruleset)
		s.add("enter Landlock", sysLandlockRestrictSelf, uintptr(ruleset))
	}
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_SEQPACKET|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	s.exec(append(slices.Clone(r.Args[:r.PythonScript]), "-c", forkServerSource), environment(r, j.home), []int{stdin, pipe[1], pipe[1], ends[1]})
	j.nextPID(firstServerPID)
	p, err := s.spawn(-1, j.Filters.Pass)
	syscall.Close(ends[1])
	if err != nil {
		syscall.Close(ends[0])
		return err
	}
	syscall.Close(p.ended)
	server.pid, server.control = p.pid, ends[0]
	if j.view != nil && p.pid >= FirstRunPID {
		return errors.New("runs could signal the fork server")
	}
	_, err = j.hear(server, r)
	return err
}

// hear returns the words of the next message from a server or its child.
func (j *jail) hear(s *forkServer, r *Request) ([]string, error) {
	for deadline := time.Now().Add(serverPatience); time.Now().Before(deadline); {
		fds := []pollFD{readable(s.control), readable(j.listener)}
		if err := poll(fds, time.Second); err != nil {
			return nil, err
		}
		if fds[0].revents != 0 {
			var buffer [128]byte
			n, _ := syscall.Read(s.control, buffer[:])
			if n <= 0 {
				return nil, errors.New("the fork server died")
			}
			return fields(string(buffer[:n])), nil
		}
		if fds[1].revents != 0 {
			j.answer(r, process{pid: s.pid})
		}
	}
	return nil, errors.New("the fork server does not answer")
}

// fork has the chosen server start the run. If it does not, the run is untouched.
func (j *jail) fork(r *Request, streams []int) (_ process, started bool, _ error) {
	s := j.python.chosen
	if s == nil {
		return process{}, false, nil
	}
	fds := slices.Clone(streams)
	if j.cgroup != nil {
		fds = append(fds, j.cgroup.entrances()...)
	}
	request := itoa(len(streams)) + " " + itoa(len(fds)-len(streams))
	for _, l := range j.backstops(r) {
		request += " " + itoa(l.resource) + " " + itoa(int64(l.value))
	}
	if request += joinNUL(r.Args[r.PythonScript:]); len(request) > maxForkRequest {
		return process{}, false, nil
	}
	if j.Level == Landlock {
		ruleset, err := j.ruleset(j.scratch)
		if err != nil {
			return process{}, false, err
		}
		defer syscall.Close(ruleset)
		fds = append(fds, ruleset)
	}
	if err := syscall.Sendmsg(s.control, []byte(request), syscall.UnixRights(fds...), nil, noSignal); err != nil {
		j.stopServer(s)
		return process{}, false, nil
	}
	words, err := j.hear(s, r)
	if err != nil || words[0] != "started" {
		return process{}, false, err
	}
	return process{pid: int(atoi(words[1])), ended: s.control, forked: true}, true, nil
}

// awaitFork waits for the server to reap the run's first process.
func (j *jail) awaitFork(r *Request) (syscall.WaitStatus, error) {
	words, err := j.hear(j.python.chosen, r)
	if err != nil {
		return 0, err
	}
	j.meter.addReaped(time.Duration(atoi(words[2]))*time.Microsecond, atoi(words[3]))
	return syscall.WaitStatus(atoi(words[1])), nil
}

func (j *jail) stopServer(s *forkServer) {
	if s.pid != 0 {
		j.kill(s.pid)
		reap(s.pid)
		syscall.Close(s.control)
		s.pid = 0
	}
}

func (j *jail) stopServers() {
	for _, s := range j.python.all {
		j.stopServer(s)
	}
}
