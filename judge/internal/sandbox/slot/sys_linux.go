package slot

import (
	"syscall"
	"time"
	"unsafe"
)

const (
	locale   = "C.UTF-8"
	noSignal = syscall.MSG_NOSIGNAL
)

// System calls and constants that package syscall lacks.
const (
	sysOpenTree             = 428
	sysMoveMount            = 429
	sysClone3               = 435
	sysCloseRange           = 436
	sysMountSetattr         = 442
	sysLandlockCreate       = 444
	sysLandlockAddRule      = 445
	sysLandlockRestrictSelf = 446

	atCWD = ^uintptr(99)
	oPath = 0x200000

	prSetChildSubreaper = 36
	prSetNoNewPrivs     = 38
)

func asError(errno syscall.Errno) error {
	if errno == 0 {
		return nil
	}
	return errno
}

// cString returns s as the kernel takes it. The judge has refused NUL bytes.
func cString(s string) *byte { return &append([]byte(s), 0)[0] }

func prctl(option, value uintptr) error {
	_, _, errno := syscall.RawSyscall6(syscall.SYS_PRCTL, option, value, 0, 0, 0, 0)
	return asError(errno)
}

// poll keeps its wait from the Go runtime, which has nothing else to run here, and
// would wake two threads to find that out.
func poll(fds []pollFD, timeout time.Duration) error {
	t := syscall.NsecToTimespec(int64(timeout))
	_, _, errno := syscall.RawSyscall6(syscall.SYS_PPOLL, uintptr(unsafe.Pointer(&fds[0])), uintptr(len(fds)), uintptr(unsafe.Pointer(&t)), 0, 0, 0)
	if errno == syscall.EINTR {
		return nil
	}
	return asError(errno)
}

// newPipe returns a pipe whose reading end does not block.
func newPipe() (ends [2]int, err error) {
	if err := syscall.Pipe2(ends[:], syscall.O_CLOEXEC); err != nil {
		return ends, err
	}
	_, _, errno := syscall.RawSyscall(syscall.SYS_FCNTL, uintptr(ends[0]), syscall.F_SETFL, syscall.O_NONBLOCK)
	return ends, asError(errno)
}

func open(path string, flags int) (int, error) {
	fd, err := syscall.Open(path, flags|syscall.O_CLOEXEC, 0)
	return fd, during("open "+path, err)
}

// reread returns the text of a kernel file that is kept open.
func reread(fd int) (string, error) {
	var buffer [4096]byte
	n, err := syscall.Pread(fd, buffer[:], 0)
	return string(buffer[:max(n, 0)]), err
}

// readFile returns the start of a kernel file, or "" if it has gone.
func readFile(path string) string {
	fd, err := open(path, syscall.O_RDONLY)
	if err != nil {
		return ""
	}
	defer syscall.Close(fd)
	text, _ := reread(fd)
	return text
}

func rewrite(fd int, text string) error {
	_, err := syscall.Pwrite(fd, []byte(text), 0)
	return err
}

func writeFile(path, text string) error {
	fd, err := open(path, syscall.O_WRONLY)
	if err != nil {
		return err
	}
	defer syscall.Close(fd)
	return during("write "+text+" to "+path, rewrite(fd, text))
}

// resetSignals unblocks every signal and gives it its default action. Runs then
// start alike wherever gavel was started, no handler of Go's can fire between
// vfork and exec, and a slot that is pid 1 is deaf to its runs.
func resetSignals() {
	const setMask, maskSize = 2, 8
	var zero [4]uint64
	for signal := uintptr(1); signal <= 64; signal++ {
		syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, signal, uintptr(unsafe.Pointer(&zero)), 0, maskSize, 0, 0)
	}
	syscall.RawSyscall6(syscall.SYS_RT_SIGPROCMASK, setMask, uintptr(unsafe.Pointer(&zero)), 0, maskSize, 0, 0)
}

// lowerLimit lowers a resource limit of the slot, and so of its runs.
func lowerLimit(resource int, value uint64) error {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(resource, &limit); err != nil {
		return err
	}
	value = min(value, limit.Max)
	return syscall.Setrlimit(resource, &syscall.Rlimit{Cur: value, Max: value})
}
