package slot

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"
)

// scratchPath is where a run inside namespaces finds its scratch folder.
const scratchPath = "/gavel-run"

const (
	// spareInodes allows for mount points, and the folders of the files that a run is given.
	spareInodes = 1024
	// maxRemoved is the most files that are removed one by one after a run.
	maxRemoved = 256
	tmpfsFlags = noSuidNoDev | unix.MS_NOATIME
)

// tmpfs holds every folder that a run inside namespaces can write to, so that one
// size limits them all. Each is a folder of it, bind-mounted into the root.
type tmpfs struct {
	// dir is where the slot has it mounted.
	dir string
	// size and inodes are the limits in force.
	size, inodes int64
	folders      []writableFolder
	// cleanInodes is how many inodes are in use between runs.
	cleanInodes uint64
}

type writableFolder struct {
	// path is where runs find the folder, and source where the slot does.
	path, source string
	mode         uint32
	// fd saves looking up source after every run.
	fd int
	// clean is the folder's state between runs.
	clean unix.Stat_t
}

func (t *tmpfs) addFolder(path string, mode uint32) {
	if !t.has(path) {
		t.folders = append(t.folders, writableFolder{path: path, source: t.dir + "/" + strconv.Itoa(len(t.folders)), mode: mode})
	}
}

func (t *tmpfs) has(path string) bool {
	return slices.ContainsFunc(t.folders, func(f writableFolder) bool { return f.path == path })
}

func (t *tmpfs) mount(root string) error {
	if err := unix.Mount("tmpfs", t.dir, "tmpfs", tmpfsFlags, t.options()+",mode=0755"); err != nil {
		return wrap("mount the scratch folder", err)
	}
	for i, f := range t.folders {
		err := errors.Join(unix.Mkdir(f.source, 0o700), unix.Chown(f.source, Nobody, Nobody), unix.Mount(f.source, root+f.path, "", unix.MS_BIND, ""))
		if err == nil {
			t.folders[i].fd, err = open(f.source, unix.O_PATH)
		}
		if err != nil {
			return wrap("mount "+f.path, err)
		}
	}
	return nil
}

func (t *tmpfs) unmount(root string) (err error) {
	for _, f := range slices.Backward(t.folders) {
		err = errors.Join(err, unix.Close(f.fd), unix.Unmount(root+f.path, unix.MNT_DETACH))
	}
	return wrap("unmount the scratch folder", errors.Join(err, unix.Unmount(t.dir, unix.MNT_DETACH)))
}

// markClean makes the present content the state that empty returns to.
func (t *tmpfs) markClean() (err error) {
	for i := range t.folders {
		err = errors.Join(err, t.folders[i].resetAttributes())
	}
	t.cleanInodes = t.usedInodes()
	return wrap("reset the scratch folder", err)
}

// resetAttributes gives the folder the same mode and times for every run.
func (f *writableFolder) resetAttributes() error {
	return errors.Join(unix.Chmod(f.source, f.mode), unix.UtimesNano(f.source, []unix.Timespec{{Sec: 1}, {Sec: 1}}), unix.Fstat(f.fd, &f.clean))
}

func (t *tmpfs) resize(r *Request) error {
	size, inodes := r.Limits.Scratch+placedSize(r), r.Limits.Scratch/entryCost+int64(len(r.Files))
	if size == t.size && inodes == t.inodes {
		return nil
	}
	t.size, t.inodes = size, inodes
	return wrap("size the scratch folder", unix.Mount("", t.dir, "", unix.MS_REMOUNT|tmpfsFlags, t.options()))
}

// options never has a size of 0, which would mean no limit.
func (t *tmpfs) options() string {
	return fmt.Sprintf("size=%d,nr_inodes=%d", max(t.size, 1), t.inodes+spareInodes)
}

func (t *tmpfs) full() bool {
	var fs unix.Statfs_t
	return unix.Fstatfs(t.folders[0].fd, &fs) == nil && (fs.Bavail == 0 || fs.Ffree == 0)
}

func (t *tmpfs) usedInodes() uint64 {
	var fs unix.Statfs_t
	if unix.Fstatfs(t.folders[0].fd, &fs) != nil {
		return math.MaxUint64
	}
	return fs.Files - fs.Ffree
}

// empty removes what a run has left, which is far cheaper than new mounts if that
// is little. It says whether the tmpfs is clean again.
func (t *tmpfs) empty() bool {
	used := t.usedInodes()
	if used > t.cleanInodes+maxRemoved {
		return false
	}
	for i := range t.folders {
		f := &t.folders[i]
		var now unix.Stat_t
		if unix.Fstat(f.fd, &now) == nil && now == f.clean {
			continue
		}
		entries, _ := os.ReadDir(f.source)
		for _, e := range entries {
			_ = os.RemoveAll(f.source + "/" + e.Name()) // Mount points stay. The count below finds anything else.
		}
		if f.resetAttributes() != nil {
			return false
		}
		used = t.usedInodes()
	}
	return used == t.cleanInodes
}
