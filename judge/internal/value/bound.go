package value

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/gavel/gavel/judge/problem"
)

// parsedExprs holds the *Expr of each text, since a bound may be looked up for every row.
var parsedExprs sync.Map

func parseBound(b problem.Bound) (*Expr, error) {
	if e, ok := parsedExprs.Load(b.Expr); ok {
		return e.(*Expr), nil
	}
	e, err := ParseExpr(b.Expr)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", Quote(b.Expr), err)
	}
	parsedExprs.Store(b.Expr, e)
	return e, nil
}

func checkExprs(bounds ...problem.Bound) error {
	for _, b := range bounds {
		if b.Expr == "" {
			continue
		} else if _, err := parseBound(b); err != nil {
			return err
		}
	}
	return nil
}

// exprOf takes a bound with arithmetic, of a schema that has been made.
func exprOf(b problem.Bound) *Expr {
	e, _ := parseBound(b)
	return e
}

// formula returns the name or arithmetic of a bound, and "" for a number.
func formula(b problem.Bound) string { return cmp.Or(b.Param, b.Expr) }

// value looks up the names of a bound that is a whole number.
func (s *site) value(b problem.Bound) int64 {
	switch {
	case s.earlier == nil || formula(b) == "":
		return b.Int
	case b.Param != "":
		return s.earlier(b.Param)
	}
	return nearestLong(exprOf(b).Eval(s.earlier))
}

// measure returns what a bound may take from a value: an integer itself, or a length.
func measure(v Value) int64 {
	switch v := v.(type) {
	case int64:
		return v
	case []Value:
		return int64(len(v))
	}
	return int64(countLeaves(v))
}

// HasLen reports whether len() in a bound can take a value of the type.
func (t Type) HasLen() bool {
	return t.is(StringShape) || t.isList() || t.is(LinkedShape) || t.is(SetShape) || t.is(MapShape)
}

func endsOf(spans ...*problem.Span) (bounds []problem.Bound) {
	for _, span := range spans {
		if span != nil {
			bounds = append(bounds, span.Lo, span.Hi)
		}
	}
	return bounds
}

// boundsOf lists the bounds of a parameter and its fields: those of lengths and numbers
// of nodes, and with ranges the rest.
func boundsOf(p problem.Param, ranges bool) []problem.Bound {
	bounds := endsOf(p.Len, p.ItemLen, p.Rows, p.Cols, ifElse(ranges, p.Range, nil))
	if p.Graph != nil {
		bounds = append(bounds, p.Graph.Nodes)
	}
	for _, field := range fieldsOf(p) {
		bounds = append(bounds, boundsOf(field, ranges)...)
	}
	return bounds
}

func fieldsOf(p problem.Param) []problem.Param {
	if p.Fields == nil {
		return nil
	}
	return *p.Fields
}

// namesIn lists the parameters that the bounds name.
func namesIn(bounds ...problem.Bound) (names []string) {
	for _, b := range bounds {
		if b.Param != "" {
			names = append(names, b.Param)
		} else if b.Expr != "" {
			for _, e := range exprOf(b).Names() {
				names = append(names, e.Name)
			}
		}
	}
	return names
}

func mentions(b problem.Bound, name string) bool {
	return b.Param == name || b.Expr != "" && slices.Contains(namesIn(b), name)
}

// isExtended reports whether a parameter has a constraint that plain draws do not know.
func isExtended(p problem.Param) bool {
	return p.Permutation || p.Graph != nil || p.Fields != nil || p.Pattern != "" || p.Some != nil ||
		slices.ContainsFunc(boundsOf(p, true), func(b problem.Bound) bool { return b.Expr != "" })
}

// Place returns the constraints in force for a place of the outermost tuple or record,
// as if it were a parameter: its own, and for the other keys those of the whole. Depth
// counts the lists around the tuple. The ends of an edge range over the nodes.
func Place(whole problem.Param, depth, i int) problem.Param {
	var p problem.Param
	if fields := fieldsOf(whole); i < len(fields) {
		p = fields[i]
	}
	switch depth {
	case 0:
		p.Len, p.ItemLen = cmp.Or(p.Len, whole.Len), cmp.Or(p.ItemLen, whole.ItemLen)
		p.Distinct, p.Sorted, p.Permutation = p.Distinct || whole.Distinct, p.Sorted || whole.Sorted, p.Permutation || whole.Permutation
	case 1:
		p.Len = cmp.Or(p.Len, whole.ItemLen)
	}
	if g := whole.Graph; g != nil && i < 2 {
		whole.Range = &problem.Span{Lo: problem.Bound{Int: g.First}, Hi: Plus(g.Nodes, g.First-1)}
	}
	p.Range, p.Rows, p.Cols = cmp.Or(p.Range, whole.Range), cmp.Or(p.Rows, whole.Rows), cmp.Or(p.Cols, whole.Cols)
	p.Alphabet, p.Once, p.Pattern = cmp.Or(p.Alphabet, whole.Alphabet), cmp.Or(p.Once, whole.Once), cmp.Or(p.Pattern, whole.Pattern)
	return p
}

// Plus returns a bound that is n more.
func Plus(b problem.Bound, n int64) problem.Bound {
	if n == 0 || formula(b) == "" {
		b.Int += n
		return b
	}
	return problem.Bound{Expr: fmt.Sprintf("%s %s %d", formula(b), ifElse(n < 0, "-", "+"), max(n, -n))}
}
