package value

import "slices"

// An axis is a direction in which an input can be cut: the elements of a list,
// the columns of a grid, or all that one int parameter counts, together.
type axis struct {
	size    int
	targets []target
	// counter is the parameter that holds the size, or -1.
	counter int
	// numbered lists the parameters whose integers may be positions on the axis.
	numbered []int
}

// target is an extent of one parameter.
type target struct {
	extent
	param int
	// only picks one of the values that have the extent, and -1 all of them.
	only int
}

// extent is one length inside a parameter.
type extent struct {
	*lengthLimit
	// within leads from the parameter to the values that have the length. Nil is the
	// parameter itself.
	within editor
	size   func(Value) int
	remove func(v Value, from, to int) Value
}

// An editor returns v with a change made to some of the values inside it.
type editor func(v Value, change func(Value) Value) Value

// inside returns the extents of a kind as those of the kind around it.
func inside(k kind, step editor) []extent {
	all := k.extents()
	for i, e := range all {
		all[i].within = func(v Value, change func(Value) Value) Value {
			return step(v, func(inner Value) Value { return e.edit(inner, change) })
		}
	}
	return all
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
	if e.within == nil {
		return change(v)
	}
	return e.within(v, change)
}

// cut returns the arguments less the positions from up to to, as far as each value
// has them. With renumber, integers that may be positions follow what they pointed at.
func (s *Schema) cut(args []Value, a axis, from, to int, renumber bool) []Value {
	args = slices.Clone(args)
	if a.counter >= 0 {
		args[a.counter] = int64(a.size - (to - from))
	}
	for _, t := range a.targets {
		at := -1
		args[t.param] = t.edit(args[t.param], func(v Value) Value {
			if at++; t.only >= 0 && at != t.only {
				return v
			}
			size := t.size(v)
			return t.remove(v, min(from, size), min(to, size))
		})
	}
	for _, i := range ifElse(renumber, a.numbered, nil) {
		args[i] = s.params[i].kind.mapLeaves(args[i], func(l leaf) any {
			if k, ok := l.value.(int64); ok {
				return min(k, max(int64(from), k-int64(to-from)))
			}
			return l.value
		})
	}
	return args
}

// maxInnerAxes is the number of inner lists or strings that are each cut alone.
const maxInnerAxes = 12

func (s *Schema) axes(args []Value) []axis {
	var axes []axis
	for i, p := range s.params {
		if n, ok := args[i].(int64); ok && n > 0 && n <= maxValues*charactersPerValue {
			if a := s.countedAxis(i, int(n)); a.targets != nil || a.numbered != nil {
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
	lastOfSize := map[int]target{}
	for i, p := range s.params {
		if _, ok := p.kind.(sequence); !ok || fixed(p.kind.extents()[0].span) {
			continue
		}
		outer := target{p.kind.extents()[0], i, -1}
		size := outer.size(args[i])
		if other, ok := lastOfSize[size]; ok && size > 0 {
			axes = append(axes, axis{size: size, targets: []target{other, outer}, counter: -1})
		}
		lastOfSize[size] = outer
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
	if len(sizes) == 0 {
		return nil
	}
	axes := []axis{{size: slices.Max(sizes), targets: []target{{e, i, -1}}, counter: -1}}
	for only := 0; 1 < len(sizes) && len(sizes) <= maxInnerAxes && only < len(sizes); only++ {
		axes = append(axes, axis{size: sizes[only], targets: []target{{e, i, only}}, counter: -1})
	}
	return axes
}

// countedAxis returns the axis of all that a parameter counts or numbers, which is
// nothing where it is just a number.
func (s *Schema) countedAxis(counter, size int) axis {
	a, name := axis{size: size, counter: counter}, s.params[counter].Name
	for i, p := range s.params {
		for _, e := range p.kind.extents() {
			if e.fixedBy() == name {
				a.targets = append(a.targets, target{e, i, -1})
			}
		}
		if p.Range != nil && p.Range.Hi.Param == name && p.shape.Has(IntShape, LongShape) {
			a.numbered = append(a.numbered, i)
		}
	}
	return a
}
