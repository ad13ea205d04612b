package check

import (
	"fmt"
	"hash/maphash"
	"iter"
	"math"
	"slices"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/human"
)

// seed is unknown to contestants, who therefore cannot make two lines collide.
var seed = maphash.MakeSeed()

// compareUnordered adds up the hashes of the lines, since a sum ignores order.
func (r rules) compareUnordered(got, want *cursor) *Mismatch {
	var sums [2]uint64
	var counts [2]int
	for side, c := range [2]*cursor{got, want} {
		for line := range r.lines(c, 0) {
			sums[side] += line.shape
			counts[side]++
		}
	}
	if sums[0] == sums[1] && counts[0] == counts[1] {
		return nil
	}

	extra, missing := int64(none), int64(none)
	switch {
	case !r.tolerance.set:
		differs := r.differingBuckets(got, want)
		extra, missing = r.surplus(got, want, differs), r.surplus(want, got, differs)
	case counts[0] == counts[1]:
		wanted := slices.Collect(r.lines(want, math.MaxInt))
		numbers := each.Sum(wanted, func(line item) int { return len(line.numbers) })
		if extra, missing = r.tolerance.pair(slices.Collect(r.lines(got, numbers)), wanted); missing == none {
			return nil
		}
	}

	m := &Mismatch{Expected: want.excerpt(max(missing, 0), false), Got: got.excerpt(max(extra, 0), false)}
	switch {
	case extra != none && missing != none:
		m.Message = fmt.Sprintf("line %d: %s is not expected, and %s is missing", got.lineAt(extra), got.quoteLine(extra, false), want.quoteLine(missing, false))
	case extra != none:
		m.Message = fmt.Sprintf("line %d: %s is one line too many", got.lineAt(extra), got.quoteLine(extra, false))
	case missing != none:
		m.Message = fmt.Sprintf("the line %s is missing", want.quoteLine(missing, false))
	case counts[0] != counts[1]:
		m.Message = fmt.Sprintf("expected %s, got %d", human.Count(counts[1], "line"), counts[0])
	default:
		m.Message = "these are not the expected lines, in any order"
	}
	return m
}

// lines yields the lines that are not blank. The first so many numbers in them
// are taken as numbers, and everything else as text.
func (r rules) lines(c *cursor, numbers int) iter.Seq[item] {
	return func(yield func(item) bool) {
		var h maphash.Hash
		h.SetSeed(seed)
		c.seek(0)
		asText := numbers == 0 && r.fold == nil
		for s, ok := c.nextLine(); ok; s, ok = c.nextLine() {
			resume, line := c.offset(), item{at: s.from}
			h.Reset()
			if asText {
				c.each(s, func(piece []byte) { h.Write(piece) })
			} else {
				line.numbers = r.digest(&h, c, s, numbers)
				numbers -= len(line.numbers)
			}
			line.shape = h.Sum64()
			if c.seek(resume); !yield(line) {
				return
			}
		}
	}
}

// digest hashes a line but for its first numbers, which it returns.
func (r rules) digest(h *maphash.Hash, c *cursor, line span, maxNumbers int) (numbers []float64) {
	c.seek(line.from)
	for startsToken := true; c.offset() < line.to && c.err == nil; {
		if startsToken && len(numbers) < maxNumbers {
			if x, ok := c.readNumber(); ok {
				numbers = append(numbers, x)
				h.WriteByte('\n') // no line holds one
				continue
			}
		}
		startsToken = endsToken(c.peek())
		r.writeRune(h, c.readRune())
	}
	return numbers
}

// writeRune hashes a result of readRune. Valid or not, no two get the same bytes.
func (r rules) writeRune(h *maphash.Hash, char rune) {
	if r.fold != nil {
		char = r.fold(char)
	}
	for ; char >= 0x80; char >>= 7 {
		h.WriteByte(byte(char) | 0x80)
	}
	h.WriteByte(byte(char))
}

// To name a wrong line without holding them all, lines are spread over buckets,
// and only the first suspects from the buckets that differ are counted.
const (
	buckets     = 1 << 12
	maxSuspects = 1 << 15
)

func (r rules) differingBuckets(got, want *cursor) *[buckets]uint64 {
	sums := new([buckets]uint64)
	for line := range r.lines(got, 0) {
		sums[line.shape%buckets] += line.shape
	}
	for line := range r.lines(want, 0) {
		sums[line.shape%buckets] -= line.shape
	}
	return sums
}

// surplus returns the offset of the first line of a that b lacks, or none.
func (r rules) surplus(a, b *cursor, differs *[buckets]uint64) int64 {
	inB := map[uint64]int{}
	for line := range r.lines(a, 0) {
		if differs[line.shape%buckets] != 0 {
			if inB[line.shape] = 0; len(inB) == maxSuspects {
				break
			}
		}
	}
	for line := range r.lines(b, 0) {
		if n, suspect := inB[line.shape]; suspect {
			inB[line.shape] = n + 1
		}
	}
	for line := range r.lines(a, 0) {
		if n, suspect := inB[line.shape]; suspect {
			if n == 0 {
				return line.at
			}
			inB[line.shape] = n - 1
		}
	}
	return none
}
