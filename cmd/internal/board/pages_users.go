package board

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"github.com/gavel/gavel/cmd/internal/board/catalog"
	"github.com/gavel/gavel/cmd/internal/store"
)

// tokenNotice goes with the token that an admin is to pass on.
const tokenNotice = "%s signs in with this token in place of a password. Copy it now: it will not be shown again."

func (b *Board) usersPage(r *request) error { return b.showUsers(r, nil) }

func (b *Board) showUsers(r *request, failure error) error {
	query := r.URL.Query()
	page := struct {
		Name, Problem string
		// Idle keeps only the contestants who have not submitted.
		Idle     bool
		Problems []*catalog.Entry
		Users    paged[store.Activity]
		XP       map[int64]int
	}{Name: query.Get("name"), Problem: query.Get("problem"), Idle: query.Has("idle"), Problems: b.catalog.All(), XP: map[int64]int{}}
	users, err := b.store.Activities(page.Name, page.Problem)
	if err != nil {
		return err
	}
	if page.Idle {
		users = slices.DeleteFunc(users, func(u store.Activity) bool { return u.Admin || u.Submissions > 0 })
	}
	if page.Users, err = pageOf(r, users); err != nil {
		return err
	}
	shares := b.shares()
	for _, user := range page.Users.Rows {
		page.XP[user.ID] = b.standings.XP(user.ID, shares)
	}
	return b.render(r, "users", "Users", page, failure)
}

func (b *Board) addUserForm(r *request) error {
	name := r.PostFormValue("name")
	token, err := b.store.AddUser(name, false)
	if err != nil {
		return b.showUsers(r, err)
	}
	return b.done(r, "/admin/users", token, tokenNotice, name)
}

func (b *Board) userInPath(r *request) (store.User, error) {
	user, err := b.store.User(r.pathID())
	return user, ifNotFound(err, refuse(http.StatusNotFound, "there is no such user"))
}

func (b *Board) userPage(r *request) error {
	user, err := b.userInPath(r)
	if err != nil {
		return err
	}
	return b.showUser(r, user, nil)
}

func (b *Board) showUser(r *request, user store.User, failure error) error {
	submissions, err := b.submissions(r, store.Filter{User: user.ID})
	page := struct {
		store.User
		XP          int
		Submissions listing
	}{user, b.standings.XP(user.ID, b.shares()), submissions}
	return b.render(r, "user", user.Name, page, cmp.Or(err, failure))
}

// userForm does to a user what the button that was pressed says.
func (b *Board) userForm(r *request) error {
	user, err := b.userInPath(r)
	if err != nil {
		return err
	}
	page, token, text := fmt.Sprint("/admin/users/", user.ID), "", ""
	switch action := r.PostFormValue("action"); {
	case action == "rename":
		text, err = "%s has the new name, and signs in with it from now on.", b.store.Rename(user.ID, r.PostFormValue("name"))
	case user.ID == r.viewer.ID:
		err = refuse(http.StatusBadRequest, "that would lock you out: ask another admin, or use the command gavel user")
	case action == "reset":
		text = tokenNotice
		token, err = b.store.Reset(user.ID)
	case action == "promote":
		text, err = "%s is an admin, and no longer ranks.", b.store.SetAdmin(user.ID, true)
	case action == "demote":
		text, err = "%s is no longer an admin.", b.store.SetAdmin(user.ID, false)
	case action == "remove" && r.PostFormValue("sure") != "":
		page, text, err = "/admin/users", "%s is removed.", b.store.Remove(user.ID)
	case action == "remove":
		err = refuse(http.StatusBadRequest, "tick the box to remove this user")
	default:
		err = refuse(http.StatusBadRequest, "the form names no action: reload its page and try again")
	}
	if err == nil {
		err = b.catchUp()
	}
	if err != nil {
		return b.showUser(r, user, err)
	}
	return b.done(r, page, token, text, user.Name)
}
