package sandbox

import (
	"crypto/rand"
	"encoding/binary"
	"errors"
	"math"
	"strings"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"

	"github.com/gavel/gavel/judge/internal/sandbox/slot"
)

// forbiddenCalls reach other processes, outlast a run, or open parts of the kernel
// that no submission needs. Those that need a capability fail anyway.
var forbiddenCalls = []uint32{
	unix.SYS_PTRACE, unix.SYS_PROCESS_VM_READV, unix.SYS_PROCESS_VM_WRITEV, unix.SYS_PROCESS_MADVISE, unix.SYS_PROCESS_MRELEASE,
	unix.SYS_KCMP, unix.SYS_PIDFD_GETFD, unix.SYS_MIGRATE_PAGES, unix.SYS_MOVE_PAGES,
	unix.SYS_UNSHARE, unix.SYS_SETNS, unix.SYS_SOCKET, unix.SYS_SYSLOG, unix.SYS_SYNC, unix.SYS_SYNCFS,
	unix.SYS_BPF, unix.SYS_PERF_EVENT_OPEN, unix.SYS_USERFAULTFD, unix.SYS_FANOTIFY_INIT, unix.SYS_INOTIFY_ADD_WATCH,
	unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_KEYCTL, unix.SYS_QUOTACTL, unix.SYS_QUOTACTL_FD,
	unix.SYS_SHMGET, unix.SYS_SHMAT, unix.SYS_SHMCTL, unix.SYS_SEMGET, unix.SYS_SEMOP, unix.SYS_SEMTIMEDOP, unix.SYS_SEMCTL,
	unix.SYS_MSGGET, unix.SYS_MSGSND, unix.SYS_MSGRCV, unix.SYS_MSGCTL, unix.SYS_MQ_OPEN, unix.SYS_MQ_UNLINK,
	// A run that lowered its priority would seem to be waiting for a busy CPU.
	unix.SYS_SETPRIORITY, unix.SYS_SCHED_SETSCHEDULER, unix.SYS_SCHED_SETPARAM, unix.SYS_SCHED_SETATTR, unix.SYS_IOPRIO_SET,
}

var signalCalls = []uint32{unix.SYS_KILL, unix.SYS_TKILL, unix.SYS_TGKILL, unix.SYS_RT_SIGQUEUEINFO, unix.SYS_RT_TGSIGQUEUEINFO}

const newNamespaces = unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWNET |
	unix.CLONE_NEWIPC | unix.CLONE_NEWUTS | unix.CLONE_NEWCGROUP

// policy builds the filters of a sandbox.
type policy struct {
	*slot.Setup
	bypass uint64
	// machineMemory is the size beyond which the kernel refuses an allocation.
	machineMemory uint64
}

func buildFilters(setup *slot.Setup) (f slot.Filters, err error) {
	var info unix.Sysinfo_t
	if err := unix.Sysinfo(&info); err != nil {
		return f, err
	}
	var secret [8]byte
	rand.Read(secret[:])
	p := policy{setup, binary.NativeEndian.Uint64(secret[:]), (info.Totalram + info.Totalswap) * uint64(info.Unit)}
	assemble := func(d decision) string {
		code, assemblyErr := d.assemble()
		err = errors.Join(err, assemblyErr)
		return string(code)
	}
	f.Bypass = int64(p.bypass)
	f.Notifying, f.NoListener = assemble(p.inherited(notify)), assemble(p.inherited(allow))
	noChild := fail(unix.EAGAIN)
	f.NoChildren = assemble(program(on(low(0).hasAny(unix.CLONE_THREAD, allow, noChild), unix.SYS_CLONE), on(noChild, forkCalls...)))
	if setup.Level == Landlock && setup.LandlockABI < slot.ScopedLandlock {
		// The slot replaces this value with the run's pid.
		const placeholder = math.MaxInt32
		f.OwnSignals = assemble(program(on(low(0).test(bpf.JumpEqual, allow, deny, placeholder, 0), signalCalls...)))
		f.OwnPID = strings.Index(f.OwnSignals, string(binary.NativeEndian.AppendUint32(nil, placeholder)))
	}
	return f, err
}

// unlessSlot exempts the slot itself, whose thread carries the filter too.
func (p policy) unlessSlot(d decision) decision {
	return low(5).is(uint32(p.bypass), high(5).is(uint32(p.bypass>>32), allow, d), d)
}

