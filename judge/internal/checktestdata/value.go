package checktestdata

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// A value is a string, a *big.Rat for a float, and for an integer an int64 or, only
// where that is too small, a *big.Int. Values are never changed.
type value = any

// parseNumber takes well-formed decimal text, and refuses what would exceed maxBits.
func parseNumber(s string) (value, bool) {
	const maxDigits = maxBits * 3 / 10
	mantissa, exponent, scientific := strings.Cut(strings.ToLower(s), "e")
	power, _ := strconv.Atoi(cmp.Or(exponent, "0")) // one out of range is clamped
	switch {
	case power < -maxDigits || power > maxDigits || len(mantissa)+max(power, -power) > maxDigits:
		return nil, false
	case scientific || strings.Contains(s, "."):
		return new(big.Rat).SetString(s)
	}
	if n, err := strconv.ParseInt(s, 10, 64); err == nil {
		return n, true
	}
	return new(big.Int).SetString(s, 10)
}

func formatNumber(v value) string {
	if x, ok := v.(*big.Rat); ok {
		return new(big.Float).SetRat(x).Text('g', 15)
	}
	if n := toInt(v); n.BitLen() > 128 {
		return new(big.Float).SetPrec(64).SetInt(n).Text('g', 15)
	}
	return fmt.Sprint(v)
}

func toInt(v value) *big.Int {
	if n, ok := v.(int64); ok {
		return big.NewInt(n)
	}
	n, ok := v.(*big.Int)
	if !ok {
		failf("expected an integer, found %s", show(v))
	}
	return n
}

func fromInt(n *big.Int) value {
	if n.IsInt64() {
		return n.Int64()
	}
	return n
}

func toRat(v value) *big.Rat {
	switch v := v.(type) {
	case *big.Rat:
		return v
	case string:
		failf("expected a number, found %s", show(v))
	}
	return new(big.Rat).SetInt(toInt(v))
}

func toString(v value) string {
	s, ok := v.(string)
	if !ok {
		failf("expected a string, found %s", show(v))
	}
	return s
}

// toCount returns a number of repeats or decimals, or an exponent.
func toCount(v value) int64 {
	n, ok := v.(int64)
	if !ok || n < 0 {
		failf("expected an integer that is not negative and has at most 63 bits, found %s", show(v))
	}
	return n
}

func bitLen(v value) int {
	switch v := v.(type) {
	case string:
		return 8 * len(v)
	case *big.Int:
		return v.BitLen()
	case *big.Rat:
		return max(v.Num().BitLen(), v.Denom().BitLen())
	}
	return 64
}

func compare(a, b value) int {
	switch a := a.(type) {
	case string:
		return strings.Compare(a, toString(b))
	case int64:
		if b, ok := b.(int64); ok {
			return cmp.Compare(a, b)
		}
	}
	return toRat(a).Cmp(toRat(b))
}

var (
	// Quo and Rem round towards zero, as C does.
	intOperations = map[byte]func(z, x, y *big.Int) *big.Int{'+': (*big.Int).Add, '-': (*big.Int).Sub, '*': (*big.Int).Mul, '/': (*big.Int).Quo, '%': (*big.Int).Rem}
	ratOperations = map[byte]func(z, x, y *big.Rat) *big.Rat{'+': (*big.Rat).Add, '-': (*big.Rat).Sub, '*': (*big.Rat).Mul, '/': (*big.Rat).Quo}
)

// calculateSmall spares most sums and bounds, such as -10^9, the cost of package big.
func calculateSmall(a int64, operator byte, b int64) (result int64, ok bool) {
	const safe = 1 << 62
	x, y := math.Abs(float64(a)), math.Abs(float64(b))
	switch {
	case operator == '+' && x+y < safe:
		return a + b, true
	case operator == '-' && x+y < safe:
		return a - b, true
	case operator == '*' && x*y < safe:
		return a * b, true
	case operator == '^' && 0 <= b && b < 64 && math.Pow(x, y) < safe:
		for result = 1; b > 0; b-- {
			result *= a
		}
		return result, true
	}
	return 0, false
}

func calculate(a value, operator byte, b value) (result value) {
	x, smallA := a.(int64)
	if y, smallB := b.(int64); smallA && smallB {
		if n, ok := calculateSmall(x, operator, y); ok {
			return n
		}
	}
	_, floatA := a.(*big.Rat)
	_, floatB := b.(*big.Rat)
	switch {
	case operator == '^' && floatA:
		x := toRat(a)
		result = new(big.Rat).SetFrac(power(x.Num(), toCount(b)), power(x.Denom(), toCount(b)))
	case operator == '^':
		result = fromInt(power(toInt(a), toCount(b)))
	case (operator == '/' || operator == '%') && compare(int64(0), b) == 0:
		failf("division by zero")
	case operator != '%' && (floatA || floatB):
		result = ratOperations[operator](new(big.Rat), toRat(a), toRat(b))
	default:
		result = fromInt(intOperations[operator](new(big.Int), toInt(a), toInt(b)))
	}
	checkBits(float64(bitLen(result)))
	return result
}

func power(base *big.Int, exponent int64) *big.Int {
	checkBits(float64(base.BitLen()-1) * float64(exponent))
	return new(big.Int).Exp(base, big.NewInt(exponent), nil)
}

func checkBits(bits float64) {
	if bits > maxBits {
		failf("a number has more than the limit of %d bits", maxBits)
	}
}
