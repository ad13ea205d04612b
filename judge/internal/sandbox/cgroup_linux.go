package sandbox

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"

	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/judge/internal/sandbox/slot"
)

const treePrefix = "gavel-sandbox-"

// cgroupTree is a sandbox's cgroup, below gavel's own in each hierarchy. A lock
// on its folder tells other gavels that it is not a leftover.
type cgroupTree struct {
	slot.Cgroup
	locks []*flock.Flock
}

func folders(c slot.Cgroup) []string {
	if c.Memory == "" {
		return nil
	}
	dirs := []string{c.Memory, c.CPU, c.Pids}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

func child(c slot.Cgroup, name string) slot.Cgroup {
	return slot.Cgroup{Unified: c.Unified, Memory: c.Memory + "/" + name, CPU: c.CPU + "/" + name, Pids: c.Pids + "/" + name}
}

func openCgroupTree() (*cgroupTree, error) {
	base, err := ownCgroup.acquire()
	if err != nil {
		return nil, err
	}
	t := &cgroupTree{Cgroup: child(base, treePrefix+rand.Text()[:10])}
	for _, dir := range folders(t.Cgroup) {
		clearLeftovers(filepath.Dir(dir))
		lock, err := makeLocked(dir)
		if err != nil {
			return nil, errors.Join(err, t.close())
		}
		t.locks = append(t.locks, lock)
	}
	if t.Unified {
		if err := enableControllers(t.Memory); err != nil {
			return nil, errors.Join(err, t.close())
		}
	}
	return t, nil
}

// makeLocked tries again if another gavel clears the folder before it is locked.
func makeLocked(dir string) (*flock.Flock, error) {
	for {
		if err := os.Mkdir(dir, 0o700); err != nil {
			return nil, err
		}
		lock := folderLock(dir)
		if err := lock.Lock(); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("lock %s: %w", dir, err)
		}
		if files.Exists(dir) {
			return lock, nil
		}
		lock.Close()
	}
}

func folderLock(dir string) *flock.Flock { return flock.New(dir, flock.SetFlag(os.O_RDONLY)) }

// clearLeftovers removes the cgroups of gavels that have died. One that it cannot
// remove is another user's, or is left for the next time.
func clearLeftovers(base string) {
	names, _ := fs.Glob(os.DirFS(base), treePrefix+"*")
	for _, name := range names {
		lock := folderLock(filepath.Join(base, name))
		if abandoned, _ := lock.TryLock(); abandoned {
			_ = removeCgroup(lock.Path())
			lock.Close()
		}
	}
}

func (t *cgroupTree) add(name string) (slot.Cgroup, error) {
	c := child(t.Cgroup, name)
	for _, dir := range folders(c) {
		if err := os.Mkdir(dir, 0o755); err != nil {
			return c, err
		}
	}
	if c.Unified {
		return c, enableControllers(c.Memory)
	}
	return c, nil
}

func (t *cgroupTree) close() (err error) {
	for _, lock := range t.locks {
		err = errors.Join(err, removeCgroup(lock.Path()), lock.Close())
	}
	return errors.Join(err, ownCgroup.release())
}

// removeCgroup removes a cgroup and those below it. It allows the kernel a moment
// to be done with processes that have been killed.
func removeCgroup(dir string) error {
	err := unix.Rmdir(dir)
	for pause := time.Duration(0); err == unix.EBUSY && pause < 300*time.Millisecond; pause = 2*pause + time.Millisecond {
		time.Sleep(pause)
		entries, _ := os.ReadDir(dir)
		for _, e := range entries {
			if !e.IsDir() {
				continue
			}
			if err := removeCgroup(filepath.Join(dir, e.Name())); err != nil {
				return err
			}
		}
		err = unix.Rmdir(dir)
	}
	if err != nil && err != unix.ENOENT {
		return fmt.Errorf("remove the cgroup %s: %w", dir, err)
	}
	return nil
}
