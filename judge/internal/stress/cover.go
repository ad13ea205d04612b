package stress

import (
	"slices"

	"github.com/gavel/gavel/internal/each"
)

// maxCoverSteps bounds the search for a smaller cover than the best so far.
const maxCoverSteps = 5000

// cover returns, in order, the fewest sets that between them have every item. Each item must
// be in one. It prefers earlier sets, and where it runs out of steps may return a few more.
func cover(sets, items int, has func(set, item int) bool) (best []int) {
	setsOf, all := make([][]int, items), make([]int, items)
	holds := make([][]bool, sets)
	for set := range sets {
		holds[set] = make([]bool, items)
		for item := range items {
			if all[item], holds[set][item] = item, has(set, item); holds[set][item] {
				setsOf[item] = append(setsOf[item], set)
			}
		}
	}
	steps := 0
	var extend func(chosen, left []int)
	extend = func(chosen, left []int) {
		if len(left) == 0 {
			best = slices.Sorted(slices.Values(chosen))
			return
		}
		// The item with the fewest sets has the fewest branches.
		rarest := slices.MinFunc(left, func(a, b int) int { return len(setsOf[a]) - len(setsOf[b]) })
		without := map[int][]int{}
		for _, set := range setsOf[rarest] {
			without[set] = each.Filter(left, func(item int) bool { return !holds[set][item] })
		}
		for _, set := range slices.SortedStableFunc(slices.Values(setsOf[rarest]), func(a, b int) int { return len(without[a]) - len(without[b]) }) {
			if steps++; best != nil && (len(chosen)+1 >= len(best) || steps > maxCoverSteps) {
				return
			}
			extend(append(chosen, set), without[set])
		}
	}
	extend(nil, all)
	return best
}
