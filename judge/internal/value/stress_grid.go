package value

import "slices"

func (d *stressDistribution) grid(rows, cols int, alphabet []rune, once int) ([]rune, []int) {
	m := matrix{rows, cols, make([]rune, rows*cols)}
	if len(m.cells) == 0 {
		return nil, nil
	}
	all := letterRanges(alphabet)
	slices.SortStableFunc(all, func(x, y []rune) int { return len(y) - len(x) })
	var places []int
	if d.oneIn(3) || d.turn > 0 && d.turn%4 != 0 {
		places = []int{0, len(m.cells) - 1}
	}
	// One range with room for all of it may be heights, where only a slope shows anything.
	heights := len(all) == 1 && len(m.cells) >= len(alphabet)
	switch pattern := d.pattern(d.rng, 12); {
	case d.turn > 0 && pattern%2 == 0:
		run := all[pattern/2%len(all)]
		d.fill(m, run[ifElse(pattern/2 < len(all), 0, d.below(len(run)))], alphabet)
	case pattern == 1 || heights && d.turn == 0 && pattern > 4:
		places = d.slope(m, all[0])
	case pattern == 3:
		d.walls(m, fewLetters(d.rng, alphabet), pick(d.rng, all...)[0])
	case pattern == 0:
		d.fill(m, pick(d.rng, pick(d.rng, all...)...), alphabet)
	case pattern == 5:
		copy(m.cells, d.uniform.text(alphabet)(len(m.cells)))
	default:
		copy(m.cells, d.uniform.text(fewLetters(d.rng, alphabet))(len(m.cells)))
	}
	if d.oneIn(5) {
		slices.Reverse(places)
	}
	places = slices.Compact(places)
	return m.cells, scatter(d.rng, places[:min(len(places), once)], once, len(m.cells))
}

// fill makes the matrix nearly all one letter.
func (d *stressDistribution) fill(m matrix, letter rune, alphabet []rune) {
	for i := range m.cells {
		m.cells[i] = letter
	}
	others := fewLetters(d.rng, alphabet)
	for range d.below(3 + min(len(m.cells)/4, 8)) {
		m.cells[d.below(len(m.cells))] = pick(d.rng, others...)
	}
}

// walls makes every other row or column a wall: whole, which leaves chambers, or
// with a gap at alternate ends, which leaves one long corridor.
func (d *stressDistribution) walls(m matrix, letters []rune, wall rune) {
	if open := slices.DeleteFunc(slices.Clone(letters), func(c rune) bool { return c == wall }); len(open) > 0 {
		letters = open
	}
	across, gaps := m.rows > m.cols || m.rows == m.cols && d.oneIn(2), d.oneIn(2)
	period := ifElse(gaps, 2, 2+d.below(3))
	for i := range m.cells {
		line, along, length := i%m.cols, i/m.cols, m.rows
		if across {
			line, along, length = along, line, m.cols
		}
		m.cells[i] = pick(d.rng, letters...)
		if line%period == period-1 && !(gaps && along == (1-line/2%2)*(length-1)) {
			m.cells[i] = wall
		}
	}
}

// slope makes the letters climb with the distance from one place, and returns
// that place and one near the top. Shortest distances give paths that
// part and meet again; those along a winding path fit a long one in a small grid.
func (d *stressDistribution) slope(m matrix, letters []rune) []int {
	start := pick(d.rng, 0, d.below(len(m.cells)), d.below(len(m.cells)))
	distances := d.distances(m, start, m.rows+m.cols < len(letters) || d.oneIn(2))
	heights := climb(d.rng, letters, slices.Max(distances)+1)
	for i, distance := range distances {
		m.cells[i] = heights[distance]
	}
	top := slices.Index(heights, slices.Max(heights)) + pick(d.rng, -1, 0, 0, 1, 1, 2, len(heights))
	places := []int{start, slices.Index(distances, min(max(top, 0), len(heights)-1))}
	for range pick(d.rng, 0, 0, 1, 2, len(m.cells)/12) {
		place := d.below(len(m.cells))
		m.cells[place] = pick(d.rng, letters[0], letters[len(letters)-1], pick(d.rng, letters...), m.cells[pick(d.rng, m.neighbours([]int{place}, place)...)])
	}
	if !d.oneIn(4) {
		return places
	}
	// Rolled over an edge, a path goes on only for a program whose edges wrap.
	down, right := d.below(m.rows), 0
	if d.oneIn(2) {
		down, right = 0, d.below(m.cols)
	}
	copy(m.cells, m.remap(m.rows, m.cols, func(y, x int) (int, int) { return (y + down) % m.rows, (x + right) % m.cols }).cells)
	for i, place := range places {
		places[i] = (place/m.cols+m.rows-down)%m.rows*m.cols + (place%m.cols+m.cols-right)%m.cols
	}
	return places
}

// distances searches the matrix from start: depth first where winding, else breadth first.
func (d *stressDistribution) distances(m matrix, start int, winding bool) []int {
	distances := slices.Repeat([]int{-1}, len(m.cells))
	distances[start] = 0
	var free []int
	for open := []int{start}; len(open) > 0; {
		at := ifElse(winding, len(open)-1, 0)
		free = slices.DeleteFunc(m.neighbours(free[:0], open[at]), func(place int) bool { return distances[place] >= 0 })
		switch {
		case len(free) > 0:
			next := pick(d.rng, free...)
			distances[next], open = distances[open[at]]+1, append(open, next)
		case winding:
			open = open[:at]
		default:
			open = open[1:]
		}
	}
	return distances
}
