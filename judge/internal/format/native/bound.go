package native

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

// span reads the range of a number of the shape, or a length where that is "".
func (t table) span(key string, of value.ShapeKind, earlier []problem.Param) *problem.Span {
	if !t.has(key) {
		return nil
	}
	ends, isList := t.values[key].([]any)
	if !isList && of == "" {
		ends = []any{t.values[key], t.values[key]}
	}
	if len(ends) != 2 {
		t.mismatch(key, "the lowest and the highest value", "[1, 100]")
		return nil
	}
	lo, ok := t.bound(key, ends[0], of, earlier)
	if !ok {
		return nil
	}
	hi, ok := t.bound(key, ends[1], of, earlier)
	if !ok {
		return nil
	}
	if cmp.Or(lo.Param, lo.Expr, hi.Param, hi.Expr) == "" && (lo.Float == 0 && hi.Float == 0 && lo.Int > hi.Int || lo.Float+float64(lo.Int) > hi.Float+float64(hi.Int)) {
		t.fail(key, "put the lower bound first", "%v is above %v", ends[0], ends[1])
		return nil
	}
	return &problem.Span{Lo: lo, Hi: hi}
}

// bound reads a number, a name or arithmetic. Arithmetic on numbers alone is its result.
func (t table) bound(key string, v any, of value.ShapeKind, earlier []problem.Param) (problem.Bound, bool) {
	if text, ok := v.(string); ok {
		e := t.arithmetic(key, text, earlier)
		switch {
		case e == nil:
			return problem.Bound{}, false
		case e.Op == "name":
			return problem.Bound{Param: e.Name}, true
		case e.Names() != nil, of == value.BigIntShape && !e.Eval(nil).IsInt64():
			return problem.Bound{Expr: strings.TrimSpace(text)}, true
		case e.Eval(nil).IsInt64():
			v = e.Eval(nil).Int64()
		default:
			v, _ = e.Eval(nil).Float64()
		}
	}
	if f, ok := finiteNumber(v); ok && (of == value.FloatShape || of == value.BigIntShape && math.Abs(f) > 1<<63) {
		return problem.Bound{Float: f}, true
	}
	switch n, ok := value.WholeNumber(v); {
	case !ok:
		t.fail(key, "a bound is a number of the parameter's type, or arithmetic on earlier int parameters", "cannot have %s as a bound", value.DescribeTOML(v))
	case of == "" && n < 0:
		t.fail(key, "the lowest is 0", "%d is a negative length", n)
	case of == value.IntShape && (n < math.MinInt32 || n > math.MaxInt32):
		t.fail(key, "use long, which has 64 bits", "%d does not fit in an int, which has 32 bits", n)
	default:
		return problem.Bound{Int: n}, true
	}
	return problem.Bound{}, false
}

// arithmetic returns nil after a fault. Of two earlier parameters with one name, the first counts.
func (t table) arithmetic(key, text string, earlier []problem.Param) *value.Expr {
	if len(text) > value.MaxExprLength {
		t.fail(key, "use a validator", "is longer than the limit of %d characters", value.MaxExprLength)
		return nil
	}
	e, err := value.ParseExpr(text)
	if err != nil {
		t.fail(key, `a bound in quotes has whole numbers, earlier parameters, + - * / % ^, min, max and len, as in "min(2*n - 1, 1e5)"`, "cannot read %s: %v", value.Quote(text), err)
		return nil
	}
	for _, named := range e.Names() {
		if !t.checkName(key, named, earlier) {
			return nil
		}
	}
	return e
}

func (t table) checkName(key string, named *value.Expr, earlier []problem.Param) bool {
	var integers, sequences []string
	for _, p := range earlier {
		if slices.Contains(integers, p.Name) || slices.Contains(sequences, p.Name) {
			continue
		} else if p.Type == problem.Int || p.Type == problem.Long {
			integers = append(integers, p.Name)
		} else if t.hasLen(p) {
			sequences = append(sequences, p.Name)
		}
	}
	fit, noun, hint := integers, "int parameter", "declare it above this one"
	if named.Op == "len" {
		fit, noun = sequences, "string or list"
	}
	switch {
	case slices.Contains(fit, named.Name):
		return true
	case slices.Contains(sequences, named.Name):
		hint = "for its length write len(" + named.Name + ")"
	case slices.Contains(integers, named.Name):
		hint = "it is a number, so leave out len()"
	case len(fit) > 0:
		hint = suggest(named.Name, fit)
	}
	t.fail(key, hint, "%s is not an earlier %s", value.Quote(named.Name), noun)
	return false
}

func (l *loader) hasLen(p problem.Param) bool {
	typ, err := value.ParseType(string(p.Type), l.records...)
	return err == nil && typ.HasLen()
}
