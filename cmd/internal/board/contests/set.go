// Package contests holds a board's contests: what their files say, what admins have done
// to them since, and the attempts that lie within them. It hides nothing.
//
// The last files of a contest that were right are kept in the store, so a mistake in an
// edit takes nothing down, even across a restart. All else in memory is derived from
// the store, and is the same after a crash.
package contests

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gavel/gavel/cmd/internal/contest"
	"github.com/gavel/gavel/cmd/internal/store"
)

// Set is safe for concurrent use.
type Set struct {
	workspace string
	store     *store.Store
	log       *slog.Logger
	current   atomic.Pointer[index]
	changed   atomic.Pointer[chan struct{}]

	// mu orders the changes, so that an older reading of the store never replaces a newer one.
	mu     sync.Mutex
	byID   map[string]*entry
	users  *roster
	faults []Fault
	held   map[string]time.Time
	// files counts the contests' files at the last Reload.
	files int
	// stale says that the store could not be read, so CatchUp must read all again.
	stale bool

	// open ends the making of accounts.
	open context.Context
	stop context.CancelFunc
	busy sync.WaitGroup
}

// entry is a contest that has been right at some time.
type entry struct {
	files contest.Contest
	state state
	// version is nil while it is removed.
	version *Contest
	// missed says that the last scan did not find its files.
	missed bool
}

// index is what readers see.
type index struct {
	all       []*Contest
	byProblem map[string][]*Contest
	faults    []Fault
	held      map[string]time.Time
}

// Open loads the contests that the store has. Reload reads their files.
func Open(workspace string, from *store.Store, log *slog.Logger) (*Set, error) {
	s := &Set{workspace: workspace, store: from, log: log, byID: map[string]*entry{}, users: &roster{}, stale: true}
	s.open, s.stop = context.WithCancel(context.Background())
	s.changed.Store(new(make(chan struct{})))
	s.publish()
	rows, err := from.Contests()
	for _, row := range rows {
		files, state, damaged := decode(row)
		s.byID[row.ID], err = &entry{files: files, state: state}, errors.Join(err, damaged)
	}
	if err != nil {
		return nil, err
	}
	return s, s.CatchUp()
}

// Close ends the set's use of the store.
func (s *Set) Close() {
	s.stop()
	s.busy.Wait()
}

// All returns every contest, the latest start first. It must not be changed.
func (s *Set) All() []*Contest { return s.current.Load().all }

// Lookup returns a contest, or nil.
func (s *Set) Lookup(id string) *Contest {
	for _, c := range s.All() {
		if c.ID == id {
			return c
		}
	}
	return nil
}

// With returns the contests that have the problem, the latest start first.
func (s *Set) With(slug string) []*Contest { return s.current.Load().byProblem[slug] }

// Changed returns a channel that is closed at the next change to any contest. Call it
// before reading one, so as to miss nothing.
func (s *Set) Changed() <-chan struct{} { return *s.changed.Load() }

func (s *Set) signal() { close(*s.changed.Swap(new(make(chan struct{})))) }

// Opens returns when contests let a problem open, or the zero time if none has it. Until
// they have ended that is binding: no other date may open or hide it.
func (s *Set) Opens(slug string) (at time.Time, binding bool) {
	current := s.current.Load()
	for _, c := range current.byProblem[slug] {
		if c.Running() {
			return c.Start, true
		}
		if at.IsZero() || !c.Started() {
			at, binding = c.Start, !c.Ended()
		}
	}
	if until := current.held[slug]; until.After(time.Now()) {
		return until, true
	}
	return at, binding
}

// Withheld reports whether it is secret who has solved a problem, because a contest
// that has it is running or frozen.
func (s *Set) Withheld(slug string) bool {
	return slices.ContainsFunc(s.With(slug), func(c *Contest) bool { return c.Started() && !c.Final() })
}

func (s *Set) publish() {
	next := &index{byProblem: map[string][]*Contest{}, faults: s.faults, held: s.held}
	for _, e := range s.byID {
		if e.version != nil {
			next.all = append(next.all, e.version)
		}
	}
	slices.SortFunc(next.all, func(a, b *Contest) int { return cmp.Or(b.Start.Compare(a.Start), cmp.Compare(a.ID, b.ID)) })
	for _, c := range next.all {
		for _, p := range c.Problems {
			next.byProblem[p.ID] = append(next.byProblem[p.ID], c)
		}
	}
	s.current.Store(next)
	s.signal()
}

// rebuild makes a new version of a contest from its entry and the store.
func (s *Set) rebuild(e *entry) (err error) {
	if e.state.Removed {
		e.version = nil
		return nil
	}
	c := newContest(e.files, e.state, s.users)
	if c.Clarifications, err = s.store.Clarifications(c.ID); err != nil {
		return err
	}
	starts, err := s.store.VirtualStarts(c.ID)
	if err != nil {
		return err
	}
	c.virtual = map[int64]time.Time{}
	for _, start := range starts {
		c.virtual[start.User] = start.At
	}
	if old := e.version; old != nil && !s.stale && old.Start.Equal(c.Start) && old.Duration == c.Duration &&
		slices.Equal(old.Slugs(), c.Slugs()) && old.users.revision == s.users.revision {
		c.attempts = old.attempts
	} else {
		c.attempts = &attemptLog{changes: map[int64]int{}}
		if c.attempts.all, err = s.store.Attempts(0, c.Slugs(), c.Start, c.End()); err != nil {
			return err
		}
	}
	e.version = c
	return nil
}

// CatchUp follows new and changed accounts, and submissions that were moved.
func (s *Set) CatchUp() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.catchUp()
}

func (s *Set) catchUp() error {
	if len(s.byID) == 0 {
		return nil
	}
	revision, err := s.store.Revision()
	last, lastErr := s.store.LastUser()
	if err = errors.Join(err, lastErr); err != nil || !s.stale && revision == s.users.revision && last == s.users.last {
		return err
	}
	users := &roster{revision: revision, last: last, byID: map[int64]store.User{}}
	if users.byName, err = s.store.Names(); err != nil {
		return err
	}
	for _, user := range users.byName {
		users.byID[user.ID] = user
	}
	s.users = users
	for _, e := range s.byID {
		err = errors.Join(err, s.rebuild(e))
	}
	s.stale = err != nil
	s.publish()
	return err
}

// Update reads a submission again, after it has been stored or judged.
func (s *Set) Update(submission int64) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.All()) == 0 {
		return nil
	}
	a, err := s.store.Attempt(submission)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	} else if err != nil {
		s.stale = true
		return err
	}
	if a.User > s.users.last {
		err = s.catchUp()
	}
	for _, c := range s.With(a.Problem) {
		if c.Holds(a.Problem, a.Created) {
			c.attempts.put(a)
			s.signal()
		} else if !c.VirtualStart(a.User).IsZero() {
			c.attempts.touch(a.User)
		}
	}
	return err
}
