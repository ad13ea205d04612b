package value

import (
	"iter"
	"math"
	"slices"
)

// A Search tries inputs in order and returns the index of the first that still
// fails, or -1. It may draw a few more from the sequence than it needs.
type Search func(inputs iter.Seq[[]Value]) int

const (
	// maxChunks bounds the pieces that are tried at one size in a long input.
	maxChunks = 16
	// fewLeaves is the size of an input that is small enough to try every piece of.
	fewLeaves = 200
	// manyLeaves is the size above which an input is only cut, not simplified.
	manyLeaves = 100_000
	// someLeaves is the size up to which an input is laid out anew, and above which its prefixes are tried first.
	someLeaves = 5000
	// How many random steps of each kind are tried when no other is left.
	newLayouts = 160
	randomCuts = 60
)

// Shrink returns the smallest input that it can reach from args, which fail, by
// steps that search says still fail. Every input that it offers passes Check.
// The result depends on seed and on search's answers alone. After any kind of step
// has helped, it starts again with the first.
func (s *Schema) Shrink(args []Value, seed int64, search Search) []Value {
	k := &shrinker{s, args, search, newRNG(seed)}
	k.prefixes()
	for k.pass(k.cuts) || k.pass(k.simplifications) || k.pass(k.sharedSimplifications) ||
		k.pass(k.flattenings) || k.pass(k.randomCuts) {
	}
	return k.args
}

type shrinker struct {
	*Schema
	args   []Value
	search Search
	rng    *rng
}

// A step makes a smaller input, which may not be valid. Steps are made on demand,
// since most are passed over and an input may be large.
type step func() []Value

// pass takes every step that keeps the failure, and reports whether one did. After
// each it goes on from the same position: what came before has just been tried.
func (s *shrinker) pass(steps iter.Seq[step]) bool {
	for from, shrunk := 0, false; ; shrunk = true {
		var positions []int
		var offered []step
		found := s.search(func(yield func([]Value) bool) {
			position := -1
			for next := range steps {
				if position++; position < from {
					continue
				}
				if args := s.repair(next()); args != nil && compare(args, s.args) != 0 {
					if positions, offered = append(positions, position), append(offered, next); !yield(args) {
						return
					}
				}
			}
		})
		if found < 0 {
			return shrunk
		}
		from, s.args = positions[found], s.repair(offered[found]())
	}
}

// prefixes finds along each axis of a large input how much of its start fails: by doubling
// from the shortest, and then by halving the gap. A slow program passes the short ones
// quickly, so few runs take all of its time, where cuts would spend that on every piece.
func (s *shrinker) prefixes() {
	for i := 0; countLeaves(s.args) > someLeaves && i < len(s.axes(s.args)); i++ {
		whole, a := s.args, s.axes(s.args)[i]
		fails := func(keep int) bool {
			args := s.repair(s.cut(whole, a, keep, a.size, true))
			if args == nil || compare(args, whole) == 0 || s.search(slices.Values([][]Value{args})) < 0 {
				return false
			}
			s.args = args
			return true
		}
		passes, keep := 0, 1
		for ; keep < a.size && !fails(keep); keep *= 2 {
			passes = keep
		}
		for keep = min(keep, a.size); keep-passes > max(1, keep/32); {
			if middle := (passes + keep) / 2; fails(middle) {
				keep = middle
			} else {
				passes = middle
			}
		}
	}
}

// chunks returns the starts of the pieces of a width in a length: all of them in a
// small input, and otherwise a few, from the first to the last.
func chunks(length, width int, small bool) []int {
	count := (length + width - 1) / width
	starts := make([]int, ifElse(small, count, min(count, maxChunks)))
	for i := range starts {
		// The end goes first, which leaves the positions before it as they are.
		starts[i] = (count - 1 - i*(count-1)/max(1, len(starts)-1)) * width
	}
	return starts
}

// cuts removes halves along every axis, then quarters, and so on.
func (s *shrinker) cuts(yield func(step) bool) {
	axes, small := s.axes(s.args), countLeaves(s.args) <= fewLeaves
	for level, more := 1, true; more; level++ {
		more = false
		for _, a := range axes {
			width := (a.size + 1<<level - 1) >> level
			if a.size == 0 || level > 1 && a.size <= 1<<(level-1) {
				continue
			}
			more = true
			for _, from := range chunks(a.size, width, small && a.size <= fewLeaves) {
				to := min(from+width, a.size)
				if a.numbered != nil && !yield(func() []Value { return s.cut(s.args, a, from, to, true) }) ||
					!yield(func() []Value { return s.cut(s.args, a, from, to, false) }) {
					return
				}
			}
		}
	}
}

