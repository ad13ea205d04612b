package value

import (
	"fmt"
	"math"
	"slices"
)

var (
	intType  = &definition{name: "int", aliases: []string{"integer", "int32", "i32"}, shape: Shape{Kind: IntShape}, bind: bindInteger}
	longType = &definition{name: "long", aliases: []string{"int64", "i64", "longlong"}, shape: Shape{Kind: LongShape}, bind: bindInteger}
)

// integerKind is an int or a long.
type integerKind struct {
	scalar
	limit[int64]
	// alone is set outside any list or sequence of calls.
	alone, isLength bool
	window          *window
}

func bindInteger(t Type, s site) kind {
	l := newLimit[int64](s, "range", s.Range, math.MinInt64, math.MaxInt64)
	return &integerKind{scalar{t}, l, s.depth == 0 && !s.inCall, s.isLength, s.window}
}

func (t *Type) checkWidth(n int64) error {
	if int64(int32(n)) != n && t.is(IntShape) {
		return fmt.Errorf("%d does not fit in an int, which has 32 bits (a long has 64)", n)
	}
	return nil
}

func (k *integerKind) check(v Value) error {
	n := v.(int64)
	if !k.holds(n) {
		return k.outside(n)
	}
	return k.checkWidth(n)
}

func (k *integerKind) numbers() (lo, hi int64) {
	lo, hi = k.window.clamp(k.declared())
	return max(lo, k.lo), min(hi, k.hi)
}

func (k *integerKind) declared() (lo, hi int64) {
	switch {
	case k.span == nil && k.isLength:
		return 1, defaultLength
	case k.span == nil:
		return -defaultMagnitude, defaultMagnitude
	case k.is(IntShape):
		return max(k.lo, math.MinInt32), min(k.hi, math.MaxInt32)
	}
	return k.lo, k.hi
}

func (*integerKind) numbered(n int64) Value { return n }

func (k *integerKind) drawer(b *builder) drawFunc {
	lo, hi := k.numbers()
	switch {
	case lo > hi:
		return noChoice
	case k.isLength && hi >= 0:
		return func() (Value, error) { return b.length(max(0, lo), hi), nil }
	}
	next := b.integers(lo, hi, k.alone)
	return func() (Value, error) { return next(), nil }
}

func (k *integerKind) mapLeaves(v Value, change func(leaf) any) Value {
	return change(leaf{k, v})
}

func (k *integerKind) repair(v Value) Value { return k.clamp(v.(int64)) }

// ranks numbers the items from first in their order of size, which keeps
// a permutation one after some of it is gone.
func ranks(items []Value, first int64) []Value {
	sorted := slices.SortedFunc(slices.Values(items), compare)
	return mapItems(items, func(item Value) Value {
		rank, _ := slices.BinarySearchFunc(sorted, item, compare)
		return first + int64(rank)
	})
}

func (k *integerKind) simpler(v any, n int) (all []any) {
	for gap := v.(int64) - k.clamp(0); gap != 0 && len(all) < n; gap /= 2 {
		all = append(all, v.(int64)-gap)
	}
	return all
}

func (*integerKind) nudge(v any, r *rng) any {
	n := v.(int64)
	return pick(r, n+1, n-1, -n, 0, n*2, n/2)
}
