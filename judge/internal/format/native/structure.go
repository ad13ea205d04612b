package native

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

// maxEdgePlaces bounds the item_len of an edge that is a list.
const maxEdgePlaces = 100

// inner returns an inline table, which is placed by its key.
func (t table) inner(key string, values map[string]any) table {
	return table{t.loader, t.place + ": " + key, values}
}

// readFields takes a list with a table for each place, or for a record a table of them by name.
func (t table) readFields(typ value.Type, earlier []problem.Param) *[]problem.Param {
	if !t.has("fields") {
		return nil
	}
	types, names := typ.Places()
	given, example := t.values["fields"], "[{}, { range = [1, 100] }]"
	tables, _ := given.([]any)
	if headed, ok := given.([]map[string]any); ok {
		for _, values := range headed {
			tables = append(tables, values)
		}
	}
	if byName, ok := given.(map[string]any); ok && names != nil {
		t.inner("fields", byName).rejectUnknownOf(names, "field")
		for _, name := range names {
			if tables = append(tables, byName[name]); byName[name] == nil {
				tables[len(tables)-1] = map[string]any{}
			}
		}
	}
	if names != nil {
		example = fmt.Sprintf("{ %s = { range = [1, 100] } }", names[0])
	}
	if tables == nil || slices.ContainsFunc(tables, func(v any) bool { _, ok := v.(map[string]any); return !ok }) {
		t.mismatch("fields", "a table of constraints for each place", example)
		return nil
	} else if len(tables) != len(types) {
		t.fail("fields", "write {} for a place with no constraints of its own", "has %s for the %d places of %s", human.Count(len(tables), "table"), len(types), typ.Article())
		return nil
	}
	var fields []problem.Param
	taken := map[string]bool{}
	for i, values := range tables {
		field, name := t.inner(fmt.Sprintf("fields[%d]", i), values.(map[string]any)), ""
		if names != nil {
			field, name = t.inner("fields."+names[i], field.values), names[i]
		} else if field.has("name") {
			name = field.identifier("name", field.uniqueName(taken))
		}
		if field.has("type") || names != nil && field.has("name") {
			field.fail("", "remove it", "the type of the parameter says that already")
		}
		field.rejectUnknown("[[param]]")
		field.rejectOthers(slices.DeleteFunc(types[i].Keys(), func(key string) bool { return key == "graph" || key == "some" }), types[i].Article())
		fields = append(fields, field.readConstraints(name, types[i], earlier, fields...))
	}
	return &fields
}

// rejectUnknownOf records a fault for each key that is none of the names.
func (t table) rejectUnknownOf(names []string, noun string) {
	for _, key := range t.sortedKeys() {
		if !slices.Contains(names, key) {
			t.fail("", suggest(key, names), "unknown %s %s", noun, value.Quote(key))
		}
	}
}

// readGraph also gives the parameter the lengths that follow from it.
func (t table) readGraph(p *problem.Param, earlier []problem.Param) {
	values, ok := t.values["graph"].(map[string]any)
	if !ok {
		t.mismatch("graph", "a table", `{ nodes = "n", shape = "tree" }`)
		return
	}
	t = t.inner("graph", values)
	t.rejectUnknown("graph")
	g := &problem.Graph{
		First:    t.integer("first", 1, math.MinInt32, math.MaxInt32),
		Shape:    t.choice("shape", value.AnyGraph, value.TreeGraph, value.ConnectedGraph, value.AcyclicGraph),
		Directed: t.flag("directed"), Loops: t.flag("loops"), Parallel: t.flag("parallel"),
	}
	if ok = t.require("nodes", `"n"`); ok {
		g.Nodes, ok = t.bound("nodes", values["nodes"], "", earlier)
	}
	isTree, isAcyclic := g.Shape == value.TreeGraph, g.Shape == value.AcyclicGraph
	switch {
	case g.Loops && (isTree || isAcyclic):
		t.fail("loops", "remove it, or choose another shape", "a %s has none", g.Shape)
	case g.Parallel && isTree:
		t.fail("parallel", "remove it, or choose another shape", "a tree has no parallel edges")
	case isAcyclic && values["directed"] == false:
		t.fail("directed", "remove it", "a dag is directed")
	case p.Distinct:
		t.fail("", "remove distinct", "parallel says whether edges may repeat, and distinct does not apply")
	}
	if strings.HasPrefix(string(p.Type), "list<list<") {
		p.ItemLen = cmp.Or(p.ItemLen, &problem.Span{Lo: problem.Bound{Int: 2}, Hi: problem.Bound{Int: 2}})
		if n := p.ItemLen.Lo; n != p.ItemLen.Hi || n.Int < 2 || n.Int > maxEdgePlaces {
			t.fail("", "write item_len = 2, or 3 for edges with a weight", "an edge that is a list needs one length, from 2 to %d", maxEdgePlaces)
			return
		}
	}
	if !ok {
		return
	}
	if g.Directed, p.Graph = g.Directed || isAcyclic, g; isTree && p.Len == nil {
		p.Len = &problem.Span{Lo: value.Plus(g.Nodes, -1), Hi: value.Plus(g.Nodes, -1)}
	}
}
