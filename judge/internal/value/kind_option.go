package value

import (
	"errors"
	"fmt"
)

var (
	optionType = &definition{shape: Shape{Kind: OptionShape}, refuse: refuseOption, bind: bindOption}
	voidType   = &definition{name: "void", shape: Shape{Kind: VoidShape}, bind: func(t Type, _ site) kind { return &optionKind{t, &boolKind{scalar{t}}} }}
)

func refuseOption(args []Type) error {
	switch t := args[0]; {
	case t.is(OptionShape):
		return errors.New("a type has one ? at most")
	case t.is(LinkedShape) || t.is(TreeShape):
		return fmt.Errorf("%s needs no ?, since an empty one is null already", t)
	}
	return nil
}

// optionKind is a value or null. Void is an option that no value fits.
type optionKind struct {
	// of is the type of elem.
	of   Type
	elem kind
}

func bindOption(t Type, s site) kind { return &optionKind{t.args[0], t.args[0].bind(s)} }

func (k *optionKind) read(from source) (Value, error) {
	if from.null(&k.of) {
		return nil, nil
	}
	return k.elem.read(from)
}

// stdin has the word null, which a text could not be told from.
func (k *optionKind) stdin() stdinForm {
	elem := k.elem.stdin()
	if elem.layout != oneWord || elem.text != nil {
		return stdinForm{layout: noLayout}
	}
	return stdinForm{parse: func(word string) (Value, error) {
		if word == "null" {
			return nil, nil
		}
		return elem.parse(word)
	}}
}

func (k *optionKind) check(v Value) error {
	if v == nil {
		return nil
	}
	return k.elem.check(v)
}

func (k *optionKind) drawer(b *builder) drawFunc {
	next, rarity := k.elem.drawer(b), pick(b.rng, 2, 4, 8)
	return func() (Value, error) {
		if b.rng.oneIn(rarity) {
			return nil, nil
		}
		return next()
	}
}

func (k *optionKind) size(choose chooser) float64 { return k.elem.size(choose) }

// extents counts the value itself as one element, so that a cut makes it null.
func (k *optionKind) extents() []extent {
	presence := extent{
		lengthLimit: new(lengthLimit),
		size:        func(v Value) int { return ifElse(v == nil, 0, 1) },
		remove:      func(v Value, from, to int) Value { return ifElse(from < to, nil, v) },
	}
	return append([]extent{presence}, inside(k.elem, unlessNull)...)
}

func (k *optionKind) mapLeaves(v Value, change func(leaf) any) Value {
	return unlessNull(v, func(v Value) Value { return k.elem.mapLeaves(v, change) })
}

func (k *optionKind) repair(v Value) Value { return unlessNull(v, k.elem.repair) }

func unlessNull(v Value, change func(Value) Value) Value {
	if v == nil {
		return nil
	}
	return change(v)
}
