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
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/gavel/gavel/cmd/internal/board/statement"
	"github.com/gavel/gavel/judge"
)

const (
	minInterval = 500 * time.Millisecond
	// restFactor keeps scanning to about 2% of a core, however many files there are.
	restFactor = 50
)

// Catalog is safe for concurrent use.
type Catalog struct {
	workspace string
	engine    *judge.Judge
	log       *slog.Logger
	// entries are newest first. The slice is replaced and never changed.
	entries atomic.Pointer[[]*Entry]
	// byPath is only for refresh.
	byPath map[string]*Entry
	warned sync.Map // message to the text of its last error

	turn *semaphore.Weighted
	stop context.CancelFunc
	busy sync.WaitGroup
}

// Open loads the workspace's problems, and follows edits to them until Close. A
// problem that does not load is no error here.
func Open(workspace string, engine *judge.Judge, log *slog.Logger) (*Catalog, error) {
	ctx, stop := context.WithCancel(context.Background())
	c := &Catalog{workspace: workspace, engine: engine, log: log, turn: semaphore.NewWeighted(1), stop: stop}
	if err := c.refresh(ctx); err != nil {
		return nil, err
	}
	c.busy.Go(func() { c.follow(ctx) })
	return c, nil
}

// Close ends the catalog's use of the engine.
func (c *Catalog) Close() {
	c.stop()
	c.busy.Wait()
}

func (c *Catalog) follow(ctx context.Context) {
	for interval := minInterval; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(interval):
		}
		start := time.Now()
		if err := c.refresh(ctx); err != nil {
			c.warn("cannot list the problems", err)
		}
		interval = min(max(minInterval, restFactor*time.Since(start)), 20*minInterval)
	}
}

// warn logs an error, unless it repeats the last one with that message.
func (c *Catalog) warn(message string, err error) {
	if last, _ := c.warned.Swap(message, err.Error()); last != err.Error() {
		c.log.Error(message, "error", err)
	}
}

func (c *Catalog) refresh(ctx context.Context) error {
	paths, err := judge.Find(c.workspace)
	if err != nil {
		return err
	}
	current := map[string]*Entry{}
	for _, path := range paths {
		current[path] = c.load(ctx, path, c.byPath[path])
	}
	for path, old := range c.byPath {
		if current[path] != old {
			old.discard()
		}
	}
	c.byPath = current
	c.entries.Store(new(slices.SortedFunc(maps.Values(current), func(a, b *Entry) int {
		return cmp.Or(b.date().Compare(a.date()), cmp.Compare(a.Slug, b.Slug), cmp.Compare(a.fingerprint, b.fingerprint))
	})))
	return nil
}

// load returns the entry for the files at path, which is old if they have not changed.
func (c *Catalog) load(ctx context.Context, path string, old *Entry) *Entry {
	// Taken before loading, so that an edit during the load is seen next time.
	e := &Entry{Slug: filepath.Base(path), catalog: c, fingerprint: fingerprint(path)}
	if old != nil && old.fingerprint == e.fingerprint {
		return old
	}
	ctx, e.discard = context.WithCancel(ctx)
	var unhurried context.Context
	unhurried, e.hurry = context.WithCancel(ctx)
	if e.Problem, e.Broken = judge.Load(path); e.Broken != nil {
		if old != nil {
			e.Slug, e.Problem = old.Slug, old.Problem
		}
		c.log.Error("a problem is broken", "problem", e.Slug, "error", e.Broken)
		return e
	}
	e.Slug = e.Problem.Slug
	e.Rendered = statement.Render(e.Statement, e.Path()+"/images/")
	c.log.Info("loaded a problem", "problem", e.Slug)
	c.busy.Go(func() { e.prepare(ctx, unhurried) })
	return e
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
