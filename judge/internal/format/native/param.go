package native

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

// readParams reads the parameters, and the form of the input that they make up.
func (t table) readParams() {
	before := t.faultCount()
	tables, taken := t.sections("param"), map[string]bool{}
	if len(tables) > maxParams {
		t.fail("param", "use a list", "%d parameters are more than the limit of %d", len(tables), maxParams)
		return
	}
	for _, param := range tables {
		t.p.Params = append(t.p.Params, param.readParam(taken))
	}
	if inputs := t.task.readSchema(t, tables); t.faultCount() == before {
		t.p.Inputs = inputs
	}
}

var identifierPattern = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// identifier holds a name to what every language can spell.
func (t table) identifier(name string) string {
	if (name != "" || t.values["name"] == "") && !identifierPattern.MatchString(name) {
		t.fail("name", "use ASCII letters, digits and _, and do not start with a digit", "%s cannot be a name in a program", value.Quote(name))
	}
	return name
}

func (t table) valueType(key string) (value.Type, bool) {
	if !t.require(key, `"int"`) {
		return value.Type{}, false
	}
	s := t.text(key)
	typ, err := value.ParseType(s)
	if _, isText := t.values[key].(string); err != nil && isText {
		t.fail(key, value.TypeHint(s), "%v", err)
	}
	return typ, err == nil
}

func (t table) readParam(taken map[string]bool) problem.Param {
	t.rejectUnknown("[[param]]")
	p := problem.Param{Name: t.uniqueName(taken)}
	typ, ok := t.valueType("type")
	if p.Name != "" {
		t.identifier(p.Name)
	}
	if !ok {
		// A long can stand anywhere, so this mistake causes no others.
		return problem.Param{Name: p.Name, Type: problem.Long}
	}
	p.Type = problem.Type(typ.String())
	allowed := typ.Keys()
	for _, key := range knownKeys["[[param]]"] {
		if t.has(key) && key != "name" && key != "type" && !slices.Contains(allowed, key) {
			hint := "remove it"
			if len(allowed) > 0 {
				hint = "its constraints are " + strings.Join(allowed, ", ")
			}
			t.fail(key, hint, "does not apply to %s", typ.Article())
			delete(t.values, key)
		}
	}
	p.Range = t.span("range", typ.Shape().Innermost())
	p.Len, p.ItemLen, p.Rows, p.Cols = t.span("len", ""), t.span("item_len", ""), t.span("rows", ""), t.span("cols", "")
	p.Alphabet, p.Once = t.characters("alphabet"), t.characters("once")
	p.Distinct, p.Sorted = t.flag("distinct"), t.flag("sorted")
	return p
}

// span reads the range of a number of the shape, or a length where that is "".
func (t table) span(key string, of value.ShapeKind) *problem.Span {
	if !t.has(key) {
		return nil
	}
	ends, isList := t.values[key].([]any)
	if !isList && of == "" {
		ends = []any{t.values[key], t.values[key]}
	}
	if len(ends) != 2 {
		t.mismatch(key, "the lowest and the highest value", "[1, 100]")
		return nil
	}
	lo, ok := t.bound(key, ends[0], of)
	if !ok {
		return nil
	}
	hi, ok := t.bound(key, ends[1], of)
	if !ok {
		return nil
	}
	if lo.Param == "" && hi.Param == "" && (lo.Int > hi.Int || lo.Float > hi.Float) {
		t.fail(key, "put the lower bound first", "%v is above %v", ends[0], ends[1])
		return nil
	}
	return &problem.Span{Lo: lo, Hi: hi}
}

func (t table) bound(key string, v any, of value.ShapeKind) (problem.Bound, bool) {
	if name, ok := v.(string); ok {
		return problem.Bound{Param: name}, t.earlierInteger(key, name)
	}
	if f, ok := finiteNumber(v); ok && of == value.FloatShape {
		return problem.Bound{Float: f}, true
	}
	switch n, ok := value.WholeNumber(v); {
	case !ok:
		t.fail(key, "a bound is a number of the parameter's type, or the name of an earlier int parameter", "cannot have %s as a bound", value.DescribeTOML(v))
	case of == "" && n < 0:
		t.fail(key, "the lowest is 0", "%d is a negative length", n)
	case of == value.IntShape && (n < math.MinInt32 || n > math.MaxInt32):
		t.fail(key, "use long, which has 64 bits", "%d does not fit in an int, which has 32 bits", n)
	default:
		return problem.Bound{Int: n}, true
	}
	return problem.Bound{}, false
}

func (t table) earlierInteger(key, name string) bool {
	var names []string
	for _, p := range t.p.Params {
		if p.Type == problem.Int || p.Type == problem.Long {
			names = append(names, p.Name)
		}
	}
	if slices.Contains(names, name) {
		return true
	}
	hint := "declare it above this one"
	if !identifierPattern.MatchString(name) {
		hint = "a bound is a number without quotes, such as 1e9, or a name; for arithmetic use a validator"
	} else if len(names) > 0 {
		hint = suggest(name, names)
	}
	t.fail(key, hint, "%s is not an earlier int parameter", value.Quote(name))
	return false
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
		names = append(names, p.Name)
	}
	placed := map[string]bool{}
	for _, entry := range t.labels("layout") {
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
		layout = append(layout, line)
	}
	for _, name := range names {
		if !placed[name] && name != "" {
			t.fail("layout", "name each parameter once", "leaves out the parameter %s", value.Quote(name))
		}
	}
	return layout, t.faultCount() == before
}
