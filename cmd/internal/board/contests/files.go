package contests

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"time"

	"github.com/gavel/gavel/cmd/internal/contest"
)

// Never is when the problems of a wrong file open, if it does not tell.
var Never = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)

// Fault is what is wrong with a contest's files.
type Fault struct {
	ID, Message string
	// Kept says that the last version that was right stays in force.
	Kept bool
}

// Faults returns those of the last Reload.
func (s *Set) Faults() []Fault { return s.current.Load().faults }

// scan is what one reading of the files found.
type scan struct {
	right  map[string]*contest.Contest
	faults []Fault
	// held has the problems that wrong files name, with when they may open.
	held map[string]time.Time
}

// Reload reads the files, given the problems under cases. It returns the folders of the
// packages that contests bring along.
func (s *Set) Reload(slugs []string) (packages []string) {
	found := scan{right: map[string]*contest.Contest{}, held: map[string]time.Time{}}
	paths, listErr := contest.Find(s.workspace)
	if listErr != nil {
		found.faults = append(found.faults, Fault{ID: "contests", Message: listErr.Error(), Kept: true})
	}
	for _, path := range paths {
		s.read(path, slugs, &found)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	for _, id := range slices.Sorted(maps.Keys(found.right)) {
		if err := s.accept(*found.right[id]); err != nil {
			found.faults = append(found.faults, Fault{id, "it cannot be saved: " + err.Error(), s.Lookup(id) != nil})
			s.hold(found.right[id], slugs, found.held)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(s.byID)) {
		gone := listErr == nil && found.right[id] == nil && !slices.ContainsFunc(found.faults, func(f Fault) bool { return f.ID == id })
		if err := s.notePresence(s.byID[id], gone); err != nil {
			found.faults = append(found.faults, Fault{id, err.Error(), true})
		}
	}
	// A wrong file, too, may be gone only for the moment of saving it.
	if len(paths) < s.files {
		maps.Copy(found.held, s.held)
	}
	s.files = len(paths)
	if !slices.Equal(found.faults, s.faults) || !maps.EqualFunc(found.held, s.held, time.Time.Equal) {
		for _, fault := range found.faults {
			if !slices.Contains(s.faults, fault) {
				s.log.Error("a contest is wrong", "contest", fault.ID, "error", fault.Message)
			}
		}
		s.faults, s.held = found.faults, found.held
		s.publish()
	}
	for _, c := range s.All() {
		for _, p := range c.Problems {
			if p.Path != "" {
				packages = append(packages, p.Path)
			}
		}
	}
	return packages
}

func (s *Set) read(path string, slugs []string, found *scan) {
	c, err := contest.Load(path, slugs)
	if other := found.right[c.ID]; err == nil && other != nil {
		err = fmt.Errorf("%s: %s has the same ID\n  hint: rename one of them", path, other.Path)
	}
	for _, p := range c.Problems {
		for _, other := range s.With(p.ID) {
			differs := func(q contest.Problem) bool { return q.ID == p.ID && q.Path != p.Path }
			if err == nil && p.Path != "" && other.ID != c.ID && slices.ContainsFunc(other.Problems, differs) {
				err = fmt.Errorf("%s: the contest %s has another problem named %q\n  hint: rename its folder", path, other.ID, p.ID)
			}
		}
	}
	if err == nil {
		found.right[c.ID] = c
		return
	}
	found.faults = append(found.faults, Fault{c.ID, err.Error(), s.Lookup(c.ID) != nil})
	s.hold(c, slugs, found.held)
}

// hold keeps the problems of a wrong file from becoming practice, until the contest
// would have ended.
func (s *Set) hold(wrong *contest.Contest, slugs []string, held map[string]time.Time) {
	until := wrong.End()
	if wrong.Start.IsZero() || wrong.Duration <= 0 {
		until = Never
	}
	text, _ := os.ReadFile(wrong.Path) // one that does not parse still has the names
	last := s.Lookup(wrong.ID)
	for _, slug := range slugs {
		named := slices.ContainsFunc(wrong.Problems, func(p contest.Problem) bool { return p.ID == slug }) ||
			len(wrong.Problems) == 0 && (bytes.Contains(text, []byte(`"`+slug+`"`)) || bytes.Contains(text, []byte(`'`+slug+`'`)))
		if named && (last == nil || last.Label(slug) == "") && until.After(held[slug]) {
			held[slug] = until
		}
	}
}

// accept puts files that are right in force.
func (s *Set) accept(files contest.Contest) error {
	e, known := s.byID[files.ID]
	if !known {
		e = &entry{}
	} else if !e.state.Removed && reflect.DeepEqual(files, e.files) {
		return nil
	}
	next := e.state
	next.Removed = false
	if !files.Start.Equal(e.files.Start) || files.Freeze != e.files.Freeze {
		next.FrozenSince = time.Time{}
	} else if files.Duration != e.files.Duration {
		next.keepFrozen(e.version)
	}
	accounts := e.files.Accounts
	if err := s.save(e, files, next, 0, ""); err != nil {
		return err
	}
	if !slices.Equal(accounts, files.Accounts) {
		s.busy.Go(func() { s.addAccounts(files) })
	}
	s.log.Info("loaded a contest", "contest", files.ID)
	return nil
}

// notePresence removes a contest whose files are gone, unless that would take it down
// while it matters.
func (s *Set) notePresence(e *entry, gone bool) error {
	// An editor may remove a file for a moment when it saves it.
	twice := gone && e.missed
	switch e.missed = gone; {
	case !twice || e.version == nil:
		return nil
	case e.version.Started() && !e.version.Final():
		return errors.New(e.files.Path + " is gone, so the contest will be removed when its results are final\n  hint: put it back")
	}
	next := e.state
	next.Removed = true
	return s.save(e, e.files, next, 0, "")
}

// addAccounts takes a while, since a password is slow to hash on purpose.
func (s *Set) addAccounts(files contest.Contest) {
	for _, account := range files.Accounts {
		if s.open.Err() != nil {
			return
		}
		if err := s.store.AddAccount(account.Name, account.Password); err != nil {
			s.log.Error("cannot add a team's account", "contest", files.ID, "user", account.Name, "error", err)
		}
	}
}

// save stores a contest and makes a new version of it.
func (s *Set) save(e *entry, files contest.Contest, next state, admin int64, action string) error {
	row, err := encode(files, next)
	if err == nil {
		err = s.store.SaveContest(row, admin, action)
	}
	if err != nil {
		return err
	}
	e.files, e.state, s.byID[files.ID] = files, next, e
	return s.refresh(e)
}

// refresh makes a new version of a contest, after a change to it in the store.
func (s *Set) refresh(e *entry) error {
	err := errors.Join(s.catchUp(), s.rebuild(e))
	s.stale = s.stale || err != nil
	s.publish()
	return err
}
