package mutant

import (
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/lex"
)

const comparisons = `< <= > >= == != === !== = <> ~= =< =:= =\= \== -lt -le -gt -ge -eq -ne lt le gt ge eq ne`

func (c *code) kindOf(i int) Kind {
	switch {
	case c.is(i, comparisons) || c.is(i, "/=") && c.noStatements:
		return Comparison
	case c.is(i, ".. ... ..= to until"):
		return Bound
	case c.is(i, "true false True False"):
		return Constant
	}
	return Operator
}

func (c *code) swapOperator(i int) {
	if t := c.at(i); t.class == lex.Operator && c.operates(i) {
		for _, text := range c.swapsOf(t.text) {
			if text == "until" {
				text = " until "
			}
			c.replace(c.kindOf(i), i, text)
		}
	}
}

// operates tells an operator on values from the same sign in a type, a pointer or a redirection.
func (c *code) operates(i int) bool {
	switch {
	case c.prefix:
		return c.is(i-1, "(") && !c.touches(i)
	case c.shell:
		return len(c.at(i).text) == 3 && c.at(i).text[0] == '-' || c.inArithmetic(i) && (c.endsValue(i-1) || c.is(i, "++ --"))
	case c.is(i, "++ --"):
		return true
	case c.at(i).angle || !c.endsValue(i-1) || c.is(i-1, "operator") || c.is(i+1, ") , ; ]") || c.is(i-1, "?") || c.is(i+1, "?"):
		return false
	case c.is(i, "* & %"):
		// A pointer's sign leans to one side.
		return c.touches(i-1) == c.touches(i) && !c.startsLine(i) && c.at(i+1).class != lex.Type && (c.at(i-1).class != lex.String || !c.is(i, "%"))
	case c.is(i, "|"):
		return !c.is(i+1, "None null undefined") && c.at(i+1).class != lex.Type
	case c.is(i, "<< >>"):
		return (c.at(i-1).class == lex.Number || c.at(i+1).class == lex.Number) && !c.lineHas(i, "cin cout cerr")
	case c.is(i, "="):
		return c.lineHas(i, "if while until") // not const n = 1
	}
	return true
}

// inArithmetic says that a token of a shell's stands within (( )).
func (c *code) inArithmetic(i int) bool {
	for open := c.at(i).outer; open >= 0; open = c.at(open).outer {
		if c.is(open, "(") && c.is(open-1, "(") && c.touches(open-1) {
			return true
		}
	}
	return false
}

// swapWord changes a keyword or a function. A variable may have the same name, and stays.
func (c *code) swapWord(i int) {
	t := c.at(i)
	if t.class != lex.Name && t.class != lex.Keyword {
		return
	}
	isCalled := (c.is(i+1, "(") || c.noStatements) && !c.is(i-1, "def func fn fun function") && c.at(i-1).class != lex.Type
	if t.class == lex.Keyword || isCalled || c.is(i, "true false True False") || c.is(i, "to until") && c.endsValue(i-1) || c.is(i, "min max") && c.is(i-1, ".") && c.bareCalls {
		c.replace(c.kindOf(i), i, c.swapsOf(t.text)...)
	}
}

// dropOperator leaves out a negation, a minus sign, an absolute value or a remainder.
func (c *code) dropOperator(i int) {
	isUnary := !c.endsValue(i-1) && !c.prefix && (!c.shell || c.inArithmetic(i))
	drop := func(from, to int) { c.add(Operator, edit{from, to, c.at(i).line, ""}) }
	switch {
	case i+1 == len(c.tokens):
	case c.is(i, "not") && !c.prefix, c.is(i, "!") && isUnary && !c.noStatements && !c.is(i+1, "["), c.is(i, "-") && isUnary && c.at(i+1).class != lex.Number:
		drop(c.at(i).start, c.at(i+1).start)
	case c.is(i, "abs fabs llabs") && c.is(i+1, "(") && !c.is(i-1, ". :: def func fn") && c.at(i-1).class != lex.Type:
		drop(c.at(i).start, c.at(i).end)
	case c.is(i, "%") && c.operates(i) && (c.at(i+1).class == lex.Name || c.at(i+1).class == lex.Number) && !c.is(i+2, "( [ . **"):
		drop(c.at(i-1).end, c.at(i+1).end)
	}
}

// moveBound makes a loop miss its first or last round, or take one more.
func (c *code) moveBound(i int) {
	switch {
	case c.is(i, "range xrange") && c.is(i+1, "(") && c.ranges && c.at(i+1).partner > i+2:
		var ends []int
		for k := i + 2; k <= c.at(i+1).partner; k = c.after(k) {
			if c.is(k, ", )") {
				ends = append(ends, k-1)
			}
		}
		if len(ends) == 1 {
			c.appendTo(Bound, i+1, "1, ")
		}
		if len(ends) > 0 {
			c.moveEnd(ends[min(1, len(ends)-1)], " - 1", " + 1")
		}
	case c.is(i, "<") && c.lineHas(i, "for") && !c.prefix && c.operates(i):
		c.add(Bound, edit{c.at(i - 1).end, c.at(i - 1).end, c.at(i - 1).line, " + 1"})
	case c.is(i, "do") && c.lineHas(i, "for") && !c.lineHas(i, "in") && !c.shell && !c.prefix && c.endsValue(i-1):
		c.moveEnd(i-1, " - 1", " + 1")
	case c.is(i, "..") && c.is(i-1, "0") && c.lineHas(i, "for") && c.at(i+1).class == lex.Name && c.is(i+2, "{ )"):
		c.moveEnd(i+1, " - 1")
	}
}

// moveEnd adds to an expression, unless that ends in a number, which has its own faults.
func (c *code) moveEnd(last int, changes ...string) {
	for _, change := range changes {
		if c.at(last).class != lex.Number {
			c.appendTo(Bound, last, change)
		}
	}
}

// narrowTypes narrows each type in one line at a time, and then in all: where a language
// converts nothing by itself, only that compiles.
func (c *code) narrowTypes() {
	var names []string
	everywhere := map[string][]edit{}
	for i := 0; i < len(c.tokens); i++ {
		name, last := "", i
		for words := 1; words <= 3; words++ {
			var texts []string
			for _, t := range c.tokens[i:min(i+words, len(c.tokens))] {
				texts = append(texts, t.text)
			}
			if text := strings.Join(texts, " "); c.narrower[text] != "" && len(texts) == words {
				name, last = text, i+words-1
			}
		}
		// An alias changes with what it stands for.
		isAlias := c.macros && (c.is(i-1, "define using") || c.lineHas(i, "typedef") && c.is(last+1, ";"))
		if name != "" && !c.at(i).fixed && !isAlias {
			if everywhere[name] == nil {
				names = append(names, name)
			}
			everywhere[name] = append(everywhere[name], c.span(i, last, c.narrower[name]))
		}
		i = last
	}
	for _, name := range names {
		for _, line := range each.Group(everywhere[name], func(e edit) int { return e.line }) {
			c.add(Narrowing, line...)
		}
		c.add(Narrowing, everywhere[name]...)
	}
}
