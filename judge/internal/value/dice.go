package value

import "math/bits"

// dice is SplitMix64. It is ours, and uses integers alone, so that no release of
// Go and no processor can change a draw.
type dice struct{ state uint64 }

func newDice(seeds ...int64) *dice {
	d := new(dice)
	for _, seed := range seeds {
		d.state = d.next() ^ uint64(seed)
	}
	return d
}

func (d *dice) next() uint64 {
	d.state += 0x9e3779b97f4a7c15
	z := d.state
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// between returns a number from lo to hi, both included.
func (d *dice) between(lo, hi int64) int64 {
	count := uint64(hi-lo) + 1
	if count == 0 {
		return int64(d.next())
	}
	offset, _ := bits.Mul64(d.next(), count)
	return lo + int64(offset)
}

// below returns a number from 0 to n-1.
func (d *dice) below(n int) int { return int(d.between(0, int64(n)-1)) }

func (d *dice) oneIn(n int) bool { return d.below(n) == 0 }

func pick[T any](d *dice, choices ...T) T { return choices[d.below(len(choices))] }

func shuffle[T any](d *dice, items []T) {
	for i := len(items) - 1; i > 0; i-- {
		j := d.below(i + 1)
		items[i], items[j] = items[j], items[i]
	}
}
