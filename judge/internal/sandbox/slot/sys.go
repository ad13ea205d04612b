package slot

import (
	"fmt"
	"io"
	"time"

	"golang.org/x/sys/unix"
)

// wrap adds the step that failed to an error. It returns nil if err is nil.
func wrap(step string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", step, err)
}

// OwnOpen marks the slot's own opens for writing, which must not notify it: it would
// wait for itself. The flag changes nothing else, and a run that sets it gains nothing.
const OwnOpen = unix.O_NOCTTY

func open(path string, flags int) (int, error) {
	fd, err := unix.Open(path, flags|unix.O_CLOEXEC|OwnOpen, 0o600)
	return fd, wrap("open "+path, err)
}

func closeAll(fds ...int) {
	for _, fd := range fds {
		unix.Close(fd)
	}
}

// rawFile reads and writes a descriptor without the system calls that os.File adds.
type rawFile int

func (f rawFile) Read(p []byte) (int, error) {
	n, err := unix.Read(int(f), p)
	if n == 0 {
		err = io.EOF
	}
	return max(n, 0), err
}

func (f rawFile) Write(p []byte) (written int, _ error) {
	for written < len(p) {
		n, err := unix.Write(int(f), p[written:])
		if err != nil {
			return written, err
		}
		written += n
	}
	return written, nil
}

// readable is an entry for poll, which ignores it if fd is negative.
func readable(fd int) unix.PollFd { return unix.PollFd{Fd: int32(fd), Events: unix.POLLIN} }

func cpuTime(u *unix.Rusage) time.Duration {
	return time.Duration(u.Utime.Nano() + u.Stime.Nano())
}
