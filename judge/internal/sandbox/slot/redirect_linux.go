package slot

import (
	"bytes"
	"os"
	"path"
	"slices"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Landlock can deny a path, but cannot put another file there. So at that level the
// filter notifies the slot of open, link and unlink. If the path names a file
// directly in one of tempPaths, the slot makes the call itself on a private file.
// Any other call goes on, and Landlock decides it.
//
// A run can change a path after the slot has read it. That gains it nothing: the
// slot acts on its own copy, and only in a folder that the run cannot change.

var redirectedCalls = []int32{unix.SYS_OPENAT, sysOpen, unix.SYS_LINKAT, sysLink, unix.SYS_UNLINKAT, sysUnlink}

// redirects holds the private files of the current run.
type redirects struct {
	// dir is made when a run first needs it.
	dir  string
	used bool
}

// private returns the file that stands for a path. If there is none it returns "",
// for which every system call fails with ENOENT.
func (d *redirects) private(name string) string {
	i := slices.Index(tempPaths, path.Dir(name))
	if i < 0 {
		return ""
	}
	return d.folder(i) + "/" + path.Base(name)
}

// folder returns the folder that stands for tempPaths[i]. If it cannot be made,
// the call that needs it fails.
func (d *redirects) folder(i int) string {
	d.used = true
	dir := d.dir + "/" + strconv.Itoa(i)
	_ = os.MkdirAll(dir, 0o700)
	return dir
}

func (d *redirects) reset() error {
	if !d.used {
		return nil
	}
	d.used = false
	return resetFolder(d.dir)
}

// open returns ENOENT for a path that has no private file.
func (d *redirects) open(name string, flags int) (int, error) {
	if i := slices.Index(tempPaths, name); i >= 0 && flags&unix.O_TMPFILE == unix.O_TMPFILE {
		return open(d.folder(i), flags)
	}
	return open(d.private(name), flags)
}

// pathAt reads a path from the memory of the calling thread, or returns "".
func (n *notification) pathAt(address uint64) string {
	fd, err := open("/proc/"+strconv.Itoa(int(n.pid))+"/mem", unix.O_RDONLY)
	if err != nil {
		return ""
	}
	defer unix.Close(fd)
	var buffer [512]byte
	size, _ := unix.Pread(fd, buffer[:], int64(address))
	if name, _, whole := bytes.Cut(buffer[:max(size, 0)], []byte{0}); whole {
		return path.Clean(string(name))
	}
	return ""
}

// redirect makes a call for a run, and returns its result. It returns ENOENT where
// the kernel should make the call instead.
func (b *box) redirect(n *notification) (int, error) {
	switch a := n.args; n.number {
	case unix.SYS_OPENAT:
		return b.openFor(n, a[1], int(int32(a[2])))
	case sysOpen:
		return b.openFor(n, a[0], int(int32(a[1])))
	case unix.SYS_LINKAT:
		return 0, b.linkFor(n, a[1], a[3])
	case sysLink:
		return 0, b.linkFor(n, a[0], a[1])
	case unix.SYS_UNLINKAT:
		return 0, b.unlinkFor(n, a[1])
	default:
		return 0, b.unlinkFor(n, a[0])
	}
}

func (b *box) openFor(n *notification, name uint64, flags int) (int, error) {
	fd, err := b.redirects.open(n.pathAt(name), flags)
	if err != nil {
		return 0, err
	}
	defer unix.Close(fd)
	request := struct { // struct seccomp_notif_addfd
		id                           uint64
		flags, fd, newFD, newFDFlags uint32
	}{id: n.id, fd: uint32(fd), newFDFlags: uint32(flags & unix.O_CLOEXEC)}
	added, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(b.listener), unix.SECCOMP_IOCTL_NOTIF_ADDFD, uintptr(unsafe.Pointer(&request)))
	return int(added), asError(errno)
}

// linkFor serves sem_open, which makes a semaphore under one name and links it to another.
func (b *box) linkFor(n *notification, from, to uint64) error {
	oldName, newName := cString(b.redirects.private(n.pathAt(from))), cString(b.redirects.private(n.pathAt(to)))
	_, _, errno := unix.Syscall6(unix.SYS_LINKAT, 0, uintptr(unsafe.Pointer(oldName)), 0, uintptr(unsafe.Pointer(newName)), 0, uintptr(b.Filters.Bypass))
	return asError(errno)
}

func (b *box) unlinkFor(n *notification, name uint64) error {
	private := cString(b.redirects.private(n.pathAt(name)))
	_, _, errno := unix.Syscall6(unix.SYS_UNLINKAT, 0, uintptr(unsafe.Pointer(private)), 0, 0, 0, uintptr(b.Filters.Bypass))
	return asError(errno)
}
