package value

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"math/big"
	"slices"
	"strconv"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/problem"
)

// repeated is stdin with many tests. Each of its values is the values of one test.
type repeated struct {
	test *Schema
	problem.Repeat
	// count is the schema of the first line.
	count *Schema
	// least has what a smallest test adds to each sum.
	least []int64
}

// countName is what messages call the first line.
const countName = "the number of tests"

func newRepeated(test *Schema, repeat problem.Repeat) (*repeated, error) {
	var faults LayoutError
	for i, p := range test.params {
		if p.hasRows() && !p.counted {
			faults.add(i, "", `fix its length with a number, or with a parameter that is read before it: len = "n", rows = "n"`, "on stdin nothing says where this ends and the next test begins")
		}
	}
	if faults != nil {
		return nil, faults
	}
	for _, sum := range repeat.Sums {
		if err := checkExprs(sum.Of); err != nil {
			return nil, err
		}
	}
	r := &repeated{test: test, Repeat: repeat}
	r.count, _ = Lines([]problem.Param{{Name: countName, Type: problem.Int, Range: &repeat.Count}}, nil)
	test.extended = true
	return r, nil
}

// solve finds a smallest test, and fails where the fewest of them would break a sum.
func (r *repeated) solve() error {
	shares := r.shares(r.Sums, max(1, r.Count.Lo.Int))
	measures, ok := r.test.newSolver(shares).solve()
	if e := r.test.conflict(nil); !ok && e != nil {
		return e
	} else if !ok {
		e = r.test.conflict(shares)
		sums := each.Map(r.Sums, func(sum problem.Sum) string { return fmt.Sprintf("a sum of %s up to %d", formula(sum.Of), sum.Max) })
		e.Constraints = slices.Concat(e.Constraints, []string{"[repeat] has count = " + spanText(&r.Count)}, sums)
		return e
	}
	for _, sum := range r.Sums {
		r.least = append(r.least, ifElse(measures == nil, 0, r.amount(sum, measures)))
	}
	return nil
}

// shares divides the sums among some tests.
func (*repeated) shares(sums []problem.Sum, tests int64) []problem.Sum {
	return each.Map(sums, func(sum problem.Sum) problem.Sum { return problem.Sum{Of: sum.Of, Max: sum.Max / tests} })
}

// amount returns what a test adds to a sum.
func (r *repeated) amount(sum problem.Sum, test []Value) int64 {
	s := r.test.site(0, test)
	return s.value(sum.Of)
}

func (r *repeated) MarshalJSON() ([]byte, error) { return json.Marshal([]any{r.test, r.Repeat}) }
func (*repeated) Describes() bool                { return true }
func (*repeated) Required() bool                 { return false }
func (*repeated) HasParams() bool                { return true }

func inTest(i int, err error) error { return fmt.Errorf("test %d: %w", i+1, err) }

func (r *repeated) Parse(input []byte) ([]Value, error) {
	lines := newLineReader(input)
	count, err := lines.read(r.count)
	if err == nil {
		err = r.count.Check(count)
	}
	if err != nil {
		return nil, lines.located(err)
	}
	tests := []Value{}
	for i := range int(count[0].(int64)) {
		test, err := lines.read(r.test)
		if err != nil {
			return nil, lines.located(inTest(i, err))
		}
		tests = append(tests, test)
	}
	return tests, lines.end()
}

func (r *repeated) Check(tests []Value) error {
	_, err := r.firstFault(tests)
	return err
}

// firstFault also returns the index of the test that it is in.
func (r *repeated) firstFault(tests []Value) (int, error) {
	if err := r.count.Check([]Value{int64(len(tests))}); err != nil {
		return 0, err
	}
	for i, test := range tests {
		if err := r.test.Check(test.([]Value)); err != nil {
			return i, inTest(i, err)
		}
	}
	for _, sum := range r.Sums {
		if total, past := r.total(sum, tests); total.Cmp(big.NewInt(sum.Max)) > 0 {
			return past, inTest(past, fmt.Errorf("the sum of %s over all tests is %s, but must be at most %d", formula(sum.Of), total, sum.Max))
		}
	}
	return 0, nil
}

