// Package cache keeps builds, inputs and results under keys made from everything
// that can change them. Any number of processes may share one cache.
//
// A cache folder holds, below a folder named for the format's version:
//
//	KIND/KEY/files/     an entry, renamed into place once it is whole
//	KIND/KEY/manifest   what the entry held then, by which damage is found
//	results/KEY/        the pages of a Log
//	tmp/ID/             the private folder of a process, locked while it lives
//	lock                shared to take an entry, exclusive to remove one
//	usage               an estimate of the total size
//
// The modification time of KIND/KEY is its last use. Whatever is damaged counts as
// absent, so nothing here needs to reach the disk in any order.
package cache

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/gavel/gavel/judge/internal/spec"
)

const formatFolder = "v1"

// DefaultLimit is the size above which the least recently used entries go.
const DefaultLimit = 4 << 30

// Toolchains is the kind for what is slow to prepare and large, such as a
// precompiled header. Such an entry stays for as long as a Cache that used it is open.
const Toolchains = "toolchains"

// Cache is safe for concurrent use.
type Cache struct {
	// Limit may be set before the first use.
	Limit int64

	root, temp string
	alive      *flock.Flock
	grown      atomic.Int64

	// filling has a channel for each entry that a goroutine has claimed.
	filling sync.Map

	mu sync.Mutex
	// holds has the start of each Hold, oldest first.
	holds []*time.Time
}

// Settings returns the cache folder, which is given or else the default, and its limit.
func Settings(given string) (dir string, limit int64, err error) {
	if dir = cmp.Or(given, os.Getenv("GAVEL_CACHE")); dir == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", 0, fmt.Errorf("find a cache folder: %w\n  hint: set GAVEL_CACHE", err)
		}
		dir = filepath.Join(user, "gavel")
	}
	setting := os.Getenv("GAVEL_CACHE_MIB")
	if setting == "" {
		return dir, DefaultLimit, nil
	}
	mib, err := strconv.ParseUint(setting, 10, 32)
	if err != nil {
		return "", 0, &spec.Fault{Where: "GAVEL_CACHE_MIB", What: fmt.Sprintf("%q is not a size", setting), Hint: "give a whole number of MiB, such as 4096"}
	}
	return dir, int64(mib) << 20, nil
}

// Open makes the cache folder that Settings names, if need be, and removes what dead
// processes left in it.
func Open(given string) (*Cache, error) {
	dir, limit, err := Settings(given)
	if err != nil {
		return nil, err
	}
	c, err := open(dir, limit)
	if err != nil {
		return nil, fmt.Errorf("open the cache: %w\n  hint: set GAVEL_CACHE to a folder that you can write to", err)
	}
	return c, nil
}

func open(dir string, limit int64) (*Cache, error) {
	if err := os.MkdirAll(filepath.Join(dir, formatFolder, tempFolder), 0o700); err != nil {
		return nil, err
	}
	// Entries are mounted in the sandbox by path, and a link would lead nowhere there.
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, err
	}
	// Read before an upgrade can replace the binary under a long-lived process.
	binaryIdentity()
	c := &Cache{Limit: limit, root: filepath.Join(dir, formatFolder)}
	return c, locked(c.root, exclusive, func() error {
		livingProcesses(c.root)
		return c.register()
	})
}

func (c *Cache) Dir() string { return filepath.Dir(c.root) }

// TempDir returns a private folder that is removed by Close, or by the next Open
// if this process dies.
func (c *Cache) TempDir() string { return c.temp }

// Close brings the cache under its limit, as far as other processes allow.
func (c *Cache) Close() error {
	err := errors.Join(os.RemoveAll(c.temp), c.alive.Close())
	return errors.Join(err, c.account())
}

var shared, exclusive = (*flock.Flock).RLock, (*flock.Flock).Lock

func locked(root string, mode func(*flock.Flock) error, do func() error) error {
	lock := flock.New(filepath.Join(root, "lock"))
	defer lock.Close()
	if err := mode(lock); err != nil {
		return err
	}
	return do()
}

// touch marks path as used now, and fails if it is not there.
func (c *Cache) touch(path string) error {
	return locked(c.root, shared, func() error { return stamp(path, time.Now()) })
}

func stamp(path string, at time.Time) error { return os.Chtimes(path, at, at) }
