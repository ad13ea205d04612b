// Package catalog holds the problems under a workspace's cases folder, and keeps up
// with edits to them.
//
// It compares the sizes and times of files at intervals. Unlike a watch, that also
// works on network disks and where a deployment swaps a symbolic link.
package catalog

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gavel/gavel/judge"
)

const (
	minInterval = 500 * time.Millisecond
	// restFactor keeps scanning to about 2% of a core, however many files there are.
	restFactor = 50
)

// Catalog is safe for concurrent use, but only one goroutine may refresh it.
type Catalog struct {
	workspace string
	log       *slog.Logger
	// entries are newest first. The slice is replaced and never changed.
	entries atomic.Pointer[[]*Entry]
}

// Open loads the workspace's problems. One that does not load is no error here.
func Open(workspace string, log *slog.Logger) (*Catalog, error) {
	c := &Catalog{workspace: workspace, log: log}
	c.entries.Store(new([]*Entry))
	return c, c.Refresh()
}

// Follow refreshes the catalog until ctx ends.
func (c *Catalog) Follow(ctx context.Context) {
	var lastFailure string
	for interval := minInterval; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(interval):
		}
		start := time.Now()
		if err := c.Refresh(); err == nil {
			lastFailure = ""
		} else if err.Error() != lastFailure {
			lastFailure = err.Error()
			c.log.Error("cannot list the problems", "error", err)
		}
		interval = min(max(minInterval, restFactor*time.Since(start)), 20*minInterval)
	}
}

// Refresh loads what has changed.
func (c *Catalog) Refresh() error {
	paths, err := judge.Find(c.workspace)
	if err != nil {
		return err
	}
	var entries []*Entry
	for _, path := range paths {
		entries = append(entries, c.current(path))
	}
	slices.SortFunc(entries, func(a, b *Entry) int { return cmp.Or(b.date().Compare(a.date()), cmp.Compare(a.Slug, b.Slug)) })
	c.entries.Store(&entries)
	return nil
}

func (c *Catalog) current(path string) *Entry {
	slug := filepath.Base(path)
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		slug = strings.TrimSuffix(slug, filepath.Ext(slug)) // a zipped package
	}
	// Taken before loading, so that an edit during the load is seen next time.
	state := fingerprint(path)
	old := c.Lookup(slug)
	if old != nil && old.fingerprint == state {
		return old
	}
	entry := &Entry{Slug: slug, workspace: c.workspace, fingerprint: state}
	if entry.Problem, entry.Broken = judge.Load(path); entry.Broken == nil {
		entry.render()
		c.log.Info("loaded a problem", "problem", slug)
		return entry
	}
	c.log.Error("a problem is broken", "problem", slug, "error", entry.Broken)
	entry.Problem = nil
	if old != nil {
		entry.Problem = old.Problem
	}
	return entry
}

// fingerprint changes when the file at path does, or one below it.
func fingerprint(path string) uint64 {
	sum := fnv.New64a()
	fs.WalkDir(os.DirFS(path), ".", func(name string, _ fs.DirEntry, _ error) error {
		if info, err := os.Stat(filepath.Join(path, name)); err == nil {
			fmt.Fprintln(sum, name, info.Size(), info.ModTime().UnixNano(), info.Mode())
		}
		return nil
	})
	return sum.Sum64()
}

// All returns every entry, released or not, newest first. It must not be changed.
func (c *Catalog) All() []*Entry { return *c.entries.Load() }

// Lookup returns an entry, released or not, or nil.
func (c *Catalog) Lookup(slug string) *Entry {
	for _, entry := range c.All() {
		if entry.Slug == slug {
			return entry
		}
	}
	return nil
}

// Released returns the entries whose date has come, newest first.
func (c *Catalog) Released() []*Entry {
	return slices.DeleteFunc(slices.Clone(c.All()), func(e *Entry) bool { return !e.Released() })
}
