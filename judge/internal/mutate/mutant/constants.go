package mutant

import (
	"cmp"
	"math/big"
	"strconv"
	"strings"

	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/internal/lex"
)

// A number of this size is a limit or an infinity, which is likelier to lack a digit than to be one too large.
const largeNumber = 1000

var (
	integer  = lazy.Regexp(`^(0[xX][\da-fA-F_']+|0|[1-9][\d_']*)([uUlL]*|n|_?[iu]\d+|_?[iu]size|\.)$`)
	fraction = lazy.Regexp(`^(\d*\.\d+|\d+\.?)(?:[eE]([-+]?\d+))?([fFlLdD]?)$`)
)

func (c *code) changeConstant(i int) {
	t := c.at(i)
	isField := c.is(i-1, ".") && c.touches(i-1)
	isDescriptor := c.shell && (c.touches(i) && c.is(i+1, "< > >>") || c.is(i-1, "& - $"))
	if t.class != lex.Number || isField || isDescriptor {
		return
	}
	if parts := integer().FindStringSubmatch(t.text); parts != nil {
		c.changeInteger(i, strings.NewReplacer("_", "", "'", "").Replace(parts[1]), parts[2])
	} else if parts := fraction().FindStringSubmatch(t.text); parts != nil {
		c.changeFraction(i, parts[1], parts[2], parts[3])
	}
}

func (c *code) changeInteger(i int, digits, suffix string) {
	n, ok := new(big.Int).SetString(digits, 0)
	if !ok {
		return
	}
	base, prefix, kind := 10, "", Constant
	if strings.ContainsAny(digits, "xX") {
		base, prefix = 16, "0x"
	}
	if c.is(i-1, comparisons) && !c.is(i-1, "=") || c.is(i, "1") && c.is(i-1, "+ -") && c.endsValue(i-2) {
		kind = Bound
	}
	less, more := new(big.Int).Sub(n, big.NewInt(1)), new(big.Int).Add(n, big.NewInt(1))
	if n.Cmp(big.NewInt(largeNumber)) >= 0 {
		more.Div(n, big.NewInt(int64(base)))
	}
	c.replace(kind, i, prefix+more.Text(base)+suffix)
	// A minus sign fits only where a value starts. A loop from -1 would just crash.
	if n.Sign() > 0 {
		c.replace(kind, i, prefix+less.Text(base)+suffix)
	} else if !c.noStatements && (c.is(i-1, "= := return") || kind == Bound) && !(c.is(i+1, ";") && c.lineHas(i, "for")) {
		c.replace(kind, i, "-1"+suffix)
	}
	// 1LL << k and 1L * a * b are there to widen.
	if strings.ContainsAny(suffix, "lL") && (c.is(i+1, "<< * ,") || c.is(i-1, "* ,")) {
		c.replace(Narrowing, i, strings.TrimRight(c.at(i).text, "lL"))
	}
}

func (c *code) changeFraction(i int, mantissa, exponent, suffix string) {
	x, _ := strconv.ParseFloat(mantissa, 64)
	power, err := strconv.Atoi(exponent)
	switch {
	case err != nil:
		text := strconv.FormatFloat(cmp.Or(2*x, 1), 'f', -1, 64)
		if strings.Contains(mantissa, ".") && !strings.Contains(text, ".") {
			text += ".0"
		}
		c.replace(Constant, i, text+suffix)
	case power < 0:
		// A tolerance that is too wide.
		c.replace(Constant, i, mantissa+"e"+strconv.Itoa(power/3)+suffix)
	default:
		c.replace(Constant, i, mantissa+"e"+strconv.Itoa(power-1)+suffix, mantissa+"e"+strconv.Itoa(power/2)+suffix)
	}
}
