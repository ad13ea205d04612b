package store

import (
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"github.com/gavel/gavel/judge"
)

// CodeLife is how long a code from Import may wait to be used.
const CodeLife = 30 * 24 * time.Hour

// Student is a row of a roster.
type Student struct {
	// Key finds the row again: a login, an address, a number or a name.
	Key, Name, CourseID string
}

func (s *Student) columns() []any { return []any{&s.Key, &s.Name, &s.CourseID} }

// Invitation is an account for Import to make, and what became of it.
type Invitation struct {
	Student
	// Names are those that the account may have. The first that is fit for one is taken.
	Names []string

	// User is the account's name. Code is set if it is new, or was invited again.
	User, Code string
	// Joined says that it has a password. Refused says why there is no account.
	Joined  bool
	Refused error
}

// Import gives each student who has no account one, with a code that sets its first password.
// With renew, the others who have no password get a new code too.
func (s *Store) Import(invitations []Invitation, renew bool) error {
	return s.write(func(t querier) error {
		seen := map[string]bool{}
		for i := range invitations {
			v := &invitations[i]
			err := error(Refusal("an earlier row has the same login, address or name"))
			if key := NameKey(v.Key); !seen[key] {
				seen[key], err = true, v.invite(t, renew)
			}
			if _, refused := errors.AsType[Refusal](err); err != nil && !refused {
				return err
			}
			v.Refused = err
		}
		return nil
	})
}

func (v *Invitation) invite(t querier, renew bool) error {
	var id int64
	err := scan(t, "student-by-key", []any{NameKey(v.Key)}, &id, &v.User, &v.Joined)
	if errors.Is(err, ErrNotFound) {
		id, err = v.add(t)
		renew = true
	}
	if err != nil || v.Joined || !renew {
		return err
	}
	v.Code = rand.Text()
	return t.exec("set-code", id, hashToken(v.Code), now())
}

// add never takes over an account that has the name already: anyone may have registered it.
func (v *Invitation) add(t querier) (id int64, err error) {
	for _, name := range v.Names {
		if v.User, err = cleanName("a name", name); err == nil {
			break
		}
	}
	if err != nil {
		return 0, err
	}
	user, err := one[User](t, "add-user", v.User, NameKey(v.User), "", false, now())
	if errors.Is(err, ErrNotFound) {
		return 0, Refusal("another account has this name")
	} else if err != nil {
		return 0, err
	}
	return user.ID, t.exec("add-student", user.ID, NameKey(v.Key), v.Name, v.CourseID)
}

// UserByCode returns the user whom a live code invites. It may have been typed in any case.
func (s *Store) UserByCode(code string) (User, error) { return userByCode(s.read, code) }

func userByCode(q querier, code string) (User, error) {
	return one[User](q, "user-by-code", hashToken(strings.ToUpper(strings.TrimSpace(code))), now()-CodeLife.Milliseconds())
}

// Join uses up a code to set its user's password.
func (s *Store) Join(code, password string) (user User, err error) {
	hash, err := hashPassword(password)
	if err != nil {
		return User{}, err
	}
	err = s.write(func(t querier) error {
		if user, err = userByCode(t, code); err != nil {
			return err
		}
		return setPassword(t, user.ID, hash)
	})
	return user, err
}

// Member is a user who is no admin. Student is zero unless they came from a roster.
type Member struct {
	ID   int64
	User string
	Student
}

func (m *Member) columns() []any { return append([]any{&m.ID, &m.User}, m.Student.columns()...) }

// Members returns them all, by name.
func (s *Store) Members() ([]Member, error) { return all[Member](s.read, "members") }

// Score is what a submission got.
type Score struct {
	Submission, User int64
	At               time.Time
	// Pending says that it waits for a result, or that the judge failed. An earlier Score stands.
	Pending  bool
	Score    *float64
	MaxScore float64
	Parts    []judge.Subscore
}

func (s *Score) columns() []any {
	return []any{&s.Submission, &s.User, (*millis)(&s.At), &s.Pending, &s.Score, &s.MaxScore, fromJSON{&s.Parts}}
}

// Scores returns those of a problem's submissions, oldest first. Parts take time to read.
func (s *Store) Scores(problem string, withParts bool) ([]Score, error) {
	return all[Score](s.read, "scores", problem, withParts)
}
