package native

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

// declaration is an entry of records, functions, new or methods, with its types as typed.
type declaration struct {
	// table and key say where it stands.
	table
	key string
	problem.Signature
}

var declarationPattern = lazy.Regexp(`^\s*([^\s(]*)\s*\(([^()]*)\)\s*(?:(?:->|→)\s*(\S[^()]*?))?\s*$`)

// readDeclarations reads texts like "name(a: int, b: int) -> int".
func (t table) readDeclarations(key, example string) (all []declaration) {
	texts := t.labels(key)
	if len(texts) > maxParams {
		t.fail(key, "split the problem", "%d are more than the limit of %d", len(texts), maxParams)
		return nil
	}
	hint := fmt.Sprintf("write each like %q", example)
	for _, text := range texts {
		match := declarationPattern().FindStringSubmatch(text)
		if match == nil {
			t.fail(key, hint, "cannot read %.100q", text)
			continue
		}
		d := declaration{t, key, problem.Signature{Name: t.identifier(key, match[1]), Returns: problem.Type(match[3])}}
		for _, part := range splitParams(match[2]) {
			name, typ, typed := strings.Cut(part, ":")
			if name = strings.TrimSpace(name); !typed {
				d.fail(hint, "%s needs a colon and a type", value.Quote(name))
			} else if slices.ContainsFunc(d.Params, func(p problem.Param) bool { return p.Name == name }) {
				d.fail("give each one a name of its own", "has %s twice", name)
			} else if len(d.Params) == maxParams {
				d.fail("use a list", "has more parameters than the limit of %d", maxParams)
				break
			} else {
				d.Params = append(d.Params, problem.Param{Name: t.identifier(key+": "+d.Name, name), Type: problem.Type(strings.TrimSpace(typ))})
			}
		}
		// Languages spell a name in several styles, so those must differ too.
		if slices.ContainsFunc(all, func(other declaration) bool { return plainName(other.Name) == plainName(d.Name) }) {
			d.fail("give each one a name of its own", "is declared twice")
		}
		all = append(all, d)
	}
	return all
}

