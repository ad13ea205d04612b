package cache

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// Each process tells the others what it may still need, by the times of two files
// in its private folder: nothing used since then is evicted.
const (
	tempFolder = "tmp"
	// openedFile is locked while the process lives, and protects Toolchains.
	openedFile = ".opened"
	// heldFile is there during a Hold, and protects everything.
	heldFile = ".held"
)

// register needs the exclusive lock, or its folder could be taken for a dead one's.
func (c *Cache) register() (err error) {
	if c.temp, err = os.MkdirTemp(filepath.Join(c.root, tempFolder), ""); err != nil {
		return err
	}
	c.alive = flock.New(filepath.Join(c.temp, openedFile))
	return c.alive.Lock()
}

// livingProcesses returns their private folders, and removes those of the dead.
// It needs the exclusive lock.
func livingProcesses(root string) (living []string) {
	folders, _ := os.ReadDir(filepath.Join(root, tempFolder))
	for _, folder := range folders {
		dir := filepath.Join(root, tempFolder, folder.Name())
		lock := flock.New(filepath.Join(dir, openedFile), flock.SetFlag(os.O_RDONLY))
		if free, err := lock.TryLock(); err == nil && !free {
			living = append(living, dir)
		} else {
			os.RemoveAll(dir)
		}
		lock.Close()
	}
	return living
}

// Hold keeps every entry that is used from now on until release is called, which
// also brings the cache back under its limit.
func (c *Cache) Hold() (release func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	since, path := time.Now(), filepath.Join(c.temp, heldFile)
	if c.holds = append(c.holds, &since); len(c.holds) == 1 {
		// At worst an entry in use is evicted, which shows as a JE.
		_ = os.WriteFile(path, nil, 0o600)
		_ = stamp(path, since)
	}
	return func() {
		c.mu.Lock()
		c.holds = slices.DeleteFunc(c.holds, func(hold *time.Time) bool { return hold == &since })
		if len(c.holds) == 0 {
			os.Remove(path)
		} else {
			_ = stamp(path, *c.holds[0])
		}
		c.mu.Unlock()
		// Failing to evict fails no run. Close tries again and reports it.
		_ = c.account()
	}
}

// Pin keeps the entry in dir, which a Hold keeps so far, until the pin is closed or
// unreachable. It outlives the Cache, and binds every process.
func Pin(dir string) (io.Closer, error) {
	lock := entryLock(filepath.Dir(dir))
	return lock, lock.RLock()
}

func pinned(entry string) bool {
	lock := entryLock(entry)
	defer lock.Close()
	free, err := lock.TryLock()
	return err == nil && !free
}

func entryLock(entry string) *flock.Flock {
	return flock.New(filepath.Join(entry, manifestFile), flock.SetFlag(os.O_RDONLY))
}

func neededSince(processes []string, name string) time.Time {
	oldest := time.Now()
	for _, dir := range processes {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && info.ModTime().Before(oldest) {
			oldest = info.ModTime()
		}
	}
	return oldest
}
