package catalog

import (
	"context"
	"io/fs"
	"net/url"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/gavel/gavel/cmd/internal/board/statement"
	"github.com/gavel/gavel/judge"
)

// Entry is one version of a problem. An edit makes a new Entry.
type Entry struct {
	Slug string
	// Problem is the last version that loaded, or nil where none has. So a slip in an
	// edit costs nobody their XP, nor the verdict of a submission in the queue.
	*judge.Problem
	// Broken says why the files do not load now. It may quote a hidden case.
	Broken   error
	Rendered statement.Statement

	workspace   string
	fingerprint uint64

	starters sync.Map // language ID to its code
	sampling sync.Mutex
	samples  []judge.Sample
}

// Path is the address of the problem's page.
func (e *Entry) Path() string { return "/problems/" + url.PathEscape(e.Slug) }

// Name is the title, or else the slug.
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

func (e *Entry) render() { e.Rendered = statement.Render(e.Statement, e.Path()+"/images/") }

// OpenImage opens an image that the statement shows. Any other file, and one that
// links out of the problem's folder, does not exist.
func (e *Entry) OpenImage(name string) (*os.File, error) {
	if slices.Contains(e.Rendered.Images, name) {
		// An ICPC package has its statement in a folder of its own.
		for _, dir := range []string{".", "statement", "problem_statement"} {
			if file, err := os.OpenInRoot(e.Dir(), dir+"/"+name); err == nil {
				return file, nil
			}
		}
	}
	return nil, fs.ErrNotExist
}

// Samples returns the samples, which it works out once.
func (e *Entry) Samples(ctx context.Context, engine *judge.Judge) ([]judge.Sample, error) {
	e.sampling.Lock()
	defer e.sampling.Unlock()
	if e.samples == nil {
		samples, err := engine.Samples(ctx, e.Problem)
		if err != nil {
			return nil, err
		}
		e.samples = append([]judge.Sample{}, samples...)
	}
	return e.samples, nil
}

// Starter returns the code to start from, which is empty for a language that has none.
func (e *Entry) Starter(language string) string {
	code, known := e.starters.Load(language)
	if !known {
		file, _ := judge.Starter(e.workspace, e.Problem, language)
		code = string(file.Data)
		e.starters.Store(language, code)
	}
	return code.(string)
}
