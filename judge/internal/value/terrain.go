package value

import "slices"

func (t *probeTaste) grid(rows, cols int, alphabet []rune, once int) ([]rune, []int) {
	b := board{rows, cols, make([]rune, rows*cols)}
	if len(b.cells) == 0 {
		return nil, nil
	}
	all := kinds(alphabet)
	slices.SortStableFunc(all, func(a, b []rune) int { return len(b) - len(a) })
	var places []int
	if t.oneIn(3) || t.turn > 0 && t.turn%4 != 0 {
		places = []int{0, len(b.cells) - 1}
	}
	// One range with room for all of it may be heights, where only a slope shows anything.
	heights := len(all) == 1 && len(b.cells) >= len(alphabet)
	switch pattern := t.pattern(t.dice, 12); {
	case t.turn > 0 && pattern%2 == 0:
		kind := all[pattern/2%len(all)]
		t.fill(b, kind[pickIf(pattern/2 < len(all), 0, t.below(len(kind)))], alphabet)
	case pattern == 1 || heights && t.turn == 0 && pattern > 4:
		places = t.slope(b, all[0])
	case pattern == 3:
		t.walls(b, few(t.dice, alphabet), pick(t.dice, all...)[0])
	case pattern == 0:
		t.fill(b, pick(t.dice, pick(t.dice, all...)...), alphabet)
	case pattern == 5:
		copy(b.cells, t.evenTaste.text(alphabet)(len(b.cells)))
	default:
		copy(b.cells, t.evenTaste.text(few(t.dice, alphabet))(len(b.cells)))
	}
	if t.oneIn(5) {
		slices.Reverse(places)
	}
	places = slices.Compact(places)
	return b.cells, scatter(t.dice, places[:min(len(places), once)], once, len(b.cells))
}

// fill makes the board nearly all one letter.
func (t *probeTaste) fill(b board, letter rune, alphabet []rune) {
	for i := range b.cells {
		b.cells[i] = letter
	}
	others := few(t.dice, alphabet)
	for range t.below(3 + min(len(b.cells)/4, 8)) {
		b.cells[t.below(len(b.cells))] = pick(t.dice, others...)
	}
}

// walls makes every other row or column a wall: whole, which leaves chambers, or
// with a gap at alternate ends, which leaves one long corridor.
func (t *probeTaste) walls(b board, letters []rune, wall rune) {
	if open := slices.DeleteFunc(slices.Clone(letters), func(c rune) bool { return c == wall }); len(open) > 0 {
		letters = open
	}
	across, gaps := b.rows > b.cols || b.rows == b.cols && t.oneIn(2), t.oneIn(2)
	period := pickIf(gaps, 2, 2+t.below(3))
	for i := range b.cells {
		line, along, length := i%b.cols, i/b.cols, b.rows
		if across {
			line, along, length = along, line, b.cols
		}
		b.cells[i] = pick(t.dice, letters...)
		if line%period == period-1 && !(gaps && along == (1-line/2%2)*(length-1)) {
			b.cells[i] = wall
		}
	}
}

// slope makes the letters climb with the distance from one place, and returns
// that place and one near the top. Distances as the crow flies give trails that
// part and meet again; those along a winding path fit a long one in a small grid.
func (t *probeTaste) slope(b board, letters []rune) []int {
	start := pick(t.dice, 0, t.below(len(b.cells)), t.below(len(b.cells)))
	distances := t.distances(b, start, b.rows+b.cols < len(letters) || t.oneIn(2))
	heights := climb(t.dice, letters, slices.Max(distances)+1)
	for i, distance := range distances {
		b.cells[i] = heights[distance]
	}
	top := slices.Index(heights, slices.Max(heights)) + pick(t.dice, -1, 0, 0, 1, 1, 2, len(heights))
	places := []int{start, slices.Index(distances, min(max(top, 0), len(heights)-1))}
	for range pick(t.dice, 0, 0, 1, 2, len(b.cells)/12) {
		place := t.below(len(b.cells))
		b.cells[place] = pick(t.dice, letters[0], letters[len(letters)-1], pick(t.dice, letters...), b.cells[pick(t.dice, b.neighbours([]int{place}, place)...)])
	}
	if !t.oneIn(4) {
		return places
	}
	// Rolled over an edge, a trail goes on only for a program whose edges wrap.
	down, right := t.below(b.rows), 0
	if t.oneIn(2) {
		down, right = 0, t.below(b.cols)
	}
	copy(b.cells, b.remap(b.rows, b.cols, func(y, x int) (int, int) { return (y + down) % b.rows, (x + right) % b.cols }).cells)
	for i, place := range places {
		places[i] = (place/b.cols+b.rows-down)%b.rows*b.cols + (place%b.cols+b.cols-right)%b.cols
	}
	return places
}

// distances searches the board from start: depth first where winding, else breadth first.
func (t *probeTaste) distances(b board, start int, winding bool) []int {
	distances := slices.Repeat([]int{-1}, len(b.cells))
	distances[start] = 0
	var free []int
	for open := []int{start}; len(open) > 0; {
		at := pickIf(winding, len(open)-1, 0)
		free = slices.DeleteFunc(b.neighbours(free[:0], open[at]), func(place int) bool { return distances[place] >= 0 })
		switch {
		case len(free) > 0:
			next := pick(t.dice, free...)
			distances[next], open = distances[open[at]]+1, append(open, next)
		case winding:
			open = open[:at]
		default:
			open = open[1:]
		}
	}
	return distances
}