// total also returns the index of the test with which the sum passes its bound.
func (r *repeated) total(sum problem.Sum, tests []Value) (total *big.Int, past int) {
	total, most := new(big.Int), big.NewInt(sum.Max)
	for i, test := range tests {
		if total.Cmp(most) <= 0 {
			past = i
		}
		total.Add(total, big.NewInt(r.amount(sum, test.([]Value))))
	}
	return total, past
}

func (r *repeated) lineOf(tests []Value, err error) int {
	at, _ := r.firstFault(tests)
	before := each.Sum(tests[:at], func(test Value) int { return r.test.lineOf(test.([]Value), nil) - 1 })
	if _, inParameter := errors.AsType[*placedError](err); inParameter {
		return 1 + before + r.test.lineOf(tests[at].([]Value), err)
	}
	return 2 + before
}

func (r *repeated) Format(tests []Value) []byte {
	b := append(strconv.AppendInt(nil, int64(len(tests)), 10), '\n')
	for _, test := range tests {
		b = r.test.appendLines(b, test.([]Value))
	}
	return b
}

// most returns how many tests an input can have.
func (r *repeated) most() int64 {
	most := r.Count.Hi.Int
	for i, least := range r.least {
		if least > 0 {
			most = min(most, r.Sums[i].Max/least)
		}
	}
	return max(most, r.Count.Lo.Int)
}

// fewestLargest returns how many of the largest tests it takes to reach a sum.
func (r *repeated) fewestLargest() int64 {
	v, count := r.test.newSolver(nil), r.most()
	for _, sum := range r.Sums {
		if v.possible() {
			_, largest := scope(v.lookUp).bound(sum.Of).longs()
			count = min(count, sum.Max/max(1, largest))
		}
	}
	return min(max(count, r.Count.Lo.Int, 1), r.most())
}

func (r *repeated) CheckDrawSize(d Draw) error {
	count := ifElse(d.Max, r.fewestLargest(), r.Count.Lo.Int)
	choose := func(lo, hi int64) int64 { return ifElse(d.Max, hi, lo) }
	if float64(count)*r.test.drawSize(choose, r.test.newSolver(r.shares(r.Sums, max(1, count)))) > maxValues {
		return errTooLarge
	}
	return nil
}

// Draw takes turns at the largest size: the fewest tests that reach the sums, the most
// tests, and a number between.
func (r *repeated) Draw(d Draw) ([]Value, error) {
	if err := checkDraw(r, d); err != nil {
		return nil, err
	}
	rng, lo, few, most := newRNG(d.Seed, int64(d.Index)), r.Count.Lo.Int, r.fewestLargest(), r.most()
	count := rng.between(lo, min(most, lo+smallSpread))
	if d.Max {
		count = []int64{few, most, few, few + (most-few)>>rng.below(12)}[d.Index%4]
	}
	return r.build(count, rng, func(test, attempt int) distribution {
		return r.test.caseDistribution(rng, d, d.Index/2+test, attempt)
	})
}

// build gives each test an equal share of what the earlier ones have left of the sums.
func (r *repeated) build(count int64, rng *rng, distributionFor func(test, attempt int) distribution) ([]Value, error) {
	tests, left := []Value{}, slices.Clone(r.Sums)
	b := &builder{rng: rng, room: maxValues, solver: r.test.newSolver(nil)}
	for i := range int(count) {
		b.solver.sums = r.shares(left, count-int64(i))
		test, err := r.test.build(b, func(attempt int) distribution { return distributionFor(i, attempt) })
		if err == nil {
			err = b.spend(len(test))
		}
		// Where no sum binds their size, the most tests may not all be the largest.
		if err != nil && int64(i) >= max(1, r.Count.Lo.Int) {
			break
		} else if err != nil {
			return nil, err
		}
		for j, sum := range left {
			left[j].Max -= max(0, r.amount(sum, test))
		}
		tests = append(tests, test)
	}
	return tests, r.Check(tests)
}

