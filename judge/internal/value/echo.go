package value

import (
	"slices"

	"github.com/gavel/gavel/judge/problem"
)

// echo makes one string or list a near copy of another of its type: equal, reversed,
// rotated, shuffled or a piece of it. Two draws would seldom be so related. It returns
// args where there are no two such parameters, or the copy would not be valid.
func echo(params []problem.Param, args []problem.Value, d *dice) []problem.Value {
	var pairs [][2]int
	for to, p := range params {
		for from := range to {
			if p.Type == params[from].Type && (p.Type == problem.String || IsList(p.Type)) {
				pairs = append(pairs, [2]int{from, to})
			}
		}
	}
	if len(pairs) == 0 {
		return args
	}
	pair := pick(d, pairs...)
	next, to := slices.Clone(args), params[pair[1]]
	switch v := args[pair[0]].(type) {
	case string:
		next[pair[1]] = string(rearranged([]rune(v), d))
	case []problem.Value:
		next[pair[1]] = rearranged(slices.Clone(v), d)
	}
	if length := (extent{span: to.Len}); length.fixedBy() != "" {
		next[indexOf(params, length.fixedBy())] = int64(length.size(next[pair[1]]))
	}
	if d.oneIn(4) {
		next[pair[1]] = changeLeaf(to, next[pair[1]], d)
	}
	if next = repair(params, next); next == nil {
		return args
	}
	return next
}

func rearranged[T any](items []T, d *dice) []T {
	cut := d.below(len(items) + 1)
	switch d.below(7) {
	case 0:
		slices.Reverse(items)
	case 1:
		shuffle(d, items)
	case 2:
		return append(items[cut:], items[:cut]...)
	case 3:
		return items[:cut]
	case 4:
		return items[cut:]
	case 5:
		return items[d.below(cut+1):cut]
	}
	return items
}
