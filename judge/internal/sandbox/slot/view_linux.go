package slot

import (
	"errors"
	"os"
	"path"
	"slices"
	"syscall"
	"unsafe"
)

// view is the file system that runs have for a root, inside namespaces. The slot
// itself stays outside it, to reach what the next run may read.
type view struct {
	// skeleton is a tmpfs of mount points and links, and root is the same, read-only.
	skeleton, root string
	shown          []entry
	tmpfs
}

// shmPath leads to the scratch folder, so that shared memory shares its fate.
const shmPath = "/dev/shm"

const inert = syscall.MS_NOSUID | syscall.MS_NODEV

func newView(setup *Setup) (*view, error) {
	v := &view{skeleton: setup.Dir + "/skeleton", root: setup.Dir + "/root"}
	v.tmpfs.dir = v.root + scratchPath
	if err := syscall.Mount("", "/", "", syscall.MS_REC|syscall.MS_SLAVE, ""); err != nil {
		return nil, during("detach from the host's mounts", err)
	}
	if err := syscall.Mount("tmpfs", setup.Dir, "tmpfs", inert, "mode=0755"); err != nil {
		return nil, during("mount a tmpfs", err)
	}
	err := errors.Join(os.Mkdir(v.root, 0o755), os.Mkdir(v.skeleton, 0o755), syscall.Sethostname([]byte("gavel")))
	for _, dir := range []string{"/dev", "/proc", scratchPath} {
		err = errors.Join(err, os.Mkdir(v.skeleton+dir, 0o755))
	}
	for name, target := range map[string]string{"fd": "", "stdin": "/0", "stdout": "/1", "stderr": "/2"} {
		err = errors.Join(err, os.Symlink("/proc/self/fd"+target, v.skeleton+"/dev/"+name))
	}
	if err != nil {
		return nil, err
	}
	if err := bind(v.skeleton, v.root, false); err != nil {
		return nil, err
	}
	const procFlags = inert | syscall.MS_NOEXEC
	if err := syscall.Mount("proc", v.root+"/proc", "proc", procFlags|syscall.MS_RDONLY, "hidepid=ptraceable"); err != nil {
		return nil, during("mount /proc", err)
	}
	if err := syscall.Mount("proc", "/proc", "proc", procFlags, ""); err != nil {
		return nil, during("mount /proc", err)
	}
	return v, v.mountScratch()
}

// readOnlyTree returns a detached, read-only copy of the mounts at and below source.
func readOnlyTree(source string, device bool) (int, error) {
	const (
		clone, recursive, emptyPath   = 1, 0x8000, 0x1000
		readOnly, noSetuid, noDevices = 1, 2, 4
	)
	tree, _, errno := syscall.Syscall(sysOpenTree, atCWD, uintptr(unsafe.Pointer(cString(source))), clone|recursive|syscall.O_CLOEXEC)
	if errno != 0 {
		return -1, during("bind "+source, errno)
	}
	// A private mount does not take in what the host mounts later, writable.
	attributes := struct{ set, clear, propagation, userns uint64 }{set: readOnly | noSetuid | noDevices, propagation: syscall.MS_PRIVATE}
	if device {
		attributes.set &^= noDevices
	}
	_, _, errno = syscall.Syscall6(sysMountSetattr, tree, uintptr(unsafe.Pointer(cString(""))), emptyPath|recursive, uintptr(unsafe.Pointer(&attributes)), unsafe.Sizeof(attributes), 0)
	return int(tree), during("make "+source+" read-only", asError(errno))
}

// bind shows source read-only at target.
func bind(source, target string, device bool) error {
	const fromEmptyPath = 4
	tree, err := readOnlyTree(source, device)
	if err != nil {
		return err
	}
	defer syscall.Close(tree)
	_, _, errno := syscall.Syscall6(sysMoveMount, uintptr(tree), uintptr(unsafe.Pointer(cString(""))), atCWD, uintptr(unsafe.Pointer(cString(target))), fromEmptyPath, 0)
	return during("mount "+source, asError(errno))
}

// show changes the view to the entries, touching only what differs.
func (v *view) show(entries []entry) error {
	wanted := make([]entry, 0, len(entries)+1)
	if !slices.ContainsFunc(entries, func(e entry) bool { return e.path == shmPath || below(e.path, shmPath) }) {
		wanted = append(wanted, entry{path: shmPath, kind: linkEntry, target: scratchPath})
	}
	for _, e := range entries {
		if !below(e.path, "/proc") {
			wanted = append(wanted, e)
		}
	}
	changed := append(without(v.shown, wanted), without(wanted, v.shown)...)
	affected := func(e entry) bool {
		return slices.ContainsFunc(changed, func(c entry) bool { return c.path == e.path || below(e.path, c.path) })
	}
	for i, e := range slices.Backward(v.shown) {
		if affected(e) {
			if err := v.remove(e, v.shown[:i]); err != nil {
				return err
			}
		}
	}
	for _, e := range wanted {
		if affected(e) {
			if err := v.add(e); err != nil {
				return err
			}
		}
	}
	v.shown = wanted
	return nil
}

func without(entries, others []entry) []entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return slices.Contains(others, e) })
}

func (v *view) add(e entry) error {
	place, source := v.skeleton+e.path, e.path
	if err := os.MkdirAll(path.Dir(place), 0o755); err != nil {
		return err
	}
	var err error
	switch e.kind {
	case linkEntry:
		return os.Symlink(e.target, place)
	case maskEntry:
		// The skeleton's own folder has only the mount points of what is shown below.
		source, err = place, os.MkdirAll(place, 0o755)
	case folderEntry:
		err = os.MkdirAll(place, 0o755)
	default:
		err = during("make "+place, syscall.Mknod(place, syscall.S_IFREG|0o644, 0))
	}
	if err != nil {
		return err
	}
	return bind(source, v.root+e.path, e.kind == deviceEntry)
}

// remove leaves no trace of an entry, not even the names of its folders.
func (v *view) remove(e entry, earlier []entry) error {
	if e.kind != linkEntry {
		// The mount has gone already if the host has removed the folder under it.
		if err := syscall.Unmount(v.root+e.path, syscall.MNT_DETACH); err != nil && err != syscall.EINVAL && err != syscall.ENOENT {
			return during("unmount "+e.path, err)
		}
	}
	inUse := func(dir string) bool {
		return dir == "/" || slices.ContainsFunc(earlier, func(o entry) bool { return o.path == dir })
	}
	for dir := e.path; !inUse(dir) && os.Remove(v.skeleton+dir) == nil; {
		dir = path.Dir(dir)
	}
	return nil
}
