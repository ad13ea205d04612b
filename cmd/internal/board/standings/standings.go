// Package standings works out XP and ranks from solves, which it holds in memory.
//
// No XP is stored: it is the sum over a user's solves of what each part is worth
// now. So it follows rejudges and edits to problems, and cannot be earned twice.
package standings

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/gavel/gavel/cmd/internal/store"
)

// Part names what can be solved. Name is empty for a problem without parts.
type Part struct{ Problem, Name string }

type Share struct {
	Part
	XP int
}

// Shares divides a problem's XP between its named parts. The later ones get what is left over.
func Shares(problem string, names []string, xp int) []Share {
	if len(names) == 0 {
		names = []string{""}
	}
	shares := make([]Share, len(names))
	for i, name := range names {
		shares[i] = Share{Part{problem, name}, xp / (len(names) - i)}
		xp -= shares[i].XP
	}
	return shares
}

// Table holds every solve. Admins earn XP in it, but do not rank. It is safe for concurrent use.
type Table struct {
	mu sync.Mutex
	// ranked is in order of submission, which is the order of rank.
	ranked map[Part][]store.Solve
	byUser map[userProblem][]store.Solve
	// leaders is the last leaderboard, for the shares in leadersFor, or nil.
	leaders    []Leader
	leadersFor []Share
}

type userProblem struct {
	user    int64
	problem string
}

func bySubmission(a, b store.Solve) int { return cmp.Compare(a.Submission, b.Submission) }

// Reset replaces every solve. It must come before any other call.
func (t *Table) Reset(solves []store.Solve) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.ranked, t.byUser, t.leaders = map[Part][]store.Solve{}, map[userProblem][]store.Solve{}, nil
	for _, s := range slices.SortedStableFunc(slices.Values(solves), bySubmission) {
		t.add(s)
	}
}

// place returns where a solve is in its part's ranking, or would be.
func (t *Table) place(s store.Solve) (part Part, i int, ranked bool) {
	part = Part{s.Problem, s.Part}
	i, ranked = slices.BinarySearchFunc(t.ranked[part], s, bySubmission)
	return part, i, ranked
}

func (t *Table) add(s store.Solve) {
	key := userProblem{s.User, s.Problem}
	t.byUser[key] = append(t.byUser[key], s)
	if part, i, _ := t.place(s); !s.Admin {
		t.ranked[part] = slices.Insert(t.ranked[part], i, s)
	}
}

// Set replaces a user's solves of one problem.
func (t *Table) Set(user int64, problem string, solves []store.Solve) {
	t.mu.Lock()
	defer t.mu.Unlock()
	key := userProblem{user, problem}
	if slices.Equal(t.byUser[key], solves) {
		return
	}
	for _, s := range t.byUser[key] {
		if part, i, ranked := t.place(s); ranked {
			t.ranked[part] = slices.Delete(t.ranked[part], i, i+1)
		}
	}
	t.byUser[key], t.leaders = nil, nil
	for _, s := range solves {
		t.add(s)
	}
}

// Ranking returns a part's solves, earliest first.
func (t *Table) Ranking(part Part) []store.Solve {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.ranked[part])
}

// Standing is where a user stands on one part.
type Standing struct {
	Share
	Solvers int
	// Solve is empty unless Solved. Rank is 0 then, and for an admin.
	Solved bool
	Solve  store.Solve
	Rank   int
}

func (t *Table) Standings(user int64, shares []Share) []Standing {
	t.mu.Lock()
	defer t.mu.Unlock()
	standings := make([]Standing, len(shares))
	for i, share := range shares {
		standings[i] = Standing{Share: share, Solvers: len(t.ranked[share.Part])}
		for _, s := range t.byUser[userProblem{user, share.Problem}] {
			if s.Part != share.Name {
				continue
			}
			standings[i].Solved, standings[i].Solve = true, s
			if _, place, ranked := t.place(s); ranked {
				standings[i].Rank = place + 1
			}
		}
	}
	return standings
}

func (t *Table) XP(user int64, shares []Share) (xp int) {
	for _, standing := range t.Standings(user, shares) {
		if standing.Solved {
			xp += standing.XP
		}
	}
	return xp
}

type Leader struct {
	Rank int    `json:"rank"`
	User int64  `json:"-"`
	Name string `json:"user"`
	XP   int    `json:"xp"`
	// Solved counts the problems with every part solved.
	Solved    int       `json:"solved"`
	LastSolve time.Time `json:"last_solve"`

	lastSubmission int64
	// parts counts the solved parts of the problem being added up.
	problem string
	parts   int
}

// Leaderboard ranks those who have solved any of the shares, whose problems' parts
// must lie together: by XP, then by problems solved, then by who got there first.
// The result must not be changed.
func (t *Table) Leaderboard(shares []Share) []Leader {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.leaders != nil && slices.Equal(shares, t.leadersFor) {
		return t.leaders
	}
	rows := slices.SortedFunc(maps.Values(t.addUp(shares)), func(a, b *Leader) int {
		return cmp.Or(b.XP-a.XP, b.Solved-a.Solved, cmp.Compare(a.lastSubmission, b.lastSubmission))
	})
	t.leaders, t.leadersFor = make([]Leader, len(rows)), shares
	for i, row := range rows {
		row.Rank = i + 1
		t.leaders[i] = *row
	}
	return t.leaders
}

func (t *Table) addUp(shares []Share) map[int64]*Leader {
	partsOf := map[string]int{}
	for _, share := range shares {
		partsOf[share.Problem]++
	}
	rows := map[int64]*Leader{}
	for _, share := range shares {
		whole := partsOf[share.Problem]
		for _, s := range t.ranked[share.Part] {
			row := rows[s.User]
			if row == nil {
				row = &Leader{User: s.User, Name: s.UserName}
				rows[s.User] = row
			}
			row.XP += share.XP
			if row.problem != share.Problem {
				row.problem, row.parts = share.Problem, 0
			}
			if row.parts++; row.parts == whole {
				row.Solved++
			}
			if s.Submission > row.lastSubmission {
				row.lastSubmission, row.LastSolve = s.Submission, s.At
			}
		}
	}
	return rows
}
