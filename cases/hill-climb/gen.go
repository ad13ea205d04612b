//go:build ignore

// Gen prints a map for hill-climb: gen SHAPE ROWS COLUMNS.
package main

import (
	"bytes"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"strings"
)

var shapes = map[string]func(grid [][]byte){"mountain": mountain, "plain": plain}

func main() {
	var shape string
	var rows, columns int
	_, err := fmt.Sscan(strings.Join(os.Args[1:], " "), &shape, &rows, &columns)
	if err != nil || shapes[shape] == nil || min(rows, columns) < 30 {
		log.Fatal("usage: gen mountain|plain ROWS COLUMNS, with 30 or more of each")
	}
	grid := make([][]byte, rows)
	for r := range grid {
		grid[r] = bytes.Repeat([]byte{'a'}, columns)
	}
	shapes[shape](grid)
	fmt.Printf("%s\n", bytes.Join(grid, []byte("\n")))
}

// mountain slopes up to E, with crags and pits to walk round. It draws on the PCG
// directly, whose output no Go release can change.
func mountain(grid [][]byte) {
	noise := rand.NewPCG(2022, 12)
	top, right := len(grid)/2, len(grid[0])*4/5
	for r, row := range grid {
		for c := range row {
			away := max(r-top, top-r) + max(c-right, right-c)
			height := max(0, 25-away*30/right)
			if away > 1 && noise.Uint64()%5 == 0 {
				height = int(noise.Uint64() % 26)
			}
			row[c] = 'a' + byte(height)
		}
	}
	grid[top][0], grid[top][right] = 'S', 'E'
}

// plain is nearly all at height a. The way to E winds through the last rows and is
// longer than the plain is wide, so a search from any low square covers all of them.
func plain(grid [][]byte) {
	const bends = 10
	last, edge := len(grid)-1, len(grid[0])-1
	for bend := range bends {
		wall := last - 2*(bends-bend) + 1
		for c := range grid[wall] {
			grid[wall][c], grid[wall+1][c] = 'x', 'b'
		}
		grid[wall][bend%2*edge] = 'b'
	}
	copy(grid[last], "Ezyxwvutsrqponmlkjihgfedc")
	grid[0][edge] = 'S'
}
