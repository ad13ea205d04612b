package value

import (
	"cmp"
	"slices"
)

// matrix is a grid that can be changed.
type matrix struct {
	rows, cols int
	cells      []rune
}

func matrixOf(grid Value) matrix {
	rows := grid.([]Value)
	m := matrix{rows: len(rows)}
	for _, row := range rows {
		m.cells = append(m.cells, []rune(row.(string))...)
	}
	m.cols = len(m.cells) / max(1, m.rows)
	return m
}

func (m matrix) value() Value {
	rows := make([]Value, m.rows)
	for y := range rows {
		rows[y] = string(m.cells[y*m.cols : (y+1)*m.cols])
	}
	return rows
}

// remap returns a matrix of the given size whose cell (y, x) is m's cell from(y, x).
func (m matrix) remap(rows, cols int, from func(y, x int) (int, int)) matrix {
	next := matrix{rows, cols, make([]rune, rows*cols)}
	for i := range next.cells {
		y, x := from(i/cols, i%cols)
		next.cells[i] = m.cells[y*m.cols+x]
	}
	return next
}

func (m matrix) transposed() matrix {
	return m.remap(m.cols, m.rows, func(y, x int) (int, int) { return x, y })
}

// neighbours appends the places beside a place.
func (m matrix) neighbours(list []int, place int) []int {
	y, x := place/m.cols, place%m.cols
	for _, step := range [][2]int{{0, 1}, {1, 0}, {0, -1}, {-1, 0}} {
		if ny, nx := y+step[0], x+step[1]; 0 <= ny && ny < m.rows && 0 <= nx && nx < m.cols {
			list = append(list, ny*m.cols+nx)
		}
	}
	return list
}

// withoutRows removes rows from up to to. A letter of once that stood there moves
// to the nearest row that is left.
func (m matrix) withoutRows(from, to int, once []rune) matrix {
	next := matrix{m.rows - (to - from), m.cols, slices.Concat(m.cells[:from*m.cols], m.cells[to*m.cols:])}
	for i, c := range m.cells[from*m.cols : to*m.cols] {
		if !slices.Contains(once, c) {
			continue
		}
		for offset := range next.cells {
			place := (min(from, next.rows-1)*m.cols + i%m.cols + offset) % len(next.cells)
			if !slices.Contains(once, next.cells[place]) {
				next.cells[place] = c
				break
			}
		}
	}
	return next
}

// flattened lays the paths of a matrix end to end in one row, with the background
// letter between them. It follows a path from one end, uphill where it can.
func (m matrix) flattened(background rune, r *rng) matrix {
	left := slices.Clone(m.cells)
	onward := func(place int) []int {
		return slices.DeleteFunc(m.neighbours(nil, place), func(next int) bool { return left[next] == background })
	}
	places, fromEnds, uphill := make([]int, len(left)), !r.oneIn(3), r.oneIn(2)
	for i := range places {
		places[i] = i
	}
	shuffle(r, places)
	slices.SortStableFunc(places, func(x, y int) int {
		return ifElse(fromEnds, len(onward(x))-len(onward(y)), int(left[x]-left[y]))
	})
	var row []rune
	for _, place := range places {
		if left[place] != background && len(row) > 0 {
			row = append(row, background)
		}
		for left[place] != background {
			here, ways := left[place], onward(place)
			row, left[place] = append(row, here), background
			if shuffle(r, ways); len(ways) > 0 {
				// A step down wraps round to a huge one.
				place = slices.MinFunc(ways, func(x, y int) int {
					return ifElse(uphill, cmp.Compare(uint32(left[x]-here-1), uint32(left[y]-here-1)), 0)
				})
			}
		}
	}
	return matrix{1, len(row), row}
}

// reshaped turns, mirrors or rolls a matrix, or doubles one of its rows.
func (m matrix) reshaped(r *rng) matrix {
	if len(m.cells) == 0 {
		return m
	}
	row, turned := r.below(m.rows), r.oneIn(2)
	if turned {
		m = m.transposed()
		row = r.below(m.rows)
	}
	switch r.below(4) {
	case 0:
		return ifElse(turned, m, m.transposed())
	case 1:
		m = m.remap(m.rows, m.cols, func(y, x int) (int, int) { return m.rows - 1 - y, x })
	case 2:
		m = m.remap(m.rows, m.cols, func(y, x int) (int, int) { return (y + row) % m.rows, x })
	case 3:
		m = m.remap(m.rows+1, m.cols, func(y, x int) (int, int) { return ifElse(y > row, y-1, y), x })
	}
	return ifElse(turned, m.transposed(), m)
}