func plainName(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// splitParams splits at the commas outside < and >.
func splitParams(s string) (parts []string) {
	depth, start := 0, 0
	for i, c := range s + "," {
		switch {
		case c == '<':
			depth++
		case c == '>':
			depth--
		case c == ',' && (depth <= 0 || i == len(s)):
			if part := s[start:i]; strings.TrimSpace(part) != "" {
				parts = append(parts, part)
			}
			start = i + 1
		}
	}
	return parts
}

func (d declaration) fail(hint, format string, args ...any) {
	d.table.fail(fmt.Sprintf("%s: %.100s", d.key, d.Name), hint, format, args...)
}

// resolve returns a type in its usual spelling.
func (d declaration) resolve(place string, typed problem.Type) problem.Type {
	typ, err := value.ParseType(string(typed), d.records...)
	if err != nil {
		d.fail(d.typeHint(string(typed), err), "%v", value.Named(place, err))
		return problem.Long // It can stand anywhere, so this mistake causes no others.
	}
	return problem.Type(typ.String())
}

func (l *loader) typeHint(typed string, err error) string {
	if errors.Is(err, value.ErrUnknownType) {
		return value.TypeHint(typed, l.records...)
	}
	return "choose another type"
}

func (d declaration) resolveParams() {
	for i, p := range d.Params {
		d.Params[i].Type = d.resolve(p.Name, p.Type)
	}
}

// resolveResult tells a type from the name of a parameter that is changed in place.
func (d *declaration) resolveResult() {
	typed := string(d.Returns)
	i := slices.IndexFunc(d.Params, func(p problem.Param) bool { return p.Name == typed && p.Type != d.Returns })
	_, notType := value.ParseType(typed, d.records...)
	switch {
	case i >= 0 && notType == nil:
		d.fail("rename the parameter", "the result %s is both a type and a parameter", typed)
	case i >= 0:
		if typ, _ := value.ParseType(string(d.Params[i].Type), d.records...); !typ.Changeable() {
			d.fail("return the new value instead", "%s is %s, which cannot be changed in place", typed, typ.Article())
		}
		d.InPlace, d.Returns = typed, ""
	case typed == "" || typed == "void" || typed == "None":
		d.Returns = ""
	default:
		d.Returns = d.resolve("the result", d.Returns)
	}
}

// readRecords puts each after those that it holds.
func (t table) readRecords() {
	waiting := t.readDeclarations("records", "Point(x: int, y: int)")
	for len(waiting) > 0 {
		names := each.Map(waiting, func(d declaration) string { return d.Name })
		i := slices.IndexFunc(waiting, func(d declaration) bool {
			return !slices.ContainsFunc(d.Params, func(p problem.Param) bool {
				return slices.ContainsFunc(typeNames().FindAllString(string(p.Type), -1), func(name string) bool { return slices.Contains(names, name) })
			})
		})
		d := waiting[max(0, i)]
		waiting = slices.Delete(waiting, max(0, i), max(0, i)+1)
		switch {
		case i < 0:
			d.fail("use linked<T> or bintree<T>, or a list with indexes into it", "records cannot hold themselves, directly or through others")
			d.Params = nil
		case !recordName().MatchString(d.Name) || slices.Contains([]string{"ListNode", "TreeNode", "Solution"}, d.Name):
			d.fail("start it with a capital, as in Point, and leave ListNode, TreeNode and Solution to the drivers", "cannot be the name of a record")
		case len(d.Params) == 0 || d.Returns != "":
			d.fail(`write it like "Point(x: int, y: int)"`, "a record has at least one field, and no result")
		}
		d.resolveParams()
		record := problem.Record{Name: d.Name, Fields: d.Params}
		if typ, err := value.NewRecord(record, t.records...); err != nil {
			d.fail("choose simpler fields", "%v", err)
		} else if d.Name != "" {
			t.p.Records, t.records = append(t.p.Records, record), append(t.records, typ)
		}
	}
}

var (
	typeNames  = lazy.Regexp(`\w+`)
	recordName = lazy.Regexp(`^[A-Z]`)
)

// readLone reads [function], whose parameters are the [[param]]s.
func (t table) readLone(params []table) []declaration {
	f := t.section("function")
	d := declaration{f, "returns", problem.Signature{Params: t.readDeclaredParams(params)}}
	if f.values == nil {
		return nil
	}
	if f.require("name", `"solve"`) {
		d.Name = f.text("name")
	}
	if _, isText := f.values["name"].(string); isText {
		f.identifier("name", d.Name)
	}
	if d.Returns = problem.Type(strings.TrimSpace(f.text("returns"))); d.Returns == "void" || slices.ContainsFunc(d.Params, func(p problem.Param) bool { return p.Name == string(d.Returns) }) {
		// The release took a type here, whatever the parameters are called.
		if _, err := value.ParseType(string(d.Returns), t.records...); err != nil {
			d.resolveResult()
			return []declaration{d}
		}
	}
	returns, ok := f.valueType("returns")
	if !ok {
		return nil
	}
	d.Returns = problem.Type(returns.String())
	return []declaration{d}
}

// readSeveral reads functions, or [class] with its constructor first.
func (t table) readSeveral(params []table) (all []declaration) {
	before := t.faultCount()
	if t.has("class") {
		class := t.section("class")
		class.require("new", `"Stack(capacity: int)"`)
		if all = class.readDeclarations("new", "Stack(capacity: int)"); len(all) > 1 || len(all) == 1 && all[0].Returns != "" {
			class.fail("new", `write it like new = "Stack(capacity: int)"`, "a class has one constructor, with no result")
		}
		class.require("methods", `["push(x: int)", "pop() -> int"]`)
		if all = append(all, class.readDeclarations("methods", "get(key: int) -> int")...); len(all) < 2 && t.faultCount() == before {
			class.fail("methods", "add one", "the class has no methods")
		}
	} else if all = t.readDeclarations("functions", "mean(xs: list<float>) -> float"); all == nil && t.faultCount() == before {
		t.fail("functions", "add one, or remove the key", "is empty")
	}
	taken := value.FunctionKey
	if t.has("class") {
		taken = value.CallsKey
	}
	for i := range all {
		all[i].resolveParams()
		all[i].resolveResult()
		if len(all) > 1 && (i == 0 || !t.has("class")) && slices.ContainsFunc(all[i].Params, func(p problem.Param) bool { return p.Name == taken }) {
			all[i].fail("rename it", "a parameter cannot be called %q, which is a key of the input", taken)
		}
	}
	if t.faultCount() > before {
		return nil
	}
	// A name may come once for each type.
	names := map[string]map[string]bool{}
	for _, param := range params {
		param.rejectUnknown("[[param]]")
		typ := fmt.Sprint(param.values["type"])
		if names[typ] == nil {
			names[typ] = map[string]bool{}
		}
		param.constrain(param.uniqueName(names[typ]), all)
	}
	return all
}

// constrain gives the constraints of a [[param]] to each parameter of its name, as far
// as they apply to its type.
func (t table) constrain(name string, all []declaration) {
	var only problem.Type
	if t.has("type") {
		typ, ok := t.valueType("type")
		if !ok {
			return
		}
		only = problem.Type(typ.String())
	}
	var names, keys []string
	var first *value.Type
	before := t.faultCount()
	for at, d := range all {
		for i, p := range d.Params {
			if names = append(names, p.Name); p.Name != name || p.Type != cmp.Or(only, p.Type) || t.faultCount() > before {
				continue
			}
			typ, _ := value.ParseType(string(p.Type), t.records...)
			earlier := d.Params[:i]
			if t.p.Class != nil && at > 0 {
				earlier = slices.Concat(all[0].Params, earlier)
			}
			d.Params[i], first, keys = t.readConstraints(name, typ, earlier), cmp.Or(first, &typ), append(keys, typ.Keys()...)
		}
	}
	switch {
	case first != nil:
		t.rejectOthers(keys, first.Article())
	case name == value.CallsKey && t.p.Class != nil:
		t.p.Class.Calls = t.span("len", "", all[0].Params)
		t.rejectOthers([]string{"len"}, "the calls")
	case slices.Contains(names, name):
		t.fail("type", "leave it out: the signature has it", "no parameter %s is of the type %s", name, only)
	case name != "":
		t.fail("name", suggest(name, slices.Compact(slices.Sorted(slices.Values(names)))), "no signature has a parameter %s", value.Quote(name))
	}
}
