package checktestdata

import (
	"slices"
	"strings"
)

type (
	expression func(*run) value
	condition  func(*run) bool
)

// A node is an expression or a condition. An opening parenthesis does not tell which.
type node = any

func asExpression(n node) expression {
	e, ok := n.(expression)
	if !ok {
		failf("expected a value, found a condition")
	}
	return e
}

func asCondition(n node) condition {
	c, ok := n.(condition)
	if !ok {
		failf("expected a condition, found a value")
	}
	return c
}

func (p *parser) expression() expression { return asExpression(p.operators(0)) }
func (p *parser) condition() condition   { return asCondition(p.operators(0)) }

// precedence lists the operators from the loosest. All group to the left, and && binds
// no tighter than ||, as in DOMjudge's program.
var precedence = [][]string{{"&&", "||"}, {"<", ">", "<=", ">=", "==", "!="}, {"+", "-"}, {"*", "/", "%"}, {"^"}}

// The levels of precedence that ! and a leading - apply to.
const notLevel, minusLevel = 1, 4

func (p *parser) operators(level int) node {
	if level == len(precedence) {
		return p.operand()
	}
	left := p.operators(level + 1)
	for slices.Contains(precedence[level], p.token) {
		operator := p.next()
		left = combine(left, operator, p.operators(level+1))
	}
	return left
}

func combine(left node, operator string, right node) node {
	if operator == "&&" || operator == "||" {
		a, b, decisive := asCondition(left), asCondition(right), operator == "||"
		return condition(func(r *run) bool {
			if a(r) == decisive {
				return decisive
			}
			return b(r)
		})
	}
	a, b := asExpression(left), asExpression(right)
	if !strings.ContainsAny(operator, "<=>") {
		return expression(func(r *run) value {
			x, y := a(r), b(r)
			r.checkContext()
			return calculate(x, operator[0], y)
		})
	}
	// holds is indexed by the result of compare, plus one.
	holds := [3]bool{operator[0] == '<', strings.HasSuffix(operator, "="), operator[0] == '>'}
	if operator == "!=" {
		holds = [3]bool{true, false, true}
	}
	return condition(func(r *run) bool {
		r.checkContext()
		return holds[compare(a(r), b(r))+1]
	})
}

func constant(v value) expression { return func(*run) value { return v } }

func (p *parser) operand() node {
	defer p.nest()()
	switch {
	case p.accept("!"):
		c := asCondition(p.operators(notLevel))
		return condition(func(r *run) bool { return !c(r) })
	case p.accept("-"):
		return combine(constant(int64(0)), "-", p.operators(minusLevel))
	case p.accept("("):
		inner := p.operators(0)
		p.expect(")")
		return inner
	case p.startsIn('0', '9'):
		n, ok := parseNumber(p.token)
		if !ok {
			p.unexpected("a smaller number")
		}
		p.next()
		return constant(n)
	case p.startsIn('"', '"') && len(p.token) > 1:
		return constant(unquote(p.next()))
	case p.startsIn('a', 'z'):
		return expression(p.reference().get)
	case p.accept("ISEOF"):
		return condition(func(r *run) bool { return r.peek(0) == eof })
	case !slices.Contains([]string{"STRLEN", "MATCH", "INARRAY", "UNIQUE"}, p.token):
		p.unexpected("a value or a condition")
	}
	name := p.next()
	p.expect("(")
	n := p.function(name)
	p.expect(")")
	return n
}

func (p *parser) function(name string) node {
	if name == "UNIQUE" {
		slots := list(p, p.slot)
		return condition(func(r *run) bool { return r.unique(slots) })
	}
	arg := p.expression()
	switch name {
	case "STRLEN":
		return expression(func(r *run) value { return int64(len(toString(arg(r)))) })
	case "MATCH":
		return condition(func(r *run) bool { return r.oneOf(toString(arg(r)), 0) > 0 })
	}
	p.expect(",")
	slot := p.slot()
	return condition(func(r *run) bool { return r.variables[slot].contains(arg(r)) })
}

// slot reads a variable's name.
func (p *parser) slot() int {
	if !p.startsIn('a', 'z') {
		p.unexpected("the name of a variable")
	}
	name := p.next()
	if _, ok := p.slots[name]; !ok {
		p.slots[name] = len(p.slots)
	}
	return p.slots[name]
}

// reference is a variable with its indexes. Setting a nil one does nothing.
type reference struct {
	text    string
	slot    int
	indexes []expression
}

func (p *parser) reference() *reference {
	start, ref := p.start, &reference{}
	if ref.slot = p.slot(); p.accept("[") {
		ref.indexes = list(p, p.expression)
		p.expect("]")
	}
	ref.text = p.source[start:p.previousEnd]
	return ref
}

func (ref *reference) index(r *run) any {
	indexes := make([]value, 0, 4)
	for _, index := range ref.indexes {
		v := index(r)
		if _, ok := v.(int64); !ok {
			v = toInt(v)
		}
		indexes = append(indexes, v)
	}
	return keyOf(indexes...)
}

func (ref *reference) get(r *run) value {
	v, ok := r.variables[ref.slot].values[ref.index(r)]
	if !ok {
		failf("%.40s has no value", ref.text)
	}
	return v
}

func (ref *reference) set(r *run, v value) {
	if ref != nil {
		r.set(ref.slot, ref.index(r), v)
	}
}
