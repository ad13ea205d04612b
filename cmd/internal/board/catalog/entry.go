package catalog

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/gavel/gavel/cmd/internal/board/standings"
	"github.com/gavel/gavel/cmd/internal/board/statement"
	"github.com/gavel/gavel/cmd/internal/store"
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
	// Warnings name what is amiss but stops nothing.
	Warnings []string

	catalog          *Catalog
	path             string
	fingerprint      uint64
	referenceChanged bool
	// outdated is set where the files are known to have changed since.
	outdated atomic.Bool

	// Prioritize lets the entry's check start without waiting for its turn, and discard ends it.
	Prioritize, discard context.CancelFunc
	// checked is closed when the check has ended. Only then may unfit be read.
	checked chan struct{}
	unfit   error
	// timed is the problem with its time limit.
	timed atomic.Pointer[judge.Problem]

	starters sync.Map // language ID to its code
	sampling *semaphore.Weighted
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

// Settings returns what an admin has set in place of the problem's own values.
func (e *Entry) Settings() store.Settings { return (*e.catalog.settings.Load())[e.Slug] }

// XP returns what the problem is worth.
func (e *Entry) XP() int { return *cmp.Or(e.Settings().XP, &e.Problem.XP) }

// Shares divides the XP between the parts.
func (e *Entry) Shares() []standings.Share { return standings.Shares(e.Slug, e.Parts, e.XP()) }

// Date returns when the problem opens. The zero time means always.
func (e *Entry) Date() time.Time {
	start, binding := e.catalog.contests.Opens(e.Slug)
	if binding {
		return start
	}
	if date := cmp.Or(e.Settings().Date, start); !date.IsZero() || e.Problem == nil {
		return date
	}
	return e.Problem.Date
}

// Upcoming reports whether the problem's date is still to come.
func (e *Entry) Upcoming() bool { return e.Date().After(time.Now()) }

// Released reports whether contestants may know of the problem.
func (e *Entry) Released() bool { return e.Problem != nil && !e.Upcoming() }

// Checking reports whether it is not yet known if the problem can be judged.
func (e *Entry) Checking() bool {
	select {
	case <-e.checked:
		return false
	default:
		return true
	}
}

// Await waits until the check or ctx has ended.
func (e *Entry) Await(ctx context.Context) {
	e.Prioritize()
	select {
	case <-e.checked:
	case <-ctx.Done():
	}
}

// Fault says why the problem cannot be judged, as far as is known: it does not load,
// or its answers are stale, for example. It may quote a hidden case.
func (e *Entry) Fault() error {
	if e.Checking() {
		return nil
	}
	return cmp.Or(e.Broken, e.unfit)
}

// Judged returns the problem with its time limit, which is 0 until it has been derived.
func (e *Entry) Judged() *judge.Problem { return cmp.Or(e.timed.Load(), e.Problem) }

// Limits returns those of Judged.
func (e *Entry) Limits() problem.Limits { return e.Judged().Limits }

// OutputOnly says whether the problem is answered with files, which the board does not take.
func (e *Entry) OutputOnly() bool { return slices.Equal(e.Languages, []string{"text"}) }

// render renders the statement, and notes what it lacks.
func (e *Entry) render() {
	e.Rendered = statement.Render(e.Statement, e.Path()+"/images/")
	if strings.TrimSpace(e.Statement) == "" {
		e.Warnings = append(e.Warnings, "it has no statement, so contestants see only its limits and samples")
	}
	if e.OutputOnly() {
		e.Warnings = append(e.Warnings, "it is output-only, and the board takes no answer files: collect them, and use gavel grade")
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(e.Rendered.Images))) {
		if file, err := e.OpenImage(name); err == nil {
			file.Close()
		} else {
			e.Warnings = append(e.Warnings, fmt.Sprintf("its statement shows the picture %q, which is not in the statement's folder", name))
		}
	}
}

// OpenImage opens an image that the statement shows. Any other file, and one that
// links out of the statement's folder, does not exist.
func (e *Entry) OpenImage(name string) (*os.File, error) {
	if !slices.Contains(e.Rendered.Images, name) {
		return nil, fs.ErrNotExist
	}
	return os.OpenInRoot(e.StatementDir(), name)
}

// Samples returns the samples, which it works out once.
func (e *Entry) Samples(ctx context.Context) ([]judge.Sample, error) {
	if err := e.sampling.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer e.sampling.Release(1)
	if e.samples == nil {
		samples, err := e.catalog.engine.Samples(ctx, e.Problem)
		if err != nil {
			if ctx.Err() == nil {
				e.catalog.warn("cannot make the samples of "+e.Slug, err)
			}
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
