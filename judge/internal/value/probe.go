package value

import (
	"math"
	"math/bits"
	"slices"

	"github.com/gavel/gavel/judge/problem"
)

// Probe names one input of a stress run. What it draws may change in any release.
type Probe struct {
	seed int64
	run  int
	// Size is how far above its lower bound a length may be.
	Size int64
	// turn, where positive, asks for the greatest lengths within Size, and counts
	// such probes from 1. They are slow, so they take the patterns in turn.
	turn int
}

// ProbeCycle is the number of runs from one of the largest to the next.
const ProbeCycle = 12

// NewProbe plans the run of that number, with a Size of at most largest. Runs
// start tiny and stay mostly small, since those are quick and show most faults.
// After the first few dozen, one in each cycle is of middling size and one the largest.
func NewProbe(seed int64, run int, largest int64) Probe {
	p, d := Probe{seed: seed, run: run}, newDice(seed, int64(run), 1)
	switch {
	case run > 3*ProbeCycle && run%ProbeCycle == 3:
		p.Size, p.turn = largest, run/ProbeCycle-2
	case run > ProbeCycle && run%ProbeCycle == 9:
		p.Size = 16 << d.below(min(run/ProbeCycle, 4))
	default:
		p.Size = min(1+int64(run)/3, pick[int64](d, 2, 3, 4, 4, 6, 8, 12))
	}
	p.Size = min(p.Size, largest)
	return p
}

// Values returns the probe's input, which passes Check. It is a draw or, one time
// in four, a few changes to one of the examples: an author's case has a structure
// that no draw would hit on.
func (p Probe) Values(params []problem.Param, examples [][]problem.Value) ([]problem.Value, error) {
	d := newDice(p.seed, int64(p.run))
	if len(examples) == 0 || p.run < 8 || p.run%4 != 2 {
		args, err := p.draw(params, d)
		if err == nil && p.turn == 0 && d.oneIn(3) {
			args = echo(params, args, d)
		}
		return args, err
	}
	args := pick(d, examples...)
	for range 1 + d.below(4) {
		args = mutate(params, args, d)
	}
	return args, nil
}

// Seed returns a seed for a generator program: positive, and of 31 bits.
func (p Probe) Seed() int64 { return newDice(p.seed, int64(p.run)).between(1, math.MaxInt32) }

// draw favours what breaks programs: numbers at their bounds, repeats, few
// letters at a time, and regular shapes.
func (p Probe) draw(params []problem.Param, d *dice) ([]problem.Value, error) {
	size := p.Size
	for size > 0 && drawSize(params, func(lo, hi int64) int64 { return lo + min(hi-lo, size) }) > maxValues {
		size -= size/8 + 1
	}
	return build(params, d, func(attempt int) taste {
		t := &probeTaste{evenTaste: evenTaste{d}, size: size, turn: p.turn, attempt: attempt, theme: d.next()}
		if size < 1<<32 {
			t.size += int64(attempt / 10)
		}
		return t
	})
}

type probeTaste struct {
	evenTaste
	size          int64
	turn, attempt int
	// theme seeds the choices that parameters share, so that a needle is made of
	// the same few letters as its haystack.
	theme uint64
	// numbers holds a few that were drawn, for a later parameter to repeat.
	numbers []int64
}

// style returns the dice for the choices that hold for a whole parameter.
func (t *probeTaste) style() *dice {
	if t.oneIn(3) {
		return t.dice
	}
	return &dice{t.theme}
}

// pattern chooses among n patterns: in turn for the first large probes.
func (t *probeTaste) pattern(d *dice, n int) int {
	if 0 < t.turn && t.turn <= n {
		return t.turn - 1
	}
	return d.below(n)
}

func (t *probeTaste) length(lo, hi int64) int64 {
	spread := min(hi-lo, t.size)
	switch {
	case t.turn > 0 && t.attempt > 0:
		return caseTaste{t.evenTaste, true, false, t.attempt}.length(lo, lo+spread)
	case t.turn > 0 && (t.turn < 6 || !t.oneIn(8)):
		return lo + spread
	case t.oneIn(7):
		return lo
	}
	return lo + max(t.between(0, spread), t.between(0, spread))
}

func (t *probeTaste) integers(lo, hi int64, alone bool) func() int64 {
	next := t.integerPattern(lo, hi)
	return func() int64 {
		n := next()
		if alone && len(t.numbers) > 0 && t.oneIn(3) {
			n = pick(t.dice, t.numbers...) + pick(t.dice, 0, 0, 0, 1, -1, pick(t.dice, t.numbers...))
		}
		if n = min(max(n, lo), hi); len(t.numbers) < 16 {
			t.numbers = append(t.numbers, n)
		}
		return n
	}
}

