// Package grid reads and checks the rectangles of characters that the bundled
// solvers search. A square is an index into Grid.Squares.
package grid

import (
	"errors"
	"fmt"
	"io"
	"strings"
)

// Grid is a rectangle of ASCII characters, row after row.
type Grid struct {
	Squares string
	width   int
}

// Rules say what a grid may hold.
type Rules struct {
	// Alphabet lists the characters that may stand any number of times.
	Alphabet string
	// Once lists those that must stand exactly once.
	Once string
}

// Letters is the alphabet from a to z.
const Letters = "abcdefghijklmnopqrstuvwxyz"

// Read reads a grid with one row a line.
func Read(r io.Reader, rules Rules) (Grid, error) {
	text, err := io.ReadAll(r)
	if err != nil {
		return Grid{}, err
	}
	lines := strings.ReplaceAll(string(text), "\r\n", "\n")
	return New(strings.Split(strings.TrimRight(lines, "\n"), "\n"), rules)
}

// New checks the rows against the rules. Its errors count rows and columns from 1.
func New(rows []string, rules Rules) (Grid, error) {
	g := Grid{Squares: strings.Join(rows, "")}
	if g.Squares == "" {
		return Grid{}, errors.New("the grid is empty")
	}
	g.width = len(rows[0])
	allowed := rules.Alphabet + rules.Once
	for r, row := range rows {
		for c, char := range row {
			if !strings.ContainsRune(allowed, char) {
				return Grid{}, fmt.Errorf("row %d, column %d: %q is not one of %s", r+1, c+1, char, allowed)
			}
		}
		if len(row) != g.width {
			return Grid{}, fmt.Errorf("the grid is ragged: row %d has length %d, and row 1 has length %d", r+1, len(row), g.width)
		}
	}
	for _, char := range rules.Once {
		switch n := strings.Count(g.Squares, string(char)); {
		case n == 0:
			return Grid{}, fmt.Errorf("the grid has no %c", char)
		case n > 1:
			return Grid{}, fmt.Errorf("the grid has %c %d times, and must have it once", char, n)
		}
	}
	return g, nil
}

// Find returns the squares that hold any of the characters.
func (g Grid) Find(chars string) []int {
	var found []int
	for square, char := range g.Squares {
		if strings.ContainsRune(chars, char) {
			found = append(found, square)
		}
	}
	return found
}

// Beside returns those orthogonal neighbours of a square that are open.
func (g Grid) Beside(square int, open func(next int) bool) []int {
	beside := make([]int, 0, 4)
	add := func(inside bool, next int) {
		if inside && open(next) {
			beside = append(beside, next)
		}
	}
	column := square % g.width
	add(square >= g.width, square-g.width)
	add(column > 0, square-1)
	add(column < g.width-1, square+1)
	add(square+g.width < len(g.Squares), square+g.width)
	return beside
}

// Apart returns the number of orthogonal steps between two squares on an open grid.
func (g Grid) Apart(a, b int) int {
	rows, columns := a/g.width-b/g.width, a%g.width-b%g.width
	return max(rows, -rows) + max(columns, -columns)
}
