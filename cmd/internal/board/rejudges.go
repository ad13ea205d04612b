package board

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/judge"
)

// checkWait is how long a rejudge waits to learn whether its problems can be judged.
// After that it is queued, and its submissions wait if they cannot.
const checkWait = 30 * time.Second

// rejudge queues the selected submissions again, and returns the rejudge's ID and their
// number. An empty selection is all of them.
func (b *Board) rejudge(r *request, selection store.Selection) (id int64, count int, err error) {
	problems, err := b.problemsToRejudge(r.Context(), selection)
	if err != nil {
		return 0, 0, err
	}
	id, work, err := b.store.StartRejudge(r.viewer.ID, selection, problems)
	if err != nil {
		return 0, 0, err
	}
	b.queue.Add(work...)
	b.log.Info("rejudging", "count", len(work), "admin", r.viewer.Name, "submission", selection.ID, "problem", selection.Problem, "verdict", selection.Verdict)
	return id, len(work), nil
}

// problemsToRejudge returns the selection's problems, less those that are gone. It
// refuses one that cannot be judged, before any verdict is touched.
func (b *Board) problemsToRejudge(ctx context.Context, selection store.Selection) ([]string, error) {
	if err := checkVerdict(selection.Verdict); err != nil {
		return nil, err
	}
	slugs, err := b.store.SelectedProblems(selection)
	if err != nil {
		return nil, err
	}
	// A rejudge often follows an edit at once.
	if err := b.catalog.Recheck(slugs); err != nil {
		return nil, err
	}
	gone := func(slug string) bool { return b.catalog.Lookup(slug) == nil }
	switch {
	case selection.Problem != "" && gone(selection.Problem):
		return nil, errNoProblem
	case selection.ID != 0 && selection == (store.Selection{ID: selection.ID}) && len(slugs) == 0:
		return nil, refuse(http.StatusNotFound, "there is no such submission")
	case selection.ID != 0 && slices.ContainsFunc(slugs, gone):
		return nil, refuse(http.StatusConflict, "its problem is gone: put the folder back, or move its submissions on the admin page")
	}
	ctx, cancel := context.WithTimeout(ctx, checkWait)
	defer cancel()
	slugs = slices.DeleteFunc(slugs, gone)
	for _, entry := range b.catalog.All() {
		if !slices.Contains(slugs, entry.Slug) {
			continue
		}
		if entry.Await(ctx); entry.Fault() != nil {
			return nil, refuse(http.StatusConflict, "nothing was rejudged, because %s cannot be judged as it is:\n%v", entry.Slug, entry.Fault())
		}
	}
	return slugs, nil
}

// change is a result that a rejudge changed.
type change struct {
	store.Change
	// XP is what the user won by it, or below 0 lost, at the problem's current worth.
	XP int
}

// changes values those that the viewer may see, and adds up their XP.
func (b *Board) changes(viewer Viewer, stored []store.Change) (changes []change, xp int) {
	shares := b.shares()
	for _, c := range stored {
		c.Before, c.After = viewer.outcome(c.Problem, c.Before), viewer.outcome(c.Problem, c.After)
		if !viewer.seesSubmission(c.User, c.Problem) || c.Before.Stands(c.After) {
			continue
		}
		valued := change{Change: c}
		for _, share := range shares {
			if share.Problem == c.Problem && slices.Contains(c.Won, share.Name) {
				valued.XP += share.XP
			} else if share.Problem == c.Problem && slices.Contains(c.Lost, share.Name) {
				valued.XP -= share.XP
			}
		}
		changes, xp = append(changes, valued), xp+valued.XP
	}
	return changes, xp
}

// news is what rejudges have changed for a user since they last dismissed it.
type news struct {
	// Latest holds the last few of Count changes, and Last is the ID to dismiss them by.
	Latest    []change
	Count, XP int
	Last      int64
}

func (b *Board) news(viewer Viewer) (n news, err error) {
	unread, err := b.store.UnreadChanges(viewer.User)
	if len(unread) > 0 {
		n.Latest, n.XP = b.changes(viewer, unread)
		n.Count, n.Last = len(n.Latest), unread[len(unread)-1].ID
		n.Latest = n.Latest[max(n.Count-5, 0):]
	}
	return n, err
}

func (b *Board) dismissForm(r *request) error {
	last, err := r.number("last")
	if err == nil {
		err = b.store.DismissChanges(r.viewer.ID, last)
	}
	if err != nil {
		return err
	}
	return r.redirect(nextPage(r))
}

// report returns the rejudge that the address names, with what it has changed so far.
func (b *Board) report(r *request) (store.Rejudge, []change, error) {
	rejudge, err := b.store.Rejudge(r.pathID())
	if err != nil {
		return rejudge, nil, ifNotFound(err, refuse(http.StatusNotFound, "there is no such rejudge"))
	}
	stored, err := b.store.ChangesBy(rejudge.ID)
	changes, _ := b.changes(r.viewer, stored)
	return rejudge, changes, err
}

func (b *Board) rejudgeForm(r *request) error {
	submission, err := r.number("submission")
	if err != nil {
		return err
	}
	selection := store.Selection{ID: submission, Problem: r.PostFormValue("problem"), Verdict: judge.Verdict(r.PostFormValue("verdict"))}
	if selection == (store.Selection{}) {
		return refuse(http.StatusBadRequest, "choose a problem or a verdict to rejudge")
	}
	var id int64
	var p *preview
	if r.PostForm.Has("preview") {
		p, err = b.startPreview(r, selection)
	} else {
		id, _, err = b.rejudge(r, selection)
	}
	filter := url.Values{"problem": {selection.Problem}, "verdict": {string(selection.Verdict)}}.Encode()
	switch {
	case err != nil:
		return err
	case p != nil:
		return r.redirect("/admin/previews/" + p.id)
	case submission != 0:
		return r.redirect(fmt.Sprint("/submissions/", submission))
	case id == 0:
		return b.done(r, "/admin?"+filter, "", "There was nothing to rejudge.")
	}
	return r.redirect(fmt.Sprintf("/admin/rejudges/%d?%s", id, filter))
}

func (b *Board) rejudgesPage(r *request) error {
	rejudges, err := b.store.Rejudges()
	if err != nil {
		return err
	}
	page, err := pageOf(r, rejudges)
	if err != nil {
		return err
	}
	return b.page(r, "rejudges", "Rejudges", page)
}

// balance is the XP that one user won or lost in all.
type balance struct {
	Name string
	XP   int
}

func (b *Board) rejudgePage(r *request) error {
	rejudge, changes, err := b.report(r)
	if err != nil {
		return err
	}
	page := struct {
		store.Rejudge
		Balances []balance
		Changes  paged[change]
		Search   search
	}{Rejudge: rejudge}
	for i, c := range changes {
		if i == 0 || c.User != changes[i-1].User {
			page.Balances = append(page.Balances, balance{Name: c.UserName})
		}
		page.Balances[len(page.Balances)-1].XP += c.XP
	}
	page.Balances = slices.DeleteFunc(page.Balances, func(b balance) bool { return b.XP == 0 })
	if page.Changes, err = pageOf(r, changes); err != nil {
		return err
	}
	if page.Search, err = b.search(r); err != nil {
		return err
	}
	return b.page(r, "rejudge", fmt.Sprint("Rejudge ", rejudge.ID), page)
}
