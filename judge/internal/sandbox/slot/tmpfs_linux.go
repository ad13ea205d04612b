package slot

import "syscall"

// scratchPath is where a run inside namespaces finds its scratch folder.
const scratchPath = "/gavel-run"

// spareInodes allows for the folders of the files that a run is given.
const spareInodes = 1024

// tmpfs is the scratch folder inside namespaces.
type tmpfs struct {
	dir     string
	options string
	// fresh is the folder as it was mounted.
	fresh syscall.Stat_t
}

const tmpfsFlags = inert | syscall.MS_NOATIME

func (t *tmpfs) mountScratch() error {
	owner := itoa(Nobody)
	if err := syscall.Mount("tmpfs", t.dir, "tmpfs", tmpfsFlags, "size=4096,nr_inodes=1024,mode=0755,uid="+owner+",gid="+owner+t.options); err != nil {
		return during("mount the scratch folder", err)
	}
	return t.stamp()
}

// stamp gives the folder the same times for every run.
func (t *tmpfs) stamp() error {
	if err := syscall.UtimesNano(t.dir, []syscall.Timespec{{Sec: 1}, {Sec: 1}}); err != nil {
		return during("reset the scratch folder", err)
	}
	return syscall.Stat(t.dir, &t.fresh)
}

func (t *tmpfs) sizeScratch(r *Request) error {
	inodes := r.Limits.Scratch/entryCost + int64(len(r.Files)) + spareInodes
	options := ",size=" + itoa(r.Limits.Scratch+placedSize(r)) + ",nr_inodes=" + itoa(inodes)
	if options == t.options {
		return nil
	}
	t.options = options
	return during("size the scratch folder", syscall.Mount("", t.dir, "", syscall.MS_REMOUNT|tmpfsFlags, options[1:]))
}

func (t *tmpfs) scratchFull() bool {
	var fs syscall.Statfs_t
	return syscall.Statfs(t.dir, &fs) == nil && (fs.Bavail == 0 || fs.Ffree == 0)
}

// renewScratch leaves an empty scratch folder. Most runs write nothing, and for
// those the old tmpfs is as good as a new one and far cheaper.
func (t *tmpfs) renewScratch(r *Request) error {
	for _, f := range r.Files {
		_ = syscall.Unlink(t.dir + "/" + f.Name) // What stays is found below.
	}
	var fs syscall.Statfs_t
	var now syscall.Stat_t
	if syscall.Statfs(t.dir, &fs) == nil && fs.Files-fs.Ffree == 1 && syscall.Stat(t.dir, &now) == nil {
		if now == t.fresh {
			return nil
		}
		if now.Mode == t.fresh.Mode {
			return t.stamp()
		}
	}
	if err := syscall.Unmount(t.dir, syscall.MNT_DETACH); err != nil {
		return during("unmount the scratch folder", err)
	}
	return t.mountScratch()
}
