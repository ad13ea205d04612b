package slot

import (
	"syscall"
	"unsafe"
)

const (
	seccompSetFilter   = 1
	seccompNewListener = 8
	// Without this flag some kernels slow down every filtered process.
	seccompKeepSpeculation = 4
	seccompContinue        = 1

	ioctlReceiveQuestion = 0xc0502100
	ioctlSendAnswer      = 0xc0182101
)

const noChildrenNote = "it tried to start a process; this sandbox level allows only threads"

// question is struct seccomp_notif.
type question struct {
	id         uint64
	pid, flags uint32
	number     int32
	arch       uint32
	address    uint64
	args       [6]uint64
}

// reply is struct seccomp_notif_resp.
type reply struct {
	id    uint64
	value int64
	errno int32
	flags uint32
}

func filterProgram(code []byte) *syscall.SockFprog {
	return &syscall.SockFprog{Len: uint16(len(code) / 8), Filter: (*syscall.SockFilter)(unsafe.Pointer(&code[0]))}
}

// loadFilter filters the slot's own thread. Runs inherit the filter for nothing,
// where loading it would cost each of them more than the rest of the sandbox.
func (j *jail) loadFilter() error {
	fd, _, errno := syscall.RawSyscall(sysSeccomp, seccompSetFilter, seccompNewListener|seccompKeepSpeculation, uintptr(unsafe.Pointer(filterProgram([]byte(j.Filters.Asking)))))
	if errno == 0 {
		j.listener = int(fd)
		return nil
	}
	// There can be but one listener, and some containers have taken it.
	_, _, errno = syscall.RawSyscall(sysSeccomp, seccompSetFilter, seccompKeepSpeculation, uintptr(unsafe.Pointer(filterProgram([]byte(j.Filters.Silent)))))
	return during("load the seccomp filter", asError(errno))
}

// needsOwnFilter says that the inherited filter is not enough for a run.
func (j *jail) needsOwnFilter(l Limits) (noChildren, ownSignals bool) {
	return j.Level != Off && j.cgroup == nil && j.listener < 0 && !l.Children, j.Filters.OwnSignals != ""
}

func (j *jail) addFilters(s *script, l Limits) {
	load := func(code []byte) {
		s.add("load a seccomp filter", sysSeccomp, seccompSetFilter, seccompKeepSpeculation, hold(s, filterProgram(code)))
	}
	noChildren, ownSignals := j.needsOwnFilter(l)
	if noChildren {
		load([]byte(j.Filters.NoChildren))
	}
	if ownSignals {
		code := []byte(j.Filters.OwnSignals)
		s.pid = unsafe.Pointer(&code[j.Filters.OwnPID])
		load(code)
	}
}

// answer decides a system call that the filter has referred to the slot. Only
// arguments in registers are looked at, which the caller cannot change meanwhile.
func (j *jail) answer(r *Request, p process) {
	var q question
	if _, _, errno := syscall.Syscall(syscall.SYS_IOCTL, uintptr(j.listener), ioctlReceiveQuestion, uintptr(unsafe.Pointer(&q))); errno != 0 {
		return // The caller has died.
	}
	a := reply{id: q.id, flags: seccompContinue}
	if q.number == syscall.SYS_MMAP {
		if !j.meter.mayMap(int64(min(q.args[1], 1<<60)), q.args[3], r.Limits) {
			a = reply{id: q.id, errno: -int32(syscall.ENOMEM)}
		}
	} else if note := j.objection(r.Limits, p, &q); note != "" {
		j.meter.note = note
		a = reply{id: q.id, errno: -int32(syscall.EAGAIN)}
	}
	syscall.Syscall(syscall.SYS_IOCTL, uintptr(j.listener), ioctlSendAnswer, uintptr(unsafe.Pointer(&a)))
}

// mayMap decides a mapping that is either larger than the machine's memory, or
// shared and anonymous. Pages of the second kind can be dropped from a process's
// resident memory and still be kept, so all such mappings count in full, for good.
func (m *meter) mayMap(size int64, flags uint64, l Limits) bool {
	const sharedAnonymous = syscall.MAP_SHARED | syscall.MAP_ANONYMOUS
	if flags&sharedAnonymous != sharedAnonymous {
		m.refused = max(m.refused, size)
		return true // The kernel refuses it, unless it is set to overcommit.
	}
	if m.shared+size > l.Memory {
		m.refused = max(m.refused, m.shared+size)
		return false
	}
	m.shared += size
	return true
}

// objection returns why a new thread or process may not start, if it may not.
func (j *jail) objection(l Limits, p process, q *question) string {
	if j.python.has(int(q.pid)) {
		return ""
	}
	if thread := q.number == syscall.SYS_CLONE && q.args[0]&syscall.CLONE_THREAD != 0; !thread && !l.Children {
		return noChildrenNote
	}
	count := 0
	j.eachProcess(l, p, func(_ int, tasks []string) { count += len(tasks) })
	if count >= l.Processes {
		return tooManyNote(l)
	}
	return ""
}
