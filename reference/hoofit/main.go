// Hoofit is the reference solver of cases/hoof-it. It reads the map on stdin.
package main

import (
	"fmt"
	"io"
	"os"

	"github.com/gavel/gavel/reference/internal/grid"
	"github.com/gavel/gavel/reference/search"
)

func main() {
	peaks, trails, err := solve(os.Stdin)
	if err != nil {
		fmt.Fprintln(os.Stderr, "hoofit:", err)
		os.Exit(1)
	}
	fmt.Printf("Part 1: %d\nPart 2: %d\n", peaks, trails)
}

// solve counts the pairs of a 0 and a 9 that a trail joins, and the trails.
func solve(input io.Reader) (peaks, trails int, err error) {
	land, err := grid.Read(input, grid.Rules{Alphabet: "0123456789"})
	if err != nil {
		return 0, 0, err
	}
	uphill := search.Graph[int]{
		Starts: land.Find("0"),
		Goal:   func(at int) bool { return land.Squares[at] == '9' },
		Neighbours: func(at int) []int {
			return land.Beside(at, func(next int) bool { return land.Squares[next] == land.Squares[at]+1 })
		},
	}
	for _, head := range uphill.Starts {
		fromHead := uphill
		fromHead.Starts = []int{head}
		for square := range search.Reachable(fromHead) {
			if uphill.Goal(square) {
				peaks++
			}
		}
	}
	trails, err = search.CountPaths(uphill)
	return peaks, trails, err
}
