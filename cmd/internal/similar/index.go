package similar

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"
)

const (
	// minWeight is the least that a program is taken to weigh, so that a line or two cannot match in full.
	minWeight = 16
	// minSize is the number of features, those of about ten lines, from which two programs are rarely the same by chance.
	minSize = 64
	// larger is how much the larger of two programs counts for their size. It is small, so that padding hides little.
	larger = 0.25
	// negligible is the weight below which a feature is as good as left out.
	negligible = 0.02

	// In a class of n, each program is compared in full with max(minCandidates, allCandidates/n) others.
	minCandidates, allCandidates = 20, 100_000
	// Those are chosen in about max(minSteps, allSteps/n) steps through the index.
	minSteps, allSteps = 10_000, 30_000_000
)

// An index has the programs of one language. Its features are numbered from 0.
type index struct {
	programs []*program
	numbers  map[feature]int32
	// weights says, from 0 to 1, how unusual each feature is.
	weights   []float32
	isWording []bool
	// holders[starts[f]:starts[f+1]] are the programs that have feature f.
	starts, holders []int32
}

func newIndex(programs []*program, given []feature, keepCommon bool) *index {
	x := &index{programs: programs, numbers: map[feature]int32{}}
	// Programs that are the same count as one, so that copying does not make code common.
	var different, all []int32
	seen := map[uint64]bool{}
	for _, p := range programs {
		for _, f := range p.features {
			p.hash = mix(p.hash, uint64(f))
		}
		p.numbers = make([]int32, len(p.features))
		isNew := !seen[p.hash]
		for i, f := range p.features {
			number, ok := x.numbers[f]
			if !ok {
				number = int32(len(all))
				x.numbers[f], different, all = number, append(different, 0), append(all, 0)
				x.isWording = append(x.isWording, f&wording != 0)
			}
			if all[number]++; isNew {
				different[number]++
			}
			p.numbers[i] = number
		}
		seen[p.hash], p.features = true, nil
	}
	x.weights = make([]float32, len(all))
	for f, count := range different {
		if x.weights[f] = 1; !keepCommon {
			x.weights[f] = rarity(int(count), len(seen))
		}
	}
	for _, f := range given {
		if number, ok := x.numbers[f]; ok {
			x.weights[number] = 0
		}
	}
	x.starts = make([]int32, len(all)+1)
	for f, count := range all {
		x.starts[f+1] = x.starts[f] + count
	}
	x.holders = make([]int32, x.starts[len(all)])
	for i, p := range programs {
		for _, f := range p.numbers {
			x.holders[x.starts[f+1]-all[f]] = int32(i)
			all[f]--
			if x.weights[f] > 0 && !x.isWording[f] {
				p.size, p.weight = p.size+1, p.weight+float64(x.weights[f])
			}
		}
		p.index = x
		// What no other program has, or what weighs nothing, adds to no pair.
		p.numbers = slices.DeleteFunc(p.numbers, func(f int32) bool { return x.weights[f] == 0 || x.starts[f+1]-x.starts[f] == 1 })
	}
	return x
}

// rarity is the weight of a feature that count of n programs have: 1 if no more than
// two do, and next to nothing if most do. The class is taken to have one more program,
// which lacks the feature. That matters in a class too small to show what is common.
func rarity(count, n int) float32 {
	if count <= 2 {
		return 1
	}
	share := math.Log(float64(n+1)/float64(count)) / math.Log(float64(n+1)/2)
	return float32(share * share)
}

func similarity(sharedCode, sharedWording float64, a, b *program) float64 {
	if a.sameAs(b) {
		return 1
	}
	size := max(math.Pow(min(a.weight, b.weight), 1-larger)*math.Pow(max(a.weight, b.weight), larger), minWeight)
	// Wording alone gives a quarter at most, since a task may dictate it.
	sharedWording = min(sharedWording, size/3)
	return (sharedCode + sharedWording) / (size + sharedWording)
}

// A searcher finds the pairs of one program after another. It holds what that needs.
type searcher struct {
	*index
	// shared is by program, and own by feature. Both are zero between searches.
	shared, own []float32
}

// pairs returns them in no order, and most of them twice.
func (x *index) pairs(ctx context.Context) ([]Pair, error) {
	found := make([][]Pair, len(x.programs))
	searchers := sync.Pool{New: func() any {
		return &searcher{x, make([]float32, len(x.programs)), make([]float32, len(x.weights))}
	}}
	err := inParallel(ctx, len(found), func(i int) {
		s := searchers.Get().(*searcher)
		found[i] = s.search(x.programs[i])
		searchers.Put(s)
	})
	return slices.Concat(found...), err
}

// search compares a program with those that share the most of its rarest features, which in
// a class of up to 300 are all that share anything. So the time grows as the class does.
func (s *searcher) search(a *program) (pairs []Pair) {
	count := func(f int32) uint64 { return uint64(s.starts[f+1] - s.starts[f]) }
	byRarity := make([]uint64, len(a.numbers))
	for i, f := range a.numbers {
		s.own[f], byRarity[i] = s.weights[f], count(f)<<32|uint64(f)
	}
	slices.Sort(byRarity)
	var others []int32
	steps := max(minSteps, allSteps/len(s.programs))
	for _, key := range byRarity {
		f := int32(key)
		for _, other := range s.holders[s.starts[f]:s.starts[f+1]] {
			if s.shared[other] == 0 {
				others = append(others, other)
			}
			s.shared[other] += s.weights[f]
		}
		if steps -= int(count(f)); steps < 0 {
			break
		}
	}
	// The order of positive floats is that of their bits.
	var ranked []uint64
	for _, other := range others {
		if b := s.programs[other]; a.pairsWith(b) {
			ranked = append(ranked, uint64(math.Float32bits(s.shared[other]/float32(max(min(a.weight, b.weight), minWeight))))<<32|uint64(^uint32(other)))
		}
		s.shared[other] = 0
	}
	slices.Sort(ranked)
	for _, key := range ranked[max(0, len(ranked)-max(minCandidates, allCandidates/len(s.programs))):] {
		b, sharedCode, sharedWording := s.programs[^uint32(key)], 0.0, 0.0
		for _, f := range b.numbers {
			if s.isWording[f] {
				sharedWording += float64(s.own[f])
			} else {
				sharedCode += float64(s.own[f])
			}
		}
		if score := math.Round(similarity(sharedCode, sharedWording, a, b)*1e4) / 1e4; score > 0 {
			pairs = append(pairs, newPair(a, b, min(score, 1)))
		}
	}
	for _, f := range a.numbers {
		s.own[f] = 0
	}
	return pairs
}

func byRank(p, q Pair) int {
	return cmp.Or(cmp.Compare(q.Similarity, p.Similarity), cmp.Compare(p.a.order, q.a.order), cmp.Compare(p.b.order, q.b.order))
}
