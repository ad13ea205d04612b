package contests

import (
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/gavel/gavel/cmd/internal/contest"
	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/internal/each"
)

// Contest is one version of a contest, with nothing hidden. Anything but an attempt
// that happens to it makes a new version.
type Contest struct {
	// Contest has the extension applied, and disqualified teams hidden.
	contest.Contest
	// Thawed is zero until the freeze has been lifted.
	Thawed         time.Time
	Clarifications []store.Clarification
	// Missing lists the names in its teams that no account has.
	Missing []string

	state state
	users *roster
	// members has the teams' users by ID, and listed by the key of the name in the file.
	members  map[int64]*Team
	listed   map[string]*Team
	virtual  map[int64]time.Time
	attempts *attemptLog
}

// Team is one that takes part.
type Team struct {
	ID, Name     string
	Disqualified bool
	Users        []int64
}

// roster holds every account.
type roster struct {
	revision, last int64
	byName         map[string]store.User
	byID           map[int64]store.User
}

// Address is that of the contest's page.
func (c *Contest) Address() string { return "/contests/" + url.PathEscape(c.ID) }

// ExtraMinutes is how much longer it is than its files say.
func (c *Contest) ExtraMinutes() int { return c.state.ExtraMinutes }

// Disqualified reports whether an admin has taken the team with that ID off the scoreboard.
func (c *Contest) Disqualified(team string) bool { return slices.Contains(c.state.Disqualified, team) }

// Started reports whether its start has come.
func (c *Contest) Started() bool { return !time.Now().Before(c.Start) }

// Ended reports whether its end has come.
func (c *Contest) Ended() bool { return !time.Now().Before(c.End()) }

// Running reports whether a submission would count now.
func (c *Contest) Running() bool { return c.Started() && !c.Ended() }

// FreezeStart is the end where there is no freeze.
func (c *Contest) FreezeStart() time.Time { return c.End().Add(-c.Freeze) }

// Frozen reports whether the freeze has begun and has not been lifted.
func (c *Contest) Frozen() bool { return c.Rules.Frozen(time.Since(c.Start)) && c.Thawed.IsZero() }

// Final reports whether it has ended, and all its results are public.
func (c *Contest) Final() bool { return c.Ended() && !c.Frozen() }

// Phase is "upcoming", "running" or "ended".
func (c *Contest) Phase() string {
	switch {
	case c.Ended():
		return "ended"
	case c.Started():
		return "running"
	}
	return "upcoming"
}

// Label returns a problem's, or "" for one that is not in the contest.
func (c *Contest) Label(slug string) string {
	for _, p := range c.Problems {
		if p.ID == slug {
			return p.Label
		}
	}
	return ""
}

// Slugs returns those of its problems.
func (c *Contest) Slugs() []string {
	return each.Map(c.Problems, func(p contest.Problem) string { return p.ID })
}

// TeamOf returns the team for which a user's submissions count, or nil.
func (c *Contest) TeamOf(user store.User) *Team {
	switch {
	case user.ID == 0 || user.Admin:
		return nil
	case c.Open:
		id := fmt.Sprint("u", user.ID)
		return &Team{id, user.Name, c.Disqualified(id), []int64{user.ID}}
	case c.members[user.ID] != nil:
		return c.members[user.ID]
	}
	return c.listed[store.NameKey(user.Name)] // the account may be newer than this version
}

// VirtualStart returns when the user last began the contest alone, or the zero time.
func (c *Contest) VirtualStart(user int64) time.Time {
	if start := c.virtual[user]; start.After(c.End()) {
		return start
	}
	return time.Time{}
}

// RunningFor reports whether the clock runs for the user: everyone's, or their own.
func (c *Contest) RunningFor(user int64) bool {
	return c.Running() || time.Now().Before(c.VirtualStart(user).Add(c.Duration))
}

// newContest applies what admins have done to what the files say.
func newContest(files contest.Contest, s state, users *roster) *Contest {
	c := &Contest{Contest: files, state: s, users: users, members: map[int64]*Team{}, listed: map[string]*Team{}}
	c.Duration += time.Duration(s.ExtraMinutes) * time.Minute
	if !s.FrozenSince.IsZero() && s.FrozenSince.Before(c.End()) {
		c.Freeze = c.End().Sub(s.FrozenSince)
	}
	if !s.Thawed.Before(c.End()) {
		c.Thawed = s.Thawed
	}
	c.Teams = nil
	for _, listed := range files.Teams {
		listed.Hidden = listed.Hidden || c.Disqualified(listed.ID)
		team, admins := &Team{ID: listed.ID, Name: listed.Name, Disqualified: c.Disqualified(listed.ID)}, 0
		for _, name := range listed.Users {
			c.listed[store.NameKey(name)] = team
			switch user, known := users.byName[store.NameKey(name)]; {
			case !known:
				c.Missing = append(c.Missing, name)
			case user.Admin:
				admins++
			case c.members[user.ID] == nil || store.NameKey(user.Name) == store.NameKey(name):
				c.members[user.ID], team.Users = team, append(team.Users, user.ID)
			}
		}
		if admins == 0 || admins < len(listed.Users) {
			c.Teams = append(c.Teams, listed)
		}
	}
	return c
}
