package value

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/problem"
)

var floatType = &definition{name: "float", aliases: []string{"double", "float64", "f64"}, shape: Shape{Kind: FloatShape}, bind: bindFloat}

type floatKind struct {
	scalar
	limit[float64]
}

func bindFloat(t Type, s site) kind {
	return &floatKind{scalar{t}, newLimit(s, "range", s.Range, -math.MaxFloat64, math.MaxFloat64)}
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func (k *floatKind) parse(word string) (problem.Value, error) {
	// ParseFloat also takes words such as "inf", and hexadecimal.
	if x, err := strconv.ParseFloat(word, 64); err == nil && !strings.ContainsAny(word, "nNxX_") {
		return x, nil
	}
	return nil, k.badWord(word)
}

func (k *floatKind) readJSON(r *jsonReader) (problem.Value, error) {
	return r.word(&k.Type, func(word string) (problem.Value, error) {
		if word == `"NaN"` || word == `"Infinity"` || word == `"-Infinity"` {
			return strconv.ParseFloat(word[1:len(word)-1], 64)
		}
		return k.parse(word)
	})
}

func (k *floatKind) stdin() stdinForm { return stdinForm{parse: k.parse} }

func (k *floatKind) fromTOML(v any) (problem.Value, error) {
	if n, ok := v.(int64); ok {
		return float64(n), nil
	}
	return as[float64](v, k.badTOML)
}

func (k *floatKind) fromWire(item any, _ *wireReader) (problem.Value, error) {
	if n, ok := item.(int64); ok {
		return float64(n), nil
	}
	if x, ok := item.(float64); ok && !isFinite(x) {
		return nil, &resultError{got: fmt.Sprint(x), want: "a finite float"}
	}
	return as[float64](item, k.badItem)
}

func (k *floatKind) check(v problem.Value) error {
	switch x := v.(float64); {
	case !isFinite(x):
		return fmt.Errorf("is %v, which is not a finite number", x)
	case !k.holds(x):
		return k.outside(x)
	}
	return nil
}

func (*floatKind) compare(a, b problem.Value) int { return cmp.Compare(a.(float64), b.(float64)) }

func (k *floatKind) drawer(b *builder) drawFunc {
	lo, hi := k.lo, k.hi
	if k.span == nil {
		lo, hi = -defaultMagnitude, defaultMagnitude
	}
	if lo > hi {
		return noChoice
	}
	next := b.floats(lo, hi)
	return func() (problem.Value, error) { return next(), nil }
}

func (k *floatKind) mapLeaves(v problem.Value, change func(leaf) any) problem.Value {
	return change(leaf{k, v})
}

func (k *floatKind) simpler(v any, _ int) (all []any) {
	x := v.(float64)
	for _, y := range []float64{k.clamp(0), math.Trunc(x / 1024), math.Trunc(x / 2), math.Trunc(x), math.Trunc(x*10) / 10, math.Trunc(x*1000) / 1000} {
		if math.Abs(y) < math.Abs(x) && k.holds(y) {
			all = append(all, ifElse(y == 0, 0, y)) // never -0
		}
	}
	return all
}

func (*floatKind) nudge(v any, r *rng) any {
	x := v.(float64)
	return pick(r, x+1, x-1, x/2, 0-x)
}
