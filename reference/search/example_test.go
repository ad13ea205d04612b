package search_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/reference/search"
)

// With no costs and no heuristic, the search is breadth-first.
func ExampleShortest_wordLadder() {
	words := strings.Fields("bold card care cold cord core ward ware warm word worm")
	path, found := search.Shortest(search.Graph[string]{
		Starts: []string{"cold"},
		Goal:   func(word string) bool { return word == "warm" },
		Neighbours: func(word string) []string {
			return slices.DeleteFunc(slices.Clone(words), func(other string) bool {
				changes := 0
				for i := range len(word) {
					if word[i] != other[i] {
						changes++
					}
				}
				return changes != 1
			})
		},
	})
	fmt.Println(found, path.Distance, path.States)
	// Output: true 4 [cold cord card ward warm]
}

// A heuristic makes it A*. A board holds the tile on each square, and 0 for the gap.
func ExampleShortest_fifteenPuzzle() {
	type board [16]int
	apart := func(a, b int) int { return max(a/4-b/4, b/4-a/4) + max(a%4-b%4, b%4-a%4) }
	misplacement := func(b board) (sum int) {
		for square, tile := range b {
			if tile != 0 {
				sum += apart(square, tile-1)
			}
		}
		return sum
	}
	path, _ := search.Shortest(search.Graph[board]{
		Starts: []board{{
			5, 1, 7, 3,
			9, 2, 11, 4,
			13, 6, 15, 8,
			0, 10, 14, 12,
		}},
		Goal:      func(b board) bool { return misplacement(b) == 0 },
		Heuristic: misplacement,
		Neighbours: func(b board) (slides []board) {
			gap := slices.Index(b[:], 0)
			for square := range b {
				if apart(square, gap) == 1 {
					next := b
					next[gap], next[square] = b[square], 0
					slides = append(slides, next)
				}
			}
			return slides
		},
	})
	fmt.Println(path.Distance, "slides to", path.States[path.Distance])
	// Output: 15 slides to [1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 0]
}

// Costs make it Dijkstra's algorithm.
func ExampleShortest_costs() {
	// From 1 to 100, where adding one costs 1 and doubling costs 5.
	path, _ := search.Shortest(search.Graph[int]{
		Starts:     []int{1},
		Goal:       func(n int) bool { return n == 100 },
		Neighbours: func(n int) []int { return []int{n + 1, 2 * n} },
		Cost: func(from, to int) int {
			if to == from+1 {
				return 1
			}
			return 5
		},
	})
	fmt.Println(path.Distance, path.States)
	// Output: 26 [1 2 3 4 5 6 12 24 25 50 100]
}

// A state holds the column of the queen in each row that has one so far.
func ExampleCountPaths_nQueens() {
	const n = 8
	solutions, err := search.CountPaths(search.Graph[string]{
		Starts: []string{""},
		Goal:   func(queens string) bool { return len(queens) == n },
		Neighbours: func(queens string) (safe []string) {
		columns:
			for column := 'a'; column < 'a'+n; column++ {
				for row, queen := range queens {
					if across := int(max(column-queen, queen-column)); across == 0 || across == len(queens)-row {
						continue columns
					}
				}
				safe = append(safe, queens+string(column))
			}
			return safe
		},
	})
	fmt.Println(solutions, err)
	// Output: 92 <nil>
}

// The graph may be infinite, as long as the loop ends.
func ExampleReachable() {
	powers := search.Graph[int]{
		Starts:     []int{1},
		Neighbours: func(n int) []int { return []int{2 * n, 3 * n} },
	}
	for n, factors := range search.Reachable(powers) {
		if factors > 2 {
			break
		}
		fmt.Print(n, " ")
	}
	// Output: 1 2 3 4 6 9
}
