package slot

import (
	"errors"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

const noChildrenNote = "it tried to start a process; this sandbox level allows only threads"

// notification is struct seccomp_notif.
type notification struct {
	id         uint64
	pid, flags uint32
	number     int32
	arch       uint32
	address    uint64
	args       [6]uint64
}

// response is struct seccomp_notif_resp.
type response struct {
	id    uint64
	value int64
	errno int32
	flags uint32
}

// filterFlags keeps some kernels from slowing down every filtered process.
const filterFlags = unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW

func filterProgram(code []byte) *unix.SockFprog {
	return &unix.SockFprog{Len: uint16(len(code) / unix.SizeofSockFilter), Filter: (*unix.SockFilter)(unsafe.Pointer(&code[0]))}
}

// loadFilter filters the slot's own thread. Runs inherit the filter at no cost,
// whereas loading it would cost each of them more than the rest of the sandbox.
func (b *box) loadFilter() error {
	load := func(code string, flags uintptr) (int, error) {
		fd, _, errno := unix.RawSyscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, filterFlags|flags, uintptr(unsafe.Pointer(filterProgram([]byte(code)))))
		return int(fd), asError(errno)
	}
	var err error
	if b.listener, err = load(b.Filters.Notifying, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER); err != nil {
		// A process can have only one listener, and some containers have taken it.
		_, err = load(b.Filters.NoListener, 0)
		return wrap("load the seccomp filter", err)
	}
	// From Linux 6.6 on, this hands the CPU straight to the slot and back.
	_ = unix.IoctlSetInt(b.listener, unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
	return nil
}

// needsOwnFilter says that the inherited filter is not enough for a run.
func (b *box) needsOwnFilter(l Limits) (noChildren, ownSignals bool) {
	return b.Level != Off && b.cgroup == nil && b.listener < 0 && !l.Children, b.Filters.OwnSignals != ""
}

func (b *box) addFilters(s *childCalls, l Limits) {
	load := func(code []byte) {
		s.add("load a seccomp filter", unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, filterFlags, hold(s, filterProgram(code)))
	}
	noChildren, ownSignals := b.needsOwnFilter(l)
	if noChildren {
		load([]byte(b.Filters.NoChildren))
	}
	if ownSignals {
		code := []byte(b.Filters.OwnSignals)
		s.pid = unsafe.Pointer(&code[b.Filters.OwnPID])
		load(code)
	}
}

// handleNotification allows or denies a system call for the filter. It denies only
// by arguments in registers, which the caller cannot change meanwhile.
func (b *box) handleNotification(r *Request, p process) {
	var n notification
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(b.listener), unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(&n))); errno != 0 {
		return // The caller has died.
	}
	reply := response{id: n.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
	switch {
	case n.number == unix.SYS_MMAP:
		if !b.meter.mayMap(int64(min(n.args[1], 1<<60)), n.args[3], r.Limits) {
			reply = response{id: n.id, errno: -int32(unix.ENOMEM)}
		}
	case slices.Contains(redirectedCalls, n.number):
		if result, err := b.redirect(&n); err == nil {
			reply = response{id: n.id, value: int64(result)}
		} else if errno, _ := errors.AsType[unix.Errno](err); errno != unix.ENOENT {
			reply = response{id: n.id, errno: -int32(errno)}
		}
	default:
		if note := b.denyTask(r.Limits, p, &n); note != "" {
			b.meter.note = note
			reply = response{id: n.id, errno: -int32(unix.EAGAIN)}
		}
	}
	unix.Syscall(unix.SYS_IOCTL, uintptr(b.listener), unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&reply)))
}

// mayMap decides a mapping that is either larger than the machine's memory, or
// shared and anonymous. Pages of the second kind can be dropped from a process's
// resident memory and still be kept, so they count in full until the run ends.
func (m *meter) mayMap(size int64, flags uint64, l Limits) bool {
	const sharedAnonymous = unix.MAP_SHARED | unix.MAP_ANONYMOUS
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

// denyTask returns why a new thread or process may not start, if it may not.
func (b *box) denyTask(l Limits, p process, n *notification) string {
	if b.python.has(int(n.pid)) {
		return ""
	}
	if thread := n.number == unix.SYS_CLONE && n.args[0]&unix.CLONE_THREAD != 0; !thread && !l.Children {
		return noChildrenNote
	}
	count := 0
	b.eachProcess(l, p, func(_ int, tasks []string) { count += len(tasks) })
	if count >= l.Processes {
		return tooManyNote(l)
	}
	return ""
}
