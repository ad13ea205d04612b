package board

import (
	"net/http"
	"slices"

	"github.com/gavel/gavel/cmd/internal/board/catalog"
	"github.com/gavel/gavel/cmd/internal/board/contests"
	"github.com/gavel/gavel/cmd/internal/contest"
	"github.com/gavel/gavel/cmd/internal/store"
)

var errNoContest = refuse(http.StatusNotFound, "there is no such contest")

func (v Viewer) contest(id string) (*contests.Contest, error) {
	if c := v.contests.Lookup(id); c != nil {
		return c, nil
	}
	return nil, errNoContest
}

// team returns the ID of the viewer's team in a contest, or "".
func (v Viewer) team(id string) string {
	if c := v.contests.Lookup(id); c != nil {
		return v.teamIn(c).ID
	}
	return ""
}

// teamIn returns the viewer's team, which has no ID if they take no part.
func (v Viewer) teamIn(c *contests.Contest) contests.Team { return valueOf(c.TeamOf(v.User)) }

// runningContest returns one with the problem whose clock runs for the viewer, or nil. Of
// several it is one that shows the least.
func (v Viewer) runningContest(slug string) (running *contests.Contest) {
	for _, c := range v.contests.With(slug) {
		if c.RunningFor(v.ID) && (running == nil || running.Scoring == contest.Points) {
			running = c
		}
	}
	return running
}

// limits reports whether a contest keeps all but verdicts and samples from the viewer, and
// if so whether it shows scores. That holds for those who take no part too, since anyone
// can have a second account.
func (v Viewer) limits(slug string) (limited, scores bool) {
	c := v.runningContest(slug)
	return c != nil && !v.Admin, c != nil && c.Scoring == contest.Points
}

func (v Viewer) limited(slug string) bool {
	limited, _ := v.limits(slug)
	return limited
}

// seesSolves reports whether XP, ranks and metrics may tell who has solved a problem. It is
// the same for admins, whose screen may be on the wall.
func (v Viewer) seesSolves(slug string) bool { return !v.contests.Withheld(slug) }

// seesThroughFreeze reports whether the viewer may see the results that a freeze hides.
func (v Viewer) seesThroughFreeze() bool { return v.Admin }

// seesTeammates reports whether a submission is one that counts for the viewer's team.
func (v Viewer) seesTeammates(s store.Summary) bool {
	return v.seesSubmission(v.ID, s.Problem) && slices.ContainsFunc(v.contests.With(s.Problem), func(c *contests.Contest) bool {
		return c.Holds(s.Problem, s.Created) && slices.Contains(v.teamIn(c).Users, s.User)
	})
}

// contestProblem is a column of a contest. Entry is nil for a problem that is gone, or that
// a later contest hides.
type contestProblem struct {
	Label string
	Entry *catalog.Entry
}

// problemsOf returns none before the start, so that not even their number is known.
func (v Viewer) problemsOf(c *contests.Contest) (problems []contestProblem) {
	if !c.Started() && !v.Admin {
		return nil
	}
	for _, p := range c.Problems {
		entry := v.catalog.Lookup(p.ID)
		if entry != nil && entry.Upcoming() && !v.Admin {
			entry = nil
		}
		problems = append(problems, contestProblem{p.Label, entry})
	}
	return problems
}

// clarifications returns those for everyone, and those from and to the viewer's team.
func (v Viewer) clarifications(c *contests.Contest) (seen []*store.Clarification) {
	team := v.teamIn(c).ID
	for i := range c.Clarifications {
		if m := &c.Clarifications[i]; v.Admin || m.From+m.To == "" || m.From+m.To == team {
			seen = append(seen, m)
		}
	}
	return seen
}
