package value

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/problem"
)

var listType = &definition{name: "list", arity: 1, shape: Shape{Kind: ListShape}, bind: bindList}

type listKind struct {
	Type
	name   string
	length lengthLimit
	elem   kind
	// outermost is set outside any other list, and flat for one of numbers or bools.
	outermost, flat  bool
	distinct, sorted bool
}

func bindList(t Type, s site) kind {
	s.takes("distinct")
	s.takes("sorted")
	k := &listKind{Type: t, name: s.Name, length: s.length(), outermost: s.depth == 0, distinct: s.Distinct, sorted: s.Sorted}
	s.depth, s.Distinct, s.Sorted = s.depth+1, false, false
	k.elem = t.args[0].bind(s)
	k.flat = k.elem.extents() == nil
	return k
}

func (k *listKind) readJSON(r *jsonReader) (problem.Value, error) {
	if !r.take('[') {
		return nil, r.unexpected(k.Article())
	}
	room := 0
	if k.flat {
		numbers, _, _ := strings.Cut(r.rest, "]")
		room = strings.Count(numbers, ",") + 1
	}
	items := make([]problem.Value, 0, room)
	for !r.take(']') {
		if len(items) > 0 && !r.take(',') {
			return nil, r.unexpected(`"," or "]"`)
		}
		item, err := k.elem.readJSON(r)
		if err != nil {
			return nil, atIndex(len(items), err)
		}
		items = append(items, item)
	}
	return items, nil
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
		form.parse = func(line string) (problem.Value, error) { return convertItems(fields(line), elem.parse) }
	}
	return form
}

func (k *listKind) fromTOML(v any) (problem.Value, error) {
	if items, ok := v.([]any); ok {
		return convertItems(items, k.elem.fromTOML)
	}
	return nil, k.badTOML(v)
}

func (k *listKind) fromWire(item any, r *wireReader) (problem.Value, error) {
	if count, ok := item.(listItem); ok {
		return r.list(k.elem, uint64(count))
	}
	return nil, k.badItem(item)
}

func (k *listKind) check(v problem.Value) error {
	items := v.([]problem.Value)
	if err := k.length.check(len(items), "element"); err != nil {
		return err
	}
	for i, item := range items {
		if err := k.elem.check(item); err != nil {
			return atIndex(i, err)
		}
	}
	for i := 1; k.sorted && i < len(items); i++ {
		if k.elem.compare(items[i-1], items[i]) > 0 {
			return atIndex(i, fmt.Errorf("is %s after %s, but the list is sorted", brief(items[i]), brief(items[i-1])))
		}
	}
	if k.distinct {
		seen := make(map[problem.Value]int, len(items))
		for i, item := range items {
			if first, ok := seen[mapKey(item)]; ok {
				return atIndex(i, fmt.Errorf("is %s, as is %s[%d], but the list is distinct", brief(item), k.name, first))
			}
			seen[mapKey(item)] = i
		}
	}
	return nil
}

// mapKey returns a key that equal values share.
func mapKey(v problem.Value) problem.Value {
	if _, ok := v.([]problem.Value); ok {
		return string(EncodeJSON(v))
	}
	return v
}

func (k *listKind) compare(a, b problem.Value) int {
	return slices.CompareFunc(a.([]problem.Value), b.([]problem.Value), k.elem.compare)
}

func (k *listKind) drawer(b *builder) drawFunc {
	next, longest := k.elem.drawer(b), int64(math.MaxInt64)
	numbered, isNumbered := k.elem.(enumerable)
	if isNumbered {
		if lo, hi := numbered.numbers(); lo > hi {
			longest = 0
		} else if k.distinct && uint64(hi-lo) < math.MaxInt64 {
			longest = hi - lo + 1
		}
	}
	return func() (problem.Value, error) {
		n, err := k.length.draw(b, 0, longest)
		if err = cmp.Or(err, b.spend(n)); err != nil {
			return nil, err
		}
		items := make([]problem.Value, n)
		for i := range items {
			if items[i], err = next(); err != nil {
				return nil, err
			}
		}
		if k.distinct && isNumbered {
			renumberRepeats(items, numbered, b.rng)
		} else if k.distinct {
			if items, err = k.redrawRepeats(items, b.rng); err != nil {
				return nil, err
			}
		}
		if b.arrange(items, k.elem.compare); k.sorted {
			slices.SortStableFunc(items, k.elem.compare)
		}
		return items, nil
	}
}

// renumberRepeats replaces each repeat with an unused value, taken from a shuffle
// of the whole range that is carried out only as far as needed.
func renumberRepeats(items []problem.Value, elem enumerable, r *rng) {
	next, hi := elem.numbers()
	used, moved := make(map[problem.Value]bool, len(items)), map[int64]int64{}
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
func (k *listKind) redrawRepeats(items []problem.Value, r *rng) ([]problem.Value, error) {
	b := &builder{distribution: uniform{r}, rng: r}
	next, used, tries := k.elem.drawer(b), make(map[problem.Value]bool, len(items)), 20*len(items)+200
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

func (k *listKind) drawSize(choose func(lo, hi int64) int64) float64 {
	return k.length.chosen(choose) * (1 + k.elem.drawSize(choose))
}

func countItems(list problem.Value) int { return len(list.([]problem.Value)) }

func (k *listKind) extents() []extent {
	all := []extent{{span: k.length.span, size: countItems, remove: func(v problem.Value, from, to int) problem.Value {
		return slices.Delete(slices.Clone(v.([]problem.Value)), from, to)
	}}}
	for _, inner := range k.elem.extents() {
		e := inner
		e.within = func(v problem.Value, change func(problem.Value) problem.Value) problem.Value {
			return mapItems(v, func(item problem.Value) problem.Value { return inner.edit(item, change) })
		}
		all = append(all, e)
	}
	return all
}

func (k *listKind) mapLeaves(v problem.Value, change func(leaf) any) problem.Value {
	return mapItems(v, func(item problem.Value) problem.Value { return k.elem.mapLeaves(item, change) })
}

func (k *listKind) repair(v problem.Value) problem.Value {
	items := v.([]problem.Value)
	if k.outermost && 0 <= k.length.hi && k.length.hi < int64(len(items)) {
		items = items[:k.length.hi]
	}
	if integer, ok := k.elem.(*integerKind); ok && k.distinct && integer.span != nil {
		items = integer.ranks(items)
	} else {
		items = mapItems(items, k.elem.repair)
	}
	if k.sorted {
		slices.SortStableFunc(items, k.elem.compare)
	}
	return items
}

func (*listKind) rearranged(v problem.Value, r *rng) problem.Value {
	return rearrange(slices.Clone(v.([]problem.Value)), r)
}
