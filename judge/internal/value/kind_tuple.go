package value

import (
	"fmt"
	"slices"

	"github.com/gavel/gavel/judge/problem"
)

var tupleType = &definition{name: "tuple", aliases: []string{"pair"}, args: []string{"A", "B", "..."}, shape: Shape{Kind: TupleShape}, bind: func(t Type, s site) kind { return bindTuple(t, s) }}

// tupleKind is a fixed number of values, each with the constraints of the whole.
type tupleKind struct {
	Type
	places []kind
}

func bindTuple(t Type, s site) *tupleKind {
	k := &tupleKind{Type: t}
	for _, arg := range t.args {
		k.places = append(k.places, arg.bind(s))
	}
	return k
}

// at says that err is about a place.
func (k *tupleKind) at(i int, err error) error {
	if err != nil && k.fields != nil {
		return Named("."+k.fields[i], err)
	}
	return atIndex(i, err)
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
		if err := k.places[i].check(item); err != nil {
			return k.at(i, err)
		}
	}
	return nil
}

func (k *tupleKind) drawer(b *builder) drawFunc {
	var drawers []drawFunc
	for _, place := range k.places {
		drawers = append(drawers, place.drawer(b))
	}
	return func() (Value, error) {
		if err := b.spend(len(drawers)); err != nil {
			return nil, err
		}
		items := make([]Value, len(drawers))
		for i, next := range drawers {
			var err error
			if items[i], err = next(); err != nil {
				return nil, err
			}
		}
		return items, nil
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
	return k.mapPlaces(v, func(place kind, item Value) Value { return place.mapLeaves(item, change) })
}

func (k *tupleKind) repair(v Value) Value { return k.mapPlaces(v, kind.repair) }

func (k *tupleKind) mapPlaces(v Value, change func(kind, Value) Value) Value {
	items := slices.Clone(v.([]Value))
	for i, item := range items {
		items[i] = change(k.places[i], item)
	}
	return items
}
