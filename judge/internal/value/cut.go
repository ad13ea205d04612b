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
	span   *problem.Span
	size   func(problem.Value) int
	remove func(v problem.Value, from, to int) problem.Value
	// within applies a change to each of the values that have the length. It is nil
	// where that is the whole value.
	within func(v problem.Value, change func(problem.Value) problem.Value) problem.Value
}

// fixedBy returns the parameter that the extent must equal, if any.
func (e extent) fixedBy() string {
	if !fixed(e.span) {
		return ""
	}
	return e.span.Lo.Param
}

func (e extent) edit(v problem.Value, change func(problem.Value) problem.Value) problem.Value {
	if e.within == nil {
		return change(v)
	}
	return e.within(v, change)
}

// cut removes the positions from up to to, as far as v has them.
func (e extent) cut(v problem.Value, from, to int) problem.Value {
	size := e.size(v)
	return e.remove(v, min(from, size), min(to, size))
}

// maxInnerAxes is the number of inner lists or strings that are each cut alone.
const maxInnerAxes = 12

func (s *Schema) axes(args []problem.Value) []axis {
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
func (s *Schema) pairedAxes(args []problem.Value) []axis {
	var axes []axis
	lastOfSize := map[int]int{}
	for i, p := range s.params {
		if _, ok := p.kind.(sequence); !ok || fixed(p.kind.extents()[0].span) {
			continue
		}
		outer := p.kind.extents()[0]
		size := outer.size(args[i])
		if other, ok := lastOfSize[size]; ok && size > 0 {
			axes = append(axes, axis{size: size, without: func(from, to int, _ bool) []problem.Value {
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
func freeAxes(e extent, args []problem.Value, i int) []axis {
	var sizes []int
	e.edit(args[i], func(v problem.Value) problem.Value {
		sizes = append(sizes, e.size(v))
		return v
	})
	only := func(which, size int) axis {
		return axis{size: size, without: func(from, to int, _ bool) []problem.Value {
			at := -1
			return with(args, i, e.edit(args[i], func(v problem.Value) problem.Value {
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
func (s *Schema) countedAxis(args []problem.Value, n int) (axis, bool) {
	name, size := s.params[n].Name, args[n].(int64)
	numbers := func(p param) bool {
		return p.Range != nil && p.Range.Hi.Param == name && p.typ.Shape().Innermost() != FloatShape
	}
	counts := func(p param) bool {
		return slices.ContainsFunc(p.kind.extents(), func(e extent) bool { return e.fixedBy() == name })
	}
	a := axis{size: int(size), numbered: slices.ContainsFunc(s.params, numbers)}
	a.without = func(from, to int, renumber bool) []problem.Value {
		next := with(args, n, size-int64(to-from))
		for i, p := range s.params {
			for _, e := range p.kind.extents() {
				if e.fixedBy() == name {
					next[i] = e.edit(next[i], func(v problem.Value) problem.Value { return e.cut(v, from, to) })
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
