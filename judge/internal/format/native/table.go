package native

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/internal/value"
)

// knownKeys lists the keys of each kind of table, by its header.
var knownKeys = map[string][]string{
	"": {
		"format", "title", "reference", "difficulty", "tags", "xp", "date", "layout", "validator", "generator", "input_as",
		"output_file", "provide", "entry", "languages", "forbid",
		"records", "functions", "class", "limits", "function", "check", "repeat", "param", "case", "group", "groups", "submission", "part",
	},
	"[limits]":   {"time", "memory", "output", "time_factor"},
	"[class]":    {"new", "methods"},
	"[function]": {"name", "returns"},
	"[check]":    {"kind", "ignore_case", "tolerance", "prompts", "program", "protocol", "interactive", "compare_output_file", "checker", "scale"},
	"[[param]]":  {"name", "type", "range", "len", "item_len", "rows", "cols", "alphabet", "pattern", "once", "some", "distinct", "sorted", "permutation", "graph", "fields"},
	"[repeat]":   {"count", "sum"},
	"graph":      {"nodes", "first", "shape", "directed", "loops", "parallel"},
	"[[case]]": {
		"name", "input", "args", "input_file", "generate", "random", "binary", "function", "calls", "raises", "prints", "expect", "sample", "note", "group", "groups",
		"argv", "files", "output_file", "exit", "check", "points", "hint",
	},
	"[[group]]":      {"name", "points", "scoring", "needs", "limits"},
	"[[submission]]": {"name", "expect"},
	"[[part]]":       {"name", "pattern"},
	"check":          {"kind", "ignore_case", "tolerance", "prompts"},
	"random":         {"count", "seed", "size"},
}

// synonyms maps the words of other tools to ours, which no spelling would suggest.
var synonyms = map[string]string{
	"output": "expect", "answer": "expect", "stdout": "expect", "stdin": "input", "file": "input_file", "name": "title",
	"solution": "reference", "test": "case", "tests": "case", "timeout": "time", "checker": "program", "length": "len",
	"min": "range", "max": "range", "score": "points", "unique": "distinct", "columns": "cols",
	"arguments": "argv", "exit_code": "exit", "weight": "points", "include": "provide",
}

// table is one table of problem.toml. Its methods record a fault for a value of
// the wrong kind and return the zero value, so that reading can go on.
type table struct {
	*loader
	// place is how a message names the table, and "" for the top level.
	place  string
	values map[string]any
}

func (t table) has(key string) bool { return t.values[key] != nil }

// fail records a fault of the key, or of the whole table where key is "".
func (t table) fail(key, hint, format string, args ...any) {
	what := fmt.Sprintf(format, args...)
	if key != "" {
		what = key + ": " + what
	}
	t.fault(t.place, what, hint)
}

func (t table) mismatch(key, wanted, example string) {
	t.fail(key, fmt.Sprintf("write it like %s = %s", key, example), "expected %s, found %s", wanted, value.DescribeTOML(t.values[key]))
}

func (t table) require(key, example string) bool {
	if !t.has(key) {
		t.fail("", fmt.Sprintf("add a line like %s = %s", key, example), "the key %q is missing", key)
	}
	return t.has(key)
}

// rejectUnknown records a fault for each key that tables of the kind do not have.
func (t table) rejectUnknown(kind string) {
	var unknown []string
	for key := range t.values {
		if !slices.Contains(knownKeys[kind], key) {
			unknown = append(unknown, key)
		}
	}
	slices.Sort(unknown)
	for _, key := range unknown {
		hint := ""
		if !t.full() {
			hint = keyHint(kind, key)
		}
		t.fail("", hint, "unknown key %s", value.Quote(key))
	}
}

func keyHint(kind, key string) string {
	known := knownKeys[kind]
	if slices.Contains(known, synonyms[key]) {
		return fmt.Sprintf("did you mean %q?", synonyms[key])
	}
	for _, home := range slices.Sorted(maps.Keys(knownKeys)) {
		switch {
		case !slices.Contains(knownKeys[home], key):
		case home == "":
			return fmt.Sprintf("%q belongs at the top of the file, above the first [table]", key)
		default:
			return fmt.Sprintf("%q belongs under %s", key, home)
		}
	}
	if _, ok := human.Nearest(key, known); !ok && kind == "" {
		if limit, ok := human.Nearest(key, knownKeys["[limits]"]); ok {
			return fmt.Sprintf("did you mean %q, under [limits]?", limit)
		}
	}
	return suggest(key, known)
}

