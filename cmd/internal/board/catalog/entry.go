package catalog

import (
	"cmp"
	"context"
	"io/fs"
	"net/url"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gavel/gavel/cmd/internal/board/statement"
	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/problem"
)

// Entry is one version of a problem. An edit makes a new Entry.
type Entry struct {
	Slug string
	// Problem is the last version that loaded, or nil where none has, so that a typo
	// in an edit costs nobody their XP.
	*judge.Problem
	// Broken says why the files do not load now. It may quote a hidden case.
	Broken   error
	Rendered statement.Statement

	catalog     *Catalog
	fingerprint uint64

	// ready is the problem with its time limit, once prepare has run.
	ready atomic.Pointer[judge.Problem]
	// hurry lets prepare start without waiting for its turn, and discard ends it.
	hurry, discard context.CancelFunc

	starters sync.Map // language ID to its code
	sampling sync.Mutex
	samples  []judge.Sample
}

// Path is the address of the problem's page.
func (e *Entry) Path() string { return "/problems/" + url.PathEscape(e.Slug) }

func (e *Entry) Name() string {
	if e.Problem == nil || e.Title == "" {
		return e.Slug
	}
	return e.Title
}

// Released reports whether contestants may know of the problem.
func (e *Entry) Released() bool { return e.Problem != nil && !e.Date.After(time.Now()) }

func (e *Entry) date() time.Time {
	if e.Problem == nil {
		return time.Time{}
	}
	return e.Date
}

// prepare derives the time limit, which can take minutes. Problems that nobody is
// waiting for take turns, and so leave most of the machine to submissions.
func (e *Entry) prepare(ctx, unhurried context.Context) {
	c := e.catalog
	if e.Problem.Limits.Time == 0 {
		// The page needs the samples, which would otherwise queue behind the timed runs.
		e.Samples(ctx)
		if c.turn.Acquire(unhurried, 1) == nil {
			defer c.turn.Release(1)
		}
	}
	ready, err := c.engine.DeriveTimeLimit(ctx, e.Problem)
	if ctx.Err() != nil {
		return
	} else if err != nil {
		c.log.Error("cannot derive the time limit", "problem", e.Slug, "error", err)
		ready = e.Problem // its submissions get JE with the reason
	}
	e.ready.Store(ready)
}

// Ready returns the problem to judge with. It is nil for a broken one, and while
// the time limit is being derived, which it then hurries.
func (e *Entry) Ready() *judge.Problem {
	e.hurry()
	return e.ready.Load()
}

// Limits returns the limits in force. The time is 0 while it is being derived.
func (e *Entry) Limits() problem.Limits {
	return cmp.Or(e.Ready(), e.Problem).Limits
}

// OpenImage opens an image that the statement shows. Any other file, and one that
// links out of the problem's folder, does not exist.
func (e *Entry) OpenImage(name string) (*os.File, error) {
	if slices.Contains(e.Rendered.Images, name) {
		if file, err := os.OpenInRoot(e.StatementDir(), name); err == nil {
			return file, nil
		}
	}
	return nil, fs.ErrNotExist
}

// Samples returns the samples, which it works out once.
func (e *Entry) Samples(ctx context.Context) ([]judge.Sample, error) {
	e.sampling.Lock()
	defer e.sampling.Unlock()
	if e.samples == nil {
		samples, err := e.catalog.engine.Samples(ctx, e.Problem)
		if err != nil {
			return nil, err
		}
		e.samples = append([]judge.Sample{}, samples...)
	}
	return e.samples, nil
}

// Starter returns the code to start from. Where there is none it logs why, and tries
// again next time: languages.toml may be in the middle of an edit.
func (e *Entry) Starter(language string) string {
	if code, known := e.starters.Load(language); known {
		return code.(string)
	}
	file, err := judge.Starter(e.catalog.workspace, e.Problem, language)
	if err != nil {
		e.catalog.warn("there is no starter for "+language, err)
		return ""
	}
	e.starters.Store(language, string(file.Data))
	return string(file.Data)
}
