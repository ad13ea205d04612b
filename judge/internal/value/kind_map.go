package value

import (
	"fmt"
)

var mapType = &definition{name: "map", aliases: []string{"dict", "hashmap"}, args: []string{"K", "V"}, shape: Shape{Kind: MapShape}, refuse: refuseKey, bind: bindMap}

func refuseKey(args []Type) error {
	if key := args[0]; !key.isInteger() && !key.is(BigIntShape) && !key.is(StringShape) && !key.is(CharShape) {
		return fmt.Errorf("the key of a map is a string, a char or an integer, not %s", key.Article())
	}
	return nil
}

// mapKind is a set of entries, each a tuple of a key and its value.
type mapKind struct {
	*setKind
	keys, values kind
}

func bindMap(t Type, s site) kind {
	entries := newList(t, s, Type{def: tupleType, args: t.args})
	places := entries.elem.(*tupleKind).places
	return &mapKind{&setKind{entries, func(entry Value) Value { return entry.([]Value)[0] }}, places[0], places[1]}
}

func atKey(key Value, err error) error {
	if err == nil {
		return nil
	}
	return Named("["+brief(key)+"]", err)
}

func (k *mapKind) read(from source) (_ Value, err error) {
	entries := []Value{}
	if keyed, ok := from.(tableSource); ok {
		err = keyed.table(&k.Type, func(word string, from source) error {
			key, err := k.args[0].parseWord(word)
			if err != nil {
				return fmt.Errorf("as a key: %w", err)
			}
			v, err := k.values.read(from)
			entries = append(entries, []Value{key, v})
			return atKey(key, err)
		})
	} else {
		entries, err = from.list(&k.Type, k.readEntry)
	}
	if err != nil {
		return nil, err
	}
	return k.gather(entries)
}

// readEntry reads a key and its value as a list of two.
func (k *mapKind) readEntry(_ int, from source) (Value, error) {
	var key Value
	entry, err := from.list(&k.Type, func(i int, from source) (v Value, err error) {
		if i > 0 {
			v, err = k.values.read(from)
			return v, atKey(key, err)
		}
		key, err = k.keys.read(from)
		if wrong, ok := err.(*mismatch); ok {
			wrong.got += " as a key"
		}
		return key, err
	})
	if err == nil && len(entry) != 2 {
		err = &mismatch{"a list", k.Article()}
	}
	return entry, err
}

func (k *mapKind) check(v Value) error {
	if err := k.length.check(countItems(v), "key"); err != nil {
		return err
	}
	for _, entry := range v.([]Value) {
		key := k.key(entry)
		if err := k.keys.check(key); err != nil {
			return fmt.Errorf("has the key %s, which %w", brief(key), err)
		}
		if err := k.values.check(entry.([]Value)[1]); err != nil {
			return atKey(key, err)
		}
	}
	return k.checkOrder(v.([]Value))
}

func (k *mapKind) drawer(b *builder) drawFunc {
	nextKeys, nextValue := k.drawKeys(b, k.keys), k.values.drawer(b)
	return func() (Value, error) {
		keys, err := nextKeys()
		if err != nil {
			return nil, err
		}
		return convertItems(keys.([]Value), func(key Value) (Value, error) {
			v, err := nextValue()
			return []Value{key, v}, err
		})
	}
}
