package board

import (
	"errors"
	"net/http"
	"strconv"
	"strings"
	"unicode"

	"github.com/gavel/gavel/cmd/internal/store"
)

// entryPage is the form to sign in or to register.
type entryPage struct {
	Register          bool
	Name, Next, Error string
}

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

func (b *Board) signInPage(r *request) error   { return b.entryPage(r, false, nil) }
func (b *Board) registerPage(r *request) error { return b.entryPage(r, true, b.mayRegister()) }

// entryPage shows the form, with why the last try failed where err is a refusal.
func (b *Board) entryPage(r *request, register bool, err error) error {
	page, status := entryPage{Register: register, Name: r.PostFormValue("name"), Next: nextPage(r)}, http.StatusOK
	if refused := asRefusal(err); refused != nil {
		page.Error, status = refused.text, refused.status
	} else if err != nil {
		return err
	}
	title := "Sign in"
	if register {
		title = "Register"
	}
	return b.render(r, status, "entry", title, page)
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
		return b.entryPage(r, true, err)
	}
	return b.startSession(r, user.ID, nextPage(r))
}

func (b *Board) signInForm(r *request) error {
	user, err := b.authenticate(r, r.PostFormValue("name"), r.PostFormValue("password"))
	if errors.Is(err, store.ErrNotFound) {
		err = refuse(http.StatusForbidden, "the name or the password is wrong")
	}
	if err != nil {
		return b.entryPage(r, false, err)
	}
	return b.startSession(r, user.ID, nextPage(r))
}

// authenticate checks a password, within the limits on guessing.
func (b *Board) authenticate(r *request, name, password string) (store.User, error) {
	client, key := b.client(r), store.NameKey(name)
	if err := b.limits.guessesByClient.take(r, client+" "+key); err != nil {
		return store.User{}, err
	}
	if err := b.limits.hashes.take(r, client); err != nil {
		return store.User{}, err
	}
	if err := b.limits.guesses.take(r, key); err != nil {
		return store.User{}, err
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

type accountPage struct {
	Tokens []store.Token
	// Secret is a token just made, which is shown this once.
	Secret  string
	Changed bool
	Error   string
}

func (b *Board) accountPage(r *request) error {
	return b.showAccount(r, accountPage{Changed: r.URL.Query().Has("changed")}, nil)
}

func (b *Board) showAccount(r *request, page accountPage, err error) error {
	status := http.StatusOK
	if refused := asRefusal(err); refused != nil {
		page.Error, status = refused.text, refused.status
	} else if err != nil {
		return err
	}
	if page.Tokens, err = b.store.Tokens(r.user.ID); err != nil {
		return err
	}
	return b.render(r, status, "account", "Your account", page)
}

func (b *Board) passwordForm(r *request) error {
	_, err := b.authenticate(r, r.user.Name, r.PostFormValue("current"))
	if errors.Is(err, store.ErrNotFound) {
		err = refuse(http.StatusForbidden, "the current password is wrong")
	}
	if err == nil {
		err = b.store.SetPassword(r.user.ID, r.PostFormValue("password"))
	}
	if err != nil {
		return b.showAccount(r, accountPage{}, err)
	}
	return b.startSession(r, r.user.ID, "/account?changed")
}

func (b *Board) newTokenForm(r *request) error {
	secret, err := b.store.NewToken(r.user.ID, r.PostFormValue("label"))
	return b.showAccount(r, accountPage{Secret: secret}, err)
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
