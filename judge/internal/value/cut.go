package value

import (
	"math"
	"slices"

	"github.com/gavel/gavel/judge/problem"
)

// An axis is a direction in which an input can be cut: the elements of a list,
// the columns of a grid, or all that one int parameter counts, together.
type axis struct {
	size    int
	targets []target
	// counter is the parameter that holds the size or has it as its length, or -1.
	counter int
	// numbered lists the parameters whose integers may be positions on the axis, and
	// graphs those whose nodes are.
	numbered, graphs []int
	// dropsEdges has a node take its edges with it, where the graph may fall apart.
	dropsEdges bool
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
	before, args := args, slices.Clone(args)
	if a.counter >= 0 && s.params[a.counter].typ.isInteger() {
		args[a.counter] = int64(a.size - (to - from))
	}
	// stretch returns the part to remove of what a bound with arithmetic counts.
	stretch := func(b problem.Bound) (int, int) {
		if b.Expr == "" {
			return from, to
		}
		old, now := s.site(0, before), s.site(0, args)
		left := min(max(0, now.value(b)), math.MaxInt32)
		gone := max(0, min(old.value(b), math.MaxInt32)-left)
		start := min(int64(from)*gone/int64(to-from), left)
		return int(start), int(start + gone)
	}
	for _, t := range a.targets {
		at, from, to := -1, from, to
		if fixed(t.span) {
			from, to = stretch(t.span.Lo)
		}
		args[t.param] = t.edit(args[t.param], func(v Value) Value {
			if at++; t.only >= 0 && at != t.only {
				return v
			}
			size := t.size(v)
			return t.remove(v, min(from, size), min(to, size))
		})
	}
	var nodes nodeCut
	for _, i := range a.graphs {
		g := s.params[i].kind.(*graphKind)
		from, to := stretch(g.Nodes)
		own := nodeCut{from: g.First + int64(from), to: g.First + int64(to)}
		// Pairs of nodes of an earlier graph, such as queries, follow those nodes.
		if free := !isConnected(g.Graph); free && nodes.merged != nil && own.from == nodes.from && own.to == nodes.to {
			own = nodes
		} else if !free || !a.dropsEdges {
			own.contract(args[i].([]Value))
		}
		args[i], nodes = g.without(args[i].([]Value), own), own
	}
	// A graph decides how many edges it loses.
	for i, p := range s.params {
		if p.Graph != nil {
			args = s.recounted(args, i, args[i])
		}
	}
	for _, i := range ifElse(renumber, a.numbered, nil) {
		args[i] = s.params[i].kind.mapLeaves(args[i], func(l leaf) any {
			if k, ok := l.kind.(*integerKind); !ok || k.span == nil || !mentions(k.span.Hi, s.params[a.counter].Name) {
				return l.value
			} else if node, ok := nodes.follow(l.value.(int64)); ok && a.graphs != nil {
				return node
			}
			k := l.value.(int64)
			return min(k, max(int64(from), k-int64(to-from)))
		})
	}
	return args
}

// recounted is like with, and also sets the parameters that give the lengths of the value.
// The nodes of a graph stay as they are.
func (s *Schema) recounted(args []Value, i int, v Value) []Value {
	args = with(args, i, v)
	for _, e := range s.params[i].kind.extents() {
		name, g := e.fixedBy(), s.params[i].Graph
		if e.within == nil && name != "" && (g == nil || !mentions(g.Nodes, name)) {
			args[s.index(name)] = int64(e.size(v))
		}
	}
	return args
}

// maxInnerAxes is the number of inner lists or strings that are each cut alone.
const maxInnerAxes = 12

func (s *Schema) axes(args []Value) []axis {
	var axes []axis
	for i, p := range s.params {
		if n, ok := args[i].(int64); ok && n > 0 && n <= maxValues*charactersPerValue {
			axes = append(axes, s.countedAxes(i, int(n), nil)...)
		} else if p.named && p.typ.HasLen() && !fixed(p.Len) {
			axes = append(axes, s.countedAxes(i, int(measure(args[i])), []target{{p.kind.extents()[0], i, -1}})...)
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

// countedAxes returns the axes of all that a parameter counts or numbers, which is
// nothing where it is just a number.
func (s *Schema) countedAxes(counter, size int, own []target) []axis {
	a, name, mayDrop := axis{size: size, counter: counter, targets: own}, s.params[counter].Name, false
	for i, p := range s.params {
		extents := p.kind.extents()
		if p.Graph != nil && mentions(p.Graph.Nodes, name) {
			a.graphs, extents, mayDrop = append(a.graphs, i), extents[1:], mayDrop || !isConnected(p.Graph)
		} else if p.shape.Has(IntShape, LongShape) && slices.ContainsFunc(append([]problem.Param{p.Param}, fieldsOf(p.Param)...), func(part problem.Param) bool {
			return part.Range != nil && mentions(part.Range.Hi, name)
		}) {
			a.numbered = append(a.numbered, i)
		}
		for _, e := range extents {
			if fixed(e.span) && mentions(e.span.Lo, name) {
				a.targets = append(a.targets, target{e, i, -1})
			}
		}
	}
	if a.targets == nil && a.numbered == nil && a.graphs == nil {
		return nil
	}
	dropping := a
	dropping.dropsEdges = true
	return ifElse(mayDrop, []axis{dropping, a}, []axis{a})
}
