//go:build ignore

// Gen prints a map for hoof-it: gen SHAPE ROWS COLUMNS.
package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"strings"
)

// A shape gives the height of each square.
var shapes = map[string]func(r, c int) int{"bowl": bowl, "ridges": ridges}

func main() {
	var name string
	var rows, columns int
	if _, err := fmt.Sscan(strings.Join(os.Args[1:], " "), &name, &rows, &columns); err != nil || shapes[name] == nil {
		log.Fatal("usage: gen bowl|ridges ROWS COLUMNS")
	}
	for r := range rows {
		row := make([]byte, columns)
		for c := range row {
			row[c] = '0' + byte(shapes[name](r, c))
		}
		fmt.Printf("%s\n", row)
	}
}

// bowl rises on all sides from one 0, which has as many trails as a 0 can have.
func bowl(r, c int) int { return min(9, max(r-9, 9-r)+max(c-9, 9-c)) }

var noise = rand.NewPCG(2024, 10)

// ridges rise and fall along the diagonals, with one square in four replaced by
// noise so that trails fork, join and break off. It draws on the PCG directly, whose
// output no Go release can change.
func ridges(r, c int) int {
	if noise.Uint64()%4 == 0 {
		return int(noise.Uint64() % 10)
	}
	phase := (r + max(c%50, 50-c%50)) % 18
	return min(phase, 18-phase)
}
