package board

import (
	"cmp"
	"net/http"

	"github.com/gavel/gavel/cmd/internal/store"
)

var errNoCode = refuse(http.StatusForbidden, "that code is wrong, has been used or has expired: if you have set a password, sign in; if not, ask whoever runs this board for a new one")

// joinPage leaves the code unused, since mail scanners follow links.
func (b *Board) joinPage(r *request) error { return b.showJoin(r, nil) }

func (b *Board) showJoin(r *request, failure error) error {
	page := struct{ Code, Name string }{Code: r.FormValue("code")}
	if page.Code != "" {
		user, err := b.store.UserByCode(page.Code)
		page.Name, failure = user.Name, cmp.Or(err, failure)
	}
	return b.render(r, "join", "Set your password", page, ifNotFound(failure, errNoCode))
}

func (b *Board) joinForm(r *request) error {
	var user store.User
	err := b.limits.hashes.take(r, b.client(r))
	if err == nil {
		user, err = b.store.Join(r.PostFormValue("code"), r.PostFormValue("password"))
	}
	if err != nil {
		return b.showJoin(r, err)
	}
	return b.startSession(r, user.ID, "/")
}
