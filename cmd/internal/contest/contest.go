// Package contest holds a contest's rules, reads them from files, and computes standings.
//
// Standings are a pure function of attempts, rules and a moment, so the live scoreboard,
// the freeze, a replay, the thaw and `gavel scoreboard` are the same code.
package contest

import (
	"math"
	"slices"
	"time"

	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/judge"
)

// Contest is what a contest's files say.
type Contest struct {
	ID, Title string
	// Path is its file or folder.
	Path  string
	Start time.Time
	Rules
	// Open says that the files list no teams, so anyone may take part alone.
	Open bool
	// Accounts are those of the teams for which the files give a password.
	Accounts []Account
}

// Account is a user's name and password.
type Account struct{ Name, Password string }

// End returns the first moment at which a submission no longer counts.
func (c *Contest) End() time.Time { return c.Start.Add(c.Duration) }

// TeamOf returns the team of the user with that name, or nil.
func (c *Contest) TeamOf(user string) *Team {
	key := store.NameKey(user)
	for i, team := range c.Teams {
		if slices.ContainsFunc(team.Users, func(member string) bool { return store.NameKey(member) == key }) {
			return &c.Teams[i]
		}
	}
	return nil
}

// Scoring is the way in which teams are ranked.
type Scoring string

const (
	// ICPC ranks by problems solved, then by penalty time, then by the last solve.
	ICPC Scoring = "icpc"
	// Points ranks by the sum of each group's best score over all attempts.
	Points Scoring = "points"
)

// Rules are all that standings depend on, apart from the attempts.
type Rules struct {
	Duration time.Duration
	// Freeze is how long before the end results begin to be hidden.
	Freeze time.Duration
	// Penalty is the cost of each rejection before a solve.
	Penalty  time.Duration
	Scoring  Scoring
	Problems []Problem
	Teams    []Team
}

// Frozen reports whether the result of an attempt sent at that time is hidden until the thaw.
func (r Rules) Frozen(at time.Duration) bool { return r.Freeze > 0 && at >= r.Duration-r.Freeze }

// Problem is a column of the scoreboard.
type Problem struct {
	// ID is the problem's slug.
	ID, Label string
	// Color is empty, or its balloon's as #rgb or #rrggbb.
	Color string
	// MaxScore solves the problem under Points. Where it is 0, an accepted attempt does.
	MaxScore float64
	// Path is set for a package that lies in the contest's folder, outside cases.
	Path string
}

// Team is a row of the scoreboard.
type Team struct {
	// ID is a CLICS identifier, which does not change when other teams do.
	ID, Name string
	Users    []string
	// Hidden teams have no row, and win no first solve.
	Hidden bool
}

// Attempt is a team's submission.
type Attempt struct {
	ID, Team, Problem, Language string
	// At is when it was received and Judged when it got its result, both since the start.
	At, Judged time.Duration
	// Round goes up with each rejudge.
	Round int
	Result
}

// Outcome is what a verdict means for the standings.
type Outcome int

const (
	// Pending is not judged yet, or is a fault of the judge.
	Pending Outcome = iota
	Accepted
	Rejected
	// Ignored, such as a compile error, does not count as an attempt.
	Ignored
)

// Result is what an attempt got.
type Result struct {
	Verdict judge.Verdict
	Outcome Outcome
	Score   float64
	// Groups add up to Score, or are nil.
	Groups []Group
}

// Group is the score of one group of cases.
type Group struct {
	Name  string
	Score float64
}

// ResultOf takes the judge's result. The verdict is empty while there is none.
func ResultOf(verdict judge.Verdict, score *float64, groups []judge.Subscore) Result {
	r := Result{Verdict: verdict, Outcome: Rejected}
	switch verdict {
	case "", judge.JE, judge.SKIP:
		return Result{Verdict: verdict, Outcome: Pending}
	case judge.CE:
		return Result{Verdict: verdict, Outcome: Ignored}
	case judge.AC:
		r.Outcome = Accepted
	}
	if score != nil {
		r.Score = *score
	}
	for _, g := range groups {
		r.Groups = append(r.Groups, Group{g.Name, g.Score})
	}
	// The judge rounds each score to hundredths. Groups that a package combines
	// in another way than by adding cannot be taken from different attempts.
	if math.Abs(sum(r.Groups)-r.Score) > 0.01*float64(len(groups)) {
		r.Groups = nil
	}
	return r
}

// Record is all that has happened in a contest, with nothing hidden.
type Record struct {
	Contest
	Attempts       []Attempt
	Clarifications []Clarification
	// Thawed is zero until the freeze has been lifted.
	Thawed time.Time
}

// Clarification is a team's question, or the jury's answer or announcement.
type Clarification struct {
	ID string
	// From is the team that asks, or empty for the jury. To is the team that the
	// jury answers, or empty for all.
	From, To               string
	ReplyTo, Problem, Text string
	At                     time.Time
}
