// Package brute is what the solvers' tests compare them with. It shares no code with
// the solvers, and prefers being plainly right to being quick.
package brute

import "math/rand/v2"

type Square struct {
	Row, Column int
	Char        byte
}

// Touches says whether two squares share a side.
func (s Square) Touches(t Square) bool {
	rows, columns := s.Row-t.Row, s.Column-t.Column
	return rows*rows+columns*columns == 1
}

func Squares(rows []string) []Square {
	var squares []Square
	for r, row := range rows {
		for c := range len(row) {
			squares = append(squares, Square{r, c, row[c]})
		}
	}
	return squares
}

// Steps returns the fewest steps from a start to the square E, or -1. It tries every
// pair of squares at every step.
func Steps(rows []string, start func(Square) bool, step func(from, to Square) bool) int {
	squares := Squares(rows)
	within := make([]bool, len(squares))
	for i, s := range squares {
		within[i] = start(s)
	}
	for steps := range len(squares) {
		next := make([]bool, len(squares))
		for i, from := range squares {
			if !within[i] {
				continue
			}
			if from.Char == 'E' {
				return steps
			}
			for j, to := range squares {
				next[j] = next[j] || step(from, to)
			}
		}
		within = next
	}
	return -1
}

// Grid returns rows filled by char, in which each character of once then replaces a
// different random square.
func Grid(r *rand.Rand, height, width int, once string, char func(row, column int) byte) []string {
	squares := make([]byte, height*width)
	for i := range squares {
		squares[i] = char(i/width, i%width)
	}
	for i, at := range r.Perm(len(squares))[:len(once)] {
		squares[at] = once[i]
	}
	rows := make([]string, height)
	for i := range rows {
		rows[i] = string(squares[i*width:][:width])
	}
	return rows
}
