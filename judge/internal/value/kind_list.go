package value

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

var (
	listType = &definition{name: "list", aliases: []string{"array", "vector"}, args: []string{"T"}, shape: Shape{Kind: ListShape}, bind: bindList}
	// A linked list differs from a list only for a driver.
	linkedType = &definition{name: "linked", aliases: []string{"listnode", "linkedlist"}, args: []string{"T"}, shape: Shape{Kind: LinkedShape}, bind: bindList}
)

type listKind struct {
	Type
	name   string
	length lengthLimit
	elem   kind
	// outermost is set outside any other list.
	outermost, distinct, sorted bool
	// permutation says that the items are the integers from first on.
	permutation bool
	first       int64
}

func bindList(t Type, s site) kind {
	s.takes("distinct")
	s.takes("sorted")
	if s.Graph != nil && t.holdsEdges() {
		return bindGraph(t, s)
	}
	k := newList(t, s, t.args[0])
	if t.args[0].isInteger() && s.depth == s.outside {
		s.takes("permutation")
		k.permutation, k.first = s.Permutation, 1
	}
	if k.permutation && s.Range != nil {
		k.first = s.value(s.Range.Lo)
	}
	k.distinct, k.sorted = s.Distinct || k.permutation, s.Sorted
	return k
}

func newList(t Type, s site, elem Type) *listKind {
	k := &listKind{Type: t, name: s.Name, length: s.length(), outermost: s.depth == s.outside}
	s.depth, s.Distinct, s.Sorted, s.window = s.depth+1, false, false, nil
	k.elem = elem.bind(s)
	return k
}

func (k *listKind) read(from source) (Value, error) {
	if (k.is(LinkedShape) || k.is(TreeShape)) && from.null(&k.Type) {
		return []Value{}, nil
	}
	return from.list(&k.Type, func(i int, from source) (Value, error) {
		v, err := k.elem.read(from)
		return v, atIndex(i, err)
	})
}

// stdin puts words on one line, and such lines one below the other.
func (k *listKind) stdin() stdinForm {
	elem := k.elem.stdin()
	form := stdinForm{layout: noLayout, count: k.length.span, text: elem.text}
	switch elem.layout {
	case oneWord:
		form.layout, form.parse, form.mayBeBlank = oneLine, elem.parse, k.length.span == nil || k.length.allowsZero()
	case oneLine:
		form.layout, form.mayBeBlank = manyLines, elem.count != nil && elem.mayBeBlank
		form.parse = func(line string) (Value, error) { return elem.parseWords(fields(line)) }
	}
	return form
}

func (k *listKind) check(v Value) error {
	return k.checkItems(v.([]Value), "element", func(i int) int { return i })
}

// checkItems takes the index under which its errors name each item.
func (k *listKind) checkItems(items []Value, unit string, index func(int) int) error {
	if err := k.length.check(len(items), unit); err != nil {
		return err
	}
	for i, item := range items {
		if err := k.elem.check(item); err != nil {
			return atIndex(index(i), err)
		} else if k.permutation && (item.(int64) < k.first || uint64(item.(int64)-k.first) >= uint64(len(items))) {
			return atIndex(index(i), fmt.Errorf("is %d, but %s must be a permutation of %d to %d", item, k.name, k.first, k.first+int64(len(items))-1))
		}
	}
	noun := ifElse(k.is(TreeShape), "tree", "list")
	for i := 1; k.sorted && i < len(items); i++ {
		if compare(items[i-1], items[i]) > 0 {
			return atIndex(index(i), fmt.Errorf("is %s after %s, but the %s must be sorted", k.args[0].brief(items[i]), k.args[0].brief(items[i-1]), noun))
		}
	}
	if k.distinct {
		seen := make(map[Value]int, len(items))
		for i, item := range items {
			if first, ok := seen[mapKey(item)]; ok {
				return atIndex(index(i), fmt.Errorf("is %s, as is %s[%d], but no value may repeat", k.args[0].brief(item), k.name, index(first)))
			}
			seen[mapKey(item)] = i
		}
	}
	return nil
}

// mapKey returns a key that equal values share.
func mapKey(v Value) Value {
	if _, ok := v.([]Value); ok {
		return string(EncodeJSON(v))
	}
	return v
}

