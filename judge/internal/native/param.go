package native

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

// readSignature reads [function], the parameters and their layout.
func (t table) readSignature() {
	if f := t.section("function"); t.has("function") {
		t.p.Function = new(problem.Function)
		if f.values != nil {
			f.require("name", `"solve"`)
			*t.p.Function = problem.Function{Name: f.identifier(f.text("name")), Returns: f.valueType("returns")}
		}
	}
	before := t.faultCount()
	tables, taken := t.sections("param"), map[string]bool{}
	if len(tables) > maxParams {
		t.fail("param", "use a list", "%d parameters are more than the limit of %d", len(tables), maxParams)
		return
	}
	for _, param := range tables {
		t.p.Params = append(t.p.Params, param.readParam(taken))
	}
	t.readLayout(tables)
	t.soundParams = t.faultCount() == before
}

var identifierPattern = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// identifier holds a name to what every language can spell.
func (t table) identifier(name string) string {
	if (name != "" || t.values["name"] == "") && !identifierPattern.MatchString(name) {
		t.fail("name", "use ASCII letters, digits and _, and do not start with a digit", "%s cannot be a name in a program", value.Quote(name))
	}
	return name
}

var foreignTypes = map[string]string{
	"integer": "int", "int32": "int", "i32": "int", "int64": "long", "i64": "long", "longlong": "long", "bigint": "long",
	"double": "float", "float64": "float", "f64": "float", "boolean": "bool", "str": "string", "char": "string",
}

func (t table) valueType(key string) problem.Type {
	if !t.require(key, `"int"`) {
		return ""
	}
	s := t.text(key)
	typ, err := value.ParseType(s)
	if _, isText := t.values[key].(string); err != nil && isText {
		hint := "the types are int, long, float, bool, string, grid and list<T>, as in list<int>"
		guess, ok := foreignTypes[strings.ToLower(strings.ReplaceAll(s, " ", ""))]
		if !ok && !strings.ContainsAny(s, "<[") && s != "list" {
			guess, ok = nearest(s, []string{"int", "long", "float", "bool", "string", "grid"})
		}
		if ok {
			hint = fmt.Sprintf("did you mean %q?", guess)
		}
		t.fail(key, hint, "%v", err)
	}
	return problem.Type(typ.String())
}

// constraintsOf lists the keys that bind a value of the type.
func constraintsOf(t problem.Type) []string {
	var keys []string
	switch value.Leaf(t) {
	case problem.Int, problem.Long, problem.Float:
		keys = append(keys, "range")
	case problem.String:
		keys = append(keys, "alphabet")
	case problem.Grid:
		keys = append(keys, "rows", "cols", "alphabet", "once")
	}
	hasLength := func(t problem.Type) bool { return t == problem.String || value.IsList(t) }
	if hasLength(t) {
		keys = append(keys, "len")
	}
	if value.IsList(t) {
		keys = append(keys, "distinct", "sorted")
		if hasLength(t.Elem()) {
			keys = append(keys, "item_len")
		}
	}
	return keys
}

func (t table) readParam(taken map[string]bool) problem.Param {
	t.rejectUnknown("[[param]]")
	p := problem.Param{Name: t.uniqueName(taken), Type: t.valueType("type")}
	if p.Name != "" {
		t.identifier(p.Name)
	}
	if p.Type == "" {
		return p
	}
	allowed := constraintsOf(p.Type)
	for _, key := range knownKeys["[[param]]"] {
		if t.has(key) && key != "name" && key != "type" && !slices.Contains(allowed, key) {
			hint := "remove it"
			if len(allowed) > 0 {
				hint = "its constraints are " + strings.Join(allowed, ", ")
			}
			t.fail(key, hint, "does not apply to %s", value.Article(p.Type))
			delete(t.values, key)
		}
	}
	p.Range = t.span("range", value.Leaf(p.Type))
	p.Len, p.ItemLen, p.Rows, p.Cols = t.span("len", ""), t.span("item_len", ""), t.span("rows", ""), t.span("cols", "")
	p.Alphabet, p.Once = t.characters("alphabet"), t.characters("once")
	p.Distinct, p.Sorted = t.flag("distinct"), t.flag("sorted")
	return p
}

// span reads the range of a number of the type, or a length where that is "".
func (t table) span(key string, of problem.Type) *problem.Span {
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

func (t table) bound(key string, v any, of problem.Type) (problem.Bound, bool) {
	if name, ok := v.(string); ok {
		return problem.Bound{Param: name}, t.earlierInteger(key, name)
	}
	if f, ok := finiteNumber(v); ok && of == problem.Float {
		return problem.Bound{Float: f}, true
	}
	switch n, ok := wholeNumber(v); {
	case !ok:
		t.fail(key, "a bound is a number of the parameter's type, or the name of an earlier int parameter", "cannot have %s as a bound", describe(v))
	case of == "" && n < 0:
		t.fail(key, "the lowest is 0", "%d is a negative length", n)
	case of == problem.Int && (n < math.MinInt32 || n > math.MaxInt32):
		t.fail(key, "use long, which has 64 bits", "%d does not fit in an int, which has 32 bits", n)
	default:
		return problem.Bound{Int: n}, true
	}
	return problem.Bound{}, false
}

func (t table) earlierInteger(key, name string) bool {
	var names []string
	for _, p := range t.p.Params {
		if p.Type == problem.Int || p.Type == problem.Long || p.Type == "" {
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
