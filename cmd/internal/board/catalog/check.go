package catalog

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/internal/panics"
	"github.com/gavel/gavel/judge"
)

// check finds out whether the entry can be judged, which may take minutes. Entries that
// nobody is waiting for take turns, and so leave most of the machine to submissions.
func (c *Catalog) check(ctx, background context.Context, e *Entry) {
	defer c.signal()
	defer close(e.checked)
	// The page needs the samples, which would otherwise queue behind the check's runs.
	e.Samples(ctx)
	if c.turn.Acquire(background, 1) == nil {
		defer c.turn.Release(1)
	}
	changed := c.guard(e)
	switch err := c.prepare(ctx, e); {
	case err == nil:
	case ctx.Err() != nil || changed():
		e.outdated.Store(true)
	case errors.Is(err, judge.ErrInvalid):
		e.unfit = err
		c.log.Error("a problem cannot be judged, and its submissions wait", "problem", e.Slug, "error", err)
	default:
		// No edit would mend a fault of the machine, so each submission tries for itself.
		c.log.Error("cannot check a problem", "problem", e.Slug, "error", err)
	}
}

func (c *Catalog) prepare(ctx context.Context, e *Entry) (err error) {
	defer panics.Recover(&err)
	p, err := c.engine.DeriveTimeLimit(ctx, e.Problem)
	if err != nil {
		return err
	}
	e.timed.Store(p)
	return c.checkAnswers(ctx, p)
}

// checkAnswers fails where an answer is missing, or is not that of today's input and reference.
func (c *Catalog) checkAnswers(ctx context.Context, p *judge.Problem) error {
	// Packing does all that grading does before it runs a submission.
	if _, err := c.engine.Pack(ctx, p, discard{}, judge.PackOptions{}); err != nil || !c.engine.ReferenceChanged(p) {
		return err
	}
	// An edit to the reference that changes no answer stops nothing.
	found, err := c.engine.Regen(ctx, p, judge.RegenOptions{Check: true})
	stale := found.Conflicts
	for _, change := range found.Changes {
		if change.Kind == "changed" {
			stale = append(stale, change)
		}
	}
	if err != nil || len(stale) == 0 {
		return err
	}
	return staleAnswers(fmt.Sprintf("the reference was edited, and now gives another answer for %s, such as %q\n  hint: run gavel regen %s",
		human.Count(len(stale), "case"), stale[0].Case, p.Slug))
}

type staleAnswers string

func (s staleAnswers) Error() string { return string(s) }
func (staleAnswers) Unwrap() error   { return judge.ErrInvalid }

// discard is a judge.Shelf that keeps nothing.
type discard struct{}

func (discard) Put(context.Context, string, io.Reader) error { return nil }
func (discard) Get(context.Context, string, io.Writer) error { return os.ErrNotExist }

// Ready returns the version of a problem to judge with, or nil while there is none.
func (c *Catalog) Ready(slug string) *judge.Problem {
	e := c.Lookup(slug)
	if e == nil {
		return nil
	}
	if e.Prioritize(); e.Checking() || e.Fault() != nil || e.outdated.Load() {
		return nil
	}
	return e.Judged()
}

// Checked receives a value when Ready may have a new answer.
func (c *Catalog) Checked() <-chan struct{} { return c.checked }

func (c *Catalog) signal() {
	select {
	case c.checked <- struct{}{}:
	default:
	}
}

// Guard is called before a version that Ready gave is used. Afterwards, changed reports
// whether its files may have changed under that use.
func (c *Catalog) Guard(p *judge.Problem) (changed func() bool) {
	if e := c.Lookup(p.Slug); e != nil && e.Judged() == p {
		return c.guard(e)
	}
	return func() bool { return true }
}

func (c *Catalog) guard(e *Entry) (changed func() bool) {
	// A folder that was moved away and back looks the same, but its parent does not.
	parentTime := func() int64 {
		if info, err := os.Stat(filepath.Dir(e.path)); err == nil {
			return info.ModTime().UnixNano()
		}
		return 0
	}
	before := parentTime()
	return func() bool {
		if fingerprint(e.path) != e.fingerprint {
			e.outdated.Store(true)
		}
		return e.outdated.Load() || parentTime() != before
	}
}
