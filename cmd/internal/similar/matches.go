package similar

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
)

// A Match is a piece of one program, and the piece of another that resembles it.
type Match struct{ A, B Lines }

// Lines are a part of a submission's file, by its index. They count from 1, and include To.
type Lines struct{ File, From, To int }

const (
	// maxGap is how many statements that differ may lie within a match.
	maxGap = 2
	// minMatch is the least weight of a match, unless it is a good part of all that a pair shares.
	minMatch = 4
	// maxRepeats bounds the pairs of statements that one repeated feature is tried on.
	maxRepeats = 64
)

// An outline is what matching needs to know of a program.
type outline struct {
	places []place
	// uses are sorted, and have no feature of the given code.
	uses []use
}

// A place is a statement.
type place struct {
	Lines
	shape  uint64
	weight float32
}

type use struct{ feature, place int32 }

// findMatches reads the pairs' programs a second time, which takes less memory than to keep them all.
func findMatches(ctx context.Context, pairs []Pair) error {
	outlines := map[*program]*outline{}
	for _, pair := range pairs {
		outlines[pair.a], outlines[pair.b] = &outline{}, &outline{}
	}
	programs := slices.Collect(maps.Keys(outlines))
	if err := inParallel(ctx, len(programs), func(i int) { outlines[programs[i]].read(programs[i]) }); err != nil {
		return err
	}
	return inParallel(ctx, len(pairs), func(i int) {
		pair := &pairs[i]
		pair.Matches = match(outlines[pair.a], outlines[pair.b], pair.a.index.weights, pair.a.sameAs(pair.b))
	})
}

func match(a, b *outline, weights []float32, same bool) []Match {
	alike := links(a, b, func(feature int32) float32 {
		if same {
			return 1
		} else if weights[feature] < negligible {
			return 0
		}
		return weights[feature]
	})
	alike = slices.DeleteFunc(alike, func(l link) bool {
		p, q := a.places[l.a], b.places[l.b]
		return p.shape != q.shape && l.weight < min(p.weight, q.weight)/2
	})
	if len(alike) == 0 { // they share only scraps, so show the largest
		alike = links(a, b, func(feature int32) float32 { return weights[feature] })
		slices.SortStableFunc(alike, func(l, m link) int { return cmp.Compare(m.weight, l.weight) })
		alike = alike[:min(len(alike), 1)]
	}
	return join(a, b, align(a, b, alike))
}

func (o *outline) read(p *program) {
	files, _ := p.parse()
	dropDead(files)
	for file, statements := range files {
		first := len(o.places)
		for _, s := range statements {
			last := s.tokens[len(s.tokens)-1]
			lines := Lines{file, s.tokens[0].Line, last.Line + strings.Count(strings.TrimSpace(last.Text), "\n")}
			o.places = append(o.places, place{Lines: lines, shape: shape(s.tokens, hashTokens(nil, s.tokens))})
		}
		eachFeature(statements, func(f feature, at int) {
			if number, ok := p.index.numbers[f]; ok && p.index.weights[number] > 0 {
				o.uses = append(o.uses, use{number, int32(first + at)})
			}
		})
	}
	slices.SortFunc(o.uses, func(u, v use) int { return int(cmp.Or(u.feature-v.feature, u.place-v.place)) })
	o.uses = slices.Clone(slices.Compact(o.uses))
	for _, u := range o.uses {
		o.places[u.place].weight += p.index.weights[u.feature]
	}
}

// A link joins a statement of each program, with the weight of the features that both have.
type link struct {
	a, b   int32
	weight float32
}

// links returns them by diagonal and then along it.
func links(a, b *outline, weight func(feature int32) float32) []link {
	var all []link
	for us, vs := a.uses, b.uses; len(us) > 0 && len(vs) > 0; {
		f := min(us[0].feature, vs[0].feature)
		var here, there []use
		here, us = leading(us, f)
		there, vs = leading(vs, f)
		if weight(f) == 0 {
			continue
		}
		for i, u := range here {
			others := there
			if len(here)*len(there) > maxRepeats {
				others = there[min(i, len(there)):min(i+1, len(there))]
			}
			for _, v := range others {
				all = append(all, link{u.place, v.place, weight(f)})
			}
		}
	}
	slices.SortFunc(all, func(l, m link) int { return int(cmp.Or((l.b-l.a)-(m.b-m.a), l.a-m.a)) })
	summed := all[:0]
	for _, l := range all {
		if last := len(summed) - 1; last >= 0 && summed[last].a == l.a && summed[last].b == l.b {
			summed[last].weight += l.weight
		} else {
			summed = append(summed, l)
		}
	}
	return summed
}

func leading(uses []use, feature int32) (same, rest []use) {
	n := 0
	for n < len(uses) && uses[n].feature == feature {
		n++
	}
	return uses[:n], uses[n:]
}

// align gives each statement at most one partner. The heaviest runs of links choose first.
func align(a, b *outline, links []link) (chosen []link) {
	type run struct {
		links  []link
		weight float32
	}
	var runs []run
	for start, end := 0, 0; start < len(links); start = end {
		weight := links[start].weight
		for end = start + 1; end < len(links) && links[end].b-links[end].a == links[start].b-links[start].a && links[end].a-links[end-1].a <= maxGap+1; end++ {
			weight += links[end].weight
		}
		runs = append(runs, run{links[start:end], weight})
	}
	slices.SortStableFunc(runs, func(r, s run) int { return cmp.Compare(s.weight, r.weight) })
	takenA, takenB := make([]bool, len(a.places)), make([]bool, len(b.places))
	for _, r := range runs {
		for _, l := range r.links {
			if !takenA[l.a] && !takenB[l.b] {
				takenA[l.a], takenB[l.b], chosen = true, true, append(chosen, l)
			}
		}
	}
	slices.SortFunc(chosen, func(l, m link) int { return int(l.a - m.a) })
	return chosen
}

// join makes a match of partners that lie close together in both programs.
func join(a, b *outline, partners []link) (matches []Match) {
	type block struct {
		fromA, toA, fromB, toB int32
		weight                 float32
	}
	var blocks []block
	var total, heaviest float32
	for _, l := range partners {
		// A statement that moved must not end the block that it left.
		recent := blocks[max(0, len(blocks)-maxGap-1):]
		at := slices.IndexFunc(recent, func(k block) bool {
			return l.a-k.toA <= maxGap+1 && l.b-k.toB <= maxGap+1 && k.fromB-l.b <= 1 &&
				a.places[l.a].File == a.places[k.toA].File && b.places[l.b].File == b.places[k.toB].File
		})
		if at < 0 {
			blocks = append(blocks, block{l.a, l.a, l.b, l.b, 0})
			recent, at = blocks, len(blocks)-1
		}
		k := &recent[at]
		k.toA, k.fromB, k.toB, k.weight = l.a, min(k.fromB, l.b), max(k.toB, l.b), k.weight+l.weight
		total, heaviest = total+l.weight, max(heaviest, k.weight)
	}
	span := func(o *outline, from, to int32) Lines {
		return Lines{o.places[from].File, o.places[from].From, o.places[to].To}
	}
	for _, k := range blocks {
		if k.weight >= min(minMatch, total/10, heaviest) {
			matches = append(matches, Match{span(a, k.fromA, k.toA), span(b, k.fromB, k.toB)})
		}
	}
	return matches
}
