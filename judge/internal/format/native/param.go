package native

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

// readDeclaredParams reads [[param]]s that are the parameters, in their order.
func (t table) readDeclaredParams(tables []table) (params []problem.Param) {
	taken := map[string]bool{}
	for _, param := range tables {
		params = append(params, param.readParam(taken, params))
	}
	return params
}

var identifierPattern = lazy.Regexp(`^[A-Za-z_][A-Za-z0-9_]*$`)

// identifier holds a name to what every language can spell.
func (t table) identifier(key, name string) string {
	if !identifierPattern().MatchString(name) {
		t.fail(key, "use ASCII letters, digits and _, and do not start with a digit", "%s cannot be a name in a program", value.Quote(name))
	}
	return name
}

func (t table) valueType(key string) (value.Type, bool) {
	if !t.require(key, `"int"`) {
		return value.Type{}, false
	}
	s := t.text(key)
	typ, err := value.ParseType(s, t.records...)
	if _, isText := t.values[key].(string); err != nil && isText {
		t.fail(key, t.typeHint(s, err), "%v", err)
	}
	return typ, err == nil
}

func (t table) readParam(taken map[string]bool, earlier []problem.Param) problem.Param {
	t.rejectUnknown("[[param]]")
	name := t.uniqueName(taken)
	typ, ok := t.valueType("type")
	if name != "" {
		t.identifier("name", name)
	}
	if !ok {
		// A long can stand anywhere, so this mistake causes no others.
		return problem.Param{Name: name, Type: problem.Long}
	}
	t.rejectOthers(typ.Keys(), typ.Article())
	return t.readConstraints(name, typ, earlier)
}

// rejectOthers records a fault for each constraint but those that are allowed.
func (t table) rejectOthers(allowed []string, of string) {
	for _, key := range knownKeys["[[param]]"] {
		if t.has(key) && key != "name" && key != "type" && !slices.Contains(allowed, key) {
			hint := "remove it"
			if len(allowed) > 0 {
				hint = "its constraints are " + strings.Join(allowed, ", ")
			}
			t.fail(key, hint, "does not apply to %s", of)
		}
	}
}

// readConstraints reads those that apply to the type. Bounds may name the earlier parameters,
// and the range of a field also the places before it.
func (t table) readConstraints(name string, typ value.Type, earlier []problem.Param, places ...problem.Param) problem.Param {
	allowed := typ.Keys()
	t.values = maps.Clone(t.values)
	maps.DeleteFunc(t.values, func(key string, _ any) bool { return !slices.Contains(allowed, key) })
	length := func(key string) *problem.Span { return t.span(key, "", earlier) }
	p := problem.Param{
		Name: name, Type: problem.Type(typ.String()), Range: t.span("range", typ.RangeKind(), slices.Concat(places, earlier)),
		Len: length("len"), ItemLen: length("item_len"), Rows: length("rows"), Cols: length("cols"),
		Alphabet: t.characters("alphabet"), Once: t.characters("once"), Distinct: t.flag("distinct"), Sorted: t.flag("sorted"),
		Permutation: t.flag("permutation"), Pattern: t.textPattern(), Fields: t.readFields(typ, earlier),
	}
	if t.has("some") {
		p.Some = t.readSome(p, typ)
	}
	if t.has("graph") {
		t.readGraph(&p, earlier)
	}
	return p
}

func (t table) textPattern() string {
	pattern := t.text("pattern")
	switch err := value.CheckPattern(pattern); {
	case err != nil:
		t.fail("pattern", "the syntax is RE2, which has no look-around or back-references; for a long string use * with len", "%.200s", err)
	case strings.ContainsAny(pattern, "\b\r\n"):
		t.fail("pattern", "write it on one line, inside '...'", "holds a backspace or a line break")
	default:
		return pattern
	}
	return ""
}

