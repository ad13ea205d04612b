package native

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

// maxTests bounds the count of [repeat].
const maxTests = 10_000_000

// readStdin reads how the parameters stand on stdin. It returns nil where there has been
// a fault since before, and otherwise also the schema of one test.
func (t table) readStdin(params []table, before int) (value.Inputs, *value.Schema) {
	layout, ok := t.readLayout()
	if t.has("repeat") {
		t.p.Repeat = t.section("repeat").readRepeat(t.p.Params)
	}
	if !ok {
		return nil, nil
	}
	t.p.Layout = layout
	inputs, test, err := value.Stdin(&t.p.Problem)
	// Constraints that could not all be read may seem to conflict.
	if _, ofLayout := errors.AsType[value.LayoutError](err); ofLayout || err != nil && t.faultCount() == before {
		t.failInputs(err, params)
	}
	if t.faultCount() > before {
		return nil, nil
	}
	return inputs, test
}

// failInputs records why the declarations make no Inputs. Params has the table of each
// parameter of stdin.
func (t table) failInputs(err error, params []table) {
	faults, ofLayout := errors.AsType[value.LayoutError](err)
	for _, f := range faults {
		place := t
		if f.Param >= 0 {
			place = params[f.Param]
		}
		place.fail(f.Key, f.Hint, "%s", f.What)
	}
	if _, ok := errors.AsType[*value.Unsatisfiable](err); ok {
		t.fail("", "loosen one of them", "%v", err)
	} else if !ofLayout {
		t.fail("", "mend the declarations", "%v", err)
	}
}

func (t table) readRepeat(params []problem.Param) *problem.Repeat {
	if t.values == nil {
		return nil
	} else if len(params) == 0 {
		t.fail("", "declare the values of one test with [[param]]", "there are no parameters to repeat")
		return nil
	}
	sums := t.readSums(params)
	if !t.require("count", "[1, 10000]") {
		return nil
	}
	count := t.span("count", "", nil)
	if count == nil {
		return nil
	} else if count.Hi.Int < 1 || count.Hi.Int > maxTests {
		t.fail("count", fmt.Sprintf("let it go up to a number from 1 to %d", maxTests), "%d is past the limit", count.Hi.Int)
		return nil
	}
	return &problem.Repeat{Count: *count, Sums: sums}
}

// readSums takes the name of a string or list for its length.
func (t table) readSums(params []problem.Param) (sums []problem.Sum) {
	values, ok := t.values["sum"].(map[string]any)
	if !ok && t.has("sum") {
		t.mismatch("sum", "a table of the most that each total may be", "{ n = 200000 }")
	}
	t = t.inner("sum", values)
	for _, key := range t.sortedKeys() {
		text := key
		if slices.ContainsFunc(params, func(p problem.Param) bool { return p.Name == key && t.hasLen(p) }) {
			text = "len(" + key + ")"
		}
		of, known := t.bound(key, text, value.LongShape, params)
		most, ok := t.bound(key, values[key], value.LongShape, nil)
		if known && of.Param == "" && of.Expr == "" || most.Int < 0 {
			t.fail(key, "write it like sum = { n = 200000 }", "a sum is of parameters, and its bound is not negative")
		} else if known && ok {
			sums = append(sums, problem.Sum{Of: of, Max: most.Int})
		}
	}
	return sums
}

func (t table) sortedKeys() []string { return slices.Sorted(maps.Keys(t.values)) }

// readTests reads the key args. Under [repeat] it is one test, or a list of them.
func (t table) readTests(test *value.Schema) []problem.Value {
	if t.p.Repeat == nil {
		return t.readValues(test)
	} else if _, one := t.values["args"].(map[string]any); one {
		return []problem.Value{t.readValues(test)}
	}
	tests := []problem.Value{}
	for i, args := range t.sections("args") {
		tests = append(tests, t.inner(fmt.Sprint("test ", i+1), map[string]any{"args": args.values}).readValues(test))
	}
	return tests
}
