package contests

import (
	"cmp"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/gavel/gavel/cmd/internal/contest"
	"github.com/gavel/gavel/cmd/internal/store"
)

// attemptLog holds everyone's attempts within a contest's time and problems. Whose count
// is decided when they are read, so mending the list of teams loses none.
type attemptLog struct {
	mu sync.Mutex
	// all is in the order of IDs.
	all []store.Attempt
	// changes counts those to each user's attempts.
	changes map[int64]int
	// record was made of all for the version recordOf, which is nil after a change.
	record   *contest.Record
	recordOf *Contest
}

func (l *attemptLog) put(a store.Attempt) {
	l.mu.Lock()
	defer l.mu.Unlock()
	i, known := slices.BinarySearchFunc(l.all, a, func(a, b store.Attempt) int { return cmp.Compare(a.ID, b.ID) })
	if known {
		l.all[i] = a
	} else {
		l.all = slices.Insert(l.all, i, a)
	}
	l.changes[a.User]++
	l.recordOf = nil
}

// touch notes a change to an attempt that the user made alone, after the contest.
func (l *attemptLog) touch(user int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.changes[user]++
}

// Holds reports whether something sent to a problem at that time lies within the contest.
func (c *Contest) Holds(slug string, sent time.Time) bool {
	return c.Counts(sent.Sub(c.Start)) && c.Label(slug) != ""
}

// Changes grows when an attempt of the user's or of their team's comes or is judged.
func (c *Contest) Changes(user store.User) (n int) {
	c.attempts.mu.Lock()
	defer c.attempts.mu.Unlock()
	if team := c.TeamOf(user); team != nil {
		for _, member := range team.Users {
			n += c.attempts.changes[member]
		}
	}
	return n + c.attempts.changes[user.ID]
}

// Failed counts the attempts whose latest result is a fault of the judge.
func (c *Contest) Failed() (n int) {
	c.attempts.mu.Lock()
	defer c.attempts.mu.Unlock()
	for i := range c.attempts.all {
		if c.attempts.all[i].Failed {
			n++
		}
	}
	return n
}

// AttemptsOf returns those of a team, in the order of their IDs.
func (c *Contest) AttemptsOf(team *Team) (attempts []store.Attempt) {
	c.attempts.mu.Lock()
	defer c.attempts.mu.Unlock()
	for i := range c.attempts.all {
		if slices.Contains(team.Users, c.attempts.all[i].User) {
			attempts = append(attempts, c.attempts.all[i])
		}
	}
	return attempts
}

// Attempt makes a stored attempt a team's, in a contest that began at start.
func Attempt(a store.Attempt, team string, start time.Time) contest.Attempt {
	attempt := contest.Attempt{
		ID: strconv.FormatInt(a.ID, 10), Team: team, Problem: a.Problem, Language: a.Language,
		At: a.Created.Sub(start), Round: a.Round, Result: contest.ResultOf(a.Verdict, a.Score, a.Subscores),
	}
	if a.Verdict != "" {
		attempt.Judged = a.Judged.Sub(start)
	}
	return attempt
}

// Record returns all that has happened so far. It must not be changed, and is the same
// pointer until something more happens.
func (c *Contest) Record() *contest.Record {
	l := c.attempts
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.recordOf == c {
		return l.record
	}
	r := &contest.Record{Contest: c.Contest, Thawed: c.Thawed, Attempts: make([]contest.Attempt, 0, len(l.all))}
	r.Problems = slices.Clone(r.Problems)
	teams, maxScores := map[int64]*Team{}, map[string]float64{}
	teamOf := func(user int64) *Team {
		team, seen := teams[user]
		if !seen {
			team = c.TeamOf(c.users.byID[user])
			if teams[user] = team; team != nil && c.Open {
				r.Teams = append(r.Teams, contest.Team{ID: team.ID, Name: team.Name, Users: []string{team.Name}, Hidden: team.Disqualified})
			}
		}
		return team
	}
	for i := range l.all {
		a := &l.all[i]
		if team := teamOf(a.User); team != nil {
			r.Attempts = append(r.Attempts, Attempt(*a, team.ID, c.Start))
		}
		if a.MaxScore > 0 {
			maxScores[a.Problem] = a.MaxScore
		}
	}
	for i, p := range r.Problems {
		if c.Scoring == contest.Points {
			r.Problems[i].MaxScore = cmp.Or(p.MaxScore, maxScores[p.ID])
		}
	}
	for _, m := range c.Clarifications {
		teamOf(m.User)
		message := contest.Clarification{ID: strconv.FormatInt(m.ID, 10), From: m.From, To: m.To, Problem: m.Problem, Text: m.Text, At: m.At}
		if m.ReplyTo != 0 {
			message.ReplyTo = strconv.FormatInt(m.ReplyTo, 10)
		}
		r.Clarifications = append(r.Clarifications, message)
	}
	l.record, l.recordOf = r, c
	return r
}
