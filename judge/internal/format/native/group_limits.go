package native

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

// spanKeys are the constraints that have a lower and an upper bound.
var spanKeys = []string{"range", "len", "item_len", "rows", "cols", "count"}

// limitsOf returns the inputs that meet the limits of all the groups, or nil where they
// have none. It writes the limits into a copy of the declarations and reads that, so
// limits can say whatever declarations can.
func (t table) limitsOf(names []string) value.Inputs {
	names = each.Filter(names, func(name string) bool { return t.groupTables[name].has("limits") })
	id := fmt.Sprintf("%q", names)
	if inputs, read := t.narrowed[id]; read || names == nil || t.p.Inputs == nil {
		return inputs
	}
	t.narrowed[id] = nil
	copied, before := table{t.loader, "", maps.Clone(t.top)}, t.faultCount()
	var last table
	for _, name := range names {
		if last = t.groupTables[name]; len(names) > 1 {
			// A group's own mistakes have been reported, and any other is the case's.
			if last.place = t.place; t.limitsOf([]string{name}) == nil {
				return nil
			}
		}
		last.narrowInto(copied)
	}
	if t.faultCount() > before {
		return nil
	}
	copied.loader = &loader{p: &spec.Problem{}}
	if copied.readTask(); copied.faults == nil {
		narrowed := value.NarrowedStdin
		if copied.p.Task.Signature != nil {
			narrowed = value.NarrowedCalls
		}
		var err error
		if copied.p.Inputs, err = narrowed(&copied.p.Problem); err != nil {
			copied.failInputs(err, nil)
		}
	}
	for _, err := range copied.faults {
		f, _ := errors.AsType[*spec.Fault](err)
		last.fail("limits", f.Hint, "%s", strings.TrimLeft(f.Where+": "+f.What, ": "))
	}
	t.narrowed[id] = copied.p.Inputs
	return copied.p.Inputs
}

// narrowInto writes a group's limits into the top table of a problem.
func (g table) narrowInto(top table) {
	limits, ok := g.values["limits"].(map[string]any)
	if !ok {
		g.mismatch("limits", "a table of parameters", "{ n = [1, 1000] }")
	}
	var params []map[string]any
	for _, param := range top.sections("param") {
		params = append(params, param.values)
	}
	keys := g.paramKeys()
	for _, name := range slices.Sorted(maps.Keys(limits)) {
		allowed, known := keys[name]
		limit, isTable := limits[name].(map[string]any)
		at := table{g.loader, g.place + ": limits: " + name, nil}
		switch repeat, repeats := top.values[name].(map[string]any); {
		case !known && repeats && name == "repeat":
			if !isTable {
				limit = map[string]any{"count": limits[name]}
			}
			top.values[name] = at.narrowTable(name, repeat, limit)
			continue
		case len(keys) == 0:
			g.fail("limits", "declare the input with [[param]]", "there are no parameters to limit")
			return
		case !known:
			g.fail("limits", suggest(name, slices.Sorted(maps.Keys(keys))), "unknown parameter %s", value.Quote(name))
			continue
		case !isTable && slices.Contains(allowed, "range"):
			limit = map[string]any{"range": limits[name]}
		case !isTable && slices.Contains(allowed, "len"):
			limit = map[string]any{"len": limits[name]}
		case !isTable || limit["name"] != nil || limit["type"] != nil:
			at.fail("", "its constraints are "+strings.Join(allowed, ", "), "expected a table of constraints, found %s", value.DescribeTOML(limits[name]))
			continue
		}
		if !slices.ContainsFunc(params, func(p map[string]any) bool { return p["name"] == name }) {
			params = append(params, map[string]any{"name": name})
		}
		for i, param := range params {
			if param["name"] == name {
				params[i] = at.narrowTable("", param, limit)
			}
		}
	}
	top.values["param"] = params
}

// paramKeys returns the constraints that each parameter's type takes, by its name.
func (l *loader) paramKeys() map[string][]string {
	keys := map[string][]string{}
	if l.p.Class != nil {
		keys[value.CallsKey] = []string{"len"}
	}
	for _, f := range append([]problem.Signature{{Params: l.p.Params}}, l.p.Functions...) {
		for _, p := range f.Params {
			typ, _ := value.ParseType(string(p.Type), l.records...)
			keys[p.Name] = append(keys[p.Name], typ.Keys()...)
		}
	}
	return keys
}

// narrowTable returns a copy of the declared constraints with the limits in it.
func (t table) narrowTable(key string, declared, limits map[string]any) map[string]any {
	both := map[string]any{}
	maps.Copy(both, declared)
	for _, inner := range slices.Sorted(maps.Keys(limits)) {
		if key == "sum" && declared[inner] != nil {
			both[inner] = tighter("min", declared[inner], limits[inner])
		} else {
			both[inner] = t.narrow(inner, declared[inner], limits[inner])
		}
	}
	return both
}

// narrow returns the constraint that both values of a key make. What has no bounds, such
// as an alphabet, is replaced: a case is held to the declared one anyway.
func (t table) narrow(key string, declared, limit any) any {
	if limits, isTable := limit.(map[string]any); isTable {
		inner, _ := declared.(map[string]any)
		return t.narrowTable(key, inner, limits)
	}
	items, isList := limit.([]any)
	old, wasList := declared.([]any)
	switch {
	case key == "fields" && isList && len(items) == len(old):
		both := make([]any, len(items))
		for i := range both {
			both[i] = t.narrow("", old[i], items[i])
		}
		return both
	case !slices.Contains(spanKeys, key) || isList && len(items) != 2:
		return limit
	case !isList:
		items = []any{limit, limit}
	}
	if name, isName := declared.(string); isName {
		t.fail(key, "limit the parameters that give it instead", "is always %s", name)
		return declared
	} else if declared == nil {
		return items
	} else if !wasList {
		old = []any{declared, declared}
	}
	if _, isName := limit.(string); isName {
		// An exact value stays one, so that it is drawn and shrunk as such.
		return items
	}
	if isAbove(old[0], items[1]) || isAbove(items[0], old[1]) {
		t.fail(key, "a limit can only narrow a range", "no value is both from %s to %s and from %s to %s", boundText(items[0]), boundText(items[1]), boundText(old[0]), boundText(old[1]))
		return declared
	}
	return []any{tighter("max", old[0], items[0]), tighter("min", old[1], items[1])}
}

// isAbove is false where a bound is no number.
func isAbove(bound, other any) bool {
	a, isNumber := finiteNumber(bound)
	b, isNumberToo := finiteNumber(other)
	return isNumber && isNumberToo && a > b
}

// tighter returns the min or max of two bounds, as arithmetic where one is no number.
func tighter(function string, declared, limit any) any {
	a, isNumber := finiteNumber(declared)
	b, isNumberToo := finiteNumber(limit)
	switch _, isText := limit.(string); {
	case isNumber && isNumberToo && a != b && a < b == (function == "min"):
		return declared
	case isNumber && isNumberToo, !isText && !isNumberToo, declared == limit:
		return limit
	}
	return fmt.Sprintf("%s(%s, %s)", function, boundText(declared), boundText(limit))
}

func boundText(bound any) string {
	if f, isFloat := bound.(float64); isFloat {
		return strconv.FormatFloat(f, 'f', -1, 64)
	}
	return fmt.Sprint(bound)
}
