package native

import (
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

// readLayout reads the key layout, and makes sure that stdin can be read in only
// one way. params holds the table of each parameter.
func (t table) readLayout(params []table) {
	if t.p.Function != nil {
		if t.has("layout") {
			t.fail("layout", "remove it, or [function]", "describes stdin, which a function does not read")
		}
		return
	}
	if t.has("layout") && !t.readLayoutLines() {
		return
	}
	read := map[string]bool{}
	// counted says that the number of a parameter's rows or elements is known by now.
	counted := func(p problem.Param) bool {
		bound, ok := value.Count(p)
		return ok && (bound.Param == "" || read[bound.Param])
	}
	openBlock := ""
	for _, line := range value.Layout(t.p) {
		openList := ""
		for _, i := range line {
			p, param := t.p.Params[i], params[i]
			switch block := value.IsBlock(p.Type); {
			case value.IsList(p.Type) && value.IsBlock(p.Type.Elem()):
				param.fail("type", "use [function], or describe the input with a validator and a generator", "stdin has no layout for %s", value.Article(p.Type))
			case block && len(line) > 1:
				t.fail("layout", "give it an entry of its own", "%s has a line for each row, so it cannot share one", p.Name)
			case block && openBlock != "":
				param.unbounded(openBlock)
			case block && !counted(p):
				openBlock = p.Name
			case !block && value.IsList(p.Type) && openList != "":
				param.unbounded(openList)
			case !block && value.IsList(p.Type) && !counted(p):
				openList = p.Name
			}
			param.checkWords(p, len(line) > 1)
			read[p.Name] = true
		}
	}
}

func (t table) unbounded(earlier string) {
	hint := `fix the length of ` + earlier + ` with a number, or with a parameter that is read before it: len = "n", rows = "n"`
	t.fail("", hint, "on stdin nothing says where %s ends and this begins", earlier)
}

// readLayoutLines reports whether the layout names every parameter once.
func (t table) readLayoutLines() bool {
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
		t.p.Layout = append(t.p.Layout, line)
	}
	for _, name := range names {
		if !placed[name] && name != "" {
			t.fail("layout", "name each parameter once", "leaves out the parameter %s", value.Quote(name))
		}
	}
	return t.faultCount() == before
}

// checkWords refuses constraints that allow strings which stdin cannot carry.
func (t table) checkWords(p problem.Param, sharesLine bool) {
	if strings.ContainsAny(p.Alphabet+p.Once, "\r\n") {
		t.fail("alphabet", "use a grid, or [function]", "a string on stdin cannot hold a line break")
	}
	if value.Leaf(p.Type) != problem.String || p.Type == problem.String && !sharesLine {
		return
	}
	const hint = "only a string with a line of its own can be empty or hold spaces"
	if strings.ContainsAny(p.Alphabet, " \t") {
		t.fail("alphabet", hint, "has white space, which on stdin separates these strings")
	}
	key, length := "len", p.Len
	if p.Type != problem.String {
		key, length = "item_len", p.ItemLen
	}
	if !value.IsBlock(p.Type) && length != nil && length.Lo == (problem.Bound{}) {
		t.fail(key, hint, "allows an empty string, which on stdin could not be seen")
	}
}
