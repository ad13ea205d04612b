package check

import (
	"cmp"
	"math"
	"slices"
)

// none stands for no offset or index.
const none = -1

// item is a line or an element of a list, to be paired with one of the other side.
type item struct {
	// at is its offset or index.
	at int64
	// shape is a hash of all in it but the numbers to which a tolerance applies.
	shape   uint64
	numbers []float64
	// key is a weighted mean of the numbers: items that match have close keys.
	key float64
}

// weight is different for each place in a row, so that few rows share a key.
func weight(i, n int) float64 {
	_, fraction := math.Modf(float64(i+1) * math.Phi)
	return (1 + fraction) / float64(2*n)
}

func compareItems(a, b item) int {
	return cmp.Or(cmp.Compare(a.shape, b.shape), cmp.Compare(a.key, b.key))
}

// pair gives each wanted item a partner of its own among as many that were got.
// It returns none twice, or else the places of an item left over on each side.
// Sorting both sides would not do, since errors within the tolerance reorder rows.
func (t tolerance) pair(got, want []item) (extra, missing int64) {
	for _, items := range [][]item{got, want} {
		for i := range items {
			it := &items[i]
			for j, x := range it.numbers {
				it.key += weight(j, len(it.numbers)) * x
			}
		}
		slices.SortStableFunc(items, compareItems)
	}
	p := pairing{tolerance: t, got: got, want: want, partner: make([]int, len(got)), taken: skipList{}}
	var unpaired []int
	for w := range want {
		if !p.takeFree(w) {
			unpaired = append(unpaired, w)
		}
	}
	// In the answer's order, so that the hashes have no say in what is reported.
	slices.SortFunc(unpaired, func(a, b int) int { return cmp.Compare(want[a].at, want[b].at) })
	for _, w := range unpaired {
		if p.augment(w) {
			continue
		}
		extra = math.MaxInt64
		for g := p.taken.from(0); g < len(got); g = p.taken.from(g + 1) {
			extra = min(extra, got[g].at)
		}
		return extra, want[w].at
	}
	return none, none
}

// pairing is a bipartite matching under way.
type pairing struct {
	tolerance
	got, want []item
	// partner gives the wanted item for each got one that is taken.
	partner []int
	taken   skipList
}

// nextMatch returns the first got item from an index that matches the wanted one
// and is not passed over, or none.
func (p *pairing) nextMatch(w, from int, passed skipList) int {
	want, reach := p.want[w], 0.0
	for i, x := range want.numbers {
		// The rest is room for the rounding of the keys.
		reach += weight(i, len(want.numbers)) * (p.bound(x)*1.001 + math.Abs(x)*1e-9)
	}
	first, _ := slices.BinarySearchFunc(p.got, item{shape: want.shape, key: want.key - reach}, compareItems)
	last := item{shape: want.shape, key: want.key + reach}
	for g := passed.from(max(first, from)); g < len(p.got) && compareItems(p.got[g], last) <= 0; g = passed.from(g + 1) {
		if slices.EqualFunc(p.got[g].numbers, want.numbers, p.allows) {
			return g
		}
	}
	return none
}

func (p *pairing) takeFree(w int) bool {
	g := p.nextMatch(w, 0, p.taken)
	if g != none {
		p.partner[g], p.taken[g] = w, g+1
	}
	return g != none
}

// augment finds a partner for w by moving others to new ones, breadth first.
func (p *pairing) augment(w int) bool {
	// A step is a wanted item that would give up the got item held to its parent.
	type step struct{ want, held, parent int }
	steps, seen := []step{{w, none, none}}, skipList{}
	for i := 0; i < len(steps); i++ {
		if p.takeFree(steps[i].want) {
			for s := steps[i]; s.parent != none; s = steps[s.parent] {
				p.partner[s.held] = steps[s.parent].want
			}
			return true
		}
		for g := p.nextMatch(steps[i].want, 0, seen); g != none; g = p.nextMatch(steps[i].want, g, seen) {
			seen[g] = g + 1
			steps = append(steps, step{p.partner[g], g, i})
		}
	}
	return false
}

// skipList maps each index that is to be passed over to a later one.
type skipList map[int]int

// from returns the first index from i that is not passed over.
func (s skipList) from(i int) int {
	end := i
	for next, ok := s[end]; ok; next, ok = s[end] {
		end = next
	}
	for i != end {
		i, s[i] = s[i], end
	}
	return end
}
