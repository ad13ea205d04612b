package value

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/problem"
)

// Check holds values of the right types against their parameters' constraints.
// Its error names the first value that breaks one, and the bound.
func Check(params []problem.Param, args []problem.Value) error {
	if len(args) != len(params) {
		return fmt.Errorf("%d values for %d parameters", len(args), len(params))
	}
	for i, p := range params {
		if err := (scope{params, args}).rules(p).check(p.Type, args[i], 0); err != nil {
			return Named(p.Name, err)
		}
	}
	return nil
}

// scope gives the bounds that name a parameter their values.
type scope struct {
	params []problem.Param
	args   []problem.Value
}

func (s scope) integer(b problem.Bound) int64 {
	if b.Param == "" {
		return b.Int
	}
	return s.args[indexOf(s.params, b.Param)].(int64)
}

// limit is a Span with its names looked up. A nil span binds nothing.
type limit struct {
	key              string
	span             *problem.Span
	lo, hi           int64
	floatLo, floatHi float64
}

func (s scope) limit(key string, span *problem.Span) limit {
	if span == nil {
		return limit{lo: math.MinInt64, hi: math.MaxInt64, floatLo: -math.MaxFloat64, floatHi: math.MaxFloat64}
	}
	l := limit{key, span, s.integer(span.Lo), s.integer(span.Hi), span.Lo.Float, span.Hi.Float}
	if span.Lo.Param != "" {
		l.floatLo = float64(l.lo)
	}
	if span.Hi.Param != "" {
		l.floatHi = float64(l.hi)
	}
	return l
}

// describe writes the constraint as problem.toml has it, with the names' values.
func (l *limit) describe(lo, hi problem.Value) string {
	bound := func(b problem.Bound, v problem.Value) string {
		if b.Param != "" {
			return fmt.Sprintf("%s = %s", b.Param, EncodeJSON(v))
		}
		return string(EncodeJSON(v))
	}
	if l.span.Lo == l.span.Hi {
		return fmt.Sprintf("%s is %s", l.key, bound(l.span.Lo, lo))
	}
	return fmt.Sprintf("%s is [%s, %s]", l.key, bound(l.span.Lo, lo), bound(l.span.Hi, hi))
}

func (l *limit) checkLength(n int, unit string) error {
	if l.lo <= int64(n) && int64(n) <= l.hi {
		return nil
	}
	if n != 1 {
		unit += "s"
	}
	return fmt.Errorf("has %d %s, but %s", n, unit, l.describe(l.lo, l.hi))
}

// rules are one parameter's constraints, given the values before it.
type rules struct {
	problem.Param
	values, length, itemLength, rows, cols, free limit
	// ascii marks the allowed characters below 128.
	ascii [utf8.RuneSelf]bool
}

func (s scope) rules(p problem.Param) *rules {
	r := &rules{
		Param: p, values: s.limit("range", p.Range), length: s.limit("len", p.Len), itemLength: s.limit("item_len", p.ItemLen),
		rows: s.limit("rows", p.Rows), cols: s.limit("cols", p.Cols), free: s.limit("", nil),
	}
	for _, c := range p.Alphabet + p.Once {
		if c < utf8.RuneSelf {
			r.ascii[c] = true
		}
	}
	return r
}

// lengthAt returns what binds the length of a list or string inside depth lists.
func (r *rules) lengthAt(depth int) *limit {
	switch depth {
	case 0:
		return &r.length
	case 1:
		return &r.itemLength
	}
	return &r.free
}

func (r *rules) check(t problem.Type, v problem.Value, depth int) error {
	switch v := v.(type) {
	case int64:
		if v < r.values.lo || v > r.values.hi {
			return fmt.Errorf("is %d, but %s", v, r.values.describe(r.values.lo, r.values.hi))
		}
		return checkWidth(t, v)
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return fmt.Errorf("is %v, which is not a finite number", v)
		}
		if v < r.values.floatLo || v > r.values.floatHi {
			return fmt.Errorf("is %s, but %s", EncodeJSON(v), r.values.describe(r.values.floatLo, r.values.floatHi))
		}
	case string:
		if err := r.checkCharacters(v); err != nil {
			return err
		}
		return r.lengthAt(depth).checkLength(utf8.RuneCountInString(v), "character")
	case []problem.Value:
		if t == problem.Grid {
			return r.checkGrid(v)
		}
		return r.checkList(t.Elem(), v, depth)
	}
	return nil
}

