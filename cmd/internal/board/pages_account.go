package board

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"
	"unicode"

	"github.com/gavel/gavel/cmd/internal/store"
)

// nextPage is where to go after signing in. It is always a page of the board.
func nextPage(r *request) string {
	next := r.FormValue("next")
	// Browsers read a backslash as a slash, and skip tabs and line breaks.
	odd := func(c rune) bool { return c == '\\' || unicode.IsControl(c) }
	if !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") || strings.ContainsFunc(next, odd) {
		return "/"
	}
	return next
}

// showEntry shows the form with the title "Register" or "Sign in", and why the last try failed.
func (b *Board) showEntry(r *request, title string, failure error) error {
	page := struct {
		Register   bool
		Name, Next string
	}{title == "Register", r.PostFormValue("name"), nextPage(r)}
	return b.render(r, "entry", title, page, failure)
}

func (b *Board) mayRegister() error {
	if b.options.Closed {
		return refuse(http.StatusForbidden, "registration is closed: ask whoever runs this board for an account")
	}
	return nil
}

func (b *Board) registerForm(r *request) error {
	var user store.User
	err := b.mayRegister()
	if err == nil {
		err = b.limits.hashes.take(r, b.client(r))
	}
	if err == nil {
		user, err = b.store.Register(r.PostFormValue("name"), r.PostFormValue("password"))
	}
	if err != nil {
		return b.showEntry(r, "Register", err)
	}
	return b.startSession(r, user.ID, nextPage(r))
}

func (b *Board) signInForm(r *request) error {
	user, err := b.authenticate(r, r.PostFormValue("name"), r.PostFormValue("password"))
	if err != nil {
		return b.showEntry(r, "Sign in", ifNotFound(err, refuse(http.StatusForbidden, "the name or the password is wrong")))
	}
	return b.startSession(r, user.ID, nextPage(r))
}

// authenticate checks a password, within the limits on guessing.
func (b *Board) authenticate(r *request, name, password string) (store.User, error) {
	client, key := b.client(r), store.NameKey(name)
	keys := []string{client + " " + key, client, key}
	for i, limit := range []*limiter{b.limits.guessesByClient, b.limits.hashes, b.limits.guesses} {
		if err := limit.take(r, keys[i]); err != nil {
			return store.User{}, err
		}
	}
	return b.store.Authenticate(name, password)
}

func (b *Board) startSession(r *request, user int64, next string) error {
	secret, err := b.store.NewSession(user)
	if err != nil {
		return err
	}
	b.setSession(r, secret)
	return r.redirect(next)
}

func (b *Board) signOutForm(r *request) error {
	if err := b.store.EndSession(r.session); err != nil {
		return err
	}
	b.setSession(r, "")
	return r.redirect("/")
}

func (b *Board) accountPage(r *request) error { return b.showAccount(r, "", nil) }

// showAccount also shows the secret of a token that was just made, this once.
func (b *Board) showAccount(r *request, secret string, failure error) error {
	tokens, err := b.store.Tokens(r.user.ID)
	page := struct {
		Tokens  []store.Token
		Secret  string
		Changed bool
	}{tokens, secret, r.URL.Query().Has("changed")}
	return b.render(r, "account", "Your account", page, cmp.Or(err, failure))
}

func (b *Board) passwordForm(r *request) error {
	_, err := b.authenticate(r, r.user.Name, r.PostFormValue("current"))
	if err == nil {
		err = b.store.SetPassword(r.user.ID, r.PostFormValue("password"))
	}
	if err != nil {
		return b.showAccount(r, "", ifNotFound(err, refuse(http.StatusForbidden, "the current password is wrong")))
	}
	return b.startSession(r, r.user.ID, "/account?changed")
}

func (b *Board) newTokenForm(r *request) error {
	secret, err := b.store.NewToken(r.user.ID, r.PostFormValue("label"))
	return b.showAccount(r, secret, err)
}

func (b *Board) revokeTokenForm(r *request) error {
	id, err := strconv.ParseInt(r.PathValue("id"), 10, 64)
	if err != nil {
		return refuse(http.StatusNotFound, "there is no such token")
	}
	if err := b.store.RevokeToken(r.user.ID, id); err != nil {
		return err
	}
	return r.redirect("/account")
}
