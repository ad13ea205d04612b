//go:build ignore

// Gen prints a large case of rune-pools as JSON: gen SHAPE SIDE.
package main

import (
	"bytes"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"strconv"
)

// The PCG's own output is fixed by its definition, where that of rand.IntN is not.
var pcg = rand.NewPCG(2026, 1105)

func below(n int) int { return int(pcg.Uint64() % uint64(n)) }

var shapes = map[string]func(side int) [][]byte{"lake": lake, "coil": coil, "vaults": vaults}

func main() {
	if len(os.Args) != 3 || shapes[os.Args[1]] == nil {
		log.Fatal("usage: gen lake|coil|vaults SIDE")
	}
	side, err := strconv.Atoi(os.Args[2])
	if err != nil || side < 100 {
		log.Fatal("SIDE must be a number, 100 or more")
	}
	rows := shapes[os.Args[1]](side)
	fmt.Printf(`{"grid":["%s"]}`+"\n", bytes.Join(rows, []byte(`","`)))
}

func filled(side int, char byte) [][]byte {
	grid := make([][]byte, side)
	for r := range grid {
		grid[r] = bytes.Repeat([]byte{char}, side)
	}
	return grid
}

// lake is nearly all one letter. E is at the end of a tunnel, so that a search
// stands on every pool before it gets there.
func lake(side int) [][]byte {
	grid := filled(side, 'a')
	copy(grid[side-2], "##########")
	copy(grid[side-1], "E.........")
	grid[0][side-1] = 'S'
	return grid
}

// coil is one tunnel that winds through every other row.
func coil(side int) [][]byte {
	grid := filled(side, '.')
	for r := 1; r < side; r += 2 {
		copy(grid[r], bytes.Repeat([]byte{'#'}, side))
		grid[r][(r/2+1)%2*(side-1)] = '.'
	}
	grid[0][0], grid[side-2][side/2] = 'S', 'E'
	return grid
}

// vaults is 27 sealed bands strewn with rock. Each letter joins two bands with three
// pools in either, so the route dives once through every letter.
func vaults(side int) [][]byte {
	const bands = 27
	depth := side / bands
	grid := filled(side, '.')
	for r, row := range grid {
		for c := range row {
			if r%depth == depth-1 || r >= bands*depth || below(100) < 15 {
				row[c] = '#'
			}
		}
	}
	place := func(band int, char byte) {
		for {
			if square := &grid[band*depth+below(depth-1)][below(side)]; *square == '.' {
				*square = char
				return
			}
		}
	}
	place(0, 'S')
	place(bands-1, 'E')
	for band := range bands - 1 {
		for i := range 6 {
			place(band+i%2, 'a'+byte(band*7%26))
		}
	}
	return grid
}
