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
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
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

	dir, root, temp string
	alive           *flock.Flock
	grown           atomic.Int64

	mu      sync.Mutex
	filling map[string]chan struct{}
	holds   map[*time.Time]bool
}

// Open makes the cache folder if need be, and removes what dead processes left in it.
func Open(dir string) (*Cache, error) {
	c, err := open(dir)
	if err != nil {
		return nil, fmt.Errorf("open the cache: %w\n  hint: set GAVEL_CACHE to a folder that you can write to", err)
	}
	return c, nil
}

func open(dir string) (*Cache, error) {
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
	c := &Cache{
		Limit:   DefaultLimit,
		dir:     dir,
		root:    filepath.Join(dir, formatFolder),
		filling: map[string]chan struct{}{},
		holds:   map[*time.Time]bool{},
	}
	return c, locked(c.root, exclusive, func() error {
		livingProcesses(c.root)
		return c.register()
	})
}

// Dir returns the cache folder.
func (c *Cache) Dir() string { return c.dir }

// TempDir returns a private folder that is removed by Close, or by the next Open
// if this process dies.
func (c *Cache) TempDir() string { return c.temp }

// Close brings the cache under its limit, as far as other processes allow.
func (c *Cache) Close() error {
	err := errors.Join(os.RemoveAll(c.temp), c.alive.Close())
	return errors.Join(err, c.account())
}

type lockMode func(*flock.Flock) error

var (
	shared    lockMode = (*flock.Flock).RLock
	exclusive lockMode = (*flock.Flock).Lock
)

func locked(root string, mode lockMode, do func() error) error {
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
