package value

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/problem"
)

// A solver finds the values of a parameter that leave the later ones a choice, as m must
// for the edges of a connected graph. It halves intervals, and drops those in which some
// later constraint cannot hold. What it leaves is still drawn and checked exactly.
type solver struct {
	*Schema
	// sums binds numbers of one test.
	sums []problem.Sum
	// given has what is known of each parameter's measure, and found what follows from it.
	given, found []interval
	// ignored marks the parameters whose constraints are left out.
	ignored []bool
	windows map[string]*window
	steps   int
}

// A window is the part of its range or length that a parameter is drawn from.
type window struct{ lo, hi int64 }

// clamp moves the ends of a draw into the window, if there is one.
func (w *window) clamp(lo, hi int64) (int64, int64) {
	if w == nil || lo > hi {
		return lo, hi
	}
	return min(max(lo, w.lo), w.hi), min(max(hi, w.lo), w.hi)
}

const (
	// maxHalves bounds the search for one end of a window, and maxSteps that for a whole input.
	maxHalves = 400
	maxSteps  = 3_000_000
	// searches is how many times a search for an input starts again.
	searches = 60
)

func (s *Schema) newSolver(sums []problem.Sum) *solver {
	n := len(s.params)
	return &solver{Schema: s, sums: sums, given: slices.Repeat([]interval{anyInteger}, n), found: make([]interval, n), ignored: make([]bool, n), windows: map[string]*window{}}
}

// lookUp knows nothing of a constructor's parameter that a method names.
func (v *solver) lookUp(name string) interval {
	if i := v.index(name); i >= 0 {
		return v.found[i]
	}
	return anyInteger
}

// possible is false only where no input has the measures that are given.
func (v *solver) possible() bool {
	in := scope(v.lookUp)
	for i := range v.found {
		v.found[i] = v.given[i]
	}
	for i := range v.params {
		if p := &v.params[i]; !v.ignored[i] {
			v.steps++
			if v.found[i] = v.given[i].and(in.measures(&p.typ, &p.Param, 0)); v.found[i].empty() {
				return false
			}
		}
	}
	return !slices.ContainsFunc(v.sums, func(sum problem.Sum) bool { return in.bound(sum.Of).lo > float64(sum.Max) })
}

// narrow returns the window of a parameter, or nil where it has no value.
func (v *solver) narrow(i int) *window {
	defer func(given interval) { v.given[i] = given }(v.given[i])
	if !v.possible() {
		return nil
	}
	lo, hi := v.found[i].longs()
	lo, ok := v.end(i, lo, hi, false)
	if !ok {
		return nil
	}
	hi, _ = v.end(i, lo, hi, true)
	return &window{lo, hi}
}

// end returns the lowest or highest value from lo to hi that is not ruled out.
func (v *solver) end(i int, lo, hi int64, highest bool) (int64, bool) {
	edge := ifElse(highest, hi, lo)
	open := []window{{lo, hi}, {edge, edge}}
	for tries := 0; len(open) > 0; tries++ {
		w := open[len(open)-1]
		open = open[:len(open)-1]
		if v.given[i] = between(w.lo, w.hi); !v.possible() {
			continue
		} else if w.lo == w.hi || tries > maxHalves {
			return ifElse(highest, w.hi, w.lo), true
		}
		middle := w.lo + int64(uint64(w.hi-w.lo)/2)
		lower, upper := window{w.lo, middle}, window{middle + 1, w.hi}
		open = append(open, ifElse(highest, lower, upper), ifElse(highest, upper, lower))
	}
	return edge, false
}

// isNamed reports whether anything depends on a parameter.
func (v *solver) isNamed(i int) bool {
	return v.params[i].named || slices.ContainsFunc(v.sums, func(sum problem.Sum) bool { return mentions(sum.Of, v.params[i].Name) })
}

// site is that of the schema, with the window that the values before it leave. It
// reports whether there is one. A nil solver narrows nothing.
func (v *solver) site(s *Schema, i int, args []Value) (site, bool) {
	at := s.site(i, args)
	if v == nil || !v.isNamed(i) {
		return at, true
	}
	key := binary.AppendVarint(nil, int64(i))
	for _, sum := range v.sums {
		key = binary.AppendVarint(key, sum.Max)
	}
	for j := range v.given {
		if v.given[j] = anyInteger; j < i && v.isNamed(j) {
			n := measure(args[j])
			v.given[j], key = between(n, n), binary.AppendVarint(key, n)
		}
	}
	var known bool
	if at.window, known = v.windows[string(key)]; !known {
		at.window = v.narrow(i)
		v.windows[string(key)] = at.window
	}
	return at, at.window != nil
}