// readSome leaves out the characters that no alphabet of the parameter has.
func (t table) readSome(p problem.Param, typ value.Type) *[]string {
	items, ok := t.values["some"].([]any)
	if !ok {
		t.mismatch("some", "a list of sets of characters, of which each must occur", `["#", "a-z"]`)
	}
	parts := []problem.Param{p}
	if types, _ := typ.Places(); p.Fields != nil {
		parts = nil
		for i, place := range types {
			if slices.Contains(place.Keys(), "alphabet") {
				parts = append(parts, value.Place(p, 0, i))
			}
		}
	}
	allows := func(c rune) bool {
		return slices.ContainsFunc(parts, func(part problem.Param) bool {
			return part.Alphabet == "" || strings.ContainsRune(part.Alphabet+part.Once, c)
		})
	}
	var sets []string
	for _, item := range items {
		one, before := table{t.loader, t.place, map[string]any{"some": item}}, t.faultCount()
		set := string(each.Filter([]rune(one.characters("some")), allows))
		if sets = append(sets, set); set == "" && t.faultCount() == before {
			t.fail("some", "name a character that the alphabet has", "no input can hold one of %s", value.Quote(one.text("some")))
		}
	}
	return &sets
}

// readValues reads the key args.
func (t table) readValues(schema *value.Schema) []problem.Value {
	given, ok := t.values["args"].(map[string]any)
	if !ok && t.has("args") {
		t.mismatch("args", "a value for each parameter, by name", "{ n = 1 }")
		return nil
	}
	params := schema.Params()
	if len(params) == 0 && len(given) > 0 {
		t.fail("args", "remove them, or declare the parameters", "there are no parameters to give them to")
		return nil
	}
	args, names := make([]problem.Value, len(params)), make([]string, len(params))
	for i, p := range params {
		names[i] = p.Name
		var err error
		if given[p.Name] == nil {
			t.fail("args", fmt.Sprintf("add args.%s, %s", p.Name, schema.Type(i).Article()), "no value for the parameter %q", p.Name)
		} else if args[i], err = schema.Type(i).FromTOML(given[p.Name]); err != nil {
			t.fail("args", inputHint, "%v", value.Named(p.Name, err))
		}
		delete(given, p.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		t.fail("args", suggest(name, names), "unknown parameter %s", value.Quote(name))
	}
	return args
}

// characters reads a set of characters, and writes out ranges such as a-z.
func (t table) characters(key string) string {
	if t.values[key] == "" && key == "alphabet" {
		t.fail(key, "list the allowed characters, or remove the key", "is empty")
	}
	var all []rune
	seen := map[rune]bool{}
	for rest := []rune(t.text(key)); len(rest) > 0; rest = rest[1:] {
		lo, hi := rest[0], rest[0]
		if len(rest) > 2 && rest[1] == '-' {
			hi, rest = rest[2], rest[2:]
		}
		const dashHint = "put a - that stands for itself first or last"
		if lo > hi {
			t.fail(key, dashHint, "the range %q runs backwards", string([]rune{lo, '-', hi}))
			return ""
		}
		if len(all)+int(hi-lo) >= maxAlphabet {
			t.fail(key, "remove the key to allow any character", "has more characters than the limit of %d", maxAlphabet)
			return ""
		}
		for c := lo; c <= hi; c++ {
			if !seen[c] && utf8.ValidRune(c) {
				all, seen[c] = append(all, c), true
			}
		}
	}
	return string(all)
}

// readLayout also reports whether the layout names every parameter once.
func (t table) readLayout() (layout [][]string, ok bool) {
	if !t.has("layout") {
		return nil, true
	}
	before := t.faultCount()
	var names []string
	for _, p := range t.p.Params {
		if p.Name != "" {
			names = append(names, p.Name)
		}
	}
	placed := map[string]bool{}
	for _, entry := range t.labels("layout") {
		entry, perLine := strings.CutSuffix(strings.TrimSpace(strings.ReplaceAll(entry, "…", value.EachLine)), value.EachLine)
		line := strings.Fields(entry)
		if len(line) == 0 {
			t.fail("layout", "name at least one parameter on each line", "has an empty line")
		}
		for _, name := range line {
			switch {
			case len(names) == 0:
				t.fail("layout", "declare it with [[param]]", "unknown parameter %s", value.Quote(name))
			case !slices.Contains(names, name):
				t.fail("layout", suggest(name, names), "unknown parameter %s", value.Quote(name))
			case placed[name]:
				t.fail("layout", "name each parameter once", "has %s twice", name)
			}
			placed[name] = true
		}
		if perLine {
			line = append(line, value.EachLine)
		}
		layout = append(layout, line)
	}
	for _, name := range names {
		if !placed[name] {
			t.fail("layout", "name each parameter once", "leaves out the parameter %s", value.Quote(name))
		}
	}
	return layout, t.faultCount() == before
}
