package slot

import (
	"runtime"
	"syscall"
	"unsafe"
)

// call is the number of a system call and its six arguments.
type call [7]uintptr

// failure is the call that failed in the child.
type failure struct {
	index int
	errno syscall.Errno
}

// vfork makes the first call, a clone that shares memory and suspends the
// caller, and returns its result. The child makes the calls after it, without
// touching the stack, until one replaces it or fails.
//
// syscall.ForkExec cannot join a v1 cgroup, set limits or enter Landlock between
// fork and exec, and a helper program that did would cost a second exec.
//
//go:noescape
func vfork(calls *call, failed *failure) int

// script is what a new process does before it becomes the run's program.
type script struct {
	calls []call
	steps []string
	// held keeps what the calls point to alive, and off the movable stack.
	held []unsafe.Pointer
	// pid, where set, receives the child's pid before its first call.
	pid unsafe.Pointer
}

func newScript() *script {
	const usual = 24
	return &script{calls: make([]call, 1, usual), steps: make([]string, 1, usual), held: make([]unsafe.Pointer, 0, usual)}
}

func (s *script) add(step string, number uintptr, args ...uintptr) {
	c := call{number}
	copy(c[1:], args)
	s.calls, s.steps = append(s.calls, c), append(s.steps, step)
}

func hold[T any](s *script, p *T) uintptr {
	s.held = append(s.held, unsafe.Pointer(p))
	return uintptr(unsafe.Pointer(p))
}

func (s *script) text(t string) uintptr { return hold(s, cString(t)) }

func (s *script) texts(list []string) uintptr {
	pointers := make([]*byte, len(list)+1)
	for i, t := range list {
		pointers[i] = cString(t)
	}
	return hold(s, &pointers[0])
}

func (s *script) limit(resource int, limit syscall.Rlimit) {
	s.add("set a resource limit", syscall.SYS_PRLIMIT64, 0, uintptr(resource), hold(s, &limit))
}

// exec ends the script. The descriptors become 0, 1 and so on; all lie above those.
func (s *script) exec(args, env []string, fds []int) {
	for i, fd := range fds {
		s.add("pass a descriptor", syscall.SYS_DUP3, uintptr(fd), uintptr(i))
	}
	s.add("execute "+args[0], syscall.SYS_EXECVE, s.text(args[0]), s.texts(args), s.texts(env))
}

// cloneArgs is struct clone_args.
type cloneArgs struct {
	flags, pidfd, childTID, _, exitSignal uintptr
	_                                     [5]uintptr
	cgroup                                uintptr
}

// spawn runs the script in a new process: in the v2 cgroup, unless that is -1.
func (s *script) spawn(cgroup int, pass int64) (process, error) {
	pidfd := new(int32)
	flags := uintptr(syscall.CLONE_VM | syscall.CLONE_VFORK | syscall.CLONE_PIDFD)
	if s.pid != nil {
		flags |= syscall.CLONE_CHILD_SETTID
	}
	if cgroup >= 0 {
		args := &cloneArgs{flags: flags | syscall.CLONE_INTO_CGROUP, pidfd: hold(s, pidfd), childTID: uintptr(s.pid), exitSignal: uintptr(syscall.SIGCHLD), cgroup: uintptr(cgroup)}
		s.calls[0] = call{sysClone3, hold(s, args), unsafe.Sizeof(*args), 6: uintptr(pass)}
	} else {
		// Containers deny clone3. The child's tid is clone's fourth argument on
		// amd64 and its fifth on arm64; the other of the two is ignored.
		s.calls[0] = call{syscall.SYS_CLONE, flags | uintptr(syscall.SIGCHLD), 0, hold(s, pidfd), uintptr(s.pid), uintptr(s.pid), uintptr(pass)}
	}
	var failed failure
	pid := vfork(&s.calls[0], &failed)
	runtime.KeepAlive(s)
	if pid < 0 {
		return process{}, during("start a process", syscall.Errno(-pid))
	}
	if failed.errno != 0 {
		syscall.Close(int(*pidfd))
		reap(pid)
		return process{}, during(s.steps[failed.index], failed.errno)
	}
	return process{pid: pid, ended: int(*pidfd)}, nil
}

// reap waits for a child, or for any if pid is -1, and returns -1 if there is none.
func reap(pid int) (reaped int, status syscall.WaitStatus, used syscall.Rusage) {
	for {
		if reaped, err := syscall.Wait4(pid, &status, syscall.WALL, &used); err != syscall.EINTR {
			return reaped, status, used
		}
	}
}
