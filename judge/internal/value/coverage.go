package value

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gavel/gavel/judge/problem"
)

// Coverage finds the declared bounds that none of a problem's inputs reaches. It is
// not safe for concurrent use.
type Coverage struct {
	// Add takes in the values of one valid input.
	Add func(args []Value)

	// params has one record for all parameters of a name, which share their constraints.
	params []*paramCoverage
	// functions counts those that a case chooses among, and uncalled lists the ones
	// that none has.
	functions int
	uncalled  []*Function
	// solver is set while the bounds of an extended schema are taken in.
	solver *solver
}

type paramCoverage struct {
	name, alphabet string
	// spans holds a *spanCoverage for each span with two ends.
	spans []interface{ missed() []string }
	used  map[rune]bool
	// goals has what to say of each other thing that some case should have, and met those that one has.
	goals []string
	met   map[string]bool
}

func (c *paramCoverage) goal(missed string, met bool) {
	if _, known := c.met[missed]; !known {
		c.goals = append(c.goals, missed)
	}
	c.met[missed] = c.met[missed] || met
}

// Coverage returns a record that has seen no input.
func (s *Schema) Coverage() *Coverage {
	c := &Coverage{uncalled: slices.Clone(s.methods), functions: len(s.methods)}
	c.declare(s, nil)
	c.Add = func(args []Value) { c.record(s, args) }
	return c
}

// declare takes in the bounds of the parameters.
func (c *Coverage) declare(schema *Schema, sums []problem.Sum) {
	if schema.extended {
		c.solver = schema.newSolver(sums)
	}
	c.record(schema, nil)
	c.solver = nil
}

// record takes in the values of the parameters, unless args is nil.
func (c *Coverage) record(schema *Schema, args []Value) {
	for i := range schema.params {
		s := schema.site(i, args)
		// The inputs are valid, so the costly checks can be left out.
		s.coverage, s.Distinct, s.Sorted = c, false, false
		if k := s.typ.bind(s); args != nil {
			k.check(args[i])
		}
	}
}

// of returns the record of a parameter, or nil where none is kept.
func (c *Coverage) of(p problem.Param) *paramCoverage {
	if c == nil {
		return nil
	}
	i := slices.IndexFunc(c.params, func(known *paramCoverage) bool { return known.name == p.Name })
	if i < 0 {
		i, c.params = len(c.params), append(c.params, &paramCoverage{name: p.Name, used: map[rune]bool{}, met: map[string]bool{}})
	}
	c.params[i].alphabet = cmp.Or(c.params[i].alphabet, p.Alphabet)
	return c.params[i]
}

func (c *Coverage) call(f *Function) {
	if c != nil {
		c.uncalled = slices.DeleteFunc(c.uncalled, func(other *Function) bool { return other == f })
	}
}

// Missed describes each bound that no input reached, and says how many there are in
// all. An alphabet is one bound, which is reached when every character is used, and so
// is each of several functions.
func (c *Coverage) Missed() (missed []string, declared int) {
	for _, f := range c.uncalled {
		missed = append(missed, "no case calls "+f.Name)
	}
	for _, p := range c.params {
		declared += 2*len(p.spans) + len(p.goals) + ifElse(p.alphabet != "", 1, 0)
		for _, span := range p.spans {
			for _, end := range span.missed() {
				missed = append(missed, p.name+": "+end)
			}
		}
		for _, goal := range p.goals {
			if !p.met[goal] {
				missed = append(missed, p.name+": "+goal)
			}
		}
		if unused := slices.DeleteFunc([]rune(p.alphabet), func(char rune) bool { return p.used[char] }); len(unused) > 0 {
			missed = append(missed, fmt.Sprintf("%s: no case uses %q of its alphabet", p.name, string(unused)))
		}
	}
	return missed, declared + c.functions
}

// spanCoverage records how near the values come to the ends of one span.
type spanCoverage[T number] struct {
	key      string
	measured bool
	lo, hi   endCoverage[T]
}

type endCoverage[T number] struct {
	// name is the formula of an end that differs from one input to the next.
	name string
	// target is the end's value if it is known, or the furthest that other constraints allow.
	target, nearest T
	known, reached  bool
}

// cover returns the record of a limit, or nil where none is kept.
func cover[T number](all *Coverage, p problem.Param, l limit[T]) *spanCoverage[T] {
	c := all.of(p)
	if c == nil || fixed(l.span) {
		return nil
	}
	for _, span := range c.spans {
		if span, ok := span.(*spanCoverage[T]); ok && span.key == l.key {
			return span
		}
	}
	span := &spanCoverage[T]{key: l.key, lo: newEnd(all.solver, l.span.Lo, l.lo, "max"), hi: newEnd(all.solver, l.span.Hi, l.hi, "min")}
	// A connected graph of two nodes or more never has m = 0, whatever the range of m says.
	if v := all.solver; v != nil && v.index(p.Name) >= 0 {
		t := v.Type(v.index(p.Name))
		if w := v.narrow(v.index(p.Name)); w != nil && (t.isInteger() && l.key == "range" || t.HasLen() && l.key == "len") {
			span.lo.target = ifElse(span.lo.known, max(span.lo.target, T(w.lo)), T(w.lo))
			span.hi.target = ifElse(span.hi.known, min(span.hi.target, T(w.hi)), T(w.hi))
			span.lo.known, span.hi.known = true, true
		}
	}
	c.spans = append(c.spans, span)
	return span
}

// newEnd takes min(2*n, 1e5) for 1e5, if it can be that, since the smallest of inputs
// would reach the formula.
func newEnd[T number](v *solver, b problem.Bound, value T, tightest string) endCoverage[T] {
	if b.Expr != "" && v != nil && exprOf(b).Op == tightest && v.possible() {
		in := scope(v.lookUp)
		for _, arg := range exprOf(b).Args {
			if arg.Names() == nil && !in.bound(b).and(in.expr(arg)).empty() {
				return endCoverage[T]{target: T(nearestLong(arg.Eval(nil))), known: true}
			}
		}
	}
	return endCoverage[T]{name: formula(b), target: value, known: formula(b) == ""}
}

func (c *spanCoverage[T]) add(n T, l *limit[T]) {
	if !c.measured {
		c.measured, c.lo.nearest, c.hi.nearest = true, n, n
	}
	c.lo.nearest, c.hi.nearest = min(c.lo.nearest, n), max(c.hi.nearest, n)
	c.lo.reached = c.lo.reached || c.lo.name != "" && n == l.lo || c.lo.known && n <= c.lo.target
	c.hi.reached = c.hi.reached || c.hi.name != "" && n == l.hi || c.hi.known && n >= c.hi.target
}

func (c *spanCoverage[T]) missed() (ends []string) {
	describe := func(end endCoverage[T], which, direction string) {
		switch {
		case !c.measured:
			ends = append(ends, fmt.Sprintf("no case has a value for the %s end of %s", which, c.key))
		case !end.reached && end.name != "":
			ends = append(ends, fmt.Sprintf("%s goes %s to %s, but no case does", c.key, direction, end.name))
		case !end.reached:
			ends = append(ends, fmt.Sprintf("%s goes %s to %s, but the cases only to %s", c.key, direction, EncodeJSON(end.target), EncodeJSON(end.nearest)))
		}
	}
	describe(c.lo, "lower", "down")
	describe(c.hi, "upper", "up")
	return ends
}
