package slot

import (
	"cmp"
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
	tmpfs          tmpfs
	// own are the rules for what does not come from the host as it is.
	own []rule
}

// tempPaths are the folders in which programs expect to write temporary files.
var tempPaths = []string{"/tmp", "/var/tmp", "/dev/shm"}

// accountFiles are where programs look up their user. They name no user of the machine.
var accountFiles = map[string]string{
	"/etc/passwd": userName + ":x:65534:65534:" + userName + ":" + scratchPath + ":/bin/sh\n",
	"/etc/group":  userName + ":x:65534:\n",
}

const noSuidNoDev = unix.MS_NOSUID | unix.MS_NODEV

func newRootFS(setup *Setup) (*rootFS, error) {
	f := &rootFS{skeleton: setup.Dir + "/skeleton", root: setup.Dir + "/root"}
	f.plan(setup)
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_SLAVE, ""); err != nil {
		return nil, wrap("detach from the host's mounts", err)
	}
	if err := unix.Mount("tmpfs", setup.Dir, "tmpfs", noSuidNoDev, "mode=0755"); err != nil {
		return nil, wrap("mount a tmpfs", err)
	}
	err := errors.Join(os.Mkdir(f.root, 0o755), os.Mkdir(f.tmpfs.dir, 0o755), unix.Sethostname([]byte("gavel")))
	err = errors.Join(err, os.MkdirAll(f.skeleton+"/dev", 0o755), os.Mkdir(f.skeleton+"/proc", 0o755))
	for _, folder := range f.tmpfs.folders {
		err = errors.Join(err, os.MkdirAll(f.skeleton+folder.path, 0o755))
	}
	for name, text := range accountFiles {
		err = errors.Join(err, os.WriteFile(setup.Dir+"/"+path.Base(name), []byte(text), 0o644))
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
	return f, f.tmpfs.mount(f.root)
}

// plan chooses the writable folders, and the files that replace the host's.
func (f *rootFS) plan(setup *Setup) {
	f.tmpfs.dir = setup.Dir + "/tmpfs"
	f.tmpfs.addFolder(scratchPath, 0o755)
	for _, dir := range tempPaths {
		// Where the host has a link, readable paths may lead through it, so it stays one.
		if rules, err := resolve(dir); err == nil {
			f.own, dir = append(f.own, rules[:len(rules)-1]...), rules[len(rules)-1].path
		}
		f.tmpfs.addFolder(dir, unix.S_ISVTX|0o777)
	}
	for name := range accountFiles {
		f.own = append(f.own, rule{path: name, kind: showFile, target: setup.Dir + "/" + path.Base(name)})
	}
	if _, err := os.Stat(fullPath); err == nil && setup.Level != NamespacesCgroup {
		// It gives zeros too, but cannot be mapped.
		f.own = append(f.own, rule{path: zeroPath, kind: showDevice, target: fullPath})
	}
}

// reset removes what a run has written.
func (f *rootFS) reset() error {
	if f.tmpfs.empty() {
		return nil
	}
	shown := f.shown
	overlapsTmpfs := func(r rule) bool {
		return slices.ContainsFunc(f.tmpfs.folders, func(w writableFolder) bool { return r.covers(w.path) || below(r.path, w.path) })
	}
	return errors.Join(f.apply(slices.DeleteFunc(slices.Clone(shown), overlapsTmpfs)), f.tmpfs.unmount(f.root), f.tmpfs.mount(f.root), f.apply(shown))
}

// readOnlyTree returns a detached, read-only copy of the mounts at and below source.
func readOnlyTree(source string, device bool) (int, error) {
	tree, err := unix.OpenTree(unix.AT_FDCWD, source, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE|unix.AT_SYMLINK_NOFOLLOW)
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
	var wanted []rule
	for _, r := range rules {
		if below(r.path, "/proc") {
			continue
		}
		// A readable path may lie deep in a writable folder, as with a cache in /tmp. A
		// read-only mount at the top keeps runs from changing the folders on the way.
		for top := path.Dir(r.path); top != "/"; top = path.Dir(top) {
			if f.tmpfs.has(path.Dir(top)) && !slices.ContainsFunc(wanted, func(w rule) bool { return w.covers(top) }) {
				wanted = append(wanted, rule{path: top, kind: hideFolder})
			}
		}
		wanted = append(wanted, r)
	}
	changed := append(without(f.shown, wanted), without(wanted, f.shown)...)
	affected := func(r rule) bool {
		return slices.ContainsFunc(changed, func(c rule) bool { return c.covers(r.path) })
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
	return f.tmpfs.markClean()
}

func without(rules, others []rule) []rule {
	return slices.DeleteFunc(slices.Clone(rules), func(r rule) bool { return slices.Contains(others, r) })
}

func (f *rootFS) add(r rule) error {
	place, source, inTmpfs := f.skeleton+r.path, cmp.Or(r.target, r.path), f.tmpfs.has(path.Dir(r.path))
	err := os.MkdirAll(path.Dir(place), 0o755)
	switch {
	case err != nil:
	case r.kind == showLink:
		// In a writable folder, only a mount keeps a run from replacing the link.
		if source, err = place, os.Symlink(r.target, place); !inTmpfs {
			return err
		}
	case r.kind == hideFolder:
		// The skeleton's own folder has only the mount points of what is shown below.
		source, err = place, r.makeMountPoint(place)
	default:
		err = r.makeMountPoint(place)
	}
	if err == nil && inTmpfs {
		err = r.makeMountPoint(f.root + r.path)
	}
	if err != nil {
		return err
	}
	return bind(source, f.root+r.path, r.kind == showDevice)
}

func (r rule) makeMountPoint(place string) error {
	if r.kind == showFolder || r.kind == hideFolder {
		return os.MkdirAll(place, 0o755)
	}
	if err := unix.Mknod(place, unix.S_IFREG|0o644, 0); err != unix.EEXIST {
		return wrap("make "+place, err)
	}
	return nil
}

// remove leaves no trace of a rule, not even the names of its folders.
func (f *rootFS) remove(r rule, earlier []rule) error {
	inTmpfs := f.tmpfs.has(path.Dir(r.path))
	if r.kind != showLink || inTmpfs {
		// The mount has gone already if the host has removed the folder under it.
		if err := unix.Unmount(f.root+r.path, unix.MNT_DETACH|unix.UMOUNT_NOFOLLOW); err != nil && err != unix.EINVAL && err != unix.ENOENT {
			return wrap("unmount "+r.path, err)
		}
	}
	if inTmpfs {
		_ = os.Remove(f.root + r.path) // It fails where a read-only mount covers the tmpfs.
	}
	inUse := func(dir string) bool {
		return dir == "/" || slices.ContainsFunc(earlier, func(o rule) bool { return o.path == dir })
	}
	for dir := r.path; !inUse(dir) && os.Remove(f.skeleton+dir) == nil; {
		dir = path.Dir(dir)
	}
	return nil
}
