package value

import (
	"slices"

	"github.com/gavel/gavel/judge/problem"
)

// An axis is a direction in which an input can be cut: the elements of a list,
// the columns of a grid, or all that one int parameter counts, together.
type axis struct {
	size int
	// without returns the arguments less the positions from up to to. With renumber,
	// integers that may be positions on the axis follow what they pointed at.
	without func(from, to int, renumber bool) []problem.Value
	// numbered says that there are such integers.
	numbered bool
}

// extent is one length inside a parameter.
type extent struct {
	span *problem.Span
	// depth counts the lists around it.
	depth   int
	columns bool
}

func extentsOf(p problem.Param) []extent {
	var all []extent
	spans := []*problem.Span{p.Len, p.ItemLen}
	for t, depth := p.Type, 0; t != ""; t, depth = t.Elem(), depth+1 {
		if t == problem.Grid {
			return append(all, extent{p.Rows, depth, false}, extent{p.Cols, depth, true})
		}
		if spans = append(spans, nil); t == problem.String || IsList(t) {
			all = append(all, extent{spans[depth], depth, false})
		}
	}
	return all
}

// fixedBy returns the parameter that the extent must equal, if any.
func (e extent) fixedBy() string {
	if e.span == nil || e.span.Lo != e.span.Hi {
		return ""
	}
	return e.span.Lo.Param
}

// edit returns v with change applied to each value inside depth lists.
func edit(v problem.Value, depth int, change func(problem.Value) problem.Value) problem.Value {
	if depth == 0 {
		return change(v)
	}
	items := slices.Clone(v.([]problem.Value))
	for i, item := range items {
		items[i] = edit(item, depth-1, change)
	}
	return items
}

func (e extent) size(v problem.Value) int {
	if e.columns {
		return boardOf(v.([]problem.Value)).cols
	}
	if items, ok := v.([]problem.Value); ok {
		return len(items)
	}
	return countLeaves(v)
}

// cut removes the positions from up to to, as far as v has them.
func (e extent) cut(p problem.Param, v problem.Value, from, to int) problem.Value {
	from, to = min(from, e.size(v)), min(to, e.size(v))
	if s, ok := v.(string); ok {
		return string(slices.Delete([]rune(s), from, to))
	}
	items := v.([]problem.Value)
	switch {
	case e.columns:
		return boardOf(items).transposed().withoutRows(from, to, []rune(p.Once)).transposed().value()
	case p.Once != "" && e.depth == len(extentsOf(p))-2:
		return boardOf(items).withoutRows(from, to, []rune(p.Once)).value()
	}
	return slices.Delete(slices.Clone(items), from, to)
}

// mostInnerAxes is the number of inner lists or strings that are each cut alone.
const mostInnerAxes = 12

func axesOf(params []problem.Param, args []problem.Value) []axis {
	var axes []axis
	for i, p := range params {
		if n, ok := args[i].(int64); ok && n > 0 && n <= maxValues*charactersPerValue {
			if a, counts := countedAxis(params, args, i); counts {
				axes = append(axes, a)
			}
		}
		for _, e := range extentsOf(p) {
			if e.span == nil || e.span.Lo != e.span.Hi {
				axes = append(axes, freeAxes(p, e, args, i)...)
			}
		}
	}
	return append(axes, twinAxes(params, args)...)
}

// twinAxes returns an axis for each free string or list and the next that is as long.
// A failure may need them equal, or alike at each position.
func twinAxes(params []problem.Param, args []problem.Value) []axis {
	var axes []axis
	var outer extent
	lastOfSize := map[int]int{}
	for i, p := range params {
		if _, fixed := Count(p); fixed || p.Type != problem.String && !IsList(p.Type) {
			continue
		}
		size := outer.size(args[i])
		if twin, ok := lastOfSize[size]; ok && size > 0 {
			axes = append(axes, axis{size: size, without: func(from, to int, _ bool) []problem.Value {
				next := with(args, twin, outer.cut(params[twin], args[twin], from, to))
				return with(next, i, outer.cut(p, args[i], from, to))
			}})
		}
		lastOfSize[size] = i
	}
	return axes
}

// freeAxes returns an axis that cuts every value at the extent's depth at once,
// and where there are a few such values one for each.
func freeAxes(p problem.Param, e extent, args []problem.Value, i int) []axis {
	var sizes []int
	edit(args[i], e.depth, func(v problem.Value) problem.Value {
		sizes = append(sizes, e.size(v))
		return v
	})
	only := func(which, size int) axis {
		return axis{size: size, without: func(from, to int, _ bool) []problem.Value {
			at := -1
			return with(args, i, edit(args[i], e.depth, func(v problem.Value) problem.Value {
				if at++; which >= 0 && at != which {
					return v
				}
				return e.cut(p, v, from, to)
			}))
		}}
	}
	if len(sizes) == 0 {
		return nil
	}
	axes := []axis{only(-1, slices.Max(sizes))}
	for which := 0; 1 < len(sizes) && len(sizes) <= mostInnerAxes && which < len(sizes); which++ {
		axes = append(axes, only(which, sizes[which]))
	}
	return axes
}

// countedAxis returns the axis of all that parameter n counts or numbers, and
// false where it is just a number.
func countedAxis(params []problem.Param, args []problem.Value, n int) (axis, bool) {
	name, size := params[n].Name, args[n].(int64)
	numbers := func(p problem.Param) bool {
		return p.Range != nil && p.Range.Hi.Param == name && Leaf(p.Type) != problem.Float
	}
	counts := func(p problem.Param) bool {
		return slices.ContainsFunc(extentsOf(p), func(e extent) bool { return e.fixedBy() == name })
	}
	a := axis{size: int(size), numbered: slices.ContainsFunc(params, numbers)}
	a.without = func(from, to int, renumber bool) []problem.Value {
		next := with(args, n, size-int64(to-from))
		for i, p := range params {
			for _, e := range extentsOf(p) {
				if e.fixedBy() == name {
					next[i] = edit(next[i], e.depth, func(v problem.Value) problem.Value { return e.cut(p, v, from, to) })
				}
			}
			if renumber && numbers(p) {
				next[i] = mapLeaves(next[i], func(k any) any { return min(k.(int64), max(int64(from), k.(int64)-int64(to-from))) })
			}
		}
		return next
	}
	return a, a.numbered || slices.ContainsFunc(params, counts)
}
