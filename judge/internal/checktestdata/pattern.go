package checktestdata

import (
	"math"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/internal/lazy"
)

// A pattern is a compiled extended regular expression. From the offsets where a match
// may start it gives those where it may end, both in order. Package regexp would not
// do: it refuses counts above 1000, and scripts often have [a-z]{1,100000}.
type pattern func(r *run, starts []int) (ends []int)

// maxOffsets bounds the places where one part of a pattern may end.
const maxOffsets = 1 << 24

type patternParser struct {
	rest  string
	depth int
}

func compilePattern(source string) pattern {
	p := &patternParser{rest: source}
	if len(source) > maxScript {
		failf("a pattern is larger than the limit of %d MiB", maxScript>>20)
	}
	compiled := p.alternatives()
	if p.rest != "" {
		failf("the pattern %s has a ) that closes nothing", show(source))
	}
	return compiled
}

func (p *patternParser) accept(s string) (ok bool) {
	p.rest, ok = strings.CutPrefix(p.rest, s)
	return ok
}

func sorted(offsets []int) []int {
	slices.Sort(offsets)
	return slices.Compact(offsets)
}

func (p *patternParser) alternatives() pattern {
	choices := []pattern{p.concatenation()}
	for p.accept("|") {
		choices = append(choices, p.concatenation())
	}
	return func(r *run, starts []int) (ends []int) {
		for _, choice := range choices {
			ends = sorted(append(ends, choice(r, starts)...))
		}
		return ends
	}
}

var countPattern = lazy.Regexp(`^(?:[*+?]|\{(\d+)(,?)(\d*)\})`)

func (p *patternParser) concatenation() pattern {
	var parts []pattern
	for p.rest != "" && p.rest[0] != '|' && p.rest[0] != ')' {
		part := p.atom()
		for count := countPattern().FindStringSubmatch(p.rest); count != nil; count = countPattern().FindStringSubmatch(p.rest) {
			p.accept(count[0])
			part = repeat(part, count)
		}
		parts = append(parts, part)
	}
	return func(r *run, offsets []int) []int {
		for _, part := range parts {
			r.checkContext()
			offsets = part(r, offsets)
		}
		return offsets
	}
}

// repeat takes the groups of a match of countPattern.
func repeat(part pattern, count []string) pattern {
	lo, _ := strconv.Atoi(count[1])
	hi, err := strconv.Atoi(count[3])
	switch {
	case count[0] == "?":
		hi = 1
	case count[0] == "+":
		lo, hi = 1, math.MaxInt
	case count[0] != "*" && count[2] == "":
		hi = lo
	case err != nil:
		hi = math.MaxInt
	}
	if lo > hi {
		failf("the count %s of a pattern runs backwards", count[0])
	}
	return func(r *run, offsets []int) (ends []int) {
		for i := 0; len(offsets) > 0; i++ {
			r.checkContext()
			if i >= lo {
				if offsets, ends = addNew(offsets, ends); i == hi {
					break
				}
			}
			offsets = part(r, offsets)
		}
		return ends
	}
}

// addNew returns the offsets that ends lacked, and ends with them. An offset that was
// reached before has been followed already, and with more repeats to spare.
func addNew(offsets, ends []int) (added, all []int) {
	if len(ends) > maxOffsets {
		failf("a pattern repeats more than the limit of %d times", maxOffsets)
	}
	if len(ends) == 0 || offsets[0] > ends[len(ends)-1] {
		return offsets, append(ends, offsets...)
	}
	for _, offset := range offsets {
		if at, found := slices.BinarySearch(ends, offset); !found {
			added, ends = append(added, offset), slices.Insert(ends, at, offset)
		}
	}
	return added, ends
}

// atomPattern matches what stands for one byte: a bracket expression, in which a
// backslash is itself, an escape, or a character.
var atomPattern = lazy.Regexp(`^(?s:\[\^?\]?(?:\[:[a-z]+:\]|[^\]])*\]|\\[[:ascii:]])`)

func (p *patternParser) atom() pattern {
	switch {
	case p.accept("("):
		if p.depth++; p.depth > maxNesting {
			failf("a pattern nests deeper than the limit of %d", maxNesting)
		}
		inner := p.alternatives()
		if p.depth--; !p.accept(")") {
			failf("a pattern has a ( that is never closed")
		}
		return inner
	case p.accept("^"):
		return step(0, func(_ *run, at int) bool { return at == 0 })
	case p.accept("$"):
		return step(0, func(r *run, at int) bool { return r.peek(at) == eof })
	}
	set := p.byteSet()
	return step(1, func(r *run, at int) bool {
		c := r.peek(at)
		return c != eof && set[c]
	})
}

// step moves on by width from each offset at which matches holds.
func step(width int, matches func(r *run, at int) bool) pattern {
	return func(r *run, starts []int) (ends []int) {
		for _, at := range starts {
			if matches(r, at) {
				ends = append(ends, at+width)
			}
		}
		return ends
	}
}

func (p *patternParser) byteSet() (set [256]bool) {
	text := atomPattern().FindString(p.rest)
	if text == "" {
		if text = p.rest[:1]; strings.Contains(`*+?{[\`, text) {
			failf("a pattern has a stray %s", text)
		}
	}
	p.accept(text)
	// Each byte becomes the character of its number, so that package syntax reads bytes.
	var source []rune
	for _, c := range []byte(text) {
		if source = append(source, rune(c)); c == '\\' && text[0] == '[' {
			source = append(source, '\\')
		}
	}
	parsed, err := syntax.Parse(string(source), syntax.DotNL|syntax.ClassNL|syntax.PerlX)
	if err != nil {
		failf("%w", err)
	}
	program, _ := syntax.Compile(parsed) // it never fails
	for c := range set {
		set[c] = program.Inst[program.Start].MatchRune(rune(c))
	}
	return set
}