// DrawStress mostly makes a few tests, which show what one leaves behind for the next. Its
// largest inputs have the fewest tests or the most.
func (r *repeated) DrawStress(p StressRun, examples [][]Value) ([]Value, error) {
	rng, lo, most := newRNG(p.seed, int64(p.run)), r.Count.Lo.Int, r.most()
	if len(examples) > 0 && p.changesExample() {
		tests := pick(rng, examples...)
		for tries := 1 + rng.below(4); tries > 0 && len(tests) > 0; tries-- {
			i := rng.below(len(tests))
			if next := with(tests, i, r.test.mutate(tests[i].([]Value), rng)); r.Check(next) == nil {
				tests = next
			}
		}
		return tests, nil
	}
	count := min(most, lo+rng.between(0, min(p.Size, 3)))
	if p.turn > 0 {
		count = lo + min(p.Size, ifElse(p.turn%3 == 2, most, r.fewestLargest())-lo)
	}
	size := r.test.affordable(p.Size, maxValues/max(1, count), r.test.newSolver(r.shares(r.Sums, max(1, count))))
	return r.build(count, rng, func(_, attempt int) distribution { return newStressDistribution(p, size, attempt, rng) })
}

// maxTestsShrunk is how many of the tests that no cut removes are each shrunk.
const maxTestsShrunk = 16

// Shrink cuts tests, and then shrinks each of those that are left.
func (r *repeated) Shrink(tests []Value, seed int64, search Search) []Value {
	for before := []Value(nil); before == nil || compare(before, tests) != 0; {
		before = tests
		for width := (len(tests) + 1) / 2; width > 0; {
			cuts := each.Map(chunks(len(tests), width, len(tests) <= fewLeaves), func(from int) []Value {
				return slices.Delete(slices.Clone(tests), from, min(from+width, len(tests)))
			})
			if found := r.offer(search, slices.Values(cuts), slices.Clone); found >= 0 {
				tests, width = cuts[found], min(width, (len(cuts[found])+1)/2)
			} else {
				width /= 2
			}
		}
		for i := range min(len(tests), maxTestsShrunk) {
			tests = with(tests, i, r.test.Shrink(tests[i].([]Value), seed, func(inputs iter.Seq[[]Value]) int {
				return r.offer(search, inputs, func(test []Value) []Value { return with(tests, i, test) })
			}))
		}
	}
	return tests
}

// offer has search try those of the inputs that are valid, and returns the index of the
// first that fails among all of them, or -1.
func (r *repeated) offer(search Search, inputs iter.Seq[[]Value], whole func([]Value) []Value) int {
	var indexes []int
	found := search(func(yield func([]Value) bool) {
		index := -1
		for input := range inputs {
			if index++; r.Check(whole(input)) == nil {
				if indexes = append(indexes, index); !yield(whole(input)) {
					return
				}
			}
		}
	})
	if found < 0 {
		return -1
	}
	return indexes[found]
}

func (r *repeated) Coverage() *Coverage {
	c := new(Coverage)
	whole := site{param: param{Param: problem.Param{Name: "[repeat]"}}, coverage: c}
	count := newLimit[int64](whole, "count", &problem.Span{Lo: r.Count.Lo, Hi: problem.Bound{Int: r.most()}}, 0, 0)
	c.declare(r.test, r.Sums)
	reach := func(tests []Value) {
		for _, sum := range r.Sums {
			total, _ := r.total(sum, tests)
			c.of(whole.Param).goal(fmt.Sprintf("the sum of %s goes up to %d, but no case comes within 1%% of that", formula(sum.Of), sum.Max), nearestLong(total) >= sum.Max-sum.Max/100)
		}
	}
	reach(nil)
	c.Add = func(tests []Value) {
		count.holds(int64(len(tests)))
		for _, test := range tests {
			c.record(r.test, test.([]Value))
		}
		reach(tests)
	}
	return c
}
