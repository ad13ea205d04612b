package value

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/gavel/gavel/judge/problem"
)

var (
	intType  = &definition{name: "int", aliases: []string{"integer", "int32", "i32"}, shape: Shape{Kind: IntShape}, bind: bindInteger}
	longType = &definition{name: "long", aliases: []string{"int64", "i64", "longlong", "bigint"}, shape: Shape{Kind: LongShape}, bind: bindInteger}
)

// integerKind is an int or a long.
type integerKind struct {
	scalar
	limit[int64]
	// narrow is set for 32 bits, and alone outside any list.
	narrow, alone, isLength bool
}

func bindInteger(t Type, s site) kind {
	l := newLimit[int64](s, "range", s.Range, math.MinInt64, math.MaxInt64)
	return &integerKind{scalar{t}, l, t.def.shape.Kind == IntShape, s.depth == 0, s.isLength}
}

func (k *integerKind) checkWidth(n int64) error {
	if k.narrow && int64(int32(n)) != n {
		return fmt.Errorf("%d does not fit in an int, which has 32 bits (a long has 64)", n)
	}
	return nil
}

func (k *integerKind) parse(word string) (problem.Value, error) {
	n, err := strconv.ParseInt(word, 10, 64)
	switch {
	case err == nil:
		return n, k.checkWidth(n)
	case errors.Is(err, strconv.ErrRange):
		return nil, fmt.Errorf("%s does not fit in %s", Quote(word), k.Article())
	}
	return nil, k.badWord(word)
}

func (k *integerKind) readJSON(r *jsonReader) (problem.Value, error) { return r.word(&k.Type, k.parse) }

func (k *integerKind) stdin() stdinForm { return stdinForm{parse: k.parse} }

func (k *integerKind) fromTOML(v any) (problem.Value, error) {
	if n, ok := WholeNumber(v); ok {
		return n, k.checkWidth(n)
	}
	return nil, k.badTOML(v)
}

func (k *integerKind) fromWire(item any, _ *wireReader) (problem.Value, error) {
	switch n := item.(type) {
	case int64:
		if k.checkWidth(n) != nil {
			return nil, &resultError{got: fmt.Sprint(n), want: "an int of 32 bits"}
		}
		return item, nil
	case float64:
		if !k.narrow && math.Abs(n) >= 1<<53 && !math.IsInf(n, 0) {
			return nil, &resultError{got: fmt.Sprint("the inexact number ", n), want: "a long (in JavaScript, a bigint)"}
		}
	}
	return nil, k.badItem(item)
}

func (k *integerKind) check(v problem.Value) error {
	n := v.(int64)
	if !k.holds(n) {
		return k.outside(n)
	}
	return k.checkWidth(n)
}

func (*integerKind) compare(a, b problem.Value) int { return cmp.Compare(a.(int64), b.(int64)) }

func (k *integerKind) numbers() (lo, hi int64) {
	switch {
	case k.span == nil && k.isLength:
		return 1, defaultLength
	case k.span == nil:
		return -defaultMagnitude, defaultMagnitude
	case k.narrow:
		return max(k.lo, math.MinInt32), min(k.hi, math.MaxInt32)
	}
	return k.lo, k.hi
}

func (*integerKind) numbered(n int64) problem.Value { return n }

func (k *integerKind) drawer(b *builder) drawFunc {
	lo, hi := k.numbers()
	switch {
	case lo > hi:
		return noChoice
	case k.isLength && hi >= 0:
		return func() (problem.Value, error) { return b.length(max(0, lo), hi), nil }
	}
	next := b.integers(lo, hi, k.alone)
	return func() (problem.Value, error) { return next(), nil }
}

func (k *integerKind) mapLeaves(v problem.Value, change func(leaf) any) problem.Value {
	return change(leaf{k, v})
}

func (k *integerKind) repair(v problem.Value) problem.Value { return k.clamp(v.(int64)) }

// ranks numbers the items from the lower bound in their order of size, which keeps
// a permutation one after some of it is gone.
func (k *integerKind) ranks(items []problem.Value) []problem.Value {
	sorted := slices.SortedFunc(slices.Values(items), k.compare)
	return mapItems(items, func(item problem.Value) problem.Value {
		rank, _ := slices.BinarySearchFunc(sorted, item, k.compare)
		return k.lo + int64(rank)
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
