// Package catalog holds the problems under a workspace's cases folder, and keeps up
// with edits to them. It checks each version before anything is judged with it.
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

	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/judge"
)

const (
	minInterval = 500 * time.Millisecond
	// restFactor keeps scanning to about 2% of a core, however many files there are.
	restFactor = 50
)

// Contests decide when their problems open, and may bring some of their own.
type Contests interface {
	// Reload is given the problems under cases before any is shown, and returns the paths of more.
	Reload(slugs []string) (packages []string)
	// Opens returns the zero time for a problem of no contest. No other date counts against a binding one.
	Opens(slug string) (at time.Time, binding bool)
}

// Catalog is safe for concurrent use.
type Catalog struct {
	workspace string
	engine    *judge.Judge
	contests  Contests
	log       *slog.Logger
	// entries are newest first. The slice is replaced and never changed.
	entries  atomic.Pointer[[]*Entry]
	settings atomic.Pointer[map[string]store.Settings]
	warned   sync.Map // message to the text of its last error

	// refreshing guards byPath, and the order in which entries is replaced.
	refreshing sync.Mutex
	byPath     map[string]*Entry

	// open ends the checks, and turn lets one run at a time.
	open    context.Context
	stop    context.CancelFunc
	turn    *semaphore.Weighted
	checked chan struct{}
	busy    sync.WaitGroup
}

// Open loads the workspace's problems, and follows edits to them until Close. A
// problem that does not load is no error here.
func Open(workspace string, engine *judge.Judge, contests Contests, log *slog.Logger) (*Catalog, error) {
	c := &Catalog{workspace: workspace, engine: engine, contests: contests, log: log, turn: semaphore.NewWeighted(1), checked: make(chan struct{}, 1)}
	c.open, c.stop = context.WithCancel(context.Background())
	c.SetSettings(nil)
	if err := c.refresh(); err != nil {
		return nil, err
	}
	c.busy.Go(c.follow)
	return c, nil
}

// SetSettings replaces the settings of all problems.
func (c *Catalog) SetSettings(all []store.Settings) {
	c.refreshing.Lock()
	defer c.refreshing.Unlock()
	bySlug := map[string]store.Settings{}
	for _, settings := range all {
		bySlug[settings.Problem] = settings
	}
	c.settings.Store(&bySlug)
	c.publish()
}

// Close ends the catalog's use of the engine.
func (c *Catalog) Close() {
	c.stop()
	c.busy.Wait()
}

func (c *Catalog) follow() {
	for interval := minInterval; ; {
		select {
		case <-c.open.Done():
			return
		case <-time.After(interval):
		}
		start := time.Now()
		if err := c.refresh(); err != nil {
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

// Recheck looks for edits now. It also checks the named problems again if their
// reference has been edited, since that may lie outside their folder.
func (c *Catalog) Recheck(slugs []string) error {
	for _, e := range c.All() {
		if e.referenceChanged && slices.Contains(slugs, e.Slug) {
			e.outdated.Store(true)
		}
	}
	return c.refresh()
}

// refresh loads what has changed.
func (c *Catalog) refresh() error {
	c.refreshing.Lock()
	defer c.refreshing.Unlock()
	paths, err := judge.Find(c.workspace)
	if err != nil {
		return err
	}
	current := map[string]*Entry{}
	var slugs []string
	for _, path := range paths {
		current[path] = c.load(path, c.byPath[path])
		slugs = append(slugs, current[path].Slug)
	}
	for _, path := range c.contests.Reload(slugs) {
		if current[path] == nil {
			current[path] = c.load(path, c.byPath[path])
		}
	}
	for path, old := range c.byPath {
		if current[path] != old {
			old.discard()
		}
	}
	c.byPath = current
	c.publish()
	return nil
}

func (c *Catalog) publish() {
	c.entries.Store(new(slices.SortedFunc(maps.Values(c.byPath), func(a, b *Entry) int {
		return cmp.Or(b.Date().Compare(a.Date()), cmp.Compare(a.Slug, b.Slug), cmp.Compare(a.path, b.path))
	})))
}

// load returns the entry for the files at path, which is old if they have not changed.
func (c *Catalog) load(path string, old *Entry) *Entry {
	// Taken before loading, so that an edit during the load is seen next time.
	state := fingerprint(path)
	if old != nil && old.fingerprint == state && !old.outdated.Load() &&
		(old.Broken != nil || old.referenceChanged == c.engine.ReferenceChanged(old.Problem)) {
		return old
	}
	e := &Entry{Slug: filepath.Base(path), catalog: c, path: path, fingerprint: state, checked: make(chan struct{}), sampling: semaphore.NewWeighted(1)}
	var ctx, background context.Context
	ctx, e.discard = context.WithCancel(c.open)
	background, e.Prioritize = context.WithCancel(ctx)
	if e.Problem, e.Broken = judge.Load(path); e.Broken != nil {
		if old != nil {
			e.Slug, e.Problem = old.Slug, old.Problem
		}
		c.log.Error("a problem is broken", "problem", e.Slug, "error", e.Broken)
		close(e.checked)
		return e
	}
	e.Slug, e.referenceChanged = e.Problem.Slug, c.engine.ReferenceChanged(e.Problem)
	e.render()
	c.log.Info("loaded a problem", "problem", e.Slug)
	c.busy.Go(func() { c.check(ctx, background, e) })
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

// Playable returns the released entries that load, newest first.
func (c *Catalog) Playable() []*Entry {
	return slices.DeleteFunc(c.Released(), func(e *Entry) bool { return e.Broken != nil })
}
