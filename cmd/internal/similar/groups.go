package similar

import (
	"cmp"
	"slices"

	"github.com/gavel/gavel/internal/each"
)

// GroupFrom is the least similarity that puts two submissions in one group.
const GroupFrom = 0.6

// A Group is three or more submissions that are joined by a chain of similar pairs.
type Group struct {
	Members []*Submission
	// Highest is the similarity of its most similar pair.
	Highest float64
}

// groups takes the pairs in their order of rank.
func groups(pairs []Pair) []Group {
	type set struct {
		members []*program
		highest float64
	}
	var sets []*set
	setOf := map[*program]*set{}
	find := func(p *program, similarity float64) *set {
		if setOf[p] == nil {
			setOf[p] = &set{[]*program{p}, similarity}
			sets = append(sets, setOf[p])
		}
		return setOf[p]
	}
	for _, pair := range pairs {
		if pair.Similarity < GroupFrom {
			break
		}
		large, small := find(pair.a, pair.Similarity), find(pair.b, pair.Similarity)
		if large == small {
			continue
		}
		if len(large.members) < len(small.members) {
			large, small = small, large
		}
		for _, p := range small.members {
			setOf[p] = large
		}
		large.members, large.highest, small.members = append(large.members, small.members...), max(large.highest, small.highest), nil
	}
	var found []Group
	for _, s := range sets {
		if len(s.members) > 2 {
			slices.SortFunc(s.members, func(p, q *program) int { return p.order - q.order })
			found = append(found, Group{each.Map(s.members, func(p *program) *Submission { return p.Submission }), s.highest})
		}
	}
	slices.SortStableFunc(found, func(g, h Group) int { return cmp.Compare(len(h.Members), len(g.Members)) })
	return found
}
