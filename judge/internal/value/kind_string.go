package value

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/problem"
)

var stringType = &definition{name: "string", aliases: []string{"str", "char"}, shape: Shape{Kind: StringShape}, bind: bindString}

type stringKind struct {
	scalar
	length   lengthLimit
	alphabet *alphabet
}

func bindString(t Type, s site) kind { return &stringKind{scalar{t}, s.length(), s.alphabet()} }

func parseString(s string) (problem.Value, error) { return s, nil }

func (k *stringKind) stdin() stdinForm {
	return stdinForm{parse: parseString, text: &k.length, mayBeBlank: k.length.span == nil || k.length.allowsZero()}
}

func (*stringKind) readJSON(r *jsonReader) (problem.Value, error) { return r.text("a string") }
func (k *stringKind) fromTOML(v any) (problem.Value, error)       { return as[string](v, k.badTOML) }

func (k *stringKind) fromWire(item any, _ *wireReader) (problem.Value, error) {
	return as[string](item, k.badItem)
}

func (k *stringKind) check(v problem.Value) error {
	if err := k.alphabet.check(v.(string)); err != nil {
		return err
	}
	return k.length.check(countLeaves(v), "character")
}

func (*stringKind) compare(a, b problem.Value) int { return strings.Compare(a.(string), b.(string)) }

func (k *stringKind) drawer(b *builder) drawFunc {
	next := b.text(k.alphabet.letters)
	return func() (problem.Value, error) {
		n, err := k.length.draw(b, 0, math.MaxInt64)
		if err = cmp.Or(err, b.spend(n/charactersPerValue)); err != nil {
			return nil, err
		}
		return string(next(n)), nil
	}
}

func (k *stringKind) drawSize(choose func(lo, hi int64) int64) float64 {
	return k.length.chosen(choose) / charactersPerValue
}

func (k *stringKind) extents() []extent {
	return []extent{{span: k.length.span, size: countLeaves, remove: func(v problem.Value, from, to int) problem.Value {
		return string(slices.Delete([]rune(v.(string)), from, to))
	}}}
}

func (k *stringKind) mapLeaves(v problem.Value, change func(leaf) any) problem.Value {
	return k.alphabet.mapLetters(v, change)
}

func (*stringKind) rearranged(v problem.Value, r *rng) problem.Value {
	return string(rearrange([]rune(v.(string)), r))
}
