package value

import (
	"slices"

	"github.com/gavel/gavel/judge/problem"
)

// mutate makes one small change that keeps args valid, where it can find one.
func mutate(params []problem.Param, args []problem.Value, d *dice) []problem.Value {
	for tries := 0; tries < 10 && len(params) > 0; tries++ {
		i := d.below(len(params))
		var next []problem.Value
		switch kind := d.below(8); {
		case kind == 0:
			next = cutOne(params, args, d)
		case kind < 4 && params[i].Type == problem.Grid:
			next = with(args, i, reshape(boardOf(args[i].([]problem.Value)), d).value())
		default:
			next = with(args, i, changeLeaf(params[i], args[i], d))
		}
		if next = repair(params, next); next != nil && compare(next, args) != 0 {
			return next
		}
	}
	return args
}

func cutOne(params []problem.Param, args []problem.Value, d *dice) []problem.Value {
	if axes := axesOf(params, args); len(axes) > 0 {
		if a := pick(d, axes...); a.size > 0 {
			from := d.below(a.size)
			return a.without(from, from+1, d.oneIn(2))
		}
	}
	return args
}

// reshape turns, mirrors or rolls a board, or doubles one of its rows.
func reshape(b board, d *dice) board {
	if len(b.cells) == 0 {
		return b
	}
	row, turned := d.below(b.rows), d.oneIn(2)
	if turned {
		b = b.transposed()
		row = d.below(b.rows)
	}
	switch d.below(4) {
	case 0:
		return pickIf(turned, b, b.transposed())
	case 1:
		b = b.remap(b.rows, b.cols, func(y, x int) (int, int) { return b.rows - 1 - y, x })
	case 2:
		b = b.remap(b.rows, b.cols, func(y, x int) (int, int) { return (y + row) % b.rows, x })
	case 3:
		b = b.remap(b.rows+1, b.cols, func(y, x int) (int, int) { return pickIf(y > row, y-1, y), x })
	}
	return pickIf(turned, b.transposed(), b)
}

// changeLeaf swaps two leaves, copies one, or moves one or all its equals a little.
func changeLeaf(p problem.Param, v problem.Value, d *dice) problem.Value {
	leaves := leavesOf(v)
	if len(leaves) == 0 {
		return v
	}
	i, j := d.below(len(leaves)), d.below(len(leaves))
	if once := []rune(p.Once); len(once) > 0 && d.oneIn(3) {
		i = max(0, slices.Index(leaves, any(pick(d, once...))))
	}
	old, moved := leaves[i], nudge(p, leaves[i], d)
	switch d.below(6) {
	case 0, 1:
		leaves[i], leaves[j] = leaves[j], leaves[i]
	case 2:
		leaves[i] = leaves[j]
	case 3:
		for at, leaf := range leaves {
			leaves[at] = pickIf(leaf == old, moved, leaf)
		}
	default:
		leaves[i] = moved
	}
	return withLeaves(v, leaves)
}

func nudge(p problem.Param, leaf any, d *dice) any {
	switch v := leaf.(type) {
	case int64:
		return pick(d, v+1, v-1, -v, 0, v*2, v/2)
	case float64:
		return pick(d, v+1, v-1, v/2, 0-v)
	case rune:
		letters := plainLetters(p)
		if len(letters) == 0 {
			return v
		}
		kind := pick(d, kinds(letters)...)
		beside := letters[min(max(slices.Index(letters, v)+pick(d, -1, 1), 0), len(letters)-1)]
		return pick(d, beside, beside, kind[0], kind[len(kind)-1], pick(d, kind...))
	}
	return leaf == false
}
