package contests

import (
	"fmt"
	"slices"
	"time"

	"github.com/gavel/gavel/cmd/internal/contest"
	"github.com/gavel/gavel/cmd/internal/store"
)

// MaxExtraMinutes is a week.
const MaxExtraMinutes = 7 * 24 * 60

// Conflict refuses what cannot be done to a contest at present.
type Conflict string

func (c Conflict) Error() string { return string(c) }

// ErrNotEnded refuses an early thaw.
const ErrNotEnded = Conflict("the contest has not ended: thaw it afterwards")

// ErrNotAlone says that a user has no standings of their own.
const ErrNotAlone = Conflict("you have not begun this contest alone")

// with calls use on the latest version of a contest, while nothing else changes it.
func (s *Set) with(id string, use func(*entry) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if e := s.byID[id]; e != nil && e.version != nil {
		return use(e)
	}
	return Conflict("the contest has been removed")
}

// amend saves an admin's change to a contest.
func (s *Set) amend(id string, admin int64, action string, change func(*Contest, *state) error) error {
	return s.with(id, func(e *entry) error {
		next := e.state
		if err := change(e.version, &next); err != nil {
			return err
		}
		s.log.Info("changing a contest", "contest", id, "action", action)
		return s.save(e, e.files, next, admin, action)
	})
}

// keepFrozen is called before the end of a contest moves.
func (s *state) keepFrozen(c *Contest) {
	if c != nil && c.Frozen() {
		s.FrozenSince = c.FreezeStart()
	}
}

// Extend sets how much longer the contest is than its files say.
func (s *Set) Extend(id string, admin int64, minutes int64) error {
	return s.amend(id, admin, fmt.Sprintf("extend by %d minutes", minutes), func(c *Contest, next *state) error {
		switch {
		case minutes < 0 || minutes > MaxExtraMinutes:
			return store.Refusal(fmt.Sprintf("the extra time must be from 0 to %d minutes", MaxExtraMinutes))
		case !c.Thawed.IsZero():
			return Conflict("the scoreboard has been thawed, so the contest cannot go on")
		}
		next.ExtraMinutes = int(minutes)
		next.keepFrozen(c)
		return nil
	})
}

// Thaw makes all results public.
func (s *Set) Thaw(id string, admin int64) error {
	return s.amend(id, admin, "thaw", func(c *Contest, next *state) error {
		if !c.Ended() {
			return ErrNotEnded
		}
		if c.Frozen() {
			next.Thawed = time.Now().UTC()
		}
		return nil
	})
}

// Disqualify takes a team off the scoreboard, or puts it back.
func (s *Set) Disqualify(id string, admin int64, team string, disqualified bool) error {
	action := "reinstate "
	if disqualified {
		action = "disqualify "
	}
	return s.amend(id, admin, action+team, func(_ *Contest, next *state) error {
		next.Disqualified = slices.DeleteFunc(slices.Clone(next.Disqualified), func(other string) bool { return other == team })
		if disqualified {
			next.Disqualified = append(next.Disqualified, team)
		}
		return nil
	})
}

// Clarify stores a clarification, and returns its ID.
func (s *Set) Clarify(id string, c store.Clarification) (added int64, err error) {
	err = s.with(id, func(e *entry) (err error) {
		if added, err = s.store.AddClarification(id, c); err != nil {
			return err
		}
		return s.refresh(e)
	})
	return added, err
}

// SetVirtual starts a finished contest for one user, or with start false forgets that they did.
func (s *Set) SetVirtual(id string, user int64, start bool) error {
	return s.with(id, func(e *entry) error {
		virtual := store.VirtualStart{User: user}
		switch {
		case !start:
		case !e.version.Final():
			return Conflict("the contest can be taken alone once its results are final")
		case e.version.RunningFor(user):
			return nil // a double click does not set the clock back
		default:
			virtual.At = time.Now()
		}
		if err := s.store.SetVirtualStart(id, virtual); err != nil {
			return err
		}
		return s.refresh(e)
	})
}

// VirtualTeam is the ID of the row of a user who takes a contest alone.
const VirtualTeam = "(virtual)"

// VirtualAttempts returns what the user sent while they took the contest alone.
func (s *Set) VirtualAttempts(c *Contest, user int64) ([]store.Attempt, error) {
	start := c.VirtualStart(user)
	return s.store.Attempts(user, c.Slugs(), start, start.Add(c.Duration))
}

// Virtual returns the standings of a user who takes a contest alone, among the teams as
// those stood after the same time. The freeze hides their results, but not the user's.
func (s *Set) Virtual(c *Contest, user store.User) (contest.Standings, error) {
	if c.VirtualStart(user.ID).IsZero() {
		return contest.Standings{}, ErrNotAlone
	}
	own, err := s.VirtualAttempts(c, user.ID)
	start, record := c.VirtualStart(user.ID), c.Record()
	rules, attempts, elapsed := record.Rules, slices.Clone(record.Attempts), time.Since(start)
	frozen := elapsed < rules.Duration && rules.Frozen(elapsed)
	for i, a := range attempts {
		if frozen && rules.Frozen(a.At) {
			attempts[i].Result = contest.Result{}
		}
	}
	for _, a := range own {
		attempts = append(attempts, Attempt(a, VirtualTeam, start))
	}
	rules.Teams = append(slices.Clone(rules.Teams), contest.Team{ID: VirtualTeam, Name: user.Name})
	standings := contest.Scoreboard(attempts, rules, contest.AsOf{At: elapsed})
	standings.Frozen = frozen
	return standings, err
}
