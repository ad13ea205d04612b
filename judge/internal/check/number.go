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
	if x, n := plainNumber(rest); n > 0 {
		c.next += n
		return x, true
	}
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

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18}

// plainNumber reads a token such as -12.5 that whitespace follows, or returns a length
// of 0. It takes only those whose digits a float64 holds exactly, so that one division
// rounds as ParseFloat does.
func plainNumber(text []byte) (x float64, length int) {
	var digits uint64
	i, start, places := 0, 0, 0
	if len(text) > 0 && text[0] == '-' {
		i, start = 1, 1
	}
	for ; i < len(text) && text[i]-'0' < 10; i++ {
		digits = digits*10 + uint64(text[i]-'0')
	}
	count := i - start
	if i < len(text) && text[i] == '.' {
		point := i + 1
		for i = point; i < len(text) && text[i]-'0' < 10; i++ {
			digits = digits*10 + uint64(text[i]-'0')
		}
		places = i - point
	}
	if count += places; count == 0 || count >= len(powersOfTen) || digits > 1<<53 || i == len(text) || !spaces[text[i]] {
		return 0, 0
	}
	if x = float64(int64(digits)) / powersOfTen[places]; start > 0 {
		x = -x
	}
	return x, i
}

// tolerance allows an error within either bound.
type tolerance struct {
	set                bool
	absolute, relative float64
}

func (t tolerance) bound(want float64) float64 {
	if relative := t.relative * math.Abs(want); relative > t.absolute {
		return relative
	}
	return t.absolute
}

// allows takes finite numbers.
func (t tolerance) allows(got, want float64) bool {
	if got == want {
		return true
	}
	off, bound := math.Abs(got-want), t.bound(want)
	// An error in the last printed digit is often the tolerance exactly, and
	// binary rounding must not decide that.
	margin := 0x1p-50 * (math.Abs(got) + math.Abs(want) + bound)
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

// passClose is compare's loop for a table of plain numbers that differ in their last
// digits. It starts and stops at the end of a token, and leaves all else to compare.
func (t tolerance) passClose(got, want *cursor) {
	g, w := got.data[got.next:], want.data[want.next:]
	for {
		start := commonPrefix(g, w)
		for start > 0 && !spaces[w[start-1]] {
			start--
		}
		x, gotLength := plainNumber(g[start:])
		y, wantLength := plainNumber(w[start:])
		if gotLength == 0 || wantLength == 0 || !t.allows(x, y) {
			got.next, want.next = len(got.data)-len(g), len(want.data)-len(w)
			return
		}
		g, w = g[start+gotLength:], w[start+wantLength:]
	}
}
