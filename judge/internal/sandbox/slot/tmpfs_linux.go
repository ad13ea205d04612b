package slot

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// scratchPath is where a run inside namespaces finds its scratch folder.
const scratchPath = "/gavel-run"

// spareInodes allows for the folders of the files that a run is given.
const spareInodes = 1024

// tmpfs is the scratch folder inside namespaces.
type tmpfs struct {
	dir     string
	options string
	// fresh is the folder as it was mounted.
	fresh unix.Stat_t
}

const tmpfsFlags = noSuidNoDev | unix.MS_NOATIME

func (t *tmpfs) mountScratch() error {
	options := fmt.Sprintf("size=4096,nr_inodes=1024,mode=0755,uid=%d,gid=%[1]d%s", Nobody, t.options)
	if err := unix.Mount("tmpfs", t.dir, "tmpfs", tmpfsFlags, options); err != nil {
		return wrap("mount the scratch folder", err)
	}
	return t.resetTimes()
}

func (t *tmpfs) resetTimes() error {
	if err := unix.UtimesNano(t.dir, []unix.Timespec{{Sec: 1}, {Sec: 1}}); err != nil {
		return wrap("reset the scratch folder", err)
	}
	return unix.Stat(t.dir, &t.fresh)
}

func (t *tmpfs) sizeScratch(r *Request) error {
	inodes := r.Limits.Scratch/entryCost + int64(len(r.Files)) + spareInodes
	options := fmt.Sprintf(",size=%d,nr_inodes=%d", r.Limits.Scratch+placedSize(r), inodes)
	if options == t.options {
		return nil
	}
	t.options = options
	return wrap("size the scratch folder", unix.Mount("", t.dir, "", unix.MS_REMOUNT|tmpfsFlags, options[1:]))
}

func (t *tmpfs) scratchFull() bool {
	var fs unix.Statfs_t
	return unix.Statfs(t.dir, &fs) == nil && (fs.Bavail == 0 || fs.Ffree == 0)
}

// resetScratch leaves an empty scratch folder. Most runs write nothing, and for
// those the old tmpfs is still clean, and far cheaper than a new one.
func (t *tmpfs) resetScratch(r *Request) error {
	for _, f := range r.Files {
		_ = unix.Unlink(t.dir + "/" + f.Name) // What stays is found below.
	}
	var fs unix.Statfs_t
	var now unix.Stat_t
	if unix.Statfs(t.dir, &fs) == nil && fs.Files-fs.Ffree == 1 && unix.Stat(t.dir, &now) == nil {
		if now == t.fresh {
			return nil
		}
		if now.Mode == t.fresh.Mode {
			return t.resetTimes()
		}
	}
	if err := unix.Unmount(t.dir, unix.MNT_DETACH); err != nil {
		return wrap("unmount the scratch folder", err)
	}
	return t.mountScratch()
}
