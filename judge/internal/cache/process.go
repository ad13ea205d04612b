package cache

import (
	"io"
	"os"
	"path/filepath"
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
	since := time.Now()
	c.setHold(&since, true)
	return func() {
		c.setHold(&since, false)
		// Failing to evict fails no run. Close tries again and reports it.
		_ = c.account()
	}
}

func (c *Cache) setHold(since *time.Time, held bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	path := filepath.Join(c.temp, heldFile)
	if !held {
		delete(c.holds, since)
	} else if c.holds[since] = true; len(c.holds) == 1 {
		// At worst an entry in use is evicted, which shows as a JE.
		_ = os.WriteFile(path, nil, 0o600)
	}
	if len(c.holds) == 0 {
		os.Remove(path)
		return
	}
	oldest := time.Now()
	for since := range c.holds {
		oldest = earlier(oldest, *since)
	}
	_ = stamp(path, oldest)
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

// neededSince returns the earliest time of the named file among the processes.
func neededSince(processes []string, name string) time.Time {
	oldest := time.Now()
	for _, dir := range processes {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil {
			oldest = earlier(oldest, info.ModTime())
		}
	}
	return oldest
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}
