package value

import (
	"math"
	"math/big"

	"github.com/gavel/gavel/judge/problem"
)

// An interval holds every value that some integer may have, and perhaps others. Draws
// depend on it, so it keeps to operations that round alike on every processor.
type interval struct{ lo, hi float64 }

var (
	unbounded  = math.Inf(1)
	anyInteger = interval{-unbounded, unbounded}
)

// maxLength is past that of any input, and short of where floats round.
const maxLength = 1 << 48

func between(lo, hi int64) interval { return interval{float64(lo), float64(hi)}.widened() }

// widened allows for rounding where a float no longer holds every integer. An end that
// came from ∞ - ∞ is open.
func (x interval) widened() interval {
	if !(math.Abs(x.lo) < 1<<53) {
		x.lo = ifElse(math.IsNaN(x.lo), -unbounded, math.Nextafter(x.lo, -unbounded))
	}
	if !(math.Abs(x.hi) < 1<<53) {
		x.hi = ifElse(math.IsNaN(x.hi), unbounded, math.Nextafter(x.hi, unbounded))
	}
	return x
}

func (x interval) empty() bool { return x.lo > x.hi }

func (x interval) and(y interval) interval { return interval{max(x.lo, y.lo), min(x.hi, y.hi)} }

// count is at least the number of integers in x.
func (x interval) count() float64 {
	return ifElse(x.empty(), 0, interval{0, x.hi - x.lo + 1}.widened().hi)
}

// longs returns the part of x that a long can hold.
func (x interval) longs() (lo, hi int64) {
	nearest := func(f float64) int64 {
		if math.Abs(f) < 1<<63 {
			return int64(f)
		}
		return ifElse[int64](f < 0, math.MinInt64, math.MaxInt64)
	}
	return nearest(x.lo), nearest(x.hi)
}

// times has 0 × ∞ = 0. Its conversion forbids a fused multiply-add.
func times(a, b float64) float64 { return ifElse(a == 0 || b == 0, 0, float64(a*b)) }

func power(base, exponent float64) interval {
	x := interval{1, 1}
	for range int(min(exponent, 1100)) {
		x = interval{times(x.lo, base), times(x.hi, base)}.widened()
	}
	return x
}

// corners returns the hull of an operation that is extreme at the ends of x and y.
func corners(x, y interval, op func(a, b float64) float64) interval {
	a, b, c, d := op(x.lo, y.lo), op(x.lo, y.hi), op(x.hi, y.lo), op(x.hi, y.hi)
	return interval{min(a, b, c, d), max(a, b, c, d)}
}

func (x interval) apply(op string, y interval) interval {
	exact := func(v interval) bool { return v.lo == v.hi }
	switch size := max(-x.lo, x.hi); {
	case op == "+":
		return interval{x.lo + y.lo, x.hi + y.hi}
	case op == "-":
		return interval{x.lo - y.hi, x.hi - y.lo}
	case op == "*":
		return corners(x, y, times)
	case op == "min":
		return interval{min(x.lo, y.lo), min(x.hi, y.hi)}
	case op == "max":
		return interval{max(x.lo, y.lo), max(x.hi, y.hi)}
	case exact(x) && exact(y):
		f, _ := apply(op, big.NewInt(int64(x.lo)), big.NewInt(int64(y.lo))).Float64()
		return interval{f, f}
	case op == "/" && (y.lo > 0 || y.hi < 0):
		quotients := corners(x, y, func(a, b float64) float64 { return math.Floor(a / b) })
		return interval{quotients.lo - ifElse(size < 1<<53 && y.hi-y.lo < unbounded, 0.0, 1), quotients.hi}
	case op == "/":
		return interval{-size, size}
	case op == "%":
		return interval{min(0, y.lo+1), max(0, y.hi-1)}
	case x.lo > 0 && y.lo >= 0:
		return interval{power(x.lo, y.lo).lo, power(x.hi, y.hi).hi}
	default:
		most := power(max(size, 1), y.hi).hi
		return interval{ifElse(x.lo < 0, -most, 0), most}
	}
}

// A scope gives the interval of each name.
type scope func(name string) interval

