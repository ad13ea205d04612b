package contests

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/gavel/gavel/cmd/internal/contest"
	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/internal/each"
)

// storedFormat is the version of stored.
const storedFormat = 1

// state is what has happened to a contest beyond its files.
type state struct {
	ExtraMinutes int `json:"extra_minutes"`
	// FrozenSince is set when the end moves during the freeze, which would otherwise show
	// what the freeze has hidden.
	FrozenSince  time.Time `json:"frozen_since,omitzero"`
	Thawed       time.Time `json:"thawed,omitzero"`
	Disqualified []string  `json:"disqualified"`
	// Removed is set while its files are gone.
	Removed bool `json:"removed"`
}

// stored is a contest in the store: the last files that were right, less any passwords.
type stored struct {
	Format int `json:"format"`
	state
	Title    string          `json:"title"`
	Path     string          `json:"path"`
	Start    time.Time       `json:"start"`
	Duration time.Duration   `json:"duration_ns"`
	Freeze   time.Duration   `json:"freeze_ns"`
	Penalty  time.Duration   `json:"penalty_ns"`
	Scoring  contest.Scoring `json:"scoring"`
	Open     bool            `json:"open"`
	Problems []storedProblem `json:"problems"`
	Teams    []storedTeam    `json:"teams"`
}

type storedProblem struct {
	ID       string  `json:"id"`
	Label    string  `json:"label"`
	Color    string  `json:"color,omitempty"`
	Path     string  `json:"path,omitempty"`
	MaxScore float64 `json:"max_score,omitempty"`
}

type storedTeam struct {
	ID     string   `json:"id"`
	Name   string   `json:"name"`
	Users  []string `json:"users"`
	Hidden bool     `json:"hidden,omitempty"`
}

func encode(c contest.Contest, s state) (store.Contest, error) {
	data, err := json.Marshal(stored{
		storedFormat, s, c.Title, c.Path, c.Start, c.Duration, c.Freeze, c.Penalty, c.Scoring, c.Open,
		each.Map(c.Problems, func(p contest.Problem) storedProblem {
			return storedProblem{p.ID, p.Label, p.Color, p.Path, p.MaxScore}
		}),
		each.Map(c.Teams, func(t contest.Team) storedTeam { return storedTeam{t.ID, t.Name, t.Users, t.Hidden} }),
	})
	return store.Contest{ID: c.ID, State: string(data)}, err
}

func decode(row store.Contest) (contest.Contest, state, error) {
	var s stored
	err := json.Unmarshal([]byte(row.State), &s)
	if err == nil && s.Format != storedFormat {
		err = fmt.Errorf("the contest %s is stored in format %d, and this gavel knows only %d\n  hint: upgrade gavel", row.ID, s.Format, storedFormat)
	}
	return contest.Contest{ID: row.ID, Title: s.Title, Path: s.Path, Start: s.Start, Open: s.Open, Rules: contest.Rules{
		Duration: s.Duration, Freeze: s.Freeze, Penalty: s.Penalty, Scoring: s.Scoring,
		Problems: each.Map(s.Problems, func(p storedProblem) contest.Problem {
			return contest.Problem{ID: p.ID, Label: p.Label, Color: p.Color, Path: p.Path, MaxScore: p.MaxScore}
		}),
		Teams: each.Map(s.Teams, func(t storedTeam) contest.Team {
			return contest.Team{ID: t.ID, Name: t.Name, Users: t.Users, Hidden: t.Hidden}
		}),
	}}, s.state, err
}
