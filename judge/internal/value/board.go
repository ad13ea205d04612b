package value

import (
	"cmp"
	"slices"

	"github.com/gavel/gavel/judge/problem"
)

// board is a grid that can be changed.
type board struct {
	rows, cols int
	cells      []rune
}

func boardOf(rows []problem.Value) board {
	b := board{rows: len(rows)}
	for _, row := range rows {
		b.cells = append(b.cells, []rune(row.(string))...)
	}
	b.cols = len(b.cells) / max(1, b.rows)
	return b
}

func (b board) value() problem.Value {
	rows := make([]problem.Value, b.rows)
	for y := range rows {
		rows[y] = string(b.cells[y*b.cols : (y+1)*b.cols])
	}
	return rows
}

// remap returns a board of the given size whose cell (y, x) is b's cell from(y, x).
func (b board) remap(rows, cols int, from func(y, x int) (int, int)) board {
	next := board{rows, cols, make([]rune, rows*cols)}
	for i := range next.cells {
		y, x := from(i/cols, i%cols)
		next.cells[i] = b.cells[y*b.cols+x]
	}
	return next
}

func (b board) transposed() board {
	return b.remap(b.cols, b.rows, func(y, x int) (int, int) { return x, y })
}

// neighbours appends the places beside a place.
func (b board) neighbours(list []int, place int) []int {
	y, x := place/b.cols, place%b.cols
	for _, step := range [][2]int{{0, 1}, {1, 0}, {0, -1}, {-1, 0}} {
		if ny, nx := y+step[0], x+step[1]; 0 <= ny && ny < b.rows && 0 <= nx && nx < b.cols {
			list = append(list, ny*b.cols+nx)
		}
	}
	return list
}

// withoutRows removes rows from up to to. A letter of once that stood there moves
// to the nearest row that is left.
func (b board) withoutRows(from, to int, once []rune) board {
	next := board{b.rows - (to - from), b.cols, slices.Concat(b.cells[:from*b.cols], b.cells[to*b.cols:])}
	for i, c := range b.cells[from*b.cols : to*b.cols] {
		if !slices.Contains(once, c) {
			continue
		}
		for offset := range next.cells {
			place := (min(from, next.rows-1)*b.cols + i%b.cols + offset) % len(next.cells)
			if !slices.Contains(once, next.cells[place]) {
				next.cells[place] = c
				break
			}
		}
	}
	return next
}

// unrolled lays the trails of a board end to end in one row, with the background
// letter between them. It follows a trail from one end, uphill where it can.
func (b board) unrolled(background rune, d *dice) board {
	left := slices.Clone(b.cells)
	onward := func(place int) []int {
		return slices.DeleteFunc(b.neighbours(nil, place), func(next int) bool { return left[next] == background })
	}
	places, fromEnds, uphill := make([]int, len(left)), !d.oneIn(3), d.oneIn(2)
	for i := range places {
		places[i] = i
	}
	shuffle(d, places)
	slices.SortStableFunc(places, func(x, y int) int {
		return pickIf(fromEnds, len(onward(x))-len(onward(y)), int(left[x]-left[y]))
	})
	var row []rune
	for _, place := range places {
		if left[place] != background && len(row) > 0 {
			row = append(row, background)
		}
		for left[place] != background {
			here, ways := left[place], onward(place)
			row, left[place] = append(row, here), background
			if shuffle(d, ways); len(ways) > 0 {
				// A step down wraps round to a huge one.
				place = slices.MinFunc(ways, func(x, y int) int {
					return pickIf(uphill, cmp.Compare(uint32(left[x]-here-1), uint32(left[y]-here-1)), 0)
				})
			}
		}
	}
	return board{1, len(row), row}
}
