package value

import (
	"cmp"
	"errors"
	"math"
	"slices"
)

var stringType = &definition{name: "string", aliases: []string{"str"}, shape: Shape{Kind: StringShape}, bind: bindString}

type stringKind struct {
	scalar
	length   lengthLimit
	alphabet *alphabet
	isWord   bool
	pattern  *pattern
}

func bindString(t Type, s site) kind {
	s.takes("pattern")
	k := &stringKind{scalar{t}, s.length(), s.alphabet(), s.inWords, patternOf(patternKey{s.Pattern, s.Alphabet, s.inWords})}
	if k.pattern != nil && k.pattern.used != nil {
		k.alphabet.letters = k.pattern.used
	}
	return k
}

func (k *stringKind) stdin() stdinForm {
	return stdinForm{parse: k.parseWord, text: &k.length, mayBeBlank: k.length.span == nil || k.length.allowsZero()}
}

func (k *stringKind) check(v Value) error {
	if k.isWord && v == "" {
		return errors.New("is empty, which a word on stdin cannot be")
	}
	if err := k.alphabet.check(v.(string)); err != nil {
		return err
	}
	return cmp.Or(k.length.check(countLeaves(v), "character"), k.pattern.check(v.(string)))
}

func (k *stringKind) drawer(b *builder) drawFunc {
	if k.pattern != nil {
		return k.pattern.drawer(b, k)
	}
	next := b.text(k.alphabet.letters)
	return func() (Value, error) {
		n, err := k.length.draw(b, ifElse[int64](k.isWord && b.solver != nil, 1, 0), math.MaxInt64)
		if err = cmp.Or(err, b.spend(n/charactersPerValue)); err != nil {
			return nil, err
		}
		return string(next(n)), nil
	}
}

func (k *stringKind) size(choose chooser) float64 {
	return k.length.chosen(choose) / charactersPerValue
}

func (k *stringKind) extents() []extent {
	return []extent{{lengthLimit: &k.length, size: countLeaves, remove: func(v Value, from, to int) Value {
		return string(slices.Delete([]rune(v.(string)), from, to))
	}}}
}

func (k *stringKind) mapLeaves(v Value, change func(leaf) any) Value {
	return k.alphabet.mapLetters(v, change)
}

func (*stringKind) rearranged(v Value, r *rng) Value {
	return string(rearrange([]rune(v.(string)), r))
}