func (k *listKind) drawer(b *builder) drawFunc {
	next, longest := k.elem.drawer(b), int64(math.MaxInt64)
	numbered, isNumbered := k.elem.(enumerable)
	if isNumbered {
		if lo, hi := numbered.numbers(); lo > hi {
			longest = 0
		} else if k.permutation && k.elem.(*integerKind).span == nil {
			longest = math.MaxInt32
		} else if k.distinct && uint64(hi-lo) < math.MaxInt64 {
			longest = hi - lo + 1
		}
	}
	return func() (Value, error) {
		n, err := k.length.draw(b, 0, longest)
		if err = cmp.Or(err, b.spend(n)); err != nil {
			return nil, err
		}
		if k.permutation {
			return k.drawPermutation(b, n), nil
		}
		items := make([]Value, n)
		for i := range items {
			if items[i], err = next(); err != nil {
				return nil, err
			}
		}
		if k.distinct && isNumbered {
			renumberRepeats(items, numbered, b.rng)
		} else if k.distinct {
			if items, err = k.redrawRepeats(items, b.rng, b.solver); err != nil {
				return nil, err
			}
		}
		if b.arrange(items); k.sorted {
			slices.SortStableFunc(items, compare)
		}
		return items, nil
	}
}

// drawPermutation gives the largest cases in turn: any order, one long cycle, ascending,
// descending, and ascending but for a few swaps.
func (k *listKind) drawPermutation(b *builder, n int) []Value {
	items := make([]Value, n)
	for i := range items {
		items[i] = k.first + int64(i)
	}
	switch shape := b.shape(8); {
	case k.sorted || n == 0 || shape == 2:
	case shape == 1:
		return append(items[1:], items[0])
	case shape == 3:
		slices.Reverse(items)
	case shape == 4:
		for range 1 + b.rng.below(3) {
			i, j := b.rng.below(n), b.rng.below(n)
			items[i], items[j] = items[j], items[i]
		}
	default:
		shuffle(b.rng, items)
	}
	return items
}

// renumberRepeats replaces each repeat with an unused value, taken from a shuffle
// of the whole range that is carried out only as far as needed.
func renumberRepeats(items []Value, elem enumerable, r *rng) {
	next, hi := elem.numbers()
	used, moved := make(map[Value]bool, len(items)), map[int64]int64{}
	at := func(i int64) int64 {
		n, ok := moved[i]
		return ifElse(ok, n, i)
	}
	for i := range items {
		for ; used[items[i]]; next++ {
			j := r.between(next, hi)
			items[i], moved[j] = elem.numbered(at(j)), at(next)
		}
		used[items[i]] = true
	}
}

// redrawRepeats draws repeats again with no bias, and where it runs out of new
// values makes do with a shorter list.
func (k *listKind) redrawRepeats(items []Value, r *rng, solver *solver) ([]Value, error) {
	b := &builder{distribution: uniform{r}, rng: r, solver: solver}
	next, used, tries := k.elem.drawer(b), make(map[Value]bool, len(items)), 20*len(items)+200
	for i := range items {
		for ; used[mapKey(items[i])]; tries-- {
			if tries == 0 && int64(i) >= k.length.lo {
				return items[:i], nil
			}
			var err error
			b.room = maxValues
			if items[i], err = next(); err != nil || tries == 0 {
				return nil, errNoChoice
			}
		}
		used[mapKey(items[i])] = true
	}
	return items, nil
}

func (k *listKind) size(choose chooser) float64 {
	return k.length.chosen(choose) * (k.elem.size(choose) + 1)
}

func countItems(list Value) int { return len(list.([]Value)) }

func (k *listKind) extents() []extent {
	all := []extent{{lengthLimit: &k.length, size: countItems, remove: func(v Value, from, to int) Value {
		return slices.Delete(slices.Clone(v.([]Value)), from, to)
	}}}
	return append(all, inside(k.elem, func(v Value, change func(Value) Value) Value { return mapItems(v, change) })...)
}

func (k *listKind) mapLeaves(v Value, change func(leaf) any) Value {
	return mapItems(v, func(item Value) Value { return k.elem.mapLeaves(item, change) })
}

func (k *listKind) repair(v Value) Value {
	items := v.([]Value)
	if k.outermost && 0 <= k.length.hi && k.length.hi < int64(len(items)) {
		items = items[:k.length.hi]
	}
	if k.permutation {
		items = ranks(items, k.first)
	} else if integer, ok := k.elem.(*integerKind); ok && k.distinct && integer.span != nil {
		items = ranks(items, integer.lo)
	} else {
		items = mapItems(items, k.elem.repair)
	}
	if k.sorted {
		slices.SortStableFunc(items, compare)
	}
	return items
}

func (*listKind) rearranged(v Value, r *rng) Value {
	return rearrange(slices.Clone(v.([]Value)), r)
}
