package store

import (
	"errors"
	"time"
)

// Activity is a user with how much they have submitted.
type Activity struct {
	User
	Submissions int
	// Last is when they last submitted, if they have.
	Last time.Time
}

func (a *Activity) columns() []any {
	return append(a.User.columns(), &a.Submissions, (*millis)(&a.Last))
}

// Activities returns the users whose name contains the text, by name. With a problem,
// it counts only submissions to that.
func (s *Store) Activities(text, problem string) ([]Activity, error) {
	return all[Activity](s.read, "activities", NameKey(text), problem)
}

func userEvent(user int64, action string, value any) event {
	return event{kind: "user", user: user, data: map[string]any{action: value}}
}

// SetAdmin gives or takes an admin's rights.
func (s *Store) SetAdmin(user int64, admin bool) error {
	return s.amend(userEvent(user, "admin", admin), func(t querier) error { return t.exec("set-admin", user, admin) })
}

// Rename gives a user another name, and changes nothing else of theirs.
func (s *Store) Rename(user int64, name string) error {
	name, err := cleanName("a name", name)
	if err != nil {
		return err
	}
	return s.amend(userEvent(user, "name", name), func(t querier) error {
		err := scan(t, "rename-user", []any{user, name, NameKey(name)}, &user)
		if errors.Is(err, ErrNotFound) {
			return nameTaken(name)
		}
		return err
	})
}

// Remove closes an account, takes it out of the standings and frees its name. Its
// submissions stay for admins to read.
func (s *Store) Remove(user int64) error {
	return s.amend(userEvent(user, "removed", true), func(t querier) error {
		return errors.Join(t.exec("remove-user", user), t.exec("revoke-all", user))
	})
}

// Reset takes away a user's password, sessions and tokens, and returns a new API token.
func (s *Store) Reset(user int64) (token string, err error) {
	err = s.write(func(t querier) error {
		if err := errors.Join(t.exec("set-password", user, ""), t.exec("revoke-all", user)); err != nil {
			return err
		}
		token, err = addToken(t, user, API, operatorLabel)
		return err
	})
	return token, err
}
