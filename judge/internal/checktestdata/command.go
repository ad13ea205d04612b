package checktestdata

import (
	"fmt"
	"math"
	"strings"
)

type command func(*run)

type parser struct {
	lexer
	// slots numbers the variables by name.
	slots map[string]int
	depth int
}

// nest counts one more level until its result is called.
func (p *parser) nest() func() {
	if p.depth++; p.depth > maxNesting {
		failf("the script nests deeper than the limit of %d", maxNesting)
	}
	return func() { p.depth-- }
}

// list reads one item or more, with commas between them.
func list[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.accept(",") {
		items = append(items, item())
	}
	return items
}

func sequence(commands ...command) command {
	return func(r *run) {
		for _, c := range commands {
			c(r)
		}
	}
}

func (p *parser) script() command {
	p.next()
	body := p.block()
	if p.token != "" {
		p.unexpected("a command")
	}
	return sequence(body, matchEOF)
}

func (p *parser) block() command {
	defer p.nest()()
	var commands []command
	for p.token != "" && p.token != "END" && p.token != "ELSE" {
		commands = append(commands, p.command())
	}
	return sequence(commands...)
}

func (p *parser) command() command {
	defer p.nest()()
	line := p.line
	do := p.commandAt(line)
	return func(r *run) {
		r.scriptLine = line
		r.checkContext()
		do(r)
	}
}

func (p *parser) commandAt(line int) command {
	switch name := p.token; name {
	case "SPACE":
		p.next()
		return matchText(" ", "a space")
	case "NEWLINE":
		p.next()
		return matchText("\n", "the end of the line")
	case "EOF":
		p.next()
		return matchEOF
	case "IF":
		return p.ifCommand()
	case "REP", "REPI", "WHILE", "WHILEI":
		return p.loop(line)
	}
	parse := map[string]func() command{
		"INT": p.integer, "STRING": p.text, "REGEX": p.regex, "ASSERT": p.assert, "SET": p.set, "UNSET": p.unset,
		"FLOAT": func() command { return p.float(false) }, "FLOATP": func() command { return p.float(true) },
	}[p.token]
	if parse == nil {
		p.unexpected("a command")
	}
	p.next()
	p.expect("(")
	c := parse()
	p.expect(")")
	return c
}

func matchText(text, name string) command {
	return func(r *run) {
		if !r.skip(text) {
			r.expected("%s", name)
		}
	}
}

func matchEOF(r *run) {
	if r.peek(0) != eof {
		r.expected("the end of the input")
	}
}

func (p *parser) bounds() (lo, hi expression) {
	lo = p.expression()
	p.expect(",")
	return lo, p.expression()
}

// target reads the variable that a command may store its match in.
func (p *parser) target() *reference {
	if !p.accept(",") {
		return nil
	}
	return p.reference()
}

func (p *parser) integer() command {
	lo, hi := p.bounds()
	target := p.target()
	return func(r *run) { target.set(r, r.readInteger(lo(r), hi(r))) }
}

func (p *parser) float(counted bool) command {
	lo, hi := p.bounds()
	minDecimals, maxDecimals := constant(int64(0)), constant(int64(0))
	if counted {
		p.expect(",")
		minDecimals, maxDecimals = p.bounds()
	}
	target, notation := p.target(), ""
	if p.accept(",") {
		if p.token != "FIXED" && p.token != "SCIENTIFIC" {
			p.unexpected("FIXED or SCIENTIFIC")
		}
		notation = p.next()
	}
	return func(r *run) {
		format := floatFormat{notation, counted, toCount(minDecimals(r)), toCount(maxDecimals(r))}
		target.set(r, r.readFloat(lo(r), hi(r), format))
	}
}

func (p *parser) text() command {
	text := p.expression()
	return func(r *run) {
		if s := toString(text(r)); !r.skip(s) {
			r.expected("%s", show(s))
		}
	}
}

func (p *parser) regex() command {
	var literal pattern
	start, first := p.start, p.token
	source := p.expression()
	// A pattern that is written out is compiled once, and its mistakes are found now.
	if first[0] == '"' && p.previousEnd == start+len(first) {
		literal = compilePattern(unquote(first))
	}
	target := p.target()
	return func(r *run) {
		text, compiled := toString(source(r)), literal
		if compiled == nil {
			compiled = compilePattern(text)
		}
		ends := compiled(r, []int{0})
		if len(ends) == 0 {
			r.expected("text that matches %s", show(text))
		}
		match := string(r.ahead[:ends[len(ends)-1]])
		r.advance(len(match))
		target.set(r, match)
	}
}

func (p *parser) assert() command {
	start := p.start
	holds := p.condition()
	text := p.source[start:p.previousEnd]
	return func(r *run) {
		if !holds(r) {
			panic(rejection(fmt.Sprintf("line %d: the condition %.200s does not hold", max(1, r.matchedLine), strings.Join(strings.Fields(text), " "))))
		}
	}
}

func (p *parser) set() command {
	return sequence(list(p, func() command {
		target := p.reference()
		p.expect("=")
		v := p.expression()
		return func(r *run) { target.set(r, v(r)) }
	})...)
}

func (p *parser) unset() command {
	return sequence(list(p, func() command {
		slot := p.slot()
		return func(r *run) { r.unset(slot) }
	})...)
}

func (p *parser) ifCommand() command {
	p.next()
	p.expect("(")
	holds := p.condition()
	p.expect(")")
	then, otherwise := p.block(), sequence()
	if p.accept("ELSE") {
		otherwise = p.block()
	}
	p.expect("END")
	return func(r *run) {
		if holds(r) {
			then(r)
		} else {
			otherwise(r)
		}
	}
}

// loop reads REP or WHILE, which with an I at the end also count in a variable.
func (p *parser) loop(line int) command {
	name := p.next()
	p.expect("(")
	var counter *reference
	if strings.HasSuffix(name, "I") {
		counter = p.reference()
		p.expect(",")
	}
	count, goesOn, separator := constant(int64(math.MaxInt64)), func(*run) bool { return true }, sequence()
	if strings.HasPrefix(name, "REP") {
		count = p.expression()
	} else {
		goesOn = p.condition()
	}
	if p.accept(",") {
		separator = p.command()
	}
	p.expect(")")
	body := p.block()
	p.expect("END")
	return func(r *run) {
		for i, n := int64(0), toCount(count(r)); ; i++ {
			r.scriptLine = line
			r.checkContext()
			if counter.set(r, i); i == n || !goesOn(r) {
				return
			}
			if i > 0 {
				separator(r)
			}
			body(r)
		}
	}
}
