package store

import (
	"time"

	"github.com/gavel/gavel/judge"
)

// Contest is what is kept of one. State is JSON that the store does not read.
type Contest struct{ ID, State string }

func (c *Contest) columns() []any { return []any{&c.ID, &c.State} }

// Contests returns every contest that was ever saved.
func (s *Store) Contests() ([]Contest, error) { return all[Contest](s.read, "contests") }

// SaveContest replaces a contest's state. Where an admin caused that, an event records
// their action.
func (s *Store) SaveContest(c Contest, admin int64, action string) error {
	return s.write(func(t querier) error {
		err := t.exec("set-contest", c.ID, c.State)
		if err == nil && admin != 0 {
			_, err = appendEvent(t, event{kind: "contest", user: admin, data: map[string]string{"contest": c.ID, "action": action}})
		}
		return err
	})
}

// Clarification is a team's question, or a message of the jury.
type Clarification struct {
	ID   int64
	At   time.Time
	User int64
	// From and To are teams' IDs. Without From it is the jury's, and without either it is for everyone.
	From, To      string
	ReplyTo       int64
	Problem, Text string
}

func (c *Clarification) columns() []any {
	return []any{&c.ID, (*millis)(&c.At), &c.User, &c.From, &c.To, &c.ReplyTo, &c.Problem, &c.Text}
}

// Clarifications returns those of a contest, oldest first.
func (s *Store) Clarifications(contest string) ([]Clarification, error) {
	return all[Clarification](s.read, "clarifications", contest)
}

// AddClarification stores one with the present time, and returns its ID.
func (s *Store) AddClarification(contest string, c Clarification) (id int64, err error) {
	err = s.write(func(t querier) error {
		return scan(t, "add-clarification", []any{contest, now(), c.User, c.From, c.To, c.ReplyTo, c.Problem, c.Text}, &id)
	})
	return id, err
}

// VirtualStart is when a user last began a finished contest alone.
type VirtualStart struct {
	User int64
	At   time.Time
}

func (v *VirtualStart) columns() []any { return []any{&v.User, (*millis)(&v.At)} }

// VirtualStarts returns those of a contest.
func (s *Store) VirtualStarts(contest string) ([]VirtualStart, error) {
	return all[VirtualStart](s.read, "virtual-starts", contest)
}

// SetVirtualStart replaces a user's, or with the zero time removes it.
func (s *Store) SetVirtualStart(contest string, start VirtualStart) error {
	if start.At.IsZero() {
		return s.exec("clear-virtual-start", contest, start.User)
	}
	return s.exec("set-virtual-start", contest, start.User, start.At.UnixMilli())
}

// Attempt is what a scoreboard needs of a submission. A trial is none, nor is a
// submission for one part alone.
type Attempt struct {
	ID, User          int64
	Problem, Language string
	Created           time.Time
	MaxScore          float64
	// Failed says that the judge could not give its latest result.
	Failed bool
	Judgement
}

// Judgement is the result that counts. It stands during a rejudge, and if that fails.
type Judgement struct {
	// Round is the Summary.Attempt that gave it.
	Round  int
	Judged time.Time
	// Verdict is empty until there is one.
	Verdict   judge.Verdict
	Score     *float64
	Subscores []judge.Subscore
}

// Subscores returns the result's groups, or else its parts.
func Subscores(result judge.Result) []judge.Subscore {
	if len(result.Groups) > 0 {
		return result.Groups
	}
	return result.Parts
}

func (a *Attempt) columns() []any {
	return []any{&a.ID, &a.User, &a.Problem, &a.Language, (*millis)(&a.Created), &a.MaxScore, &a.Failed,
		&a.Round, (*millis)(&a.Judged), &a.Verdict, &a.Score, fromJSON{&a.Subscores}}
}

// Attempt returns one by its submission's ID.
func (s *Store) Attempt(id int64) (Attempt, error) { return one[Attempt](s.read, "attempt", id) }

// Attempts returns those at the problems that were received from start until before end,
// in the order of their IDs. A user of 0 is anyone.
func (s *Store) Attempts(user int64, problems []string, start, end time.Time) ([]Attempt, error) {
	if user != 0 {
		return all[Attempt](s.read, "attempts-by-user", toJSON(problems), start.UnixMilli(), end.UnixMilli(), user)
	}
	return all[Attempt](s.read, "attempts", toJSON(problems), start.UnixMilli(), end.UnixMilli())
}

// LastUser returns the ID of the newest account.
func (s *Store) LastUser() (id int64, err error) {
	err = scan(s.read, "last-user", nil, &id)
	return id, err
}

type namedUser struct {
	User
	key string
}

func (n *namedUser) columns() []any { return append(n.User.columns(), &n.key) }

// Names returns every user by the NameKey of their name, and of each former name that
// nobody has taken since.
func (s *Store) Names() (map[string]User, error) {
	rows, err := all[namedUser](s.read, "names")
	names := make(map[string]User, len(rows))
	for _, row := range rows {
		names[row.key] = row.User
	}
	return names, err
}

// AddAccount adds a user with the password that a contest's files give, whatever its
// length. It does nothing if anyone has, or ever had, the name.
func (s *Store) AddAccount(name, password string) error {
	var taken bool
	if err := scan(s.read, "ever-named", []any{NameKey(name)}, &taken); err != nil || taken {
		return err
	}
	hash := saltedHash(password)
	return s.write(func(t querier) error {
		_, err := addUser(t, name, hash, false)
		return err
	})
}
