package value

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/problem"
)

const (
	// maxStates bounds the automaton of a pattern, and maxLengths the lengths that are
	// worked out before they repeat.
	maxStates  = 4200
	maxLengths = 4200
)

// A pattern is a regular expression that a whole string must match.
type pattern struct {
	text  string
	tree  *syntax.Regexp
	whole *regexp.Regexp
	*syntax.Prog
	// letters has those that a draw may use in each state, and used all of them.
	letters [][]rune
	used    []rune
	// ends[n] marks the states from which n more letters can end a match. Longer lengths
	// repeat those from cycle on, which is -1 if they were not seen to repeat.
	ends  [][]bool
	cycle int
}

// CheckPattern says why a text cannot be the pattern of a parameter.
func CheckPattern(text string) error {
	if text == "" {
		return nil
	}
	_, err := compilePattern(text)
	return err
}

func checkPatterns(p problem.Param) error {
	return cmp.Or(append(each.Map(fieldsOf(p), checkPatterns), CheckPattern(p.Pattern))...)
}

func compilePattern(text string) (*pattern, error) {
	tree, err := syntax.Parse(text, syntax.Perl)
	if err != nil {
		return nil, err
	}
	p := &pattern{text: text, tree: tree}
	if p.Prog, err = syntax.Compile(tree.Simplify()); err != nil {
		return nil, err
	} else if len(p.Inst) > maxStates {
		return nil, fmt.Errorf("it has more than the limit of %d states", maxStates)
	}
	p.whole, err = regexp.Compile(`\A(?:` + tree.String() + `)\z`)
	return p, err
}

type patternKey struct {
	text, alphabet string
	isWord         bool
}

// patterns holds the *pattern of each key, since a kind may be bound for every row.
var patterns sync.Map

// patternOf takes a text that CheckPattern has passed. It returns nil for an empty one.
func patternOf(key patternKey) *pattern {
	if key.text == "" {
		return nil
	} else if p, ok := patterns.Load(key); ok {
		return p.(*pattern)
	}
	p, _ := compilePattern(key.text)
	p.findLetters(key)
	p.findEnds()
	patterns.Store(key, p)
	return p
}

// findLetters keeps to the alphabet, or else to printable ASCII where a state takes any.
func (p *pattern) findLetters(key patternKey) {
	allowed, known := []rune(key.alphabet), map[string][]rune{}
	for c := ifElse(key.isWord, '!', ' '); key.alphabet == "" && c <= '~'; c++ {
		allowed = append(allowed, c)
	}
	p.letters = make([][]rune, len(p.Inst))
	for i, state := range p.Inst {
		if len(state.Rune) == 0 {
			continue
		}
		class := fmt.Sprint(state.Rune, state.Arg)
		letters, ok := known[class]
		if !ok {
			if letters = each.Filter(allowed, state.MatchRune); len(letters) == 0 && key.alphabet == "" {
				letters = each.Filter(state.Rune, func(c rune) bool { return utf8.ValidRune(c) && (c > ' ' || !key.isWord) })
			}
			known[class], p.used = letters, append(p.used, letters...)
		}
		p.letters[i] = letters
	}
	p.used = slices.Compact(slices.Sorted(slices.Values(p.used)))
}

// skips returns the states that follow one with no letter read. It takes every assertion,
// such as \b, to hold, so what is drawn must still be checked.
func (p *pattern) skips(i uint32) []uint32 {
	switch state := p.Inst[i]; state.Op {
	case syntax.InstAlt, syntax.InstAltMatch:
		return []uint32{state.Out, state.Arg}
	case syntax.InstCapture, syntax.InstEmptyWidth, syntax.InstNop:
		return []uint32{state.Out}
	}
	return nil
}

