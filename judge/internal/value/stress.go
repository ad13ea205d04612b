package value

import "math"

// StressRun names one input of a stress run. What it draws may change in any release.
type StressRun struct {
	seed int64
	run  int
	// Size is how far above its lower bound a length may be.
	Size int64
	// turn, where positive, asks for the greatest lengths within Size, and counts
	// such runs from 1. They are slow, so they take the patterns in turn.
	turn int
}

// StressCycle is the number of runs from one of the largest to the next.
const StressCycle = 12

// NewStressRun plans the run of that number, with a Size of at most largest. Runs
// start tiny and stay mostly small, since those are quick and show most faults.
// After the first few dozen, one in each cycle is of middling size and one the largest.
func NewStressRun(seed int64, run int, largest int64) StressRun {
	p, r := StressRun{seed: seed, run: run}, newRNG(seed, int64(run), 1)
	switch {
	case run > 3*StressCycle && run%StressCycle == 3:
		p.Size, p.turn = largest, run/StressCycle-2
	case run > StressCycle && run%StressCycle == 9:
		p.Size = 16 << r.below(min(run/StressCycle, 4))
	default:
		p.Size = min(1+int64(run)/3, pick[int64](r, 2, 3, 4, 4, 6, 8, 12))
	}
	p.Size = min(p.Size, largest)
	return p
}

// DrawStress returns the run's input, which passes Check. It is a draw or, one time
// in four, a few changes to one of the examples: an author's case has a structure
// that no draw would hit on.
func (s *Schema) DrawStress(p StressRun, examples [][]Value) ([]Value, error) {
	r := newRNG(p.seed, int64(p.run))
	if len(examples) == 0 || !p.changesExample() {
		args, err := s.drawPatterns(p, r)
		if err == nil && p.turn == 0 && r.oneIn(3) {
			args = s.nearCopy(args, r)
		}
		return args, err
	}
	args := pick(r, examples...)
	for range 1 + r.below(4) {
		args = s.mutate(args, r)
	}
	return args, nil
}

func (p StressRun) changesExample() bool { return p.run >= 8 && p.run%4 == 2 }

// Seed returns a seed for a generator program: positive, and of 31 bits.
func (p StressRun) Seed() int64 { return newRNG(p.seed, int64(p.run)).between(1, math.MaxInt32) }

// drawPatterns favours what breaks programs: numbers at their bounds, repeats, few
// letters at a time, and regular shapes.
func (s *Schema) drawPatterns(p StressRun, r *rng) ([]Value, error) {
	b := s.newBuilder(r)
	size := s.affordable(p.Size, maxValues, b.solver)
	return s.build(b, func(attempt int) distribution { return newStressDistribution(p, size, attempt, r) })
}

// affordable returns the size, or a smaller one at which an input has room.
func (s *Schema) affordable(size, room int64, solver *solver) int64 {
	for size > 0 && s.drawSize(func(lo, hi int64) int64 { return lo + min(hi-lo, size) }, solver) > float64(room) {
		size -= size/8 + 1
	}
	return size
}

func newStressDistribution(p StressRun, size int64, attempt int, r *rng) distribution {
	d := &stressDistribution{uniform: uniform{r}, size: size, turn: p.turn, attempt: attempt, sharedSeed: r.next()}
	if size < 1<<32 {
		d.size += int64(attempt / 10)
	}
	return d
}
