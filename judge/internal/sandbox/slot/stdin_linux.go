package slot

import (
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"
)

// largeInput is the size from which a file is better shared than copied.
const largeInput = 16 << 20

// stdin returns a run's input as a file that it cannot change. Unlike a pipe, a
// file has a size and can be mapped, which programs rely on for speed.
func (b *box) stdin(in Input, fill func(fd int) error) (int, error) {
	var stat unix.Stat_t
	if b.rootFS != nil && in.Size >= largeInput && unix.Stat(in.Path, &stat) == nil && stat.Mode&0o404 == 0o404 {
		return shareInput(in.Path, fill)
	}
	fd, _, errno := unix.RawSyscall6(unix.SYS_MEMFD_CREATE, uintptr(unsafe.Pointer(cString("stdin"))), unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING, 0, 0, 0, uintptr(b.Filters.Bypass))
	if errno != 0 {
		return -1, errno
	}
	if err := fill(int(fd)); err != nil {
		return -1, err
	}
	if _, err := unix.FcntlInt(fd, unix.F_ADD_SEALS, unix.F_SEAL_SEAL|unix.F_SEAL_SHRINK|unix.F_SEAL_GROW|unix.F_SEAL_WRITE); err != nil {
		return -1, err
	}
	_, err := unix.Seek(int(fd), 0, 0)
	return int(fd), err
}

// shareInput opens the file itself, through a read-only mount that has no path.
// Reading it once first charges its page cache to the slot, and not to the run.
func shareInput(path string, read func(into int) error) (int, error) {
	null, err := open("/dev/null", unix.O_WRONLY)
	if err != nil {
		return -1, err
	}
	defer unix.Close(null)
	if err := read(null); err != nil {
		return -1, err
	}
	rules, err := resolve(path)
	if err != nil {
		return -1, err
	}
	tree, err := readOnlyTree(rules[len(rules)-1].path, false)
	if err != nil {
		return -1, err
	}
	defer unix.Close(tree)
	return open("/proc/self/fd/"+strconv.Itoa(tree), unix.O_RDONLY)
}
