package value

import (
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/problem"
)

// A Search tries inputs in order and returns the index of the first that still
// fails, or -1. It may draw a few more from the sequence than it needs.
type Search func(inputs iter.Seq[[]problem.Value]) int

const (
	// mostChunks bounds the pieces that are tried at one size in a long input.
	mostChunks = 16
	// fewLeaves is the size of an input that is small enough to try every piece of.
	fewLeaves = 200
	// manyLeaves is the size above which an input is only cut, not simplified.
	manyLeaves = 100_000
	// How many random steps of each kind are tried when no other is left.
	gambles    = 60
	unrollings = 24
)

// Shrink returns the smallest input that it can reach from args, which fail, by
// steps that search says still fail. Every input that it offers passes Check.
// The result depends on seed and on search's answers alone.
func Shrink(params []problem.Param, args []problem.Value, seed int64, search Search) []problem.Value {
	s := shrinker{scope{params, args}, search, newDice(seed)}
	for {
		for s.pass(s.cuts) || s.pass(s.simplifications) || s.pass(s.sharedSimplifications) {
		}
		if !s.pass(s.unrollings) && !s.pass(s.gambles) {
			return s.args
		}
	}
}

type shrinker struct {
	scope
	search Search
	dice   *dice
}

// A step makes a smaller input, which may not be valid. Steps are made on demand,
// since most are passed over and an input may be large.
type step func() []problem.Value

// pass takes every step that keeps the failure, and reports whether one did. After
// each it goes on from the same position: what came before has just been tried.
func (s *shrinker) pass(steps func() iter.Seq[step]) bool {
	for from, shrunk := 0, false; ; shrunk = true {
		var positions []int
		var offered []step
		all := steps()
		found := s.search(func(yield func([]problem.Value) bool) {
			position := -1
			for next := range all {
				if position++; position < from {
					continue
				}
				if args := repair(s.params, next()); args != nil && compare(args, s.args) != 0 {
					if positions, offered = append(positions, position), append(offered, next); !yield(args) {
						return
					}
				}
			}
		})
		if found < 0 {
			return shrunk
		}
		from, s.args = positions[found], repair(s.params, offered[found]())
	}
}

// chunks yields the starts of the pieces of a width in a length: all of them in a
// small input, and otherwise a few, from the first to the last.
func chunks(length, width int, small bool) iter.Seq[int] {
	return func(yield func(int) bool) {
		count := (length + width - 1) / width
		tried := pickIf(small, count, min(count, mostChunks))
		for i := range tried {
			// The end goes first, which leaves the positions before it as they are.
			if !yield((count - 1 - i*(count-1)/max(1, tried-1)) * width) {
				return
			}
		}
	}
}

// cuts removes halves along every axis, then quarters, and so on.
func (s *shrinker) cuts() iter.Seq[step] {
	axes, small := axesOf(s.params, s.args), countLeaves(s.args) <= fewLeaves
	return func(yield func(step) bool) {
		for level, more := 1, true; more; level++ {
			more = false
			for _, a := range axes {
				width := (a.size + 1<<level - 1) >> level
				if a.size == 0 || level > 1 && a.size <= 1<<(level-1) {
					continue
				}
				more = true
				for from := range chunks(a.size, width, small && a.size <= fewLeaves) {
					to := min(from+width, a.size)
					if a.numbered && !yield(func() []problem.Value { return a.without(from, to, true) }) ||
						!yield(func() []problem.Value { return a.without(from, to, false) }) {
						return
					}
				}
			}
		}
	}
}

// simplifications moves numbers towards zero and letters towards the first.
func (s *shrinker) simplifications() iter.Seq[step] {
	return func(yield func(step) bool) {
		for i, p := range s.params {
			if countLeaves(s.args[i]) > manyLeaves {
				continue
			}
			leaves := leavesOf(s.args[i])
			for change := range s.rules(p).changes(leaves) {
				if !yield(func() []problem.Value {
					changed := slices.Clone(leaves)
					for at, leaf := range leaves {
						changed[at] = change(at, leaf)
					}
					return with(s.args, i, withLeaves(s.args[i], changed))
				}) {
					return
				}
			}
		}
	}
}

// sharedSimplifications changes a number or letter that several parameters have in
// all of them at once, which keeps a needle in its haystack.
func (s *shrinker) sharedSimplifications() iter.Seq[step] {
	return func(yield func(step) bool) {
		if countLeaves(s.args) > fewLeaves {
			return
		}
		// A count that happens to equal an element must stay as it is.
		var free []int
		for i, p := range s.params {
			if !isLength(s.params, p.Name) {
				free = append(free, i)
			}
		}
		lastIn := map[any]int{}
		for _, i := range free {
			for _, old := range leavesOf(s.args[i]) {
				last, seen := lastIn[old]
				if lastIn[old] = i; !seen || last == i {
					continue
				}
				for _, simple := range s.rules(s.params[i]).simpler(old, plainLetters(s.params[i]), math.MaxInt) {
					if !yield(func() []problem.Value { return s.replaced(free, old, simple) }) {
						return
					}
				}
			}
		}
	}
}