// solve returns measures that some input has, the lowest if it can. Where it runs out of
// steps it returns none, and still reports true.
func (v *solver) solve() ([]Value, bool) {
	r := newRNG()
search:
	for try := range searches {
		measures := make([]Value, len(v.params))
		for i := range v.params {
			w := v.exactWindow(i, measures)
			if v.steps > maxSteps {
				return nil, true
			} else if w == nil {
				continue search
			} else if v.isNamed(i) {
				near := int64(uint64(w.hi-w.lo) >> (1 + r.below(64)))
				measures[i] = []int64{w.lo, w.hi, r.between(w.lo, w.hi), w.lo + r.between(0, near)}[min(try, 2+try%2)]
			}
		}
		for i, n := range measures {
			if v.given[i] = anyInteger; n != nil {
				v.given[i] = between(n.(int64), n.(int64))
			}
		}
		if v.possible() {
			return measures, true
		}
	}
	return nil, false
}

// exactWindow holds an integer to its range as well, which an interval rounds if it is large.
func (v *solver) exactWindow(i int, measures []Value) *window {
	at, ok := v.site(v.Schema, i, measures)
	w := *cmp.Or(at.window, &window{math.MinInt64, math.MaxInt64})
	if at.typ.isInteger() && at.Range != nil && !v.ignored[i] {
		w = window{max(w.lo, at.value(at.Range.Lo)), min(w.hi, at.value(at.Range.Hi))}
	}
	return ifElse(ok && w.lo <= w.hi, &w, nil)
}

// Unsatisfiable is the error for constraints that no input meets.
type Unsatisfiable struct {
	// Constraints has those of each parameter that takes part, as problem.toml writes them.
	Constraints []string
}

func (e *Unsatisfiable) Error() string {
	return "no input can meet " + ifElse(len(e.Constraints) > 1, "all of these: ", "this: ") + strings.Join(e.Constraints, "; ")
}

// satisfiable lets a schema that is not extended pass, as the first release did.
func (s *Schema) satisfiable() error {
	if !s.extended {
		return nil
	} else if e := s.conflict(nil); e != nil {
		return e
	}
	return nil
}

// conflict names the fewest parameters whose constraints cannot be met together, and
// returns nil where all can.
func (s *Schema) conflict(sums []problem.Sum) *Unsatisfiable {
	v := s.newSolver(sums)
	if _, ok := v.solve(); ok {
		return nil
	}
	e, needed := new(Unsatisfiable), namesIn(each.Map(sums, func(sum problem.Sum) problem.Bound { return sum.Of })...)
	for i, p := range slices.Backward(s.params) {
		if clear(v.windows); !slices.Contains(needed, p.Name) {
			v.ignored[i] = true
			if _, ok := v.solve(); !ok {
				continue
			}
			v.ignored[i] = false
		}
		if needed = append(needed, namesIn(boundsOf(p.Param, true)...)...); describe(p.Param) != "" {
			e.Constraints = slices.Insert(e.Constraints, 0, p.Name+" has "+describe(p.Param))
		}
	}
	return e
}

func spanText(span *problem.Span) string {
	if fixed(span) {
		return quotedBound(span.Lo)
	}
	return "[" + quotedBound(span.Lo) + ", " + quotedBound(span.Hi) + "]"
}

func quotedBound(b problem.Bound) string {
	return ifElse(formula(b) == "", BoundText(b), `"`+formula(b)+`"`)
}

// describe writes the constraints of a parameter that may leave it no value.
func describe(p problem.Param) string {
	var keys []string
	add := func(applies bool, format string, args ...any) {
		if applies {
			keys = append(keys, fmt.Sprintf(format, args...))
		}
	}
	for i, span := range []*problem.Span{p.Len, p.ItemLen, p.Rows, p.Cols, p.Range} {
		if span != nil {
			add(true, "%s = %s", []string{"len", "item_len", "rows", "cols", "range"}[i], spanText(span))
		}
	}
	add(p.Alphabet != "" && (p.Distinct || p.Pattern != ""), "an alphabet of %d", countLeaves(p.Alphabet))
	add(p.Pattern != "", "pattern = '%s'", p.Pattern)
	add(p.Once != "", "once = %s", Quote(p.Once))
	if p.Some != nil {
		add(true, "some = [%s]", strings.Join(each.Map(*p.Some, Quote), ", "))
	}
	add(p.Distinct, "distinct = true")
	add(p.Permutation, "permutation = true")
	if g := p.Graph; g != nil {
		add(true, "graph = { nodes = %s, shape = %q }", quotedBound(g.Nodes), g.Shape)
	}
	for i, field := range fieldsOf(p) {
		add(describe(field) != "", "%s in %s", describe(field), ifElse(field.Name != "", field.Name, fmt.Sprintf("[%d]", i)))
	}
	return human.List(keys, "and")
}
