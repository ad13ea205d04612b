package value

import "slices"

// An axis is a direction in which an input can be cut: the elements of a list,
// the columns of a grid, or all that one int parameter counts, together.
type axis struct {
	size int
	// without returns the arguments less the positions from up to to. With renumber,
	// integers that may be positions on the axis follow what they pointed at.
	without func(from, to int, renumber bool) []Value
	// numbered says that there are such integers.
	numbered bool
}

// extent is one length inside a parameter.
type extent struct {
	*lengthLimit
	// depth counts the lists around the values that have the length.
	depth int
	// characters says that it counts those, and not values.
	characters bool
	size       func(Value) int
	remove     func(v Value, from, to int) Value
}

// fixedBy returns the parameter that the extent must equal, if any.
func (e extent) fixedBy() string {
	if !fixed(e.span) {
		return ""
	}
	return e.span.Lo.Param
}

// edit applies a change to each of the values that have the length.
func (e extent) edit(v Value, change func(Value) Value) Value {
	if e.depth == 0 {
		return change(v)
	}
	e.depth--
	return mapItems(v, func(item Value) Value { return e.edit(item, change) })
}

// cut removes the positions from up to to, as far as v has them.
func (e extent) cut(v Value, from, to int) Value {
	size := e.size(v)
	return e.remove(v, min(from, size), min(to, size))
}

// maxInnerAxes is the number of inner lists or strings that are each cut alone.
const maxInnerAxes = 12

func (s *Schema) axes(args []Value) []axis {
	var axes []axis
	for i, p := range s.params {
		if n, ok := args[i].(int64); ok && n > 0 && n <= maxValues*charactersPerValue {
			if a, counts := s.countedAxis(args, i); counts {
				axes = append(axes, a)
			}
		}
		for _, e := range p.kind.extents() {
			if !fixed(e.span) {
				axes = append(axes, freeAxes(e, args, i)...)
			}
		}
	}
	return append(axes, s.pairedAxes(args)...)
}

// pairedAxes returns an axis for each free string or list and the next that is as long.
// A failure may need them equal, or alike at each position.
func (s *Schema) pairedAxes(args []Value) []axis {
	var axes []axis
	lastOfSize := map[int]int{}
	for i, p := range s.params {
		if _, ok := p.kind.(sequence); !ok || fixed(p.kind.extents()[0].span) {
			continue
		}
		outer := p.kind.extents()[0]
		size := outer.size(args[i])
		if other, ok := lastOfSize[size]; ok && size > 0 {
			axes = append(axes, axis{size: size, without: func(from, to int, _ bool) []Value {
				next := with(args, other, s.params[other].kind.extents()[0].cut(args[other], from, to))
				return with(next, i, outer.cut(args[i], from, to))
			}})
		}
		lastOfSize[size] = i
	}
	return axes
}

// freeAxes returns an axis that cuts every value that has the extent at once,
// and where there are a few such values one for each.
func freeAxes(e extent, args []Value, i int) []axis {
	var sizes []int
	e.edit(args[i], func(v Value) Value {
		sizes = append(sizes, e.size(v))
		return v
	})
	only := func(which, size int) axis {
		return axis{size: size, without: func(from, to int, _ bool) []Value {
			at := -1
			return with(args, i, e.edit(args[i], func(v Value) Value {
				if at++; which >= 0 && at != which {
					return v
				}
				return e.cut(v, from, to)
			}))
		}}
	}
	if len(sizes) == 0 {
		return nil
	}
	axes := []axis{only(-1, slices.Max(sizes))}
	for which := 0; 1 < len(sizes) && len(sizes) <= maxInnerAxes && which < len(sizes); which++ {
		axes = append(axes, only(which, sizes[which]))
	}
	return axes
}

// countedAxis returns the axis of all that parameter n counts or numbers, and
// false where it is just a number.
func (s *Schema) countedAxis(args []Value, n int) (axis, bool) {
	name, size := s.params[n].Name, args[n].(int64)
	numbers := func(p param) bool {
		return p.Range != nil && p.Range.Hi.Param == name && p.typ.Shape().Innermost() != FloatShape
	}
	counts := func(p param) bool {
		return slices.ContainsFunc(p.kind.extents(), func(e extent) bool { return e.fixedBy() == name })
	}
	a := axis{size: int(size), numbered: slices.ContainsFunc(s.params, numbers)}
	a.without = func(from, to int, renumber bool) []Value {
		next := with(args, n, size-int64(to-from))
		for i, p := range s.params {
			for _, e := range p.kind.extents() {
				if e.fixedBy() == name {
					next[i] = e.edit(next[i], func(v Value) Value { return e.cut(v, from, to) })
				}
			}
			if renumber && numbers(p) {
				next[i] = p.kind.mapLeaves(next[i], func(l leaf) any {
					k := l.value.(int64)
					return min(k, max(int64(from), k-int64(to-from)))
				})
			}
		}
		return next
	}
	return a, a.numbered || slices.ContainsFunc(s.params, counts)
}
