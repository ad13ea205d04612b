package value

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/problem"
)

var tupleType = &definition{name: "tuple", aliases: []string{"pair"}, args: []string{"A", "B", "..."}, shape: Shape{Kind: TupleShape}, bind: func(t Type, s site) kind { return bindTuple(t, s) }}

// tupleKind is a fixed number of values, each with the constraints of the whole or its own.
type tupleKind struct {
	Type
	places []kind
	// names has what later places and messages call each place, if anything.
	names []string
	// dependent has the site of each place whose range names an earlier one. Its kind in
	// places cannot check or draw: place gives one that can.
	dependent []*site
}

func bindTuple(t Type, s site) *tupleKind {
	s.takes("fields")
	k := &tupleKind{Type: t, names: t.fields}
	if s.Fields != nil && t.fields == nil {
		k.names = each.Map(*s.Fields, func(field problem.Param) string { return field.Name })
	}
	for i, arg := range t.args {
		at := s
		if s.Fields != nil || s.Graph != nil {
			at.Param, at.outside = Place(s.Param, s.depth-s.outside, i), s.depth
			at.Name = s.Name + k.label(i)
		}
		if s.Fields != nil && slices.ContainsFunc(namesIn(endsOf((*s.Fields)[i].Range)...), func(name string) bool { return slices.Contains(k.names[:i], name) }) {
			k.dependent = append(k.dependent, make([]*site, len(t.args)-len(k.dependent))...)
			k.dependent[i] = new(at)
		}
		k.places = append(k.places, arg.bind(at))
	}
	return k
}

func (k *tupleKind) tuple() *tupleKind { return k }

func (k *tupleKind) isDependent(i int) bool { return k.dependent != nil && k.dependent[i] != nil }

// place returns the kind of a place, with the constraints that the items before it give.
func (k *tupleKind) place(i int, items []Value) kind {
	if !k.isDependent(i) {
		return k.places[i]
	}
	s, outer := *k.dependent[i], k.dependent[i].earlier
	s.earlier = func(name string) int64 {
		if at := slices.Index(k.names[:i], name); at >= 0 {
			return measure(items[at])
		} else if outer != nil {
			return outer(name)
		}
		return 0
	}
	return k.args[i].bind(s)
}

func (k *tupleKind) label(i int) string {
	if k.names != nil && k.names[i] != "" {
		return "." + k.names[i]
	}
	return "[" + strconv.Itoa(i) + "]"
}

// at says that err is about a place.
func (k *tupleKind) at(i int, err error) error {
	if err == nil {
		return nil
	}
	return Named(k.label(i), err)
}

func (k *tupleKind) read(from source) (Value, error) {
	items, err := from.list(&k.Type, func(i int, from source) (Value, error) {
		if i == len(k.places) {
			return nil, &mismatch{fmt.Sprintf("more than %d values", i), k.Article()}
		}
		v, err := k.places[i].read(from)
		return v, k.at(i, err)
	})
	if err == nil && len(items) < len(k.places) {
		err = k.miscounted(items)
	}
	return items, err
}

func (k *tupleKind) miscounted(items []Value) error {
	return &mismatch{fmt.Sprintf("a list of %d", len(items)), k.Article()}
}

// stdin puts the places on one line, where each is a word.
func (k *tupleKind) stdin() stdinForm {
	count := problem.Bound{Int: int64(len(k.places))}
	form := stdinForm{layout: oneLine, count: &problem.Span{Lo: count, Hi: count}, parse: func(word string) (Value, error) { return word, nil }}
	var places []stdinForm
	for _, place := range k.places {
		f := place.stdin()
		if places = append(places, f); f.layout != oneWord {
			return stdinForm{layout: noLayout}
		} else if f.text != nil && (form.text == nil || f.text.span != nil) {
			form.text = f.text
		}
	}
	form.gather = func(words []Value) (_ Value, err error) {
		if len(words) != len(places) {
			return nil, k.miscounted(words)
		}
		for i, word := range words {
			if words[i], err = places[i].parse(word.(string)); err != nil {
				return nil, k.at(i, err)
			}
		}
		return words, nil
	}
	return form
}

func (k *tupleKind) check(v Value) error {
	for i, item := range v.([]Value) {
		if err := k.place(i, v.([]Value)).check(item); err != nil {
			return k.at(i, err)
		} else if k.isDependent(i) && k.dependent[i].coverage != nil {
			k.coverEarlier(i, v.([]Value))
		}
	}
	return nil
}

// coverEarlier takes an earlier place to be at its bound where one step further would
// leave this one no value, as for l < r.
func (k *tupleKind) coverEarlier(i int, items []Value) {
	for j, place := range k.places[:i] {
		earlier, ok := place.(*integerKind)
		if !ok || earlier.seen == nil {
			continue
		}
		for step, end := range map[int64]*endCoverage[int64]{-1: &earlier.seen.lo, 1: &earlier.seen.hi} {
			if !end.reached {
				later, ok := k.place(i, with(items, j, items[j].(int64)+step)).(*integerKind)
				end.reached = ok && later.lo > later.hi
			}
		}
	}
}

func (k *tupleKind) drawer(b *builder) drawFunc {
	fill := k.filler(b, 0)
	return func() (Value, error) {
		if err := b.spend(len(k.places)); err != nil {
			return nil, err
		}
		items := make([]Value, len(k.places))
		return items, fill(items)
	}
}

// redraws is how often a tuple is drawn again where early places leave a later one no choice.
const redraws = 200

// filler returns what draws the places from the first on.
func (k *tupleKind) filler(b *builder, first int) func(items []Value) error {
	once := func(b *builder) func([]Value) error {
		drawers := make([]drawFunc, len(k.places))
		for i := first; i < len(drawers); i++ {
			drawers[i] = k.places[i].drawer(b)
		}
		return func(items []Value) (err error) {
			for i := first; i < len(items) && err == nil; i++ {
				if k.isDependent(i) {
					drawers[i] = k.place(i, items).drawer(b)
				}
				items[i], err = drawers[i]()
			}
			return err
		}
	}
	fill := once(b)
	if k.dependent == nil {
		return fill
	}
	// A pattern, such as all at the upper bound, would fail in the same way each time.
	plain := *b
	return func(items []Value) error {
		err := fill(items)
		for tries := 0; err == errNoChoice && tries < redraws; tries++ {
			plain.distribution = ifElse[distribution](tries%2 == 0, uniform{b.rng}, caseDistribution{uniform: uniform{b.rng}})
			err = once(&plain)(items)
		}
		return err
	}
}

func (k *tupleKind) size(choose chooser) (total float64) {
	for _, place := range k.places {
		total += place.size(choose) + 1
	}
	return total
}

func (k *tupleKind) extents() (all []extent) {
	for i, place := range k.places {
		all = append(all, inside(place, func(v Value, change func(Value) Value) Value {
			return with(v.([]Value), i, change(v.([]Value)[i]))
		})...)
	}
	return all
}

func (k *tupleKind) mapLeaves(v Value, change func(leaf) any) Value {
	items := slices.Clone(v.([]Value))
	for i, item := range items {
		items[i] = k.places[i].mapLeaves(item, change)
	}
	return items
}

func (k *tupleKind) repair(v Value) Value {
	items := slices.Clone(v.([]Value))
	for i, item := range items {
		items[i] = k.place(i, items).repair(item)
	}
	return items
}
