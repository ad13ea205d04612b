package value

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/problem"
)

// What a draw takes for a constraint that is not declared.
const (
	defaultLength     = 100
	defaultItemLength = 10
	defaultMagnitude  = 1000
	defaultAlphabet   = "abcdefghijklmnopqrstuvwxyz"
)

// The most that one drawn input holds, which keeps a draw within a few hundred MiB.
const (
	maxValues = 5_000_000
	// charactersPerValue is how many characters count as one value.
	charactersPerValue = 8
)

// A taste makes the choices that the constraints leave open. Each function that
// it returns serves one parameter.
type taste interface {
	length(lo, hi int64) int64
	integers(lo, hi int64, alone bool) func() int64
	floats(lo, hi float64) func() float64
	text(alphabet []rune) func(n int) []rune
	// grid returns the cells row by row, and a different place for each of once.
	grid(rows, cols int, alphabet []rune, once int) (cells []rune, places []int)
	// arrange may reorder a list.
	arrange(items []problem.Value)
}

// builder makes values that meet their constraints. Random cases depend on each
// of its choices: see DrawVersion.
type builder struct {
	scope
	*dice
	taste taste
	// room counts down the values that may still be made.
	room int64
}

var errTooLarge = fmt.Errorf("the input would hold more than the limit of %d values or %d characters", maxValues, maxValues*charactersPerValue)

// build tries again where early values leave later ones no choice, as n = 0 does
// for range = [1, "n"].
func build(params []problem.Param, d *dice, tasteFor func(attempt int) taste) ([]problem.Value, error) {
	var err error
	for attempt := range 300 {
		b := builder{scope{params, make([]problem.Value, len(params))}, d, tasteFor(attempt), maxValues}
		if err = b.all(); err == nil {
			return b.args, nil
		}
		if attempt > 10 && errors.Is(err, errTooLarge) {
			break
		}
	}
	return nil, fmt.Errorf("cannot draw an input: %w", err)
}

func (b *builder) all() error {
	for i, p := range b.params {
		m := maker{builder: b, rules: b.rules(p)}
		m.prepare()
		var err error
		if b.args[i], err = m.make(p.Type, 0); err != nil {
			return fmt.Errorf("%s: %w", p.Name, err)
		}
	}
	return nil
}

// isLength reports whether the named parameter bounds a length, directly or
// through the range of another.
func isLength(params []problem.Param, name string) bool {
	bounds := map[string]bool{}
	for _, p := range slices.Backward(params) {
		spans := []*problem.Span{p.Len, p.ItemLen, p.Rows, p.Cols}
		if bounds[p.Name] {
			spans = append(spans, p.Range)
		}
		for _, span := range spans {
			if span != nil {
				bounds[span.Lo.Param], bounds[span.Hi.Param] = true, true
			}
		}
	}
	return bounds[name]
}

// maker makes the value of one parameter.
type maker struct {
	*builder
	*rules
	// leaf makes a number or a bool, and is nil where the range is empty.
	leaf    func() problem.Value
	letters []rune
	text    func(n int) []rune
	// lo and hi bound an integer or a bool.
	lo, hi int64
}

func (m *maker) prepare() {
	switch leaf := Leaf(m.Type); leaf {
	case problem.Int, problem.Long:
		m.prepareIntegers(leaf)
	case problem.Bool:
		m.hi = 1
		next := m.taste.integers(0, 1, false)
		m.leaf = func() problem.Value { return next() == 1 }
	case problem.Float:
		lo, hi := m.values.floatLo, m.values.floatHi
		if m.Range == nil {
			lo, hi = -defaultMagnitude, defaultMagnitude
		}
		if lo <= hi {
			next := m.taste.floats(lo, hi)
			m.leaf = func() problem.Value { return next() }
		}
	default:
		m.letters = plainLetters(m.Param)
		if leaf == problem.String {
			m.text = m.taste.text(m.letters)
		}
	}
}

// plainLetters returns the characters that a draw may use any number of times.
func plainLetters(p problem.Param) []rune {
	alphabet := p.Alphabet
	if alphabet == "" {
		alphabet = defaultAlphabet
	}
	return slices.DeleteFunc([]rune(alphabet), func(c rune) bool { return strings.ContainsRune(p.Once, c) })
}

func (m *maker) prepareIntegers(t problem.Type) {
	size := isLength(m.params, m.Name)
	switch m.lo, m.hi = m.values.lo, m.values.hi; {
	case m.Range == nil && size:
		m.lo, m.hi = 1, defaultLength
	case m.Range == nil:
		m.lo, m.hi = -defaultMagnitude, defaultMagnitude
	case t == problem.Int:
		m.lo, m.hi = max(m.lo, math.MinInt32), min(m.hi, math.MaxInt32)
	}
	switch {
	case m.lo > m.hi:
	case size && m.hi >= 0:
		m.leaf = func() problem.Value { return m.taste.length(max(0, m.lo), m.hi) }
	default:
		next := m.taste.integers(m.lo, m.hi, m.Type == t)
		m.leaf = func() problem.Value { return next() }
	}
}