// integerPattern may stray outside the range.
func (t *probeTaste) integerPattern(lo, hi int64) func() int64 {
	d := t.style()
	low, high := nearZero(lo, hi, min(t.size, 1<<20)/int64(1+d.below(3))+1)
	edge := func() int64 { return pick(t.dice, lo, hi, lo, hi, min(lo, hi-1)+1, max(hi, lo+1)-1, 0, 1, -1) }
	power := func() int64 { return 1 << t.below(bits.Len64(uint64(max(hi, -(lo+1), 1)))) }
	sign := func() int64 { return pick(t.dice, 1, 1, pickIf[int64](lo < 0, -1, 1)) }
	switch t.pattern(d, 12) {
	case 0:
		return t.evenTaste.integers(lo, hi, false)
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
		few := []int64{t.between(lo, hi), edge(), t.between(low, high)}[d.below(3):]
		return func() int64 { return pick(t.dice, few...) }
	case 6:
		return func() int64 { return t.between(pick(t.dice, lo, low, low), max(low, min(high, -1))) }
	case 7:
		// Around a power of two, where a narrower type or a float gives way.
		return func() int64 { return (power() + t.between(-1, 1)) * sign() }
	case 8:
		// Every magnitude alike: an even draw from a wide range is nearly always huge.
		return func() int64 { least := power(); return (least + t.between(0, least-1)) * sign() }
	}
	return t.evenTaste.integers(low, high, false)
}

func (t *probeTaste) floats(lo, hi float64) func() float64 {
	anywhere := t.evenTaste.floats(lo, hi)
	centre, step := min(max(0, lo), hi), pick(t.dice, 1, 1, 0.5, 0.1, 1e-7)
	pattern := t.pattern(t.style(), 4)
	return func() float64 {
		switch pattern {
		case 0:
			return anywhere()
		case 1:
			return pick(t.dice, lo, hi, centre)
		}
		return min(max(centre+math.Round(float64(t.between(-5, 5))*step*1e7)/1e7, lo), hi)
	}
}

// few returns a handful of letters, with repeats as weights. Each kind of letter
// is as likely as the others, and the first and last of a kind most of all.
func few(d *dice, alphabet []rune) []rune {
	all := kinds(alphabet)
	shuffle(d, all)
	var letters []rune
	for _, kind := range all[:min(len(all), 4)] {
		count := min(len(kind), 1+d.below(3))
		if len(all) == 1 {
			count = min(len(kind), 2+d.below(2))
		}
		start := pick(d, 0, len(kind)-count, d.below(len(kind)-count+1))
		weight := pick(d, 0, 1, 1, 1, 2, 3)
		if len(kind) == 1 {
			weight *= 1 + d.below(2)
		}
		letters = append(letters, slices.Repeat(kind[start:start+count], weight)...)
	}
	if len(letters) == 0 {
		return all[0][:min(2, len(all[0]))]
	}
	return letters
}

func (t *probeTaste) text(alphabet []rune) func(int) []rune {
	d := t.style()
	letters, pattern := few(d, alphabet), t.pattern(d, 10)
	mixed := t.evenTaste.text(letters)
	return func(n int) []rune {
		switch pattern {
		case 0, 3:
			s := slices.Repeat(letters[:1], n)
			if pattern == 3 && n > 0 {
				s[pick(t.dice, 0, n-1, n-1, t.below(n))] = pick(t.dice, alphabet...)
			}
			return s
		case 1:
			return t.evenTaste.text(alphabet)(n)
		case 2:
			period := mixed(2 + t.below(3))
			return slices.Repeat(period, n/len(period)+1)[:n]
		case 4:
			s := mixed(n)
			for i := range n / 2 {
				s[n-1-i] = s[i]
			}
			return s
		case 5:
			return climb(t.dice, alphabet, n)
		}
		return mixed(n)
	}
}

// climb returns n letters that mostly follow one another in the alphabet, and at
// its end stay, start again or turn back.
func climb(d *dice, alphabet []rune, n int) []rune {
	s, top := make([]rune, n), len(alphabet)-1
	at, direction, atTop := pick(d, 0, 0, 0, 0, 0, min(1, top), d.below(top+1)), 1, d.below(3)
	stumble := pick(d, math.MaxInt32, math.MaxInt32, 2*top+2, top+2, top/3+2)
	for i := range s {
		s[i] = alphabet[at]
		step := direction
		if d.oneIn(stumble) {
			step = pick(d, 0, 0, 2, 2, -1, -2, -3)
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

func (t *probeTaste) arrange(items []problem.Value) {
	// The first large probes keep the order of their pattern.
	if 0 < t.turn && t.turn < 6 {
		return
	}
	switch t.below(8) {
	case 0:
		slices.SortFunc(items, compare)
	case 1:
		slices.SortFunc(items, compare)
		slices.Reverse(items)
	case 2:
		shuffle(t.dice, items)
	}
}
