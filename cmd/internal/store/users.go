package store

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const maxNameLength = 40

type User struct {
	ID      int64
	Name    string
	Admin   bool
	Created time.Time
	unread  int64
}

func (u *User) columns() []any {
	return []any{&u.ID, &u.Name, &u.Admin, (*millis)(&u.Created), &u.unread}
}

// NameKey is equal for names that differ only in case, spacing or Unicode form.
// Such names are one user's.
func NameKey(name string) string {
	return strings.ToLower(strings.Join(strings.Fields(norm.NFKC.String(name)), " "))
}

// cleanName tidies a name as it was typed, and refuses one that could hide or
// disturb the text around it. what says what it is the name of.
func cleanName(what, name string) (string, error) {
	name = strings.Join(strings.Fields(norm.NFC.String(name)), " ")
	invisible := func(r rune) bool {
		return !unicode.IsPrint(r) || unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r)
	}
	switch length := utf8.RuneCountInString(name); {
	case length == 0 || length > maxNameLength:
		return "", Refusal(fmt.Sprintf("%s has 1 to %d characters", what, maxNameLength))
	case !utf8.ValidString(name) || strings.ContainsFunc(name, invisible):
		return "", Refusal(what + " cannot have invisible or control characters")
	}
	return name, nil
}

func (s *Store) Register(name, password string) (user User, err error) {
	hash, err := hashPassword(password)
	if err != nil {
		return User{}, err
	}
	err = s.write(func(t querier) error {
		user, err = addUser(t, name, hash, false)
		return err
	})
	return user, err
}

// AddUser adds a user who has no password yet, and returns an API token of theirs.
func (s *Store) AddUser(name string, admin bool) (token string, err error) {
	err = s.write(func(t querier) error {
		user, err := addUser(t, name, "", admin)
		if err == nil {
			token, err = addToken(t, user.ID, API, operatorLabel)
		}
		return err
	})
	return token, err
}

func addUser(t querier, name, hash string, admin bool) (User, error) {
	name, err := cleanName("a name", name)
	if err != nil {
		return User{}, err
	}
	user, err := one[User](t, "add-user", name, NameKey(name), hash, admin, now())
	if errors.Is(err, ErrNotFound) {
		return User{}, nameTaken(name)
	}
	return user, err
}

func nameTaken(name string) error {
	return Refusal(fmt.Sprintf("the name %q is taken: choose another", name))
}

func (s *Store) UserByName(name string) (User, error) {
	return one[User](s.read, "user-by-name", NameKey(name))
}

// User returns one by their ID, unless they were removed.
func (s *Store) User(id int64) (User, error) { return one[User](s.read, "user", id) }

// Authenticate returns the named user if secret is their password or one of their
// API tokens, and otherwise ErrNotFound. A token is how a user without a password
// gets in to set one.
func (s *Store) Authenticate(name, secret string) (User, error) {
	if user, err := s.UserByToken(API, strings.TrimSpace(secret)); err == nil && NameKey(user.Name) == NameKey(name) {
		return user, nil
	}
	var hash string
	if err := scan(s.read, "password", []any{NameKey(name)}, &hash); err != nil && !errors.Is(err, ErrNotFound) {
		return User{}, err
	}
	if !passwordMatches(hash, secret) {
		return User{}, ErrNotFound
	}
	return s.UserByName(name)
}

// SetPassword replaces a user's password, ends all their sessions, and revokes the token
// that came with the account: whoever passed that on may have kept a copy.
func (s *Store) SetPassword(user int64, password string) error {
	hash, err := hashPassword(password)
	if err != nil {
		return err
	}
	return s.write(func(t querier) error { return setPassword(t, user, hash) })
}

func setPassword(t querier, user int64, hash string) error {
	return errors.Join(t.exec("set-password", user, hash), t.exec("revoke-older", user, Session, math.MaxInt64),
		t.exec("revoke-by-label", user, operatorLabel))
}
