package value

import (
	"fmt"
	"strconv"

	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/problem"
)

// DrawVersion is the newest version of Draw. Stored answers depend on what each
// version draws, so a change to that is a new version beside the old ones.
const DrawVersion = 1

// smallSpread is how far above its lower bound a length of a small draw may be.
const smallSpread = 7

// Draw returns the values of a random case. They pass Check, and are the same on
// every machine and in every release.
func Draw(params []problem.Param, d spec.Draw) ([]problem.Value, error) {
	if d.Version != DrawVersion {
		return nil, fmt.Errorf("this gavel has no version %d of the draw", d.Version)
	}
	if err := CheckDrawSize(params, d.Max); err != nil {
		return nil, err
	}
	dice := newDice(d.Seed, int64(d.Index))
	return build(params, dice, func(attempt int) taste {
		return caseTaste{evenTaste{dice}, d.Max, d.Index == 0, attempt}
	})
}

// CheckDrawSize refuses, without drawing, an input that would be too large.
func CheckDrawSize(params []problem.Param, atMax bool) error {
	if drawSize(params, func(lo, hi int64) int64 { return pickIf(atMax, hi, lo) }) > maxValues {
		return errTooLarge
	}
	return nil
}

func pickIf[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

// drawSize counts the values of an input whose lengths are all chosen by choose.
func drawSize(params []problem.Param, choose func(lo, hi int64) int64) float64 {
	s, total := scope{params, make([]problem.Value, len(params))}, 0.0
	for i, p := range params {
		r := s.rules(p)
		length := func(l *limit, depth int) float64 {
			if l.span == nil {
				return float64(choose(1, pickIf[int64](depth == 0, defaultLength, defaultItemLength)))
			}
			return float64(max(0, choose(l.lo, l.hi)))
		}
		s.args[i] = int64(length(&r.values, 0))
		count, depth := 1.0, 0
		for t := p.Type; IsList(t); t, depth = t.Elem(), depth+1 {
			count *= length(r.lengthAt(depth), depth)
			total += count
		}
		switch Leaf(p.Type) {
		case problem.String:
			total += count * length(r.lengthAt(depth), depth) / charactersPerValue
		case problem.Grid:
			total += count * length(&r.rows, depth) * (1 + length(&r.cols, depth)/charactersPerValue)
		}
	}
	return total
}

// evenTaste makes every choice with no bias.
type evenTaste struct{ *dice }

func (t evenTaste) length(lo, hi int64) int64 { return t.between(lo, min(hi, lo+defaultLength)) }

func (t evenTaste) integers(lo, hi int64, _ bool) func() int64 {
	return func() int64 { return t.between(lo, hi) }
}

func (t evenTaste) floats(lo, hi float64) func() float64 {
	return func() float64 {
		u := float64(t.next()>>11) / (1 << 53)
		// The conversions forbid a fused multiply-add, which rounds differently.
		f := min(max(float64(lo*(1-u))+float64(hi*u), lo), hi)
		if short, _ := strconv.ParseFloat(strconv.FormatFloat(f, 'f', 6, 64), 64); lo < short && short < hi && short != 0 {
			return short
		}
		return f
	}
}

func (t evenTaste) text(alphabet []rune) func(int) []rune {
	return func(n int) []rune {
		s := make([]rune, n)
		for i := range s {
			s[i] = pick(t.dice, alphabet...)
		}
		return s
	}
}

func (t evenTaste) grid(rows, cols int, alphabet []rune, once int) ([]rune, []int) {
	return t.text(alphabet)(rows * cols), scatter(t.dice, nil, once, rows*cols)
}

func (evenTaste) arrange([]problem.Value) {}

// caseTaste is version 1 of Draw.
type caseTaste struct {
	evenTaste
	atMax, first bool
	attempt      int
}

func (t caseTaste) length(lo, hi int64) int64 {
	switch {
	case !t.atMax:
		return lo + t.between(0, min(hi-lo, smallSpread+int64(t.attempt/10)))
	case t.attempt == 0 || t.oneIn(2):
		return hi
	}
	// The greatest lengths did not go together, so try ever shorter ones.
	return lo + t.between(0, (hi-lo)>>t.below(1+t.attempt/4))
}

func (t caseTaste) integers(lo, hi int64, alone bool) func() int64 {
	if t.atMax && alone && (t.first && t.attempt == 0 || t.attempt > 0 && t.oneIn(2)) {
		return func() int64 { return hi }
	}
	if !t.atMax && t.oneIn(2) {
		lo, hi = nearZero(lo, hi, 10)
	}
	return t.evenTaste.integers(lo, hi, alone)
}

// nearZero returns the part of a range within reach of its number nearest to zero.
func nearZero(lo, hi, reach int64) (int64, int64) {
	centre := min(max(0, lo), hi)
	return centre - int64(min(uint64(centre-lo), uint64(reach))), centre + int64(min(uint64(hi-centre), uint64(reach)))
}

func (t caseTaste) text(alphabet []rune) func(int) []rune {
	return t.evenTaste.text(t.letters(alphabet))
}

func (t caseTaste) grid(rows, cols int, alphabet []rune, once int) ([]rune, []int) {
	return t.evenTaste.grid(rows, cols, t.letters(alphabet), once)
}

// letters returns the whole alphabet or, half of the time, a few of each kind.
func (t caseTaste) letters(alphabet []rune) []rune {
	if t.oneIn(2) {
		return alphabet
	}
	var few []rune
	for _, kind := range kinds(alphabet) {
		start := t.below(len(kind))
		start = max(0, min(start, len(kind)-3))
		few = append(few, kind[start:min(start+3, len(kind))]...)
	}
	return few
}

// kinds splits an alphabet into its ranges: "#.a-z" has three.
func kinds(alphabet []rune) [][]rune {
	var all [][]rune
	for len(alphabet) > 0 {
		n := 1
		for n < len(alphabet) && alphabet[n] == alphabet[0]+rune(n) {
			n++
		}
		all, alphabet = append(all, alphabet[:n]), alphabet[n:]
	}
	return all
}
