// Package runepools is the reference solver of cases/rune-pools.
package runepools

import (
	"github.com/gavel/gavel/reference/internal/grid"
	"github.com/gavel/gavel/reference/search"
)

// DelveRoute returns the fewest steps from S to E, or -1. The problem's signature
// has no room for an error, so a malformed grid panics with one that says why.
func DelveRoute(rows []string) int {
	warren, err := grid.New(rows, grid.Rules{Alphabet: "#." + grid.Letters, Once: "SE"})
	if err != nil {
		panic(err)
	}
	// Joining every two pools of a letter would take quadratically many steps. Each
	// letter is instead one more state, under water, which costs 1 to enter and
	// nothing to leave. Those states are the negated letters.
	pools := map[int][]int{}
	for _, square := range warren.Find(grid.Letters) {
		underwater := -int(warren.Squares[square])
		pools[underwater] = append(pools[underwater], square)
	}
	path, found := search.Shortest(search.Graph[int]{
		Starts: warren.Find("S"),
		Goal:   func(at int) bool { return at >= 0 && warren.Squares[at] == 'E' },
		Neighbours: func(at int) []int {
			if at < 0 {
				return pools[at]
			}
			next := warren.Beside(at, func(next int) bool { return warren.Squares[next] != '#' })
			if char := warren.Squares[at]; 'a' <= char && char <= 'z' {
				next = append(next, -int(char))
			}
			return next
		},
		Cost: func(from, _ int) int {
			if from < 0 {
				return 0
			}
			return 1
		},
	})
	if !found {
		return -1
	}
	return path.Distance
}
