package contest

import "slices"

// Step reveals one cell of a frozen scoreboard.
type Step struct {
	// From and To are the places of the row before and after, counted from 0.
	From int `json:"from"`
	To   int `json:"to"`
	// Problem is the place of the cell in the row.
	Problem int `json:"problem"`
	// Row is the team's afterwards.
	Row Row `json:"row"`
}

// Thaw returns the frozen standings at the end, and the steps that lead from them to the
// final ones. Each step takes the leftmost hidden cell of the lowest row that has one.
func Thaw(attempts []Attempt, rules Rules) (frozen Standings, steps []Step) {
	frozen = Scoreboard(attempts, rules, AsOf{At: End, Frozen: true})
	final := map[string][]Cell{}
	for _, row := range Scoreboard(attempts, rules, AsOf{At: End}).Rows {
		final[row.TeamID] = row.Problems
	}
	rows, order := slices.Clone(frozen.Rows), rowOrder()
	for from := len(rows) - 1; from >= 0; {
		row := rows[from]
		cells, column := final[row.TeamID], 0
		// A cell changes only by losing pending attempts.
		for column < len(cells) && cells[column].Pending == row.Problems[column].Pending {
			column++
		}
		if column == len(cells) {
			from--
			continue
		}
		row.Problems = slices.Clone(row.Problems)
		row.Problems[column] = cells[column]
		row.total(rules)
		to, _ := slices.BinarySearchFunc(rows[:from], row, order)
		copy(rows[to+1:from+1], rows[to:from])
		rows[to] = row
		row.Rank = rankAt(rows, to)
		steps = append(steps, Step{From: from, To: to, Problem: column, Row: row})
	}
	return frozen, steps
}