func (p *pattern) findEnds() {
	before := make([][]int, len(p.Inst))
	for i := range p.Inst {
		for _, next := range p.skips(uint32(i)) {
			before[next] = append(before[next], i)
		}
	}
	seen := map[string]int{}
	for n := range maxLengths {
		ends, key := make([]bool, len(p.Inst)), make([]byte, len(p.Inst))
		var mark func(int)
		mark = func(i int) {
			if !ends[i] {
				ends[i], key[i] = true, 1
				for _, earlier := range before[i] {
					mark(earlier)
				}
			}
		}
		for i, state := range p.Inst {
			if n == 0 && state.Op == syntax.InstMatch || n > 0 && len(p.letters[i]) > 0 && p.ends[n-1][state.Out] {
				mark(i)
			}
		}
		var repeats bool
		if p.cycle, repeats = seen[string(key)]; repeats {
			return
		}
		seen[string(key)], p.ends = n, append(p.ends, ends)
	}
	p.cycle = -1
}

// canEnd reports whether n more letters can end a match from a state.
func (p *pattern) canEnd(state uint32, n int) bool {
	if n >= len(p.ends) && p.cycle >= 0 {
		n = p.cycle + (n-p.cycle)%(len(p.ends)-p.cycle)
	}
	return n < len(p.ends) && p.ends[n][state]
}

// lengths returns those of the shortest and the longest match.
func (p *pattern) lengths() interval {
	all := interval{unbounded, ifElse(p.cycle < 0, unbounded, -1)}
	for n := range p.ends {
		if p.ends[n][p.Start] {
			all = interval{min(all.lo, float64(n)), ifElse(n >= p.cycle, unbounded, float64(n))}
		}
	}
	return all
}

// choices returns the states that read the next letter after one.
func (p *pattern) choices(from uint32) (states []uint32) {
	seen := map[uint32]bool{}
	for open := []uint32{from}; len(open) > 0; open = open[1:] {
		if i := open[0]; !seen[i] {
			if seen[i], open = true, append(open, p.skips(i)...); len(p.letters[i]) > 0 {
				states = append(states, i)
			}
		}
	}
	return states
}

// length draws one that a match can have, from lo on.
func (p *pattern) length(b *builder, l lengthLimit, lo int64) (int, error) {
	shortest, longest := p.lengths().longs()
	if l.span == nil && longest < math.MaxInt64 {
		// At their largest, words such as "add|remove" should not all be the longest.
		l.drawLo = b.rng.between(min(shortest, longest), longest)
		l.drawHi = l.drawLo
	} else if l.span == nil {
		l.drawLo, l.drawHi = shortest, max(l.drawHi, shortest+smallSpread)
	}
	lo = max(lo, shortest)
	n, err := l.draw(b, lo, longest)
	for gap := 0; err == nil && gap < len(p.ends); gap++ {
		for _, near := range []int{n - gap, n + gap} {
			if int64(near) >= max(lo, l.lo) && int64(near) <= l.hi && p.canEnd(uint32(p.Start), near) {
				return near, nil
			}
		}
	}
	return 0, cmp.Or(err, errNoChoice)
}

// drawer changes each letter of a drawn text that no match of its length could have there.
func (p *pattern) drawer(b *builder, k *stringKind) drawFunc {
	next, choices := b.text(k.alphabet.letters), map[uint32][]uint32{}
	var open []uint32
	return func() (Value, error) {
		n, err := p.length(b, k.length, ifElse[int64](k.isWord, 1, 0))
		if err = cmp.Or(err, b.spend(n/charactersPerValue)); err != nil {
			return nil, err
		}
		text, at := next(n), uint32(p.Start)
		for i, c := range text {
			if choices[at] == nil {
				choices[at] = p.choices(at)
			}
			open = slices.DeleteFunc(append(open[:0], choices[at]...), func(state uint32) bool { return !p.canEnd(state, n-i) })
			state := pick(b.rng, open...)
			if at = p.Inst[state].Out; !slices.Contains(p.letters[state], c) {
				text[i] = pick(b.rng, p.letters[state]...)
			}
		}
		return string(text), ifElse(p.whole.MatchString(string(text)), nil, errRejected)
	}
}

func (p *pattern) check(s string) error {
	if p == nil || p.whole.MatchString(s) {
		return nil
	}
	cause := ifElse(p.whole.MatchString(strings.TrimRight(s, " \t")), trailingSpaceHint, "")
	return fmt.Errorf("is %s, but must match the pattern '%s'%s", Quote(s), p.text, cause)
}
