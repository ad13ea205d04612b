package board

import (
	"fmt"
	"net/http"

	"github.com/gavel/gavel/cmd/internal/board/catalog"
	"github.com/gavel/gavel/cmd/internal/board/queue"
	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/judge"
)

type adminPage struct {
	Sandbox           string
	Waiting, InFlight int
	// Fleet is nil where this machine judges.
	Fleet       *queue.FleetStatus
	Problems    []*catalog.Entry
	Filter      store.Filter
	UserName    string
	Submissions listing
	// Queued is how many submissions a rejudge has just queued, if there was one.
	Queued *int
}

func (b *Board) adminPage(r *request) (err error) {
	page := adminPage{Sandbox: b.options.Engine.Sandbox(), Problems: b.catalog.All(), UserName: r.FormValue("user")}
	page.Waiting, page.InFlight = b.queue.Depth()
	if fleet, ok := b.options.Backend.(queue.Fleet); ok {
		page.Fleet = new(fleet.Status())
	}
	if queued, err := r.number("queued"); err == nil && r.Form.Has("queued") {
		page.Queued = new(int(queued))
	}
	if page.Filter, err = b.filter(r); err != nil {
		return err
	}
	if page.Submissions, err = b.submissions(r, page.Filter); err != nil {
		return err
	}
	page.Submissions.WithUser = true
	return b.page(r, "admin", "Admin", page)
}

func (b *Board) rejudgeForm(r *request) error {
	id, err := r.number("submission")
	if err != nil {
		return err
	}
	selection := store.Selection{ID: id, Problem: r.PostFormValue("problem"), Verdict: judge.Verdict(r.PostFormValue("verdict"))}
	if selection == (store.Selection{}) {
		return refuse(http.StatusBadRequest, "choose a problem or a verdict to rejudge")
	}
	n, err := b.rejudge(r, selection)
	if err != nil {
		return err
	}
	if id != 0 {
		return r.redirect(fmt.Sprint("/submissions/", id))
	}
	return r.redirect(fmt.Sprint("/admin?queued=", n))
}
