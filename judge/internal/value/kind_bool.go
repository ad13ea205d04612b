package value

import (
	"fmt"

	"github.com/gavel/gavel/judge/problem"
)

var boolType = &definition{name: "bool", aliases: []string{"boolean"}, shape: Shape{Kind: BoolShape}, bind: bindBool}

type boolKind struct{ scalar }

func bindBool(t Type, _ site) kind { return &boolKind{scalar{t}} }

func parseBool(word string) (problem.Value, error) {
	if word != "true" && word != "false" {
		return nil, fmt.Errorf("expected true or false, found %s", Quote(word))
	}
	return word == "true", nil
}

func (k *boolKind) readJSON(r *jsonReader) (problem.Value, error) { return r.word(&k.Type, parseBool) }
func (*boolKind) stdin() stdinForm                                { return stdinForm{parse: parseBool} }
func (k *boolKind) fromTOML(v any) (problem.Value, error)         { return as[bool](v, k.badTOML) }

func (k *boolKind) fromWire(item any, _ *wireReader) (problem.Value, error) {
	return as[bool](item, k.badItem)
}

func (*boolKind) check(problem.Value) error { return nil }
func (*boolKind) compare(a, b problem.Value) int {
	return ifElse(a == true, 1, 0) - ifElse(b == true, 1, 0)
}
func (*boolKind) numbers() (lo, hi int64)        { return 0, 1 }
func (*boolKind) numbered(n int64) problem.Value { return n == 1 }

func (*boolKind) drawer(b *builder) drawFunc {
	next := b.integers(0, 1, false)
	return func() (problem.Value, error) { return next() == 1, nil }
}

func (k *boolKind) mapLeaves(v problem.Value, change func(leaf) any) problem.Value {
	return change(leaf{k, v})
}

func (*boolKind) simpler(v any, _ int) []any { return ifElse(v == true, []any{false}, nil) }
func (*boolKind) nudge(v any, _ *rng) any    { return v == false }
