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
	"github.com/gavel/gavel/judge/problem"
)

// Part names what can be solved. Name is empty for a problem without parts.
type Part struct{ Problem, Name string }

// Share is a part with its XP.
type Share struct {
	Part
	XP int
}

// Shares divides a problem's XP between its parts. The later ones get what is left over.
func Shares(p *problem.Problem) []Share {
	names := p.Parts
	if len(names) == 0 {
		names = []string{""}
	}
	shares := make([]Share, len(names))
	left := p.XP
	for i, name := range names {
		shares[i] = Share{Part{p.Slug, name}, left / (len(names) - i)}
		left -= shares[i].XP
	}
	return shares
}

// Table holds every solve. It is safe for concurrent use.
type Table struct {
	mu sync.Mutex
	// solves are in order of submission, which is the order of rank. A slice is
	// replaced and never changed, so that callers may keep it.
	solves map[Part][]store.Solve
	// first gives the submission of each of a user's solves.
	first map[int64]map[Part]int64
	// leaders is the last leaderboard, for the shares in leadersFor, or nil.
	leaders    []Leader
	leadersFor []Share
}

// New returns a table of the solves.
func New(solves []store.Solve) *Table {
	t := &Table{solves: map[Part][]store.Solve{}, first: map[int64]map[Part]int64{}}
	for _, s := range solves {
		part := t.note(s)
		t.solves[part] = append(t.solves[part], s)
	}
	for _, list := range t.solves {
		slices.SortFunc(list, func(a, b store.Solve) int { return cmp.Compare(a.Submission, b.Submission) })
	}
	return t
}

func (t *Table) note(s store.Solve) Part {
	part := Part{s.Problem, s.Part}
	if t.first[s.User] == nil {
		t.first[s.User] = map[Part]int64{}
	}
	t.first[s.User][part] = s.Submission
	return part
}

func (t *Table) place(part Part, submission int64) int {
	i, _ := slices.BinarySearchFunc(t.solves[part], submission, func(s store.Solve, id int64) int { return cmp.Compare(s.Submission, id) })
	return i
}

// Set replaces a user's solves of one problem.
func (t *Table) Set(user int64, problem string, solves []store.Solve) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for part, submission := range t.first[user] {
		stands := slices.ContainsFunc(solves, func(s store.Solve) bool { return s.Part == part.Name && s.Submission == submission })
		if part.Problem == problem && !stands {
			list, i := t.solves[part], t.place(part, submission)
			t.solves[part], t.leaders = slices.Concat(list[:i], list[i+1:]), nil
			delete(t.first[user], part)
		}
	}
	for _, s := range solves {
		if _, known := t.first[user][Part{s.Problem, s.Part}]; !known {
			part := t.note(s)
			list, i := t.solves[part], t.place(part, s.Submission)
			t.solves[part], t.leaders = slices.Concat(list[:i], []store.Solve{s}, list[i:]), nil
		}
	}
}

// Ranking returns a part's solves, earliest first. It must not be changed.
func (t *Table) Ranking(part Part) []store.Solve {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.solves[part]
}

// Standing is where a user stands on one part.
type Standing struct {
	Share
	Solvers int
	// Rank is 0 where the user has not solved it, and Solve is then empty.
	Rank  int
	Solve store.Solve
}

// Standings returns where a user stands on each of the parts.
func (t *Table) Standings(user int64, shares []Share) []Standing {
	t.mu.Lock()
	defer t.mu.Unlock()
	standings := make([]Standing, len(shares))
	for i, share := range shares {
		standings[i] = Standing{Share: share, Solvers: len(t.solves[share.Part])}
		if submission, solved := t.first[user][share.Part]; solved {
			place := t.place(share.Part, submission)
			standings[i].Rank, standings[i].Solve = place+1, t.solves[share.Part][place]
		}
	}
	return standings
}

// XP returns what a user has earned of the shares.
func (t *Table) XP(user int64, shares []Share) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	xp := 0
	for _, share := range shares {
		if _, solved := t.first[user][share.Part]; solved {
			xp += share.XP
		}
	}
	return xp
}

// Leader is a row of the leaderboard.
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
	rows := make(map[int64]*Leader, len(t.first))
	for _, share := range shares {
		whole := partsOf[share.Problem]
		for _, s := range t.solves[share.Part] {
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
