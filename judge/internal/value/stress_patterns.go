package value

import (
	"math"
	"math/bits"
	"slices"
)

// stressDistribution is the distribution of one attempt of a stress run.
type stressDistribution struct {
	uniform
	size          int64
	turn, attempt int
	// sharedSeed seeds the choices that parameters share, so that a pattern is made
	// of the same few letters as the text to search.
	sharedSeed uint64
	// numbers holds a few that were drawn, for a later parameter to repeat.
	numbers []int64
}

// parameterRNG returns the rng for the choices that hold for a whole parameter.
func (d *stressDistribution) parameterRNG() *rng {
	if d.oneIn(3) {
		return d.rng
	}
	return &rng{d.sharedSeed}
}

// pattern chooses among n patterns: in turn for the first large runs.
func (d *stressDistribution) pattern(r *rng, n int) int {
	if 0 < d.turn && d.turn <= n && d.attempt < 10 {
		return d.turn - 1
	}
	return r.below(n)
}

func (d *stressDistribution) shape(n int) int { return d.pattern(d.rng, n) }

func (d *stressDistribution) length(lo, hi int64) int64 {
	spread := min(hi-lo, d.size)
	switch {
	case d.turn > 0 && d.attempt > 0:
		return caseDistribution{d.uniform, true, false, d.attempt}.length(lo, lo+spread)
	case d.turn > 0 && (d.turn < 6 || !d.oneIn(8)):
		return lo + spread
	case d.oneIn(7):
		return lo
	}
	return lo + max(d.between(0, spread), d.between(0, spread))
}

func (d *stressDistribution) integers(lo, hi int64, alone bool) func() int64 {
	next := d.integerPattern(lo, hi)
	return func() int64 {
		n := next()
		if alone && len(d.numbers) > 0 && d.oneIn(3) {
			n = pick(d.rng, d.numbers...) + pick(d.rng, 0, 0, 0, 1, -1, pick(d.rng, d.numbers...))
		}
		if n = min(max(n, lo), hi); len(d.numbers) < 16 {
			d.numbers = append(d.numbers, n)
		}
		return n
	}
}

// integerPattern may stray outside the range.
func (d *stressDistribution) integerPattern(lo, hi int64) func() int64 {
	r := d.parameterRNG()
	low, high := nearZero(lo, hi, min(d.size, 1<<20)/int64(1+r.below(3))+1)
	edge := func() int64 { return pick(d.rng, lo, hi, lo, hi, min(lo, hi-1)+1, max(hi, lo+1)-1, 0, 1, -1) }
	power := func() int64 { return 1 << d.below(bits.Len64(uint64(max(hi, -(lo+1), 1)))) }
	sign := func() int64 { return pick(d.rng, 1, 1, ifElse[int64](lo < 0, -1, 1)) }
	switch d.pattern(r, 12) {
	case 0:
		return d.uniform.integers(lo, hi, false)
	case 1:
		return func() int64 { return hi }
	case 2:
		n := low - 1
		return func() int64 { n++; return n }
	case 3:
		n := high + 1
		return func() int64 { n--; return n }
	case 4:
		return edge
	case 5:
		few := []int64{d.between(lo, hi), edge(), d.between(low, high)}[r.below(3):]
		return func() int64 { return pick(d.rng, few...) }
	case 6:
		return func() int64 { return d.between(pick(d.rng, lo, low, low), max(low, min(high, -1))) }
	case 7:
		// Around a power of two, where a narrower type or a float gives way.
		return func() int64 { return (power() + d.between(-1, 1)) * sign() }
	case 8:
		// Every magnitude alike: an even draw from a wide range is nearly always huge.
		return func() int64 { least := power(); return (least + d.between(0, least-1)) * sign() }
	}
	return d.uniform.integers(low, high, false)
}

func (d *stressDistribution) floats(lo, hi float64) func() float64 {
	anywhere := d.uniform.floats(lo, hi)
	centre, step := min(max(0, lo), hi), pick(d.rng, 1, 1, 0.5, 0.1, 1e-7)
	pattern := d.pattern(d.parameterRNG(), 4)
	return func() float64 {
		switch pattern {
		case 0:
			return anywhere()
		case 1:
			return pick(d.rng, lo, hi, centre)
		}
		return min(max(centre+math.Round(float64(d.between(-5, 5))*step*1e7)/1e7, lo), hi)
	}
}

// fewLetters returns a handful of letters, with repeats as weights. Each range of letters
// is as likely as the others, and the first and last of a range most of all.
func fewLetters(r *rng, alphabet []rune) []rune {
	all := letterRanges(alphabet)
	shuffle(r, all)
	var letters []rune
	for _, run := range all[:min(len(all), 4)] {
		count := min(len(run), 1+r.below(3))
		if len(all) == 1 {
			count = min(len(run), 2+r.below(2))
		}
		start := pick(r, 0, len(run)-count, r.below(len(run)-count+1))
		weight := pick(r, 0, 1, 1, 1, 2, 3)
		if len(run) == 1 {
			weight *= 1 + r.below(2)
		}
		letters = append(letters, slices.Repeat(run[start:start+count], weight)...)
	}
	if len(letters) == 0 {
		return all[0][:min(2, len(all[0]))]
	}
	return letters
}

func (d *stressDistribution) text(alphabet []rune) func(int) []rune {
	r := d.parameterRNG()
	letters, pattern := fewLetters(r, alphabet), d.pattern(r, 10)
	mixed := d.uniform.text(letters)
	return func(n int) []rune {
		switch pattern {
		case 0, 3:
			s := slices.Repeat(letters[:1], n)
			if pattern == 3 && n > 0 {
				s[pick(d.rng, 0, n-1, n-1, d.below(n))] = pick(d.rng, alphabet...)
			}
			return s
		case 1:
			return d.uniform.text(alphabet)(n)
		case 2:
			period := mixed(2 + d.below(3))
			return slices.Repeat(period, n/len(period)+1)[:n]
		case 4:
			s := mixed(n)
			for i := range n / 2 {
				s[n-1-i] = s[i]
			}
			return s
		case 5:
			return climb(d.rng, alphabet, n)
		}
		return mixed(n)
	}
}

// climb returns n letters that mostly follow one another in the alphabet, and at
// its end stay, start again or turn back.
func climb(r *rng, alphabet []rune, n int) []rune {
	s, top := make([]rune, n), len(alphabet)-1
	at, direction, atTop := pick(r, 0, 0, 0, 0, 0, min(1, top), r.below(top+1)), 1, r.below(3)
	irregular := pick(r, math.MaxInt32, math.MaxInt32, 2*top+2, top+2, top/3+2)
	for i := range s {
		s[i] = alphabet[at]
		step := direction
		if r.oneIn(irregular) {
			step = pick(r, 0, 0, 2, 2, -1, -2, -3)
		}
		switch {
		case at == top && atTop == 0:
			step = -top
		case at == top && atTop == 1:
			direction, step = -1, -1
		case at == 0:
			direction, step = 1, max(step, -step)
		}
		at = min(max(at+step, 0), top)
	}
	return s
}

func (d *stressDistribution) arrange(items []Value) {
	// The first large runs keep the order of their pattern.
	if 0 < d.turn && d.turn < 6 {
		return
	}
	switch d.below(8) {
	case 0:
		slices.SortFunc(items, compare)
	case 1:
		slices.SortFunc(items, compare)
		slices.Reverse(items)
	case 2:
		shuffle(d.rng, items)
	}
}
