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
}

type paramCoverage struct {
	name, alphabet string
	// spans holds a *spanCoverage for each span with two ends.
	spans []interface{ missed() []string }
	used  map[rune]bool
}

// Coverage returns a record that has seen no input.
func (s *Schema) Coverage() *Coverage {
	c := &Coverage{uncalled: slices.Clone(s.methods), functions: len(s.methods)}
	c.record(s, nil)
	c.Add = func(args []Value) { c.record(s, args) }
	return c
}

// record takes in the bounds of the parameters, and their values unless args is nil.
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
		i, c.params = len(c.params), append(c.params, &paramCoverage{name: p.Name, used: map[rune]bool{}})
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
		declared += 2*len(p.spans) + ifElse(p.alphabet != "", 1, 0)
		for _, span := range p.spans {
			for _, end := range span.missed() {
				missed = append(missed, p.name+": "+end)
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
	declared             limit[T]
	measured, atLo, atHi bool
	lowest, highest      T
}

// cover returns the record of a limit, or nil where none is kept.
func cover[T number](c *paramCoverage, l limit[T]) *spanCoverage[T] {
	if c == nil || fixed(l.span) {
		return nil
	}
	for _, span := range c.spans {
		if span, ok := span.(*spanCoverage[T]); ok && span.declared.key == l.key {
			return span
		}
	}
	span := &spanCoverage[T]{declared: l}
	c.spans = append(c.spans, span)
	return span
}

func (c *spanCoverage[T]) add(n T, l *limit[T]) {
	if !c.measured {
		c.measured, c.lowest, c.highest = true, n, n
	}
	c.lowest, c.highest = min(c.lowest, n), max(c.highest, n)
	c.atLo, c.atHi = c.atLo || n == l.lo, c.atHi || n == l.hi
}

func (c *spanCoverage[T]) missed() (ends []string) {
	l := c.declared
	describe := func(reached bool, which, direction, name string, bound, nearest T) {
		switch {
		case !c.measured:
			ends = append(ends, fmt.Sprintf("no case has a value for the %s end of %s", which, l.key))
		case !reached && name != "":
			ends = append(ends, fmt.Sprintf("%s goes %s to %s, but no case does", l.key, direction, name))
		case !reached:
			ends = append(ends, fmt.Sprintf("%s goes %s to %s, but the cases only to %s", l.key, direction, EncodeJSON(bound), EncodeJSON(nearest)))
		}
	}
	describe(c.atLo, "lower", "down", l.span.Lo.Param, l.lo, c.lowest)
	describe(c.atHi, "upper", "up", l.span.Hi.Param, l.hi, c.highest)
	return ends
}
