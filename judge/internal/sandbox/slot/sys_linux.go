package slot

import (
	"strconv"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	locale   = "C.UTF-8"
	noSignal = unix.MSG_NOSIGNAL
)

func asError(errno unix.Errno) error {
	if errno == 0 {
		return nil
	}
	return errno
}

// cString adds the closing NUL. The judge has refused strings that have one.
func cString(s string) *byte { return &append([]byte(s), 0)[0] }

// poll makes a raw system call, unseen by the Go runtime, which
// has nothing else to run here and would wake two threads to find that out.
func poll(fds []unix.PollFd, timeout time.Duration) error {
	t := unix.NsecToTimespec(int64(timeout))
	_, _, errno := unix.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(&fds[0])), uintptr(len(fds)), uintptr(unsafe.Pointer(&t)), 0, 0, 0)
	if errno == unix.EINTR {
		return nil
	}
	return asError(errno)
}

// newPipe returns a pipe whose reading end does not block.
func newPipe() (ends [2]int, err error) {
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		return ends, err
	}
	_, err = unix.FcntlInt(uintptr(ends[0]), unix.F_SETFL, unix.O_NONBLOCK)
	return ends, err
}

// readOpen returns the text of a kernel file that is kept open.
func readOpen(fd int) (string, error) {
	var buffer [4096]byte
	n, err := unix.Pread(fd, buffer[:], 0)
	return string(buffer[:max(n, 0)]), err
}

// readFile returns the start of a kernel file, or "" if it has gone.
func readFile(path string) string {
	fd, err := open(path, unix.O_RDONLY)
	if err != nil {
		return ""
	}
	defer unix.Close(fd)
	text, _ := readOpen(fd)
	return text
}

func writeOpen(fd int, text string) error {
	_, err := unix.Pwrite(fd, []byte(text), 0)
	return err
}

func writeFile(path, text string) error {
	fd, err := open(path, unix.O_WRONLY)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	return wrap("write "+text+" to "+path, writeOpen(fd, text))
}

// atoi returns the number in text, or 0.
func atoi(text string) int64 {
	n, _ := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	return n
}

// valueOf returns the number on the line that starts with key, or 0.
func valueOf(lines, key string) int64 {
	_, rest, _ := strings.Cut("\n"+lines, "\n"+key)
	value, _, _ := strings.Cut(rest, "\n")
	return atoi(strings.TrimSuffix(value, "kB"))
}

// resetSignals unblocks every signal and gives it its default action. Runs then
// start alike wherever gavel was started, no handler of Go's can fire between
// vfork and exec, and a slot that is pid 1 ignores signals from its runs.
func resetSignals() {
	const maskSize = 8
	var zero [4]uint64
	for signal := uintptr(1); signal <= 64; signal++ {
		unix.RawSyscall6(unix.SYS_RT_SIGACTION, signal, uintptr(unsafe.Pointer(&zero)), 0, maskSize, 0, 0)
	}
	unix.RawSyscall6(unix.SYS_RT_SIGPROCMASK, unix.SIG_SETMASK, uintptr(unsafe.Pointer(&zero)), 0, maskSize, 0, 0)
}

// fixedLimit returns a resource limit of value, or of the slot's hard limit if lower.
func fixedLimit(resource int, value uint64) unix.Rlimit {
	var own unix.Rlimit
	if unix.Getrlimit(resource, &own) == nil {
		value = min(value, own.Max)
	}
	return unix.Rlimit{Cur: value, Max: value}
}
