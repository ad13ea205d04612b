package value

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/problem"
)

var bigIntType = &definition{name: "bigint", aliases: []string{"biginteger", "bignum"}, shape: Shape{Kind: BigIntShape}, bind: bindBigInt}

// BigInt is an integer in decimal, with no plus and no spare zero. It stays text, since
// most are only passed on and compared.
type BigInt string

func parseBigInt(word string) (BigInt, bool) {
	digits, negative := strings.CutPrefix(word, "-")
	if !negative {
		digits = strings.TrimPrefix(word, "+")
	}
	if digits == "" || strings.Trim(digits, "0123456789") != "" {
		return "", false
	}
	digits = strings.TrimLeft(digits, "0")
	return BigInt(ifElse(negative && digits != "", "-", "") + cmp.Or(digits, "0")), true
}

func (n BigInt) compare(other BigInt) int {
	if negative := n[0] == '-'; negative != (other[0] == '-') {
		return ifElse(negative, -1, 1)
	} else if negative {
		n, other = other, n
	}
	return cmp.Or(cmp.Compare(len(n), len(other)), cmp.Compare(n, other))
}

func (n BigInt) number() *big.Int {
	number, _ := new(big.Int).SetString(string(n), 10)
	return number
}

// defaultDigits is the most that a draw gives a bigint with no range.
const defaultDigits = 40

type bigIntKind struct {
	scalar
	// limit serves messages and coverage. Only lo and hi are exact, and they are empty
	// where there is no range.
	limit  limit[float64]
	lo, hi BigInt
}

func bindBigInt(t Type, s site) kind {
	k := &bigIntKind{scalar: scalar{t}, limit: newLimit(s, "range", s.Range, -math.MaxFloat64, math.MaxFloat64)}
	exact := func(b problem.Bound) BigInt {
		if b.Float != 0 { // 1e100 stands for a power of ten, not for the float nearest to it.
			return BigInt(strconv.FormatFloat(b.Float, 'f', -1, 64))
		} else if b.Expr != "" && s.earlier != nil {
			return BigInt(exprOf(b).Eval(s.earlier).String())
		}
		return BigInt(strconv.FormatInt(s.value(b), 10))
	}
	if s.Range != nil {
		k.lo, k.hi = exact(s.Range.Lo), exact(s.Range.Hi)
		k.limit.lo, _ = strconv.ParseFloat(string(k.lo), 64)
		k.limit.hi, _ = strconv.ParseFloat(string(k.hi), 64)
	}
	return k
}

func (k *bigIntKind) check(v Value) error {
	if k.limit.seen != nil {
		nearest, _ := strconv.ParseFloat(string(v.(BigInt)), 64)
		k.limit.holds(nearest)
	}
	if k.repair(v) != v {
		return fmt.Errorf("is %s, but must be %s", brief(v), &k.limit)
	}
	return nil
}

func (k *bigIntKind) repair(v Value) Value {
	switch n := v.(BigInt); {
	case k.lo != "" && n.compare(k.lo) < 0:
		return k.lo
	case k.hi != "" && n.compare(k.hi) > 0:
		return k.hi
	}
	return v
}

// drawer makes every number of digits as likely, and one more stands for the bound.
func (k *bigIntKind) drawer(b *builder) drawFunc {
	if k.lo != "" && k.lo.compare(k.hi) > 0 {
		return noChoice
	}
	most := ifElse(k.lo == "", defaultDigits, max(len(k.lo), len(k.hi)))
	text, mayBeNegative := uniform{b.rng}.text([]rune("0123456789")), k.lo == "" || k.lo[0] == '-'
	return func() (Value, error) {
		digits := text(1 + b.rng.below(most))
		n, _ := parseBigInt(ifElse(mayBeNegative && b.rng.oneIn(3), "-", "") + string(digits))
		return k.repair(n), b.spend(len(digits) / charactersPerValue)
	}
}

func (k *bigIntKind) mapLeaves(v Value, change func(leaf) any) Value {
	return change(leaf{k, v})
}

// maxHalvings bounds the tries for one number, which may have thousands of digits.
const maxHalvings = 200

func (k *bigIntKind) simpler(v any, n int) (all []any) {
	number := v.(BigInt).number()
	gap := new(big.Int).Sub(number, k.repair(BigInt("0")).(BigInt).number())
	for ; gap.Sign() != 0 && len(all) < min(n, maxHalvings); gap.Quo(gap, big.NewInt(2)) {
		all = append(all, BigInt(new(big.Int).Sub(number, gap).String()))
	}
	return all
}

func (*bigIntKind) nudge(v any, r *rng) any {
	n := v.(BigInt).number()
	return BigInt(n.Add(n.Mul(n, big.NewInt(pick[int64](r, 1, 1, -1, 2))), big.NewInt(r.between(-1, 1))).String())
}