// replaced returns the arguments with one leaf for another, in the chosen parameters.
// Where that suits not all of them, it returns them as they are: a repair might undo it.
func (s *shrinker) replaced(chosen []int, old, simple any) []problem.Value {
	args := slices.Clone(s.args)
	for _, i := range chosen {
		args[i] = mapLeaves(args[i], func(leaf any) any { return pickIf(leaf == old, simple, leaf) })
	}
	return pickIf(Check(s.params, args) == nil, args, s.args)
}

// changes yields ways to make the leaves simpler: whole stretches, then all that
// are equal together, which keeps them equal, and last each alone.
func (r *rules) changes(leaves []any) iter.Seq[func(at int, leaf any) any] {
	return func(yield func(func(int, any) any) bool) {
		small, letters := len(leaves) <= fewLeaves, plainLetters(r.Param)
		for width := len(leaves); width > 0; width = pickIf(width > 1, (width+1)/2, 0) {
			for from := range chunks(len(leaves), width, small) {
				if !yield(func(at int, leaf any) any {
					if from <= at && at < from+width {
						return append(r.simpler(leaf, letters, 1), leaf)[0]
					}
					return leaf
				}) {
					return
				}
			}
		}
		counts := map[any]int{}
		for _, leaf := range leaves {
			counts[leaf]++
		}
		for place, old := range leaves[:min(len(leaves), pickIf(small, fewLeaves, mostChunks))] {
			together := counts[old] > 1
			counts[old] = 0
			_, isLetter := old.(rune)
			for _, simple := range r.simpler(old, letters, math.MaxInt) {
				if together && !yield(func(_ int, leaf any) any { return pickIf(leaf == old, simple, leaf) }) {
					return
				}
				// Each letter of a long trail would fail to change in each way.
				if (!isLetter || len(leaves) <= 2*mostChunks) && !yield(func(at int, leaf any) any { return pickIf(at == place, simple, leaf) }) {
					return
				}
			}
		}
	}
}

// simpler returns at most n leaves that are simpler than leaf, the simplest first.
func (r *rules) simpler(leaf any, letters []rune, n int) []any {
	var all []any
	switch v := leaf.(type) {
	case bool:
		if v {
			all = append(all, false)
		}
	case int64:
		target := min(max(0, r.values.lo), r.values.hi)
		for gap := v - target; gap != 0 && len(all) < n; gap /= 2 {
			all = append(all, v-gap)
		}
	case float64:
		target := min(max(0, r.values.floatLo), r.values.floatHi)
		for _, f := range []float64{target, math.Trunc(v / 1024), math.Trunc(v / 2), math.Trunc(v), math.Trunc(v*10) / 10, math.Trunc(v*1000) / 1000} {
			if f = pickIf(f == 0, 0, f); math.Abs(f) < math.Abs(v) && r.values.floatLo <= f && f <= r.values.floatHi {
				all = append(all, f)
			}
		}
	case rune:
		if strings.ContainsRune(r.Once, v) {
			return nil
		}
		for _, kind := range kinds(letters) {
			for _, c := range kind[:min(len(kind), 2)] {
				if c == v {
					return all[:min(n, len(all))]
				}
				all = append(all, c)
			}
			if slices.Contains(kind, v) || len(all) >= min(n, 6) {
				break
			}
		}
	}
	return all[:min(n, len(all))]
}

// unrollings straightens the trails of a grid, after which any tile can be cut,
// where before only a whole row or column could.
func (s *shrinker) unrollings() iter.Seq[step] {
	seed := int64(s.dice.next())
	return func(yield func(step) bool) {
		for i, p := range s.params {
			if p.Type != problem.Grid || countLeaves(s.args[i]) > fewLeaves {
				continue
			}
			b, letters := boardOf(s.args[i].([]problem.Value)), plainLetters(p)
			for try := 0; try < unrollings && b.rows > 1 && b.cols > 1 && len(letters) > 0; try++ {
				if !yield(func() []problem.Value {
					d := newDice(seed, int64(try))
					// Simplifying has put the first letter wherever it could.
					row := b.unrolled(pickIf(try%4 == 3, pick(d, b.cells...), letters[0]), d)
					return pickIf(row.cols <= len(b.cells), with(s.args, i, row.value()), s.args)
				}) {
					return
				}
			}
		}
	}
}

// gambles cuts a little and changes a little at once, which gets out of a dead
// end where each tile is needed but a smaller arrangement would do.
func (s *shrinker) gambles() iter.Seq[step] {
	seed, size := int64(s.dice.next()), countLeaves(s.args)
	axes := slices.DeleteFunc(axesOf(s.params, s.args), func(a axis) bool { return a.size < 2 })
	return func(yield func(step) bool) {
		for i := 0; i < gambles && len(axes) > 0 && 8 < size && size <= fewLeaves; i++ {
			if !yield(func() []problem.Value {
				d := newDice(seed, int64(i))
				a := pick(d, axes...)
				from := d.below(a.size)
				smaller := repair(s.params, a.without(from, from+1, true))
				for tries := 1 + d.below(3); tries > 0 && smaller != nil; tries-- {
					smaller = mutate(s.params, smaller, d)
				}
				return pickIf(smaller != nil && countLeaves(smaller) < size, smaller, s.args)
			}) {
				return
			}
		}
	}
}
