package value

import (
	"fmt"
	"math"
)

var floatType = &definition{name: "float", aliases: []string{"double", "float64", "f64"}, shape: Shape{Kind: FloatShape}, bind: bindFloat}

type floatKind struct {
	scalar
	limit[float64]
}

func bindFloat(t Type, s site) kind {
	return &floatKind{scalar{t}, newLimit(s, "range", s.Range, -math.MaxFloat64, math.MaxFloat64)}
}

// IsFinite reports whether x is neither NaN nor infinite.
func IsFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func (k *floatKind) check(v Value) error {
	switch x := v.(float64); {
	case !IsFinite(x):
		return fmt.Errorf("is %v, which is not a finite number", x)
	case !k.holds(x):
		return k.outside(x)
	}
	return nil
}

func (k *floatKind) drawer(b *builder) drawFunc {
	lo, hi := k.lo, k.hi
	if k.span == nil {
		lo, hi = -defaultMagnitude, defaultMagnitude
	}
	if lo > hi {
		return noChoice
	}
	next := b.floats(lo, hi)
	return func() (Value, error) { return next(), nil }
}

func (k *floatKind) mapLeaves(v Value, change func(leaf) any) Value {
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
