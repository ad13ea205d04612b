package stress

import (
	"bytes"
	"errors"
	"iter"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

const (
	// maxCounts is how many earlier numbers are each taken in turn for the count of a piece.
	maxCounts = 3
	// maxEdited bounds the words that are looked at, and the pieces that an input is cut into.
	maxEdited = 2000
)

// edits are the inputs of a problem that declares none, but has validators: its small cases with
// a few changes. It knows only lines and words, so many of its inputs are invalid, and the
// validators tell which. The one value of an input is a page.
type edits struct{ value.Inputs }

// page is lines of words. An edit copies the lines that it changes.
type page [][]string

type place struct{ line, word int }

func (edits) HasParams() bool             { return true }
func (edits) Check([]problem.Value) error { return nil }

func (edits) Parse(input []byte) ([]problem.Value, error) {
	if !utf8.Valid(input) || bytes.IndexByte(input, 0) >= 0 {
		return nil, errors.New("the input is not text")
	}
	lines := strings.Split(strings.TrimSuffix(string(input), "\n"), "\n")
	return []problem.Value{page(each.Map(lines, func(line string) []string { return strings.Split(line, " ") }))}, nil
}

func (edits) Format(args []problem.Value) (text []byte) {
	for _, line := range args[0].(page) {
		text = append(append(text, strings.Join(line, " ")...), '\n')
	}
	return text
}

func (edits) DrawStress(run value.StressRun, examples [][]problem.Value) ([]problem.Value, error) {
	r := rand.New(rand.NewPCG(uint64(run.Seed()), 0))
	pages := each.Map(examples, func(args []problem.Value) page { return args[0].(page) })
	p := pick(r, pages)
	// The smallest of several, unless the run is to be large.
	for range 8 / max(run.Size, 1) {
		if other := pick(r, pages); len(other.places()) < len(p.places()) {
			p = other
		}
	}
	for range r.IntN(3) {
		if steps := slices.Collect(p.resizings(r.IntN(2) == 0)); len(steps) > 0 && r.IntN(2) == 0 {
			p = pick(r, steps)()
		}
	}
	for range 1 + r.IntN(1<<r.IntN(4)) {
		at := pick(r, p.places())
		p = p.with(at, p.otherWord(r, at, pick(r, pages)))
	}
	return []problem.Value{p}, nil
}

func pick[T any](r *rand.Rand, items []T) T { return items[r.IntN(len(items))] }

// otherWord returns one that may well be valid at a place: it is near the word there, or it
// stands in a like place of this page or the other.
func (p page) otherWord(r *rand.Rand, at place, other page) string {
	word := p[at.line][at.word]
	alike := word
	from := pick(r, []page{p, other})
	if line := from[min(at.line, len(from)-1)]; r.IntN(2) == 0 {
		alike = line[min(at.word, len(line)-1)]
	} else if line := pick(r, from); len(line) == len(p[at.line]) {
		alike = pick(r, []string{line[at.word], pick(r, line)})
	}
	if n, err := strconv.ParseInt(word, 10, 64); err == nil && r.IntN(3) > 0 {
		return strconv.FormatInt(pick(r, []int64{n + 1, n - 1, n + 1, n - 1, n / 2, n * 2, n * 10, -n, 0, 1, 2, r.Int64N(max(n, 1)) + 1}), 10)
	} else if letters := []rune(word); err != nil && len(letters) > 1 && r.IntN(4) > 0 {
		letters[r.IntN(len(letters))] = pick(r, []rune(word+alike))
		return string(letters)
	}
	return alike
}

func (edits) Shrink(args []problem.Value, _ int64, search value.Search) []problem.Value {
	p := args[0].(page)
	// pass takes every step that keeps the failure, and goes on from the same position after each.
	pass := func(steps func() iter.Seq[func() page]) (shrunk bool) {
		for from := 0; ; shrunk = true {
			all := slices.Collect(steps())
			all = all[min(from, len(all)):]
			found := search(func(yield func([]problem.Value) bool) {
				for _, step := range all {
					if !yield([]problem.Value{step()}) {
						return
					}
				}
			})
			if found < 0 {
				return shrunk
			}
			p, from = all[found](), from+found
		}
	}
	for pass(func() iter.Seq[func() page] { return p.resizings(false) }) || pass(func() iter.Seq[func() page] { return p.simplifications }) {
	}
	return []problem.Value{p}
}

func (p page) places() (all []place) {
	for i, line := range p {
		for k := range line {
			all = append(all, place{i, k})
		}
	}
	return all
}

func (p page) with(at place, word string) page {
	p = slices.Clone(p)
	p[at.line] = slices.Clone(p[at.line])
	p[at.line][at.word] = word
	return p
}

func (p page) number(at place) (int, bool) {
	n, err := strconv.Atoi(p[at.line][at.word])
	return n, err == nil
}

// simplifications move a number towards 0.
func (p page) simplifications(yield func(func() page) bool) {
	places := p.places()
	for _, at := range places[:min(len(places), maxEdited)] {
		n, _ := p.number(at)
		for _, less := range each.Distinct([]int{0, 1, n / 10, n / 2, n - max(min(n, 1), -1)}) {
			if (0 <= less && less < n || n < less && less <= 0) && !yield(func() page { return p.with(at, strconv.Itoa(less)) }) {
				return
			}
		}
	}
}

// A resizing cuts out a piece of a page or repeats it.
type resizing struct {
	size  int
	apply func(grow bool) page
	// mayCount says that a number at a place could be the count of what the piece is from.
	mayCount func(at place, n int) bool
}

// resizings yields each with each earlier number that may be its count, or else alone.
func (p page) resizings(grow bool) iter.Seq[func() page] {
	places := p.places()
	heads := each.Filter(places[:min(len(places), maxEdited)], func(at place) bool { return len(p[at.line]) <= 4 || at.word == 0 })
	return func(yield func(func() page) bool) {
		for _, r := range p.pieces() {
			counts, change := 0, -r.size
			if grow {
				change = r.size
			}
			for _, at := range heads {
				if n, ok := p.number(at); ok && n >= r.size && r.mayCount(at, n) {
					if !yield(func() page { return r.apply(grow).with(at, strconv.Itoa(n+change)) }) {
						return
					} else if counts++; counts == maxCounts {
						break
					}
				}
			}
			if counts == 0 && !yield(func() page { return r.apply(grow) }) {
				return
			}
		}
	}
}

// pieces are runs of lines, and columns of words or letters in lines of one width.
func (p page) pieces() (all []resizing) {
	for from, size := range spans(len(p)) {
		all = append(all, resizing{size, func(grow bool) page { return resized(p, from, size, grow) }, func(at place, n int) bool {
			// A line or two may lie between, and a tree has a line fewer than its count.
			return at.line < from && n >= from+size-at.line-3 && n <= len(p)-at.line
		}})
	}
	cells := func(line []string) (cells []string, between string) {
		if _, err := strconv.Atoi(line[0]); len(line) == 1 && (err != nil || strings.Trim(line[0], "01") == "") {
			return strings.Split(line[0], ""), ""
		}
		return line, " "
	}
	for top, bottom := 0, 0; top < len(p) && len(all) < maxEdited; top = bottom {
		first, between := cells(p[top])
		for bottom = top + 1; bottom < len(p); bottom++ {
			if row, b := cells(p[bottom]); len(row) != len(first) || b != between {
				break
			}
		}
		rows, width := p[top:bottom], len(first)
		for from, size := range spans(width) {
			apply := func(grow bool) page {
				return slices.Concat(p[:top], each.Map(rows, func(line []string) []string {
					row, _ := cells(line)
					return strings.Split(strings.Join(resized(row, from, size, grow), between), " ")
				}), p[top+len(rows):])
			}
			all = append(all, resizing{size, apply, func(at place, n int) bool {
				return at.line < top && (n == width || n == width+1) || at == place{top, 0} && between != "" && from > 0 && n == width-1
			}})
		}
	}
	return all
}

// spans yields the start and size of halves, quarters and so on of n things, but never of all.
func spans(n int) iter.Seq2[int, int] {
	return func(yield func(from, size int) bool) {
		for size := n / 2; size > 0 && n/size <= maxEdited; size /= 2 {
			for from := n - size; from >= 0; from -= size {
				if !yield(from, size) {
					return
				}
			}
		}
	}
}

func resized[S ~[]T, T any](items S, from, size int, grow bool) S {
	if grow {
		return slices.Concat(items[:from+size], items[from:])
	}
	return slices.Concat(items[:from], items[from+size:])
}