func checkWidth(t problem.Type, n int64) error {
	if t == problem.Int && int64(int32(n)) != n {
		return fmt.Errorf("%d does not fit in an int, which has 32 bits (a long has 64)", n)
	}
	return nil
}

func (r *rules) checkList(elem problem.Type, items []problem.Value, depth int) error {
	if err := r.lengthAt(depth).checkLength(len(items), "element"); err != nil {
		return err
	}
	for i, item := range items {
		if err := r.check(elem, item, depth+1); err != nil {
			return AtIndex(i, err)
		}
	}
	if depth > 0 {
		return nil
	}
	for i := 1; r.Sorted && i < len(items); i++ {
		if compare(items[i-1], items[i]) > 0 {
			return AtIndex(i, fmt.Errorf("is %s after %s, but the list is sorted", brief(items[i]), brief(items[i-1])))
		}
	}
	if r.Distinct {
		seen := make(map[problem.Value]int, len(items))
		for i, item := range items {
			if first, ok := seen[identity(item)]; ok {
				return AtIndex(i, fmt.Errorf("is %s, as is %s[%d], but the list is distinct", brief(item), r.Name, first))
			}
			seen[identity(item)] = i
		}
	}
	return nil
}

// identity returns a map key that equal values share.
func identity(v problem.Value) problem.Value {
	if _, ok := v.([]problem.Value); ok {
		return string(EncodeJSON(v))
	}
	return v
}

// brief writes the start of v for a message.
func brief(v problem.Value) string {
	s := []rune(string(appendJSON(nil, v, ", ")))
	if len(s) > 40 {
		return string(s[:40]) + "..."
	}
	return string(s)
}

func (r *rules) checkGrid(rows []problem.Value) error {
	if err := r.rows.checkLength(len(rows), "row"); err != nil {
		return err
	}
	width := 0
	for y, row := range rows {
		if err := r.checkCharacters(row.(string)); err != nil {
			return AtIndex(y, err)
		}
		n := utf8.RuneCountInString(row.(string))
		if y > 0 && n != width {
			return AtIndex(y, fmt.Errorf("is %d wide, but the first row is %d wide", n, width))
		}
		width = n
	}
	if err := r.cols.checkLength(width, "column"); err != nil && len(rows) > 0 {
		return err
	}
	for _, c := range r.Once {
		n := 0
		for _, row := range rows {
			n += strings.Count(row.(string), string(c))
		}
		if n != 1 {
			return fmt.Errorf("has %q %d times, but once is %q", c, n, r.Once)
		}
	}
	return nil
}

func (r *rules) checkCharacters(s string) error {
	if !utf8.ValidString(s) {
		return fmt.Errorf("%s is not UTF-8: save the file in that encoding", Quote(s))
	}
	if r.Alphabet == "" {
		return nil
	}
	for i, c := range s {
		if c < utf8.RuneSelf && r.ascii[c] || c >= utf8.RuneSelf && (strings.ContainsRune(r.Alphabet, c) || strings.ContainsRune(r.Once, c)) {
			continue
		}
		cause := lookalike(string(c))
		if strings.Trim(s[i:], " \t") == "" {
			cause = " (white space at the end: delete it)"
		}
		return fmt.Errorf("has %q at index %d, but alphabet is %s%s", c, utf8.RuneCountInString(s[:i]), Quote(shortAlphabet(r.Alphabet)), cause)
	}
	return nil
}

// shortAlphabet writes runs of characters as ranges again.
func shortAlphabet(alphabet string) string {
	var short []rune
	for _, kind := range kinds([]rune(alphabet)) {
		if len(kind) > 3 {
			kind = []rune{kind[0], '-', kind[len(kind)-1]}
		}
		short = append(short, kind...)
	}
	return string(short)
}
