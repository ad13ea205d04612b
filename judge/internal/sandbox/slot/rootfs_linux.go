package slot

import (
	"errors"
	"os"
	"path"
	"slices"

	"golang.org/x/sys/unix"
)

// rootFS is the root file system of runs inside namespaces. The slot
// itself stays outside it, to reach what the next run may read.
type rootFS struct {
	// skeleton is a tmpfs of mount points and links, and root is the same, read-only.
	skeleton, root string
	shown          []rule
	tmpfs
}

// shmPath leads to the scratch folder, so that shared memory is limited and removed with it.
const shmPath = "/dev/shm"

const noSuidNoDev = unix.MS_NOSUID | unix.MS_NODEV

func newRootFS(setup *Setup) (*rootFS, error) {
	f := &rootFS{skeleton: setup.Dir + "/skeleton", root: setup.Dir + "/root"}
	f.tmpfs.dir = f.root + scratchPath
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_SLAVE, ""); err != nil {
		return nil, wrap("detach from the host's mounts", err)
	}
	if err := unix.Mount("tmpfs", setup.Dir, "tmpfs", noSuidNoDev, "mode=0755"); err != nil {
		return nil, wrap("mount a tmpfs", err)
	}
	err := errors.Join(os.Mkdir(f.root, 0o755), os.Mkdir(f.skeleton, 0o755), unix.Sethostname([]byte("gavel")))
	for _, dir := range []string{"/dev", "/proc", scratchPath} {
		err = errors.Join(err, os.Mkdir(f.skeleton+dir, 0o755))
	}
	for name, target := range map[string]string{"fd": "", "stdin": "/0", "stdout": "/1", "stderr": "/2"} {
		err = errors.Join(err, os.Symlink("/proc/self/fd"+target, f.skeleton+"/dev/"+name))
	}
	if err != nil {
		return nil, err
	}
	if err := bind(f.skeleton, f.root, false); err != nil {
		return nil, err
	}
	const procFlags = noSuidNoDev | unix.MS_NOEXEC
	if err := unix.Mount("proc", f.root+"/proc", "proc", procFlags|unix.MS_RDONLY, "hidepid=ptraceable"); err != nil {
		return nil, wrap("mount /proc", err)
	}
	if err := unix.Mount("proc", "/proc", "proc", procFlags, ""); err != nil {
		return nil, wrap("mount /proc", err)
	}
	return f, f.mountScratch()
}

// readOnlyTree returns a detached, read-only copy of the mounts at and below source.
func readOnlyTree(source string, device bool) (int, error) {
	tree, err := unix.OpenTree(unix.AT_FDCWD, source, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE)
	if err != nil {
		return -1, wrap("bind "+source, err)
	}
	// What the host mounts later would be writable. A private mount does not receive it.
	attributes := unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY | unix.MOUNT_ATTR_NOSUID, Propagation: unix.MS_PRIVATE}
	if !device {
		attributes.Attr_set |= unix.MOUNT_ATTR_NODEV
	}
	return tree, wrap("make "+source+" read-only", unix.MountSetattr(tree, "", unix.AT_EMPTY_PATH|unix.AT_RECURSIVE, &attributes))
}

// bind mounts source read-only at target.
func bind(source, target string, device bool) error {
	tree, err := readOnlyTree(source, device)
	if err != nil {
		return err
	}
	defer unix.Close(tree)
	return wrap("mount "+source, unix.MoveMount(tree, "", unix.AT_FDCWD, target, unix.MOVE_MOUNT_F_EMPTY_PATH))
}

// apply changes the mounts to match the rules, touching only what differs.
func (f *rootFS) apply(rules []rule) error {
	wanted := make([]rule, 0, len(rules)+1)
	if !slices.ContainsFunc(rules, func(r rule) bool { return r.path == shmPath || below(r.path, shmPath) }) {
		wanted = append(wanted, rule{path: shmPath, kind: showLink, target: scratchPath})
	}
	for _, r := range rules {
		if !below(r.path, "/proc") {
			wanted = append(wanted, r)
		}
	}
	changed := append(without(f.shown, wanted), without(wanted, f.shown)...)
	affected := func(r rule) bool {
		return slices.ContainsFunc(changed, func(c rule) bool { return c.path == r.path || below(r.path, c.path) })
	}
	for i, r := range slices.Backward(f.shown) {
		if affected(r) {
			if err := f.remove(r, f.shown[:i]); err != nil {
				return err
			}
		}
	}
	for _, r := range wanted {
		if affected(r) {
			if err := f.add(r); err != nil {
				return err
			}
		}
	}
	f.shown = wanted
	return nil
}

func without(rules, others []rule) []rule {
	return slices.DeleteFunc(slices.Clone(rules), func(r rule) bool { return slices.Contains(others, r) })
}

func (f *rootFS) add(r rule) error {
	place, source := f.skeleton+r.path, r.path
	if err := os.MkdirAll(path.Dir(place), 0o755); err != nil {
		return err
	}
	var err error
	switch r.kind {
	case showLink:
		return os.Symlink(r.target, place)
	case hideFolder:
		// The skeleton's own folder has only the mount points of what is shown below.
		source, err = place, os.MkdirAll(place, 0o755)
	case showFolder:
		err = os.MkdirAll(place, 0o755)
	default:
		err = wrap("make "+place, unix.Mknod(place, unix.S_IFREG|0o644, 0))
	}
	if err != nil {
		return err
	}
	return bind(source, f.root+r.path, r.kind == showDevice)
}

// remove leaves no trace of a rule, not even the names of its folders.
func (f *rootFS) remove(r rule, earlier []rule) error {
	if r.kind != showLink {
		// The mount has gone already if the host has removed the folder under it.
		if err := unix.Unmount(f.root+r.path, unix.MNT_DETACH); err != nil && err != unix.EINVAL && err != unix.ENOENT {
			return wrap("unmount "+r.path, err)
		}
	}
	inUse := func(dir string) bool {
		return dir == "/" || slices.ContainsFunc(earlier, func(o rule) bool { return o.path == dir })
	}
	for dir := r.path; !inUse(dir) && os.Remove(f.skeleton+dir) == nil; {
		dir = path.Dir(dir)
	}
	return nil
}