// inherited is the filter of every run. Calls that the slot should see get refer.
func (p policy) inherited(refer decision) decision {
	newTask := refer
	if p.Level == NamespacesCgroup {
		newTask = allow
	}
	huge := high(1).exceeds(uint32(p.machineMemory>>32), refer,
		high(1).is(uint32(p.machineMemory>>32), low(1).exceeds(uint32(p.machineMemory), refer, allow), allow))
	mapping := low(2).hasAny(unix.PROT_WRITE, low(3).hasAny(unix.MAP_NORESERVE, allow, huge), allow)
	if p.Level != NamespacesCgroup {
		mapping = low(3).hasAny(unix.MAP_ANONYMOUS, low(3).hasAny(unix.MAP_SHARED, refer, mapping), mapping)
	}
	rules := []rule{
		on(mapping, unix.SYS_MMAP),
		// A sibling of a forked run would be the server's child, where the slot does not look.
		on(p.unlessSlot(low(0).hasAny(newNamespaces|unix.CLONE_PARENT, deny, newTask)), unix.SYS_CLONE),
		on(newTask, forkCalls...),
		// A filter cannot read these calls' arguments, or see what they do.
		on(p.unlessSlot(noSys), unix.SYS_CLONE3),
		on(noSys, unix.SYS_IO_URING_SETUP, unix.SYS_OPENAT2, unix.SYS_PIDFD_SEND_SIGNAL, unix.SYS_MEMFD_SECRET),
		on(deny, forbiddenCalls...),
		on(low(0).is(0, allow, deny), unix.SYS_PRLIMIT64, unix.SYS_SCHED_SETAFFINITY),
		// A datagram socket can send to any address, even as one of a pair.
		on(low(0).is(unix.AF_UNIX, low(1).hasAny(unix.SOCK_DGRAM, deny, allow), deny), unix.SYS_SOCKETPAIR),
		// These have the kernel signal a process of the caller's choice, or block others' opens.
		on(low(1).test(bpf.JumpEqual, deny, allow, unix.F_SETOWN, unix.F_SETOWN_EX, unix.F_SETLEASE, unix.F_NOTIFY), unix.SYS_FCNTL),
		on(low(1).test(bpf.JumpEqual, allow, fail(unix.ENOTTY), allowedIoctls...), unix.SYS_IOCTL),
		on(fail(unix.EOPNOTSUPP), unix.SYS_SETXATTR, unix.SYS_LSETXATTR, unix.SYS_FSETXATTR, unix.SYS_REMOVEXATTR, unix.SYS_LREMOVEXATTR, unix.SYS_FREMOVEXATTR),
	}
	if p.Level != NamespacesCgroup {
		// What is written to such a file is in no process's resident memory.
		rules = append(rules, on(p.unlessSlot(noSys), unix.SYS_MEMFD_CREATE))
	}
	if p.Level == Landlock {
		return program(append(rules, p.landlockRules(refer)...)...)
	}
	// The low pids, their process groups and -1 stand for the slot and its fork servers.
	signalTarget := low(0).exceeds(math.MaxUint32-(slot.FirstRunPID-1), deny, low(0).exceeds(slot.FirstRunPID-1, allow, low(0).is(0, allow, deny)))
	return program(append(rules, on(p.unlessSlot(signalTarget), signalCalls...))...)
}

// allowedIoctls are FIONREAD, FIONBIO, FIONCLEX and FIOCLEX, and those by which
// a slot handles notifications. The others fail with ENOTTY: runs have no terminal.
var allowedIoctls = []uint32{
	unix.TIOCINQ, 0x5421, 0x5450, 0x5451,
	unix.SECCOMP_IOCTL_NOTIF_RECV, unix.SECCOMP_IOCTL_NOTIF_SEND, unix.SECCOMP_IOCTL_NOTIF_ADDFD, unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS,
}

// landlockRules close the ways to change a file that Landlock does not look at, and
// refer the calls that the slot may redirect to a private file.
func (p policy) landlockRules(refer decision) []rule {
	const firstWithTruncate = 3
	open := func(flags word) decision {
		// Loaders and runtimes read many files with O_CLOEXEC. Referring those calls
		// too would add a third to the time of a short run.
		read := flags.hasAny(unix.O_CLOEXEC|unix.O_DIRECTORY|unix.O_PATH, allow, refer)
		d := flags.hasAny(slot.OwnOpen, allow, flags.hasAny(unix.O_CREAT|unix.O_WRONLY|unix.O_RDWR, refer, read))
		if p.LandlockABI >= firstWithTruncate {
			return d
		}
		// O_TRUNC works even where the file is not opened for writing, as with both bits or neither.
		writes := flags.hasAny(unix.O_WRONLY, flags.hasAny(unix.O_RDWR, deny, d), flags.hasAny(unix.O_RDWR, d, deny))
		return flags.hasAny(unix.O_TRUNC, writes, d)
	}
	rules := []rule{
		// Copying a file commonly sets these too, and fails if it cannot.
		on(fakeSuccess, append([]uint32{unix.SYS_FCHMOD, unix.SYS_FCHMODAT, unix.SYS_FCHMODAT2, unix.SYS_FCHOWN, unix.SYS_FCHOWNAT, unix.SYS_UTIMENSAT}, oldAttributeCalls...)...),
		// It could fill a disk between two checks of the scratch folder.
		on(fail(unix.EOPNOTSUPP), unix.SYS_FALLOCATE),
		on(open(low(2)), unix.SYS_OPENAT),
		on(open(low(1)), oldOpenCalls...),
		on(p.unlessSlot(refer), append([]uint32{unix.SYS_LINKAT}, oldLinkCalls...)...),
		on(low(2).hasAny(unix.AT_REMOVEDIR, allow, p.unlessSlot(refer)), unix.SYS_UNLINKAT),
	}
	if p.LandlockABI < firstWithTruncate {
		rules = append(rules, on(deny, unix.SYS_TRUNCATE))
	}
	return rules
}
