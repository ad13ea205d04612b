package value

import (
	"fmt"
	"slices"
)

// Coverage finds the declared bounds that none of a problem's inputs reaches. It is
// not safe for concurrent use.
type Coverage struct {
	schema *Schema
	params []paramCoverage
}

type paramCoverage struct {
	// spans holds a *spanCoverage for each span with two ends.
	spans []interface{ missed() []string }
	used  map[rune]bool
}

// Coverage returns a record that has seen no input.
func (s *Schema) Coverage() *Coverage {
	c := &Coverage{s, make([]paramCoverage, len(s.params))}
	for i := range c.params {
		c.params[i].used = map[rune]bool{}
		c.bind(i, nil)
	}
	return c
}

func (c *Coverage) bind(i int, args []Value) kind {
	s := c.schema.site(i, args)
	// The inputs are valid, so the costly checks can be left out.
	s.coverage, s.Distinct, s.Sorted = &c.params[i], false, false
	return s.typ.bind(s)
}

// Add takes in the values of one valid input.
func (c *Coverage) Add(args []Value) {
	for i := range c.params {
		c.bind(i, args).check(args[i])
	}
}

// Missed describes each bound that no input reached, and says how many there are in
// all. An alphabet is one bound, which is reached when every character is used.
func (c *Coverage) Missed() (missed []string, declared int) {
	for i, p := range c.schema.params {
		declared += 2*len(c.params[i].spans) + ifElse(p.Alphabet != "", 1, 0)
		for _, span := range c.params[i].spans {
			for _, end := range span.missed() {
				missed = append(missed, p.Name+": "+end)
			}
		}
		if unused := slices.DeleteFunc([]rune(p.Alphabet), func(char rune) bool { return c.params[i].used[char] }); len(unused) > 0 {
			missed = append(missed, fmt.Sprintf("%s: no case uses %q of its alphabet", p.Name, string(unused)))
		}
	}
	return missed, declared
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
