package slot

import (
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// call is the number of a system call and its six arguments.
type call [7]uintptr

// failure is the call that failed in the child.
type failure struct {
	index int
	errno unix.Errno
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

// childCalls are the system calls that a new process makes between vfork and exec.
type childCalls struct {
	calls []call
	steps []string
	// held keeps what the calls point to alive, and off the movable stack.
	held []unsafe.Pointer
	// pid, where set, receives the child's pid before its first call.
	pid unsafe.Pointer
}

func newChildCalls() *childCalls {
	const usual = 24 // calls[0] is left for the clone.
	return &childCalls{calls: make([]call, 1, usual), steps: make([]string, 1, usual), held: make([]unsafe.Pointer, 0, usual)}
}

func (s *childCalls) add(step string, number uintptr, args ...uintptr) {
	c := call{number}
	copy(c[1:], args)
	s.calls, s.steps = append(s.calls, c), append(s.steps, step)
}

func hold[T any](s *childCalls, p *T) uintptr {
	s.held = append(s.held, unsafe.Pointer(p))
	return uintptr(unsafe.Pointer(p))
}

func (s *childCalls) text(t string) uintptr { return hold(s, cString(t)) }

func (s *childCalls) texts(list []string) uintptr {
	pointers, _ := syscall.SlicePtrFromStrings(list) // The judge has refused NUL bytes.
	return hold(s, &pointers[0])
}

func (s *childCalls) limit(resource int, limit unix.Rlimit) {
	s.add("set a resource limit", unix.SYS_PRLIMIT64, 0, uintptr(resource), hold(s, &limit))
}

// exec adds the last calls. The descriptors become 0, 1 and so on; all lie above those.
func (s *childCalls) exec(args, env []string, fds []int) {
	for i, fd := range fds {
		s.add("pass a descriptor", unix.SYS_DUP3, uintptr(fd), uintptr(i))
	}
	s.add("execute "+args[0], unix.SYS_EXECVE, s.text(args[0]), s.texts(args), s.texts(env))
}

// cloneArgs is struct clone_args.
type cloneArgs struct {
	flags, pidfd, childTID, _, exitSignal uintptr
	_                                     [5]uintptr
	cgroup                                uintptr
}

// spawn makes the calls in a new process: in the v2 cgroup, unless that is -1.
func (s *childCalls) spawn(cgroup int, bypass int64) (process, error) {
	pidfd := new(int32)
	flags := uintptr(unix.CLONE_VM | unix.CLONE_VFORK | unix.CLONE_PIDFD)
	if s.pid != nil {
		flags |= unix.CLONE_CHILD_SETTID
	}
	if cgroup >= 0 {
		args := &cloneArgs{flags: flags | unix.CLONE_INTO_CGROUP, pidfd: hold(s, pidfd), childTID: uintptr(s.pid), exitSignal: uintptr(unix.SIGCHLD), cgroup: uintptr(cgroup)}
		s.calls[0] = call{unix.SYS_CLONE3, hold(s, args), unsafe.Sizeof(*args), 6: uintptr(bypass)}
	} else {
		// Containers deny clone3. The child's tid is clone's fourth argument on
		// amd64 and its fifth on arm64; the other of the two is ignored.
		s.calls[0] = call{unix.SYS_CLONE, flags | uintptr(unix.SIGCHLD), 0, hold(s, pidfd), uintptr(s.pid), uintptr(s.pid), uintptr(bypass)}
	}
	var failed failure
	pid := vfork(&s.calls[0], &failed)
	runtime.KeepAlive(s)
	if pid < 0 {
		return process{}, wrap("start a process", unix.Errno(-pid))
	}
	if failed.errno != 0 {
		unix.Close(int(*pidfd))
		reap(pid)
		return process{}, wrap(s.steps[failed.index], failed.errno)
	}
	return process{pid: pid, ended: int(*pidfd)}, nil
}

// reap waits for a child to end.
func reap(pid int) (status unix.WaitStatus, used unix.Rusage) {
	for {
		if _, err := unix.Wait4(pid, &status, unix.WALL, &used); err != unix.EINTR {
			return status, used
		}
	}
}
