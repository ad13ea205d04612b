// Hillclimb is the reference solver of cases/hill-climb. It reads the map on stdin.
package main

import (
	"fmt"
	"io"
	"os"

	"github.com/gavel/gavel/reference/internal/grid"
	"github.com/gavel/gavel/reference/search"
)

func main() {
	fromStart, fromLowest, err := solve(os.Stdin)
	if err != nil {
		fmt.Fprintln(os.Stderr, "hillclimb:", err)
		os.Exit(1)
	}
	fmt.Printf("Part 1: %d\nPart 2: %d\n", fromStart, fromLowest)
}

// solve returns the fewest steps to E from S, and from any square at height a.
func solve(input io.Reader) (fromStart, fromLowest int, err error) {
	hill, err := grid.Read(input, grid.Rules{Alphabet: grid.Letters, Once: "SE"})
	if err != nil {
		return 0, 0, err
	}
	return climb(hill, hill.Find("S")), climb(hill, hill.Find("Sa")), nil
}

// climb returns the fewest steps to E from the nearest of the starts, or -1.
func climb(hill grid.Grid, starts []int) int {
	end := hill.Find("E")[0]
	path, found := search.Shortest(search.Graph[int]{
		Starts: starts,
		Goal:   func(at int) bool { return at == end },
		Neighbours: func(at int) []int {
			return hill.Beside(at, func(next int) bool { return height(hill, next) <= height(hill, at)+1 })
		},
		// A step neither covers more than one square nor climbs more than one letter.
		Heuristic: func(at int) int { return max(hill.Apart(at, end), 'z'-height(hill, at)) },
	})
	if !found {
		return -1
	}
	return path.Distance
}

func height(hill grid.Grid, square int) int {
	switch char := hill.Squares[square]; char {
	case 'S':
		return 'a'
	case 'E':
		return 'z'
	default:
		return int(char)
	}
}