func (in scope) expr(e *Expr) interval {
	if e.Number != nil {
		f, _ := e.Number.Float64()
		return interval{f, f}.widened()
	} else if e.Name != "" {
		return in(e.Name)
	}
	x := in.expr(e.Args[0])
	for _, arg := range e.Args[1:] {
		x = x.apply(e.Op, in.expr(arg)).widened()
	}
	return x
}

func (in scope) bound(b problem.Bound) interval {
	switch {
	case b.Param != "":
		return in(b.Param)
	case b.Expr != "":
		return in.expr(exprOf(b))
	case b.Float != 0:
		return interval{b.Float, b.Float}
	}
	return between(b.Int, b.Int)
}

func (in scope) span(span *problem.Span) interval {
	if span == nil {
		return anyInteger
	}
	return interval{in.bound(span.Lo).lo, in.bound(span.Hi).hi}
}

// measures returns what the constraints leave of an integer, or of the length of a
// string or list. Any other value counts as 0. It is empty where there is no value.
func (in scope) measures(t *Type, p *problem.Param, depth int) interval {
	lengths := in.span(ifElse(depth == 0, p.Len, ifElse(depth == 1, p.ItemLen, nil))).and(interval{0, maxLength})
	switch {
	case t.is(IntShape):
		return in.span(p.Range).and(interval{math.MinInt32, math.MaxInt32})
	case t.is(LongShape):
		return in.span(p.Range).and(between(math.MinInt64, math.MaxInt64))
	case t.is(StringShape) && p.Pattern != "":
		return lengths.and(patternOf(patternKey{text: p.Pattern, alphabet: p.Alphabet}).lengths())
	case t.is(StringShape):
		return lengths
	case t.args == nil || t.is(TupleShape) || t.is(RecordShape) || t.is(OptionShape):
		return interval{0, min(in.count(t, p, depth), 1) - 1}
	}
	item := t.args[0]
	if p.Graph != nil && t.holdsEdges() {
		item, lengths = edgeType(*t, p), lengths.and(edgeCounts(p.Graph, in.bound(p.Graph.Nodes)))
	} else if t.is(MapShape) {
		key := Place(*p, depth+1, 0)
		item, lengths.hi = Type{def: tupleType, args: t.args}, min(lengths.hi, in.count(&item, &key, 0))
	}
	if items := in.count(&item, p, depth+1); items == 0 || t.is(SetShape) || depth == 0 && (p.Distinct || p.Permutation) {
		lengths.hi = min(lengths.hi, items)
	}
	return lengths
}

// count is at least the number of values that meet the constraints.
func (in scope) count(t *Type, p *problem.Param, depth int) float64 {
	letters := ifElse(p.Alphabet == "", unbounded, float64(countLeaves(p.Alphabet)))
	switch {
	case t.isInteger():
		return in.measures(t, p, depth).count()
	case t.is(FloatShape), t.is(BigIntShape):
		return ifElse(in.span(p.Range).empty(), 0, unbounded)
	case t.is(BoolShape):
		return 2
	case t.is(CharShape):
		return letters
	case t.is(OptionShape):
		return in.count(&t.args[0], p, depth) + 1
	case t.RowPerLine():
		rows, cols := in.span(p.Rows).and(interval{0, unbounded}), in.span(p.Cols).and(interval{0, unbounded})
		return ifElse(rows.empty() || rows.lo > 0 && cols.empty() || times(rows.hi, max(0, cols.hi)) < float64(countLeaves(p.Once)), 0, unbounded)
	case t.is(TupleShape), t.is(RecordShape):
		product := 1.0
		for i := range t.args {
			place, outer := Place(*p, depth, i), in
			product = times(product, in.count(&t.args[i], &place, 0))
			if place.Name != "" && product > 0 {
				own := in.measures(&t.args[i], &place, 0)
				in = func(name string) interval { return ifElse(name == place.Name, own, outer(name)) }
			}
		}
		return interval{0, product}.widened().hi
	case t.args == nil && !t.is(StringShape):
		return unbounded
	}
	lengths, total := in.measures(t, p, depth), 0.0
	if !lengths.empty() && (!t.is(StringShape) || lengths.hi > 64) {
		return unbounded
	}
	for n := lengths.lo; n <= lengths.hi; n++ {
		total += power(letters, n).hi
	}
	return interval{0, total}.widened().hi
}
