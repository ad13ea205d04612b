package cache

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/gavel/gavel/internal/each"
)

// Item is an entry or a log.
type Item struct {
	Kind string
	Size int64

	path string
	used time.Time
}

// List returns all that the cache in dir holds, ordered by kind.
func List(dir string) ([]Item, error) {
	root := filepath.Join(dir, formatFolder)
	kinds, err := os.ReadDir(root)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var items []Item
	for _, kind := range kinds {
		if !kind.IsDir() || kind.Name() == tempFolder {
			continue
		}
		entries, err := os.ReadDir(filepath.Join(root, kind.Name()))
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil {
				path := filepath.Join(root, kind.Name(), entry.Name())
				items = append(items, Item{Kind: kind.Name(), Size: diskSize(path), path: path, used: info.ModTime()})
			}
		}
	}
	return items, nil
}

func Size(items []Item) int64 { return each.Sum(items, func(item Item) int64 { return item.Size }) }

// Clear removes all that List finds, and nothing else that dir may hold.
func Clear(dir string) error {
	root := filepath.Join(dir, formatFolder)
	if _, err := os.Stat(filepath.Join(root, tempFolder)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return locked(root, exclusive, func() error {
		if len(livingProcesses(root)) > 0 {
			return errors.New("another gavel is using the cache\n  hint: stop it, or wait until it is done")
		}
		return evict(root, 0)
	})
}

// account adds this process's writes to the estimate, so that the cache is walked
// only when it may be too large.
func (c *Cache) account() error {
	grown := c.grown.Swap(0)
	if grown == 0 {
		return nil
	}
	return locked(c.root, exclusive, func() error {
		recorded, _ := os.ReadFile(filepath.Join(c.root, "usage"))
		usage, err := strconv.ParseInt(string(recorded), 10, 64)
		if err == nil && usage+grown <= c.Limit {
			return recordUsage(c.root, usage+grown)
		}
		// Leave room, or every later write would walk the cache again.
		return evict(c.root, c.Limit/5*4)
	})
}

func recordUsage(root string, usage int64) error {
	return os.WriteFile(filepath.Join(root, "usage"), strconv.AppendInt(nil, usage, 10), 0o600)
}

// evict needs the exclusive lock.
func evict(root string, target int64) error {
	items, err := List(filepath.Dir(root))
	if err != nil {
		return err
	}
	usage := Size(items)
	processes := livingProcesses(root)
	held, opened := neededSince(processes, heldFile), neededSince(processes, openedFile)
	slices.SortFunc(items, func(a, b Item) int { return a.used.Compare(b.used) })
	for _, item := range items {
		if usage <= target || !item.used.Before(held) {
			break
		}
		if item.Kind == Toolchains && !item.used.Before(opened) || pinned(item.path) {
			continue
		}
		if err := os.RemoveAll(item.path); err != nil {
			return err
		}
		usage -= item.Size
	}
	return recordUsage(root, usage)
}

const blockSize = 4096

func diskSize(path string) (size int64) {
	// What vanishes during the walk takes no room.
	_ = walk(path, func(_ string, info fs.FileInfo) error {
		size += max(1, (info.Size()+blockSize-1)/blockSize) * blockSize
		return nil
	})
	return size
}
