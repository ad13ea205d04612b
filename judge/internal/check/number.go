package check

import (
	"math"
	"math/big"
	"strconv"
)

// maxNumber is the length above which a token is a word. The longest float64
// written out in full has about 1,100 digits.
const maxNumber = bufferSize / 4

// decimal holds the bytes of a decimal number. Kept to these, ParseFloat reads
// no nan, inf, hex or underscore.
var decimal = func() (set byteSet) {
	for _, b := range []byte("0123456789+-.eE") {
		set[b] = true
	}
	return set
}()

// readNumber passes the next token if that is a finite decimal number.
func (c *cursor) readNumber() (float64, bool) {
	rest := c.ahead(maxNumber + 1)
	n := 0
	for n < len(rest) && n <= maxNumber && decimal[rest[n]] {
		n++
	}
	if n == 0 || n > maxNumber || n < len(rest) && !spaces[rest[n]] {
		return 0, false
	}
	x, err := strconv.ParseFloat(string(rest[:n]), 64)
	if err != nil {
		return 0, false
	}
	c.next += n
	return x, true
}

// tolerance allows an error within either bound.
type tolerance struct {
	set                bool
	absolute, relative float64
}

func (t tolerance) bound(want float64) float64 {
	return max(t.absolute, t.relative*math.Abs(want))
}

// allows takes finite numbers.
func (t tolerance) allows(got, want float64) bool {
	if got == want {
		return true
	}
	off, bound := math.Abs(got-want), t.bound(want)
	// An error in the last printed digit is often the tolerance exactly, and
	// binary rounding must not decide that.
	margin := 0x1p-50 * max(math.Abs(got), math.Abs(want), bound)
	if math.Abs(off-bound) > margin || math.IsInf(bound, 0) {
		return off <= bound
	}
	w := asDecimal(want)
	e := new(big.Rat).Sub(asDecimal(got), w)
	e.Abs(e)
	return e.Cmp(asDecimal(t.absolute)) <= 0 || e.Cmp(w.Mul(w.Abs(w), asDecimal(t.relative))) <= 0
}

// asDecimal returns the shortest decimal number that reads as x.
func asDecimal(x float64) *big.Rat {
	r, _ := new(big.Rat).SetString(strconv.FormatFloat(x, 'e', -1, 64))
	return r
}