func suggest(word string, choices []string) string {
	if best, ok := human.Nearest(word, choices); ok {
		return fmt.Sprintf("did you mean %q?", best)
	}
	if len(choices) > 20 {
		choices = append(choices[:20:20], "...")
	}
	return "the choices are " + strings.Join(choices, ", ")
}

func (t table) text(key string) string {
	s, ok := t.values[key].(string)
	if !ok && t.has(key) {
		t.mismatch(key, "text in quotes", `"..."`)
	}
	return s
}

// label reads a name, which people also type as a bare number.
func (t table) label(key string) string {
	if n, ok := t.values[key].(int64); ok {
		return strconv.FormatInt(n, 10)
	}
	return t.text(key)
}

// labels reads a list of names, or one alone.
func (t table) labels(key string) []string {
	items, ok := t.values[key].([]any)
	if !ok && t.has(key) {
		items = []any{t.values[key]}
	}
	var labels []string
	for _, item := range items {
		switch item.(type) {
		case string, int64:
			labels = append(labels, fmt.Sprint(item))
		default:
			t.fail(key, fmt.Sprintf(`write it like %s = ["a", "b"]`, key), "expected text in quotes, found %s", value.DescribeTOML(item))
		}
	}
	return labels
}

// choice reads one of the choices, of which the first is the default.
func (t table) choice(key string, choices ...string) string {
	s := t.text(key)
	if slices.Contains(choices, s) {
		return s
	}
	if _, ok := t.values[key].(string); ok {
		t.fail(key, suggest(s, choices), "unknown value %s", value.Quote(s))
	}
	return choices[0]
}

func (t table) flag(key string) bool {
	b, ok := t.values[key].(bool)
	if !ok && t.has(key) {
		t.mismatch(key, "true or false without quotes", "true")
	}
	return b
}

func (t table) integer(key string, fallback, lo, hi int64) int64 {
	n, ok := value.WholeNumber(t.values[key])
	switch {
	case !t.has(key):
	case !ok:
		t.mismatch(key, "a whole number", "10")
	case n < lo || n > hi:
		t.fail(key, fmt.Sprintf("use a number from %d to %d", lo, hi), "%d is past the limit", n)
	default:
		return n
	}
	return fallback
}

func finiteNumber(v any) (float64, bool) {
	if n, ok := v.(int64); ok {
		return float64(n), true
	}
	f, ok := v.(float64)
	return f, ok && value.IsFinite(f)
}

// amount reads a number that is not negative, and reports whether there is one.
func (t table) amount(key, example string) (float64, bool) {
	f, ok := finiteNumber(t.values[key])
	if t.has(key) && (!ok || f < 0) {
		t.mismatch(key, "a number that is not negative", example)
		return 0, false
	}
	return f, ok
}

// section returns the table under a top-level key, which is empty where absent.
func (t table) section(key string) table {
	values, ok := t.values[key].(map[string]any)
	header := "[" + key + "]"
	if !ok && t.has(key) {
		t.fail(key, fmt.Sprintf("write %s on a line of its own, and its keys below it", header), "expected a table, found %s", value.DescribeTOML(t.values[key]))
	}
	section := table{t.loader, header, values}
	section.rejectUnknown(header)
	return section
}

// sections returns the repeated tables under a top-level key, each placed by its
// name or else by its number.
func (t table) sections(key string) []table {
	all, ok := t.values[key].([]map[string]any)
	if items, inline := t.values[key].([]any); inline {
		for _, item := range items {
			if values, isTable := item.(map[string]any); isTable {
				all = append(all, values)
			}
		}
		ok = len(all) == len(items)
	}
	if !ok && t.has(key) {
		t.fail(key, fmt.Sprintf("start each one with [[%s]], in double brackets", key), "expected a list of tables, found %s", value.DescribeTOML(t.values[key]))
	}
	tables := make([]table, len(all))
	for i, values := range all {
		tables[i] = table{t.loader, fmt.Sprintf("%s number %d", key, i+1), values}
		if name, ok := values["name"].(string); ok && name != "" {
			tables[i].place = fmt.Sprintf("%s %.100q", key, name)
		}
	}
	return tables
}

func (t table) uniqueName(taken map[string]bool) string {
	if !t.require("name", `"first"`) {
		return ""
	}
	name := t.label("name")
	if s, ok := t.values["name"].(string); ok && strings.TrimSpace(s) == "" {
		t.fail("name", "give it some text", "is empty")
	}
	t.claim(name, taken)
	return name
}

func (t table) claim(name string, taken map[string]bool) {
	if taken[name] && name != "" {
		t.fail("name", "give each one a name of its own", "duplicate: %s is used twice", value.Quote(name))
	}
	taken[name] = true
}
