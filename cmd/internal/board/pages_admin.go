package board

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gavel/gavel/cmd/internal/board/catalog"
	"github.com/gavel/gavel/cmd/internal/board/contests"
	"github.com/gavel/gavel/cmd/internal/board/queue"
	"github.com/gavel/gavel/cmd/internal/store"
)

const (
	maxXP = 1_000_000
	// formTime is how a browser's field for a date and time writes one.
	formTime = "2006-01-02T15:04"
)

// search is an admin's filter of submissions, with a page of what it selects.
type search struct {
	store.Filter
	Problems    []*catalog.Entry
	Submissions listing
}

func (b *Board) search(r *request) (s search, err error) {
	if s.Filter, err = readFilter(r); err != nil {
		return s, err
	}
	s.Name, s.Problems = r.FormValue("user"), b.catalog.All()
	s.Submissions, err = b.submissions(r, s.Filter)
	s.Submissions.WithUser = true
	return s, err
}

func (b *Board) adminPage(r *request) (err error) {
	page := struct {
		Sandbox           string
		Waiting, InFlight int
		// Fleet is nil where this machine judges.
		Fleet              *queue.FleetStatus
		Troubled, Upcoming []*catalog.Entry
		Orphans            []store.Orphans
		Search             search
		Contests           []*contests.Contest
		WrongContests      []contests.Fault
	}{Sandbox: b.options.Engine.Sandbox(), WrongContests: b.contests.Faults()}
	page.Contests = slices.DeleteFunc(slices.Clone(b.contests.All()), (*contests.Contest).Final)
	page.Waiting, page.InFlight = b.queue.Depth()
	if fleet, ok := b.options.Backend.(queue.Fleet); ok {
		page.Fleet = new(fleet.Status())
	}
	var slugs []string
	for _, entry := range b.catalog.All() {
		slugs = append(slugs, entry.Slug)
		if entry.Fault() != nil || len(entry.Warnings) > 0 {
			page.Troubled = append(page.Troubled, entry)
		}
		if entry.Upcoming() {
			page.Upcoming = append(page.Upcoming, entry)
		}
	}
	if page.Orphans, err = b.store.Orphans(slugs); err != nil {
		return err
	}
	if page.Search, err = b.search(r); err != nil {
		return err
	}
	return b.page(r, "admin", "Admin", page)
}

// moveForm gives the submissions of a problem that is gone to one that exists.
func (b *Board) moveForm(r *request) error {
	from := r.PostFormValue("from")
	if b.catalog.Lookup(from) != nil {
		return refuse(http.StatusConflict, "the problem %.80q exists, so its submissions stay with it", from)
	}
	to, err := r.viewer.problem(r.PostFormValue("to"))
	if err != nil {
		return err
	}
	unfinished, err := b.store.Move(r.viewer.ID, from, to.Slug)
	if err != nil {
		return err
	}
	b.queue.Add(unfinished...)
	if err := cmp.Or(b.queue.Resume(to.Slug), b.catchUp()); err != nil {
		return err
	}
	return b.done(r, "/admin", "", "The submissions to %s now belong to %s, with their verdicts. If its cases differ, rejudge them.", from, to.Slug)
}

func (b *Board) problemsPage(r *request) error {
	page, err := pageOf(r, b.catalog.All())
	if err != nil {
		return err
	}
	return b.page(r, "problems", "Problems", page)
}

func (b *Board) settingsForm(r *request) error {
	entry, err := r.viewer.problem(r.PathValue("slug"))
	if err != nil {
		return err
	}
	settings := store.Settings{Problem: entry.Slug}
	if text := strings.TrimSpace(r.PostFormValue("xp")); text != "" {
		xp, err := strconv.Atoi(text)
		if err != nil || xp < 0 || xp > maxXP {
			return refuse(http.StatusBadRequest, "the XP must be a whole number from 0 to %d", maxXP)
		}
		settings.XP = &xp
	}
	if text := r.PostFormValue("date"); text != "" {
		date, err := time.Parse(formTime, text)
		if err != nil {
			return refuse(http.StatusBadRequest, "write the date like 2026-11-05T18:00")
		}
		settings.Date = date
	}
	if err := b.store.SetSettings(r.viewer.ID, settings); err != nil {
		return err
	}
	if err := b.catchUp(); err != nil {
		return err
	}
	return b.done(r, "/admin/problems", "", "The XP and date of %s are saved.", entry.Slug)
}
