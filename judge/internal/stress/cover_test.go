package stress

import (
	"math/bits"
	"math/rand/v2"
	"testing"
)

func TestCoverIsTheSmallest(t *testing.T) {
	const sets, items = 9, 14
	r := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		var masks [sets]int
		for item := range items {
			for range 1 + r.IntN(4) {
				masks[r.IntN(sets)] |= 1 << item
			}
		}
		covers := func(chosen uint) bool {
			union := 0
			for set, mask := range masks {
				union |= mask * int(chosen>>set&1)
			}
			return union == 1<<items-1
		}
		fewest := sets
		for chosen := range uint(1 << sets) {
			if covers(chosen) {
				fewest = min(fewest, bits.OnesCount(chosen))
			}
		}
		var chosen uint
		for _, set := range cover(sets, items, func(set, item int) bool { return masks[set]>>item&1 == 1 }) {
			chosen |= 1 << set
		}
		if !covers(chosen) || bits.OnesCount(chosen) != fewest {
			t.Fatalf("of %b it chose %b, where %d would do", masks, chosen, fewest)
		}
	}
}
