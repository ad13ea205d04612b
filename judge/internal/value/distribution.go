package value

import (
	"cmp"
	"slices"
	"strconv"
)

// A distribution makes the choices that the constraints leave open. Each function
// that it returns serves one parameter.
type distribution interface {
	length(lo, hi int64) int64
	// integers is told whether the number stands alone, outside any list.
	integers(lo, hi int64, alone bool) func() int64
	floats(lo, hi float64) func() float64
	text(alphabet []rune) func(n int) []rune
	// grid returns the cells row by row, and a different place for each of once.
	grid(rows, cols int, alphabet []rune, once int) (cells []rune, places []int)
	// arrange may reorder a list.
	arrange(items []Value)
	// shape chooses among n shapes of a graph or permutation.
	shape(n int) int
}

// smallSpread is how far above its lower bound a length of a small draw may be.
const smallSpread = 7

// uniform makes every choice with no bias.
type uniform struct{ *rng }

func (d uniform) length(lo, hi int64) int64 { return d.between(lo, min(hi, lo+defaultLength)) }

func (d uniform) integers(lo, hi int64, _ bool) func() int64 {
	return func() int64 { return d.between(lo, hi) }
}

func (d uniform) floats(lo, hi float64) func() float64 {
	return func() float64 {
		u := float64(d.next()>>11) / (1 << 53)
		// The conversions forbid a fused multiply-add, which rounds differently.
		f := min(max(float64(lo*(1-u))+float64(hi*u), lo), hi)
		if short, _ := strconv.ParseFloat(strconv.FormatFloat(f, 'f', 6, 64), 64); lo < short && short < hi && short != 0 {
			return short
		}
		return f
	}
}

func (d uniform) text(alphabet []rune) func(int) []rune {
	return func(n int) []rune {
		s := make([]rune, n)
		for i := range s {
			s[i] = pick(d.rng, alphabet...)
		}
		return s
	}
}

func (d uniform) grid(rows, cols int, alphabet []rune, once int) ([]rune, []int) {
	return d.text(alphabet)(rows * cols), scatter(d.rng, nil, once, rows*cols)
}

func (uniform) arrange([]Value) {}

func (d uniform) shape(n int) int { return d.below(n) }

// caseDistribution is version 1 of Draw.
type caseDistribution struct {
	uniform
	atMax, first bool
	attempt      int
}

func (d caseDistribution) length(lo, hi int64) int64 {
	switch {
	case !d.atMax:
		return lo + d.between(0, min(hi-lo, smallSpread+int64(d.attempt/10)))
	case d.attempt == 0 || d.oneIn(2):
		return hi
	}
	// The greatest lengths did not go together, so try ever shorter ones.
	return lo + d.between(0, (hi-lo)>>d.below(1+d.attempt/4))
}

func (d caseDistribution) integers(lo, hi int64, alone bool) func() int64 {
	if d.atMax && alone && (d.first && d.attempt == 0 || d.attempt > 0 && d.oneIn(2)) {
		return func() int64 { return hi }
	}
	if !d.atMax && d.oneIn(2) {
		lo, hi = nearZero(lo, hi, 10)
	}
	return d.uniform.integers(lo, hi, alone)
}

// nearZero returns the part of a range within reach of its number nearest to zero.
func nearZero(lo, hi, reach int64) (int64, int64) {
	centre := min(max(0, lo), hi)
	return centre - int64(min(uint64(centre-lo), uint64(reach))), centre + int64(min(uint64(hi-centre), uint64(reach)))
}

func (d caseDistribution) text(alphabet []rune) func(int) []rune {
	return d.uniform.text(d.letters(alphabet))
}

func (d caseDistribution) grid(rows, cols int, alphabet []rune, once int) ([]rune, []int) {
	return d.uniform.grid(rows, cols, d.letters(alphabet), once)
}

// letters returns the whole alphabet or, half of the time, a few of each range.
func (d caseDistribution) letters(alphabet []rune) []rune {
	if d.oneIn(2) {
		return alphabet
	}
	var few []rune
	for _, run := range letterRanges(alphabet) {
		start := d.below(len(run))
		start = max(0, min(start, len(run)-3))
		few = append(few, run[start:min(start+3, len(run))]...)
	}
	return few
}

// scatter fills places up to n different ones below count.
func scatter(r *rng, places []int, n, count int) []int {
	for len(places) < n {
		if place := r.below(count); !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return places
}

// worstCases is version 1 of Draw for the largest cases of an extended schema. They take
// turns at the patterns that break solutions.
type worstCases struct {
	caseDistribution
	turn int
}

// The patterns of the values in a list.
const (
	anyValues = iota
	allHighest
	ascending
	descending
	fewValues
	allLowest
	valuePatterns
)

// pattern is the same for all parameters in the first round.
func (d worstCases) pattern() int {
	if d.turn < valuePatterns && d.attempt == 0 {
		return d.turn
	}
	return d.below(valuePatterns)
}

func (d worstCases) shape(n int) int { return (d.turn + d.attempt) % n }

func (d worstCases) integers(lo, hi int64, alone bool) func() int64 {
	if alone {
		return d.caseDistribution.integers(lo, hi, alone)
	}
	return patterned(d, lo, hi, d.uniform.integers(lo, hi, alone))
}

func (d worstCases) floats(lo, hi float64) func() float64 {
	return patterned(d, lo, hi, d.uniform.floats(lo, hi))
}

func patterned[T any](d worstCases, lo, hi T, anywhere func() T) func() T {
	switch d.pattern() {
	case allHighest:
		return func() T { return hi }
	case allLowest:
		return func() T { return lo }
	case fewValues:
		few := []T{lo, hi, anywhere()}
		return func() T { return pick(d.rng, few...) }
	}
	return anywhere
}

func (d worstCases) text(alphabet []rune) func(int) []rune {
	pattern := d.pattern()
	next := d.uniform.text(fewerLetters(alphabet, pattern))
	return func(n int) []rune {
		s := next(n)
		order(s, pattern, cmp.Compare)
		return s
	}
}

func (d worstCases) grid(rows, cols int, alphabet []rune, once int) ([]rune, []int) {
	return d.uniform.grid(rows, cols, fewerLetters(alphabet, d.pattern()), once)
}

func fewerLetters(alphabet []rune, pattern int) []rune {
	switch pattern {
	case allHighest:
		return alphabet[len(alphabet)-1:]
	case allLowest:
		return alphabet[:1]
	case fewValues:
		return alphabet[:min(2, len(alphabet))]
	}
	return alphabet
}

func (d worstCases) arrange(items []Value) { order(items, d.pattern(), compare) }

func order[T any](items []T, pattern int, compare func(a, b T) int) {
	if pattern == ascending || pattern == descending {
		slices.SortFunc(items, compare)
	}
	if pattern == descending {
		slices.Reverse(items)
	}
}
