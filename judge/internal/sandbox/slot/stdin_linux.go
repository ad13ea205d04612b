package slot

import (
	"syscall"
	"unsafe"
)

// largeInput is the size from which a file is better shared than copied.
const largeInput = 16 << 20

// stdin returns a run's input as a file that it cannot change. Unlike a pipe, a
// file has a size and can be mapped, which programs rely on for speed.
func (j *jail) stdin(in Input, fill func(fd int) error) (int, error) {
	var stat syscall.Stat_t
	if j.view != nil && in.Size >= largeInput && syscall.Stat(in.Path, &stat) == nil && stat.Mode&0o404 == 0o404 {
		return shareInput(in.Path, fill)
	}
	const closeOnExec, allowSealing, addSeals, allSeals = 1, 2, 1033, 0xf
	fd, _, errno := syscall.RawSyscall6(sysMemfdCreate, uintptr(unsafe.Pointer(cString("stdin"))), closeOnExec|allowSealing, 0, 0, 0, uintptr(j.Filters.Pass))
	if errno != 0 {
		return -1, errno
	}
	if err := fill(int(fd)); err != nil {
		return -1, err
	}
	if _, _, errno := syscall.RawSyscall(syscall.SYS_FCNTL, fd, addSeals, allSeals); errno != 0 {
		return -1, errno
	}
	_, err := syscall.Seek(int(fd), 0, 0)
	return int(fd), err
}

// shareInput opens the file itself, through a read-only mount that has no path.
// Reading it once first charges its page cache to the slot, and not to the run.
func shareInput(path string, read func(into int) error) (int, error) {
	null, err := open("/dev/null", syscall.O_WRONLY)
	if err != nil {
		return -1, err
	}
	defer syscall.Close(null)
	if err := read(null); err != nil {
		return -1, err
	}
	tree, err := readOnlyTree(path, false)
	if err != nil {
		return -1, err
	}
	defer syscall.Close(tree)
	return open("/proc/self/fd/"+itoa(tree), syscall.O_RDONLY)
}
