package store

import (
	"errors"
	"time"
)

// Settings replace a problem's own XP and date. A nil XP or a zero Date leaves the problem's own.
type Settings struct {
	Problem string    `json:"problem"`
	XP      *int      `json:"xp"`
	Date    time.Time `json:"date,omitzero"`
}

func (s *Settings) columns() []any { return []any{&s.Problem, &s.XP, (*millis)(&s.Date)} }

// Settings returns those of every problem that has any.
func (s *Store) Settings() ([]Settings, error) { return all[Settings](s.read, "settings") }

// SetSettings replaces a problem's settings.
func (s *Store) SetSettings(admin int64, settings Settings) error {
	var date *int64
	if !settings.Date.IsZero() {
		date = new(settings.Date.UnixMilli())
	}
	return s.amend(event{kind: "settings", user: admin, data: settings}, func(t querier) error {
		return t.exec("set-settings", settings.Problem, settings.XP, date)
	})
}

// Orphans are the submissions to a problem that no longer exists.
type Orphans struct {
	Problem        string
	Count, Waiting int
}

func (o *Orphans) columns() []any { return []any{&o.Problem, &o.Count, &o.Waiting} }

// Orphans returns those of each problem that is not among the known ones.
func (s *Store) Orphans(known []string) ([]Orphans, error) {
	return all[Orphans](s.read, "orphans", toJSON(known))
}

// Move gives one problem's submissions to another, with their results, and its settings
// unless the other has its own. It returns the work among them that has no result.
func (s *Store) Move(admin int64, from, to string) (unfinished []Work, err error) {
	err = s.amend(event{kind: "move", user: admin, data: map[string]string{"from": from, "to": to}}, func(t querier) error {
		if unfinished, err = all[Work](t, "unfinished-as-moved", from, to); err != nil {
			return err
		}
		return errors.Join(t.exec("move-results", from, to), t.exec("move-submissions", from, to),
			t.exec("move-passes", from, to), t.exec("move-settings", from, to))
	})
	return unfinished, err
}
