package value

import (
	"fmt"
	"math"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/problem"
)

// constraintKeys lists the keys that kinds may take, in the order that hints use.
var constraintKeys = []string{"range", "rows", "cols", "alphabet", "pattern", "once", "some", "len", "distinct", "sorted", "item_len", "permutation", "graph", "fields"}

// site is the place in a parameter where a kind is bound to its constraints.
type site struct {
	param
	// earlier gives the value of a parameter that a bound names. Nil gives 0.
	earlier func(name string) int64
	// window, where set, narrows a draw of the parameter's own value or length.
	window *window
	// depth counts the lists around the place, and outside those of them that lie
	// outside the field whose constraints these are.
	depth, outside int
	// inCall says that the place is an argument of one of many calls.
	inCall bool
	// keys, where set, collects the keys that the kinds take.
	keys map[string]bool
	// coverage, where set, records the values that the kinds check.
	coverage *Coverage
}

// takes declares that a kind reads the key.
func (s site) takes(key string) {
	if s.keys != nil {
		s.keys[key] = true
	}
}

type number interface{ int64 | float64 }

// limit is a Span with its names looked up. A nil span binds nothing.
type limit[T number] struct {
	key    string
	span   *problem.Span
	lo, hi T
	seen   *spanCoverage[T]
}

// newLimit binds the span of a key, and has lo and hi where there is none.
func newLimit[T number](s site, key string, span *problem.Span, lo, hi T) limit[T] {
	if s.takes(key); span == nil {
		return limit[T]{key: key, lo: lo, hi: hi}
	}
	resolve := func(b problem.Bound) T {
		return ifElse(b.Float != 0, T(b.Float), T(s.value(b)))
	}
	l := limit[T]{key: key, span: span, lo: resolve(span.Lo), hi: resolve(span.Hi)}
	l.seen = cover(s.coverage, s.Param, l)
	return l
}

func (l *limit[T]) holds(n T) bool {
	if l.seen != nil {
		l.seen.add(n, l)
	}
	return l.lo <= n && n <= l.hi
}

func (l *limit[T]) clamp(n T) T { return min(max(n, l.lo), l.hi) }

// outside is the error for a number that the limit does not hold.
func (l *limit[T]) outside(n T) error { return fmt.Errorf("is %s, but must be %s", EncodeJSON(n), l) }

// String writes the bounds for a contestant, with the names' values.
func (l *limit[T]) String() string {
	bound := func(b problem.Bound, n T) string {
		return ifElse(formula(b) != "", formula(b)+" = ", "") + string(EncodeJSON(n))
	}
	if l.span.Lo == l.span.Hi {
		return bound(l.span.Lo, l.lo)
	}
	return fmt.Sprintf("from %s to %s", bound(l.span.Lo, l.lo), bound(l.span.Hi, l.hi))
}

// lengthLimit binds a number of elements, characters, rows or columns.
type lengthLimit struct {
	limit[int64]
	// drawLo and drawHi are the bounds for a draw, which has defaults of its own.
	drawLo, drawHi int64
}

func (s site) lengthLimit(key string, span *problem.Span) lengthLimit {
	l := newLimit[int64](s, key, span, math.MinInt64, math.MaxInt64)
	if span == nil {
		return lengthLimit{l, 1, ifElse[int64](s.depth == 0, defaultLength, defaultItemLength)}
	}
	return lengthLimit{l, l.lo, l.hi}
}

// length binds a list or string: len the outermost, and item_len those inside it.
func (s site) length() lengthLimit {
	switch s.depth - s.outside {
	case 0:
		l := s.lengthLimit("len", s.Len)
		l.drawLo, l.drawHi = s.window.clamp(l.drawLo, l.drawHi)
		return l
	case 1:
		return s.lengthLimit("item_len", s.ItemLen)
	}
	return s.lengthLimit("", nil)
}

func (l *lengthLimit) check(n int, unit string) error {
	if l.holds(int64(n)) {
		return nil
	}
	return fmt.Errorf("has %s, but must have %s", human.Count(n, unit), l)
}

// draw chooses a length within the limit, and from lo to hi.
func (l *lengthLimit) draw(b *builder, lo, hi int64) (int, error) {
	if lo, hi = max(lo, l.drawLo), min(hi, l.drawHi); lo > hi {
		return 0, errNoChoice
	}
	n := b.length(lo, hi)
	if n > maxValues*charactersPerValue {
		return 0, errTooLarge
	}
	return int(n), nil
}

// A chooser picks a length between two bounds.
type chooser func(lo, hi int64) int64

func (l *lengthLimit) chosen(choose chooser) float64 {
	return float64(max(0, choose(l.drawLo, l.drawHi)))
}

// allowsZero reports whether the declared lower bound may be 0.
func (l *lengthLimit) allowsZero() bool { return l.span != nil && l.span.Lo.Int == 0 }

// fixed reports whether a span has only one value.
func fixed(span *problem.Span) bool { return span != nil && span.Lo == span.Hi }
