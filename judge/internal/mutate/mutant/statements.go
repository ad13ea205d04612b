package mutant

import (
	"slices"

	"github.com/gavel/gavel/internal/lex"
)

const assignments = "= += -= *= /= %= //= **= &= |= ^= <<= >>= ||= &&="

// dropStatement leaves out an assignment, a call, a jump, or the way out that an if guards.
// A declaration stays, since nothing would compile without it.
func (c *code) dropStatement(first int) {
	if c.noStatements || !c.startsStatement(first) {
		return
	}
	end := c.endOfStatement(first)
	isJump := c.is(first, "break continue last next return") && end == first+1
	isGuarded := c.is(first, "return raise throw") && (c.lineHas(first, "if elif") || c.startsLine(first) && c.lineHas(first-1, "if elif"))
	if end > first && (isJump || isGuarded || c.hasEffect(first, end)) {
		c.add(Statement, c.span(first, end-1, c.skip))
	}
}

func (c *code) startsStatement(i int) bool {
	if outer := c.at(i).outer; outer >= 0 && (!c.is(outer, "{") || c.ranges) {
		return false
	}
	before := c.at(i - 1)
	switch {
	case c.is(i-1, ";"):
		return c.semicolons || !c.lineHas(i, "for if switch") || c.startsLine(i)
	case c.is(i-1, ")") && c.is(before.partner-1, "if for foreach while"), c.is(i-1, "{ else then do begin"):
		return true
	case c.is(i-1, ":"):
		return c.startsLine(i) || c.ranges && c.is(before.first, "if elif else for while") && !c.lineHas(i, "lambda")
	case c.semicolons:
		return c.is(i-1, "}")
	}
	return c.startsLine(i) && !c.continues(i)
}

// continues says that the line that starts with a token belongs to the one above.
func (c *code) continues(i int) bool {
	return c.is(i, ". ? && ||") || c.at(i-1).class == lex.Operator && !c.is(i-1, ") ] } ++ -- ; |") && !c.at(i-1).angle
}

// endOfStatement returns the index of what ends it, or -1 where that is no simple statement.
func (c *code) endOfStatement(first int) int {
	for i := first; ; i = c.after(i) {
		switch {
		case c.is(i, ";"):
			return i
		case c.is(i, "} end else"), i >= len(c.tokens):
			if c.semicolons && !c.foldCase {
				return -1 // a block's value, or a list's last element
			}
			return i
		case i > first && !c.semicolons && c.startsLine(i):
			if c.continues(i) {
				return -1
			}
			return i
		}
	}
}

// hasEffect says that the tokens are an assignment to something that exists, or a call.
func (c *code) hasEffect(first, end int) bool {
	i := first
	for c.is(i, "++ -- * $ @") {
		i++
	}
	if c.at(i).class != lex.Name && !c.is(i, "this self") {
		return false
	}
	name := i
	for i++; i < end; i = c.after(i) {
		switch {
		case c.is(i, assignments), c.is(i, ":=") && c.foldCase:
			return !c.is(i, "=") || i > name+1 && !c.is(name+1, ",") || c.isKnown(name)
		case c.is(i, ". -> :: ,"):
			i++
		case c.is(i, "<< >>"):
			return c.is(i-1, "cin cout") || c.bareCalls
		case !c.is(i, "( [ ++ --") && !(c.is(i, "{") && c.touches(i-1) && c.semicolons):
			return false
		}
	}
	return c.is(end-1, ") ++ --") || c.is(first, "++ --")
}

// isKnown says that a name stands earlier in the source too.
func (c *code) isKnown(name int) bool {
	return slices.ContainsFunc(c.tokens[:name], func(t token) bool { return t.text == c.at(name).text })
}
