package value

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/judge/problem"
)

// Expr is the arithmetic of a bound, on exact integers. Division rounds down, and a
// remainder has the sign of the divisor. A division by 0 and a negative power give 0.
type Expr struct {
	// Op is "number", "name" or "len", which have no Args; "+", "-", "*", "/", "%" or
	// "^", which have two; or "min" or "max", which have two or more. -x is 0 - x.
	Op   string
	Args []*Expr
	// Name is an integer for "name", and a string or list for "len".
	Name   string
	Number *big.Int
	// Text is how it was written.
	Text string
}

const (
	// MaxExprLength binds what an author writes, and maxAdded what Plus adds to it.
	MaxExprLength = 400
	maxAdded      = 50
	// maxPowerBits is where a power stops growing, far past the range of a long.
	maxPowerBits = 4096
)

var exprToken = lazy.Regexp(`^(?:[0-9][0-9_]*(?:\.[0-9]+)?(?:[eE]\+?[0-9]{1,3})?|[A-Za-z_]\w*|\*\*|//|(?s:.))`)

// ParseExpr reads the Expr of a bound.
func ParseExpr(text string) (*Expr, error) {
	if len(text) > MaxExprLength+maxAdded {
		return nil, fmt.Errorf("it is longer than the limit of %d characters", MaxExprLength)
	}
	p := &exprParser{rest: text}
	e := p.parse(0)
	if p.peek() != "" {
		p.fail("an operator such as * or +")
	}
	return e, p.err
}

type exprParser struct {
	rest string
	err  error
}

func (p *exprParser) peek() string {
	p.rest = strings.TrimLeft(p.rest, " \t")
	return exprToken().FindString(p.rest)
}

// take takes the next token if it is one of those given.
func (p *exprParser) take(tokens ...string) string {
	token := p.peek()
	if p.err != nil || !slices.Contains(tokens, token) {
		return ""
	}
	p.rest = p.rest[len(token):]
	return token
}

func (p *exprParser) expect(token string) {
	if p.take(token) == "" {
		p.fail(Quote(token))
	}
}

func (p *exprParser) fail(wanted string) {
	found := p.peek()
	p.err = cmp.Or(p.err, fmt.Errorf("expected %s, found %s%s", wanted, ifElse(found == "", "the end", Quote(found)), lookalikeHint(found)))
}

// operators lists them from the weakest to the strongest, also as Python spells them.
var operators = [][]string{{"+", "-"}, {"*", "/", "//", "%"}, {"^", "**"}}

const powerLevel = 2

func (p *exprParser) parse(level int) (e *Expr) {
	p.peek()
	start := p.rest
	written := func(e *Expr) *Expr {
		e.Text = strings.TrimSpace(start[:len(start)-len(p.rest)])
		return e
	}
	switch {
	case level < powerLevel:
		e = p.parse(level + 1)
	case p.take("-") != "":
		return written(&Expr{Op: "-", Args: []*Expr{{Op: "number", Number: new(big.Int)}, p.parse(level)}})
	default:
		e = written(p.operand())
	}
	for op := p.take(operators[level]...); op != ""; op = p.take(operators[level]...) {
		e = written(&Expr{Op: ifElse(op == "**", "^", op[:1]), Args: []*Expr{e, p.parse(min(level+1, powerLevel))}})
		if divisor := e.Args[1]; p.err == nil && level == 1 && op != "*" && divisor.Names() == nil && divisor.Eval(nil).Sign() == 0 {
			p.err = errors.New("it divides by 0")
		}
	}
	return e
}

func isName(token string) bool {
	return token != "" && (token[0] == '_' || 'a' <= token[0]|' ' && token[0]|' ' <= 'z')
}

func (p *exprParser) operand() *Expr {
	token := p.peek()
	switch {
	case p.take("(") != "":
		defer p.expect(")")
		return p.parse(0)
	case token != "" && '0' <= token[0] && token[0] <= '9':
		// A float would round.
		n, ok := new(big.Rat).SetString(strings.ReplaceAll(p.take(token), "_", ""))
		if ok && n.IsInt() {
			return &Expr{Op: "number", Number: n.Num()}
		}
		p.err = cmp.Or(p.err, fmt.Errorf("%s is not a whole number", token))
	case !isName(token):
		p.fail("a number or a name")
	case p.take(token) != "" && p.take("(") != "":
		defer p.expect(")")
		return p.call(token)
	}
	return &Expr{Op: "name", Name: token}
}

func (p *exprParser) call(function string) *Expr {
	e := &Expr{Op: function}
	switch function {
	case "len":
		if e.Name = p.peek(); !isName(e.Name) {
			p.fail("the name of a string or list")
		}
		p.take(e.Name)
	case "min", "max":
		e.Args = append(e.Args, p.parse(0))
		for p.expect(","); len(e.Args) == 1 || p.take(",") != ""; {
			e.Args = append(e.Args, p.parse(0))
		}
	default:
		p.err = cmp.Or(p.err, fmt.Errorf("there is no function %s, only min, max and len", function))
	}
	return e
}

// Names returns the parts of e that are a "name" or a "len".
func (e *Expr) Names() []*Expr {
	if e.Name != "" {
		return []*Expr{e}
	}
	return slices.Concat(each.Map(e.Args, (*Expr).Names)...)
}

// Eval takes what gives the value of an integer, or the length of a string or list.
// The result must not be changed.
func (e *Expr) Eval(measure func(name string) int64) *big.Int {
	if e.Number != nil {
		return e.Number
	} else if e.Name != "" {
		return big.NewInt(measure(e.Name))
	}
	x := e.Args[0].Eval(measure)
	for _, arg := range e.Args[1:] {
		x = apply(e.Op, x, arg.Eval(measure))
	}
	return x
}

func apply(op string, x, y *big.Int) *big.Int {
	z := new(big.Int)
	switch {
	case op == "+":
		return z.Add(x, y)
	case op == "-":
		return z.Sub(x, y)
	case op == "*":
		return z.Mul(x, y)
	case op == "min" || op == "max":
		return ifElse(x.Cmp(y) < 0 == (op == "min"), x, y)
	case op == "^" && y.Sign() < 0, op != "^" && y.Sign() == 0:
		return z
	case op == "^":
		if x.BitLen() > 1 && (!y.IsInt64() || y.Int64() > int64(maxPowerBits/(x.BitLen()-1))) {
			return z.Lsh(big.NewInt(ifElse[int64](x.Sign() < 0 && y.Bit(0) == 1, -1, 1)), maxPowerBits)
		}
		return z.Exp(x, y, nil)
	}
	_, rest := z.QuoRem(x, y, new(big.Int))
	if rest.Sign() == -y.Sign() {
		z.Sub(z, big.NewInt(1))
		rest.Add(rest, y)
	}
	return ifElse(op == "/", z, rest)
}

// nearestLong returns n, or the end of a long's range that it lies beyond.
func nearestLong(n *big.Int) int64 {
	if n.IsInt64() {
		return n.Int64()
	}
	return ifElse[int64](n.Sign() < 0, math.MinInt64, math.MaxInt64)
}

// BoundText writes a bound as problem.toml has it, without quotes.
func BoundText(b problem.Bound) string {
	if b.Float != 0 {
		return strconv.FormatFloat(b.Float, 'g', -1, 64)
	}
	return cmp.Or(b.Param, b.Expr, strconv.FormatInt(b.Int, 10))
}