var errNoChoice = errors.New("no value meets its constraints")

// size chooses a length within l, and from least to most.
func (m *maker) size(l *limit, depth int, least, most int64) (int, error) {
	lo, hi := l.lo, l.hi
	if l.span == nil {
		lo, hi = 1, defaultLength
		if depth > 0 {
			hi = defaultItemLength
		}
	}
	if lo, hi = max(lo, least), min(hi, most); lo > hi {
		return 0, errNoChoice
	}
	n := m.taste.length(lo, hi)
	if n > maxValues*charactersPerValue {
		return 0, errTooLarge
	}
	return int(n), nil
}

func (b *builder) spend(values int) error {
	if b.room -= int64(values); b.room < 0 {
		return errTooLarge
	}
	return nil
}

func (m *maker) make(t problem.Type, depth int) (problem.Value, error) {
	switch {
	case t == problem.Grid:
		return m.makeGrid(depth)
	case IsList(t):
		return m.makeList(t.Elem(), depth)
	case t == problem.String:
		n, err := m.size(m.lengthAt(depth), depth, 0, math.MaxInt64)
		if err = errors.Join(err, m.spend(n/charactersPerValue)); err != nil {
			return nil, err
		}
		return string(m.text(n)), nil
	case m.leaf == nil:
		return nil, errNoChoice
	}
	return m.leaf(), nil
}

func (m *maker) makeList(elem problem.Type, depth int) (problem.Value, error) {
	distinct, most := m.Distinct && depth == 0, int64(math.MaxInt64)
	counted := elem == problem.Int || elem == problem.Long || elem == problem.Bool
	if counted && m.leaf == nil {
		most = 0
	} else if counted && distinct && uint64(m.hi-m.lo) < math.MaxInt64 {
		most = m.hi - m.lo + 1
	}
	n, err := m.size(m.lengthAt(depth), depth, 0, most)
	if err = errors.Join(err, m.spend(n)); err != nil {
		return nil, err
	}
	items := make([]problem.Value, n)
	for i := range items {
		if items[i], err = m.make(elem, depth+1); err != nil {
			return nil, err
		}
	}
	if distinct && counted {
		m.spreadNumbers(items)
	} else if distinct {
		if items, err = m.replaceRepeats(elem, items); err != nil {
			return nil, err
		}
	}
	if m.taste.arrange(items); m.Sorted && depth == 0 {
		slices.SortStableFunc(items, compare)
	}
	return items, nil
}

// spreadNumbers replaces each repeat with an unused number, taken from a shuffle
// of the whole range that is carried out only as far as needed.
func (m *maker) spreadNumbers(items []problem.Value) {
	used, moved, next := make(map[problem.Value]bool, len(items)), map[int64]int64{}, m.lo
	at := func(i int64) int64 {
		if n, ok := moved[i]; ok {
			return n
		}
		return i
	}
	for i := range items {
		for ; used[items[i]]; next++ {
			j := m.between(next, m.hi)
			n := at(j)
			if moved[j], items[i] = at(next), n; m.Type.Elem() == problem.Bool {
				items[i] = n == 1
			}
		}
		used[items[i]] = true
	}
}

// replaceRepeats draws repeats again with no bias, and where it runs out of new
// values makes do with a shorter list.
func (m *maker) replaceRepeats(elem problem.Type, items []problem.Value) ([]problem.Value, error) {
	even := maker{builder: &builder{m.scope, m.dice, evenTaste{m.dice}, maxValues}, rules: m.rules}
	even.prepare()
	used, tries := make(map[problem.Value]bool, len(items)), 20*len(items)+200
	for i := range items {
		for ; used[identity(items[i])]; tries-- {
			if tries == 0 && int64(i) >= m.length.lo {
				return items[:i], nil
			}
			var err error
			even.room = maxValues
			if items[i], err = even.make(elem, 1); err != nil || tries == 0 {
				return nil, errNoChoice
			}
		}
		used[identity(items[i])] = true
	}
	return items, nil
}

func (m *maker) makeGrid(depth int) (problem.Value, error) {
	once := []rune(m.Once)
	need := int64(len(once))
	rows, err := m.size(&m.rows, depth, min(need, 1), math.MaxInt64)
	if err != nil || rows == 0 {
		return []problem.Value{}, err
	}
	cols, err := m.size(&m.cols, depth, (need+int64(rows)-1)/int64(rows), math.MaxInt64)
	if err = errors.Join(err, m.spend(rows+rows*cols/charactersPerValue)); err != nil {
		return nil, err
	}
	letters := m.letters
	if len(letters) == 0 && rows*cols > len(once) {
		return nil, errNoChoice
	} else if len(letters) == 0 {
		letters = once
	}
	cells, places := m.taste.grid(rows, cols, letters, len(once))
	for i, place := range places {
		cells[place] = once[i]
	}
	return board{rows, cols, cells}.value(), nil
}

// scatter fills places up to n different ones below count.
func scatter(d *dice, places []int, n, count int) []int {
	for len(places) < n {
		if place := d.below(count); !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return places
}
