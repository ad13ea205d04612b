package value

import (
	"errors"
	"math/bits"
	"slices"
)

var treeType = &definition{name: "bintree", aliases: []string{"tree", "treenode"}, args: []string{"T"}, shape: Shape{Kind: TreeShape}, refuse: refuseNullNode, bind: bindTree}

func refuseNullNode(args []Type) error {
	if t := args[0]; t.is(OptionShape) || t.is(LinkedShape) || t.is(TreeShape) {
		return errors.New("the values of a bintree cannot be null or empty nodes, which would stand for a missing one")
	}
	return nil
}

// treeKind is a binary tree. Its constraints are those of the list of its values from
// left to right, so a sorted one is a search tree.
type treeKind struct {
	values *listKind
	// slots is the list that it is written as.
	slots *listKind
}

func bindTree(t Type, s site) kind {
	values := bindList(t, s).(*listKind)
	return &treeKind{values, &listKind{Type: t, elem: &optionKind{t.args[0], values.elem}}}
}

func (k *treeKind) read(from source) (Value, error) {
	if r, ok := from.(*wireReader); ok {
		return r.tree(&k.slots.Type, k.slots.elem)
	}
	slots, err := k.slots.read(from)
	if err != nil {
		return nil, err
	}
	return gatherTree(slots.([]Value))
}

func gatherTree(slots []Value) (Value, error) {
	slots = withoutLastNulls(slots)
	end := 1
	for i, v := range slots {
		if v != nil && i >= end {
			return nil, atIndex(i, errors.New("has no parent: in level order only a node has children, and a null has none"))
		} else if v != nil {
			end += 2
		}
	}
	return slots, nil
}

func (k *treeKind) stdin() stdinForm {
	form := k.slots.stdin()
	if form.layout != oneLine {
		return stdinForm{layout: noLayout}
	}
	form.gather = gatherTree
	return form
}

func (k *treeKind) check(v Value) error {
	slots := v.([]Value)
	if !k.values.sorted && !k.values.distinct {
		if err := k.values.length.check(countNodes(v), "node"); err != nil {
			return err
		}
		for i, slot := range slots {
			if err := k.slots.elem.check(slot); err != nil {
				return atIndex(i, err)
			}
		}
		return nil
	}
	values, places, _ := leftToRight(slots)
	return k.values.checkItems(values, "node", func(i int) int { return places[i] })
}

func countNodes(tree Value) (n int) {
	for _, slot := range tree.([]Value) {
		n += ifElse(slot == nil, 0, 1)
	}
	return n
}

// drawer gives the values a shape: most often a random one, or else a balanced tree,
// a path to either side, or a zigzag.
func (k *treeKind) drawer(b *builder) drawFunc {
	next := k.values.drawer(b)
	return func() (Value, error) {
		values, err := next()
		if err != nil {
			return nil, err
		}
		depths, shape := make([]int, countItems(values)), b.rng.below(10)
		for i := range depths {
			switch shape {
			case 0, 1:
				depths[i] = -bits.TrailingZeros(uint(i + 1))
			case 2:
				depths[i] = i
			case 3:
				depths[i] = -i
			case 4:
				depths[i] = min(i, len(depths)-1-i)
			default:
				depths[i] = b.rng.below(1 << 30)
			}
		}
		return treeByDepths(values.([]Value), depths), nil
	}
}

func (k *treeKind) size(choose chooser) float64 { return k.values.size(choose) }

// extents cuts from left to right, since there every subtree is one stretch.
func (k *treeKind) extents() []extent {
	nodes := extent{lengthLimit: &k.values.length, size: countNodes, remove: func(v Value, from, to int) Value {
		values, _, depths := leftToRight(v.([]Value))
		return treeByDepths(slices.Delete(values, from, to), slices.Delete(depths, from, to))
	}}
	return append([]extent{nodes}, inside(k.values.elem, func(v Value, change func(Value) Value) Value {
		return mapItems(v, func(slot Value) Value { return unlessNull(slot, change) })
	})...)
}

func (k *treeKind) mapLeaves(v Value, change func(leaf) any) Value {
	return k.slots.mapLeaves(v, change)
}

func (k *treeKind) repair(v Value) Value {
	values, _, depths := leftToRight(v.([]Value))
	values = k.values.repair(values).([]Value)
	return treeByDepths(values, depths[:len(values)])
}

// rearranged keeps or mirrors the shape, and then perhaps loses one side.
func (*treeKind) rearranged(v Value, r *rng) Value {
	values, _, depths := leftToRight(v.([]Value))
	if r.oneIn(3) {
		slices.Reverse(values)
		slices.Reverse(depths)
	}
	n := ifElse(r.oneIn(3), max(0, slices.Index(depths, 0)), len(values))
	return treeByDepths(values[:n], depths[:n])
}
