package value

import "math/bits"

// rng is SplitMix64. It is ours, and uses integers alone, so that no release of
// Go and no processor can change a draw.
type rng struct{ state uint64 }

func newRNG(seeds ...int64) *rng {
	r := new(rng)
	for _, seed := range seeds {
		r.state = r.next() ^ uint64(seed)
	}
	return r
}

func (r *rng) next() uint64 {
	r.state += 0x9e3779b97f4a7c15
	z := r.state
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// between returns a number from lo to hi, both included.
func (r *rng) between(lo, hi int64) int64 {
	count := uint64(hi-lo) + 1
	if count == 0 {
		return int64(r.next())
	}
	offset, _ := bits.Mul64(r.next(), count)
	return lo + int64(offset)
}

// below returns a number from 0 to n-1.
func (r *rng) below(n int) int { return int(r.between(0, int64(n)-1)) }

func (r *rng) oneIn(n int) bool { return r.below(n) == 0 }

func pick[T any](r *rng, choices ...T) T { return choices[r.below(len(choices))] }

func shuffle[T any](r *rng, items []T) {
	for i := len(items) - 1; i > 0; i-- {
		j := r.below(i + 1)
		items[i], items[j] = items[j], items[i]
	}
}
