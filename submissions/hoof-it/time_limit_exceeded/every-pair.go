// Too slow: it searches anew for every pair of a 0 and a 9, however far apart they are.
package main

import (
	"fmt"
	"io"
	"os"
	"strings"
)

type square struct{ r, c int }

var grid []string

func trailsBetween(s, peak square, height byte) int {
	if s.r < 0 || s.r >= len(grid) || s.c < 0 || s.c >= len(grid[0]) || grid[s.r][s.c] != height {
		return 0
	}
	if s == peak {
		return 1
	}
	n := 0
	for _, d := range []square{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
		n += trailsBetween(square{s.r + d.r, s.c + d.c}, peak, height+1)
	}
	return n
}

func main() {
	input, _ := io.ReadAll(os.Stdin)
	grid = strings.Fields(string(input))
	at := map[rune][]square{}
	for r, row := range grid {
		for c, height := range row {
			at[height] = append(at[height], square{r, c})
		}
	}
	peaks, trails := 0, 0
	for _, head := range at['0'] {
		for _, peak := range at['9'] {
			n := trailsBetween(head, peak, '0')
			peaks += min(n, 1)
			trails += n
		}
	}
	fmt.Printf("Part 1: %d\nPart 2: %d\n", peaks, trails)
}
