// Mistake: the bounds check lets it step one row past the last.
package main

import (
	"fmt"
	"io"
	"os"
	"strings"
)

type square struct{ r, c int }

var grid []string

// climb follows every trail from s, and counts those that end on each peak.
func climb(s square, height byte, ends map[square]int) {
	if s.r < 0 || s.r > len(grid) || s.c < 0 || s.c >= len(grid[0]) || grid[s.r][s.c] != height {
		return
	}
	if height == '9' {
		ends[s]++
		return
	}
	for _, d := range []square{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
		climb(square{s.r + d.r, s.c + d.c}, height+1, ends)
	}
}

func main() {
	input, _ := io.ReadAll(os.Stdin)
	grid = strings.Fields(string(input))
	peaks, trails := 0, 0
	for r, row := range grid {
		for c := range row {
			ends := map[square]int{}
			climb(square{r, c}, '0', ends)
			for _, n := range ends {
				peaks++
				trails += n
			}
		}
	}
	fmt.Printf("Part 1: %d\nPart 2: %d\n", peaks, trails)
}