// simplifications moves numbers towards zero and letters towards the first.
func (s *shrinker) simplifications(yield func(step) bool) {
	for i, v := range s.args {
		if countLeaves(v) > manyLeaves {
			continue
		}
		k := s.bind(i, s.args)
		for change := range leafChanges(leavesOf(k, v)) {
			if !yield(func() []Value { return with(s.args, i, editLeaves(k, v, change)) }) {
				return
			}
		}
	}
}

// sharedSimplifications changes a number or letter that several parameters have in
// all of them at once, so that what was searched for is still found.
func (s *shrinker) sharedSimplifications(yield func(step) bool) {
	if countLeaves(s.args) > fewLeaves {
		return
	}
	lastIn := map[any]int{}
	for i, p := range s.params {
		if p.isLength {
			continue
		}
		for _, old := range leavesOf(s.bind(i, s.args), s.args[i]) {
			last, seen := lastIn[old.value]
			if lastIn[old.value] = i; !seen || last == i {
				continue
			}
			for _, simple := range old.kind.simpler(old.value, math.MaxInt) {
				if !yield(func() []Value { return s.replaced(old.value, simple) }) {
					return
				}
			}
		}
	}
}

// replaced returns the arguments with one leaf for another. Where that suits not
// all of them, it returns them as they are: a repair might undo it.
func (s *shrinker) replaced(old, simple any) []Value {
	args := slices.Clone(s.args)
	for i, p := range s.params {
		// A count that happens to equal an element must stay as it is.
		if !p.isLength {
			args[i] = p.kind.mapLeaves(args[i], func(l leaf) any { return ifElse(l.value == old, simple, l.value) })
		}
	}
	return ifElse(s.Check(args) == nil, args, s.args)
}

// leafChanges yields ways to make the leaves simpler: whole stretches, then all that
// are equal together, which keeps them equal, and last each alone.
func leafChanges(leaves []leaf) iter.Seq[func(at int, l leaf) any] {
	return func(yield func(func(int, leaf) any) bool) {
		small := len(leaves) <= fewLeaves
		for width := len(leaves); width > 0; width = ifElse(width > 1, (width+1)/2, 0) {
			for _, from := range chunks(len(leaves), width, small) {
				if !yield(func(at int, l leaf) any {
					if from <= at && at < from+width {
						return append(l.kind.simpler(l.value, 1), l.value)[0]
					}
					return l.value
				}) {
					return
				}
			}
		}
		counts := map[leaf]int{}
		for _, l := range leaves {
			counts[l]++
		}
		for place, old := range leaves[:min(len(leaves), ifElse(small, fewLeaves, maxChunks))] {
			together := counts[old] > 1
			counts[old] = 0
			_, isLetter := old.value.(rune)
			for _, simple := range old.kind.simpler(old.value, math.MaxInt) {
				if together && !yield(func(_ int, l leaf) any { return ifElse(l == old, simple, l.value) }) {
					return
				}
				// Each letter of a long path would fail to change in each way.
				if (!isLetter || len(leaves) <= 2*maxChunks) && !yield(func(at int, l leaf) any { return ifElse(at == place, simple, l.value) }) {
					return
				}
			}
		}
	}
}

func (s *shrinker) flattenings(yield func(step) bool) {
	seed := int64(s.rng.next())
	for i, p := range s.params {
		shaped, ok := p.kind.(reshaper)
		size := countLeaves(s.args[i])
		for try := 0; ok && try < ifElse(size > 8, newLayouts, flattenings) && size <= someLeaves; try++ {
			if !yield(func() []Value {
				return s.recounted(s.args, i, shaped.flattened(s.args[i], try, newRNG(seed, int64(try))))
			}) {
				return
			}
		}
	}
}

// randomCuts cuts a little and changes a little at once, which gets out of a dead
// end where each cell is needed but a smaller arrangement would do.
func (s *shrinker) randomCuts(yield func(step) bool) {
	seed, size := int64(s.rng.next()), countLeaves(s.args)
	axes := slices.DeleteFunc(s.axes(s.args), func(a axis) bool { return a.size < 2 })
	for i := 0; i < randomCuts && len(axes) > 0 && 8 < size && size <= fewLeaves; i++ {
		if !yield(func() []Value {
			r := newRNG(seed, int64(i))
			a := pick(r, axes...)
			from := r.below(a.size)
			smaller := s.repair(s.cut(s.args, a, from, from+1, true))
			for tries := 1 + r.below(3); tries > 0 && smaller != nil; tries-- {
				smaller = s.mutate(smaller, r)
			}
			return ifElse(smaller != nil && countLeaves(smaller) < size, smaller, s.args)
		}) {
			return
		}
	}
}
