package value

import (
	"slices"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/problem"
)

// The leaves of a value are its numbers, its bools and, as runes, the characters
// of its strings.

func countLeaves(v problem.Value) int {
	switch v := v.(type) {
	case string:
		return utf8.RuneCountInString(v)
	case []problem.Value:
		n := 0
		for _, item := range v {
			n += countLeaves(item)
		}
		return n
	}
	return 1
}

// mapLeaves returns v with each leaf replaced by what change gives for it.
func mapLeaves(v problem.Value, change func(leaf any) any) problem.Value {
	switch v := v.(type) {
	case string:
		letters := []rune(v)
		for i, c := range letters {
			letters[i] = change(c).(rune)
		}
		return string(letters)
	case []problem.Value:
		items := make([]problem.Value, len(v))
		for i, item := range v {
			items[i] = mapLeaves(item, change)
		}
		return items
	}
	return change(v)
}

func leavesOf(v problem.Value) []any {
	var leaves []any
	mapLeaves(v, func(leaf any) any {
		leaves = append(leaves, leaf)
		return leaf
	})
	return leaves
}

// withLeaves returns a value of the shape of v with these leaves.
func withLeaves(v problem.Value, leaves []any) problem.Value {
	next := -1
	return mapLeaves(v, func(any) any {
		next++
		return leaves[next]
	})
}

// with returns args with another value at i.
func with(args []problem.Value, i int, v problem.Value) []problem.Value {
	args = slices.Clone(args)
	args[i] = v
	return args
}

// repair mends what a change to one value did to the others: it brings integers
// back into their range, cuts what is too long, and sorts again. It returns nil
// where the values still fail Check.
func repair(params []problem.Param, args []problem.Value) []problem.Value {
	if Check(params, args) == nil {
		return args
	}
	s := scope{params, slices.Clone(args)}
	for i, p := range params {
		r, v := s.rules(p), s.args[i]
		if r.check(p.Type, v, 0) == nil {
			continue
		}
		items, isList := v.([]problem.Value)
		if isList && 0 <= r.length.hi && r.length.hi < int64(len(items)) {
			items = items[:r.length.hi]
			v = items
		}
		if leaf := Leaf(p.Type); p.Distinct && leaf == p.Type.Elem() && (leaf == problem.Int || leaf == problem.Long) && p.Range != nil {
			v = ranks(items, r.values.lo)
		} else if leaf == problem.Int || leaf == problem.Long {
			v = mapLeaves(v, func(n any) any { return min(max(n.(int64), r.values.lo), r.values.hi) })
		}
		if p.Sorted {
			v = slices.SortedStableFunc(slices.Values(v.([]problem.Value)), compare)
		}
		if r.check(p.Type, v, 0) != nil {
			return nil
		}
		s.args[i] = v
	}
	return s.args
}

// ranks numbers the items from lo in their order of size, which keeps a
// permutation one after some of it is gone.
func ranks(items []problem.Value, lo int64) []problem.Value {
	sorted := slices.SortedFunc(slices.Values(items), compare)
	ranked := make([]problem.Value, len(items))
	for i, item := range items {
		rank, _ := slices.BinarySearchFunc(sorted, item, compare)
		ranked[i] = lo + int64(rank)
	}
	return ranked
}
