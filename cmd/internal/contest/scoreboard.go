package contest

import (
	"cmp"
	"math"
	"slices"
	"time"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// End is a moment after every attempt.
const End time.Duration = math.MaxInt64

// AsOf says which standings are wanted.
type AsOf struct {
	// At leaves out the attempts that were sent later.
	At time.Duration
	// Frozen shows the attempts of the freeze as pending.
	Frozen bool
}

// Standings are a scoreboard. Their JSON is that of the board's API.
type Standings struct {
	// Frozen says that the freeze has begun, and that its results are hidden.
	Frozen   bool     `json:"frozen"`
	Scoring  Scoring  `json:"scoring"`
	Problems []Column `json:"problems"`
	Rows     []Row    `json:"rows"`
}

// Column counts the teams that have solved a problem, and those that have tried it.
type Column struct {
	Label  string `json:"label"`
	Solved int    `json:"solved"`
	Tried  int    `json:"tried"`
}

// Row is a team's standing. Rows share a rank if Score, Penalty and Last are equal.
type Row struct {
	Rank   int    `json:"rank"`
	Team   string `json:"team"`
	TeamID string `json:"team_id"`
	Solved int    `json:"solved"`
	// Penalty is in minutes, and Last is the minute of the last solve. Both are 0 under Points.
	Penalty int `json:"penalty"`
	Last    int `json:"last_minute"`
	// Score equals Solved under ICPC.
	Score    float64 `json:"score"`
	Problems []Cell  `json:"problems"`
}

// Cell is what a team has done on a problem.
type Cell struct {
	Label string `json:"label"`
	// Attempts counts those that were accepted or rejected. Under ICPC, neither they nor
	// the pending ones count after the solve.
	Attempts int  `json:"attempts"`
	Pending  int  `json:"pending"`
	Solved   bool `json:"solved"`
	// Minute is that of the solve, or under Points of the last gain. It is nil before one.
	Minute *int    `json:"minute"`
	Score  float64 `json:"score"`
	// First marks the problem's first solve, once nothing earlier is pending.
	First bool `json:"first"`
}

// Scoreboard computes standings. The attempts may be in any order; those of one instant
// keep theirs. One outside the contest's time, teams or problems does not count.
func Scoreboard(attempts []Attempt, rules Rules, asOf AsOf) Standings {
	s := Standings{Frozen: asOf.Frozen && rules.Frozen(asOf.At), Scoring: rules.Scoring, Problems: []Column{}, Rows: []Row{}}
	columns, rows := map[string]int{}, make(map[string]int, len(rules.Teams))
	var blank []Cell
	for i, p := range rules.Problems {
		columns[p.ID] = i
		s.Problems, blank = append(s.Problems, Column{Label: p.Label}), append(blank, Cell{Label: p.Label})
	}
	for _, team := range rules.Teams {
		if !team.Hidden {
			rows[team.ID] = len(s.Rows)
			s.Rows = append(s.Rows, Row{Team: team.Name, TeamID: team.ID, Problems: append([]Cell{}, blank...)})
		}
	}

	var bests []Best
	if rules.Scoring == Points {
		bests = make([]Best, len(s.Rows)*len(blank))
	}
	// contested has the time of each problem's first attempt that is, or may become, a solve.
	contested := slices.Repeat([]time.Duration{End}, len(blank))
	for _, a := range InOrder(attempts) {
		row, isTeam := rows[a.Team]
		column, isProblem := columns[a.Problem]
		if !isTeam || !isProblem || !rules.Counts(a.At) || a.At > asOf.At {
			continue
		}
		cell := &s.Rows[row].Problems[column]
		wasSolved := cell.Solved
		switch {
		case wasSolved && rules.Scoring != Points:
		case a.Outcome == Pending || asOf.Frozen && rules.Frozen(a.At):
			cell.Pending++
			contested[column] = min(contested[column], a.At)
		case a.Outcome == Ignored:
		case rules.Scoring == Points:
			cell.addPoints(a, bests[row*len(blank)+column].Add(a), rules.Problems[column].MaxScore)
		default:
			cell.addTry(a)
		}
		if cell.Solved && !wasSolved && a.At <= contested[column] {
			cell.First, contested[column] = true, a.At
		}
	}

	for i := range s.Rows {
		s.Rows[i].total(rules)
		for j, cell := range s.Rows[i].Problems {
			s.Problems[j].count(cell)
		}
	}
	slices.SortFunc(s.Rows, rowOrder())
	for i := range s.Rows {
		s.Rows[i].Rank = rankAt(s.Rows, i)
	}
	return s
}

// Counts reports whether an attempt sent at that time lies within the contest.
func (r Rules) Counts(at time.Duration) bool { return at >= 0 && at < r.Duration }

// InOrder sorts attempts by when they were sent, without changing the slice.
func InOrder(attempts []Attempt) []*Attempt {
	sorted := make([]*Attempt, len(attempts))
	for i := range attempts {
		sorted[i] = &attempts[i]
	}
	slices.SortStableFunc(sorted, func(a, b *Attempt) int { return cmp.Compare(a.At, b.At) })
	return sorted
}

func (c *Cell) addTry(a *Attempt) {
	c.Attempts++
	if a.Outcome == Accepted {
		c.Solved, c.Score, c.Minute = true, 1, new(int(a.At/time.Minute))
	}
}

func (c *Cell) addPoints(a *Attempt, score, maxScore float64) {
	c.Attempts++
	if score > c.Score {
		c.Score, c.Minute = score, new(int(a.At/time.Minute))
	}
	if maxScore > 0 {
		c.Solved = c.Score >= rounded(maxScore)
	} else if a.Outcome == Accepted {
		c.Solved = true
	}
}

func (c *Column) count(cell Cell) {
	if cell.Solved {
		c.Solved++
	}
	if cell.Attempts+cell.Pending > 0 {
		c.Tried++
	}
}

func (r *Row) total(rules Rules) {
	r.Solved, r.Score, r.Last = 0, 0, 0
	var penalty time.Duration
	for _, cell := range r.Problems {
		r.Score += cell.Score
		if !cell.Solved {
			continue
		}
		r.Solved++
		if rules.Scoring != Points {
			penalty += time.Duration(*cell.Minute)*time.Minute + time.Duration(cell.Attempts-1)*rules.Penalty
			r.Last = max(r.Last, *cell.Minute)
		}
	}
	r.Score, r.Penalty = rounded(r.Score), int(penalty/time.Minute)
}

// rounded makes sums equal that differ only by the order of adding.
func rounded(score float64) float64 { return math.Round(score*1e6) / 1e6 }

func compareResults(a, b Row) int {
	return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Penalty, b.Penalty), cmp.Compare(a.Last, b.Last))
}

// rowOrder puts teams of one rank in alphabetical order. The function is for one goroutine.
func rowOrder() func(a, b Row) int {
	alphabet := collate.New(language.AmericanEnglish)
	return func(a, b Row) int {
		if order := compareResults(a, b); order != 0 {
			return order
		}
		return cmp.Or(alphabet.CompareString(a.Team, b.Team), cmp.Compare(a.TeamID, b.TeamID))
	}
}

// rankAt returns the rank of a row among sorted ones.
func rankAt(rows []Row, i int) int {
	first, _ := slices.BinarySearchFunc(rows[:i], rows[i], compareResults)
	return first + 1
}
