package value

import (
	"errors"
	"slices"
)

var setType = &definition{name: "set", aliases: []string{"hashset"}, args: []string{"T"}, shape: Shape{Kind: SetShape}, bind: bindSet}

// setKind is a list that is kept ascending, with no key twice, so that equal sets are
// equal values.
type setKind struct {
	*listKind
	// key is the element itself, except in a map.
	key func(Value) Value
}

func bindSet(t Type, s site) kind {
	return &setKind{newList(t, s, t.args[0]), func(v Value) Value { return v }}
}

func (k *setKind) order(a, b Value) int { return compare(k.key(a), k.key(b)) }

func (k *setKind) read(from source) (Value, error) {
	items, err := k.listKind.read(from)
	if err != nil {
		return nil, err
	}
	return k.gather(items.([]Value))
}

func (k *setKind) gather(items []Value) (Value, error) {
	slices.SortFunc(items, k.order)
	for i := 1; i < len(items); i++ {
		if k.order(items[i-1], items[i]) == 0 {
			return nil, &mismatch{k.args[0].brief(k.key(items[i])) + " twice", k.Article()}
		}
	}
	return items, nil
}

func (k *setKind) stdin() stdinForm {
	form := k.listKind.stdin()
	form.gather = k.gather
	return form
}

// errUnordered is for a set that has just been changed, and needs repair.
var errUnordered = errors.New("is not in order")

func (k *setKind) checkOrder(items []Value) error {
	for i := 1; i < len(items); i++ {
		if k.order(items[i-1], items[i]) >= 0 {
			return errUnordered
		}
	}
	return nil
}

func (k *setKind) check(v Value) error {
	if err := k.listKind.check(v); err != nil {
		return err
	}
	return k.checkOrder(v.([]Value))
}

func (k *setKind) drawer(b *builder) drawFunc { return k.drawKeys(b, k.elem) }

func (k *setKind) drawKeys(b *builder, key kind) drawFunc {
	return (&listKind{length: k.length, elem: key, distinct: true, sorted: true}).drawer(b)
}

func (k *setKind) mapLeaves(v Value, change func(leaf) any) Value {
	return k.ordered(k.listKind.mapLeaves(v, change))
}

func (k *setKind) repair(v Value) Value { return k.ordered(k.listKind.repair(v)) }

func (k *setKind) ordered(v Value) Value {
	slices.SortStableFunc(v.([]Value), k.order)
	return slices.CompactFunc(v.([]Value), func(a, b Value) bool { return k.order(a, b) == 0 })
}
