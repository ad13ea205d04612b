package native

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
)

func (t table) readCheck() {
	c, task := &t.check, &t.p.Task
	c.Kind = spec.CheckKind(t.choice("kind", string(spec.Tokens), string(spec.Lines), string(spec.Exact), string(spec.Unordered)))
	c.IgnoreCase = t.flag("ignore_case")
	c.Absolute, c.Numeric = t.amount("tolerance", "1e-6")
	c.Relative = c.Absolute
	protocol := spec.Protocol(t.choice("protocol", string(spec.Testlib), string(spec.ICPC)))
	t.p.Interactive = t.flag("interactive")
	if t.p.Interactive {
		t.task.refuses(t, "interactive")
	}
	task.CheckWritten = t.flag("compare_output_file")
	if task.CheckWritten && (!t.p.Interactive || protocol != spec.Testlib) {
		t.fail("compare_output_file", "remove it", "applies only to an interactor under the testlib protocol")
	}
	if !t.has("program") {
		const hint = `add a line like program = "check.cpp"`
		if t.p.Interactive {
			t.fail("interactive", hint, "needs a program for submissions to talk to")
		} else if t.has("protocol") {
			t.fail("protocol", hint, "says how a program is called, but there is none")
		}
		return
	}
	if program := t.command("program"); program != nil && t.p.Interactive {
		task.Interactor = &spec.Checker{Program: *program, Protocol: protocol}
	} else if program != nil {
		task.Checkers = []spec.Checker{{Program: *program, Protocol: protocol}}
	}
	task.NoAnswer = !task.CheckWritten && (t.p.Interactive || t.p.Reference == nil)
	for _, key := range []string{"kind", "ignore_case", "tolerance"} {
		if t.has(key) && !task.CheckWritten {
			t.warn("[check]: %s has no effect, because the program does the checking", key)
		}
	}
}

func (t table) readParts() {
	p, taken := t.p, map[string]bool{}
	for _, part := range t.sections("part") {
		part.rejectUnknown("[[part]]")
		p.Parts = append(p.Parts, part.uniqueName(taken))
		p.Task.PartPatterns = append(p.Task.PartPatterns, part.pattern("pattern"))
	}
	if len(p.Parts) > 0 && !t.task.refuses(t, "part") && p.Interactive {
		t.fail("part", "remove [[part]], or interactive", "an interactive problem cannot have parts")
	}
}

func (t table) pattern(key string) string {
	pattern := t.text(key)
	switch re, err := regexp.Compile(pattern); {
	case err != nil:
		t.fail(key, "the syntax is RE2, which has no look-around or back-references", "%.200s", err)
	case strings.Contains(pattern, "\b"):
		t.fail(key, "put the pattern inside '...'", `holds a backspace, which is what \b means inside "..."`)
	case pattern != "" && re.NumSubexp() == 0:
		t.fail(key, `put the answer in parentheses, as in '^total: (\d+)'`, "has no group")
	}
	return pattern
}

func (t table) readGroups() []table {
	tables, taken := t.sections("group"), map[string]bool{}
	total := 0.0
	for _, g := range tables {
		g.rejectUnknown("[[group]]")
		group := spec.Subtask{Name: g.uniqueName(taken), Each: g.choice("scoring", "all", "each") == "each", Needs: g.labels("needs")}
		g.require("points", "30")
		if group.Points, _ = g.amount("points", "30"); group.Points > 1e9 {
			g.mismatch("points", "at most 1e9", "30")
		}
		total += group.Points
		t.groups = append(t.groups, group)
	}
	for i, g := range tables {
		for _, need := range t.groups[i].Needs {
			if !taken[need] {
				g.unknownGroup("needs", need)
			}
		}
	}
	if len(tables) > 0 && total == 0 {
		t.warn("no group has any points")
	}
	rejectCycles(t.groups, tables)
	return tables
}

func (t table) unknownGroup(key, name string) {
	hint := "declare it with [[group]], a name and points"
	if len(t.groups) > 0 && !t.full() {
		hint = suggest(name, each.Map(t.groups, func(g spec.Subtask) string { return g.Name }))
	}
	t.fail(key, hint, "unknown group %s", value.Quote(name))
}

func rejectCycles(groups []spec.Subtask, tables []table) {
	index := map[string]int{}
	for i, g := range groups {
		index[g.Name] = i
	}
	seen, onPath := make([]bool, len(groups)), make([]bool, len(groups))
	var path []string
	var visit func(i int)
	visit = func(i int) {
		seen[i], onPath[i], path = true, true, append(path, groups[i].Name)
		for _, need := range groups[i].Needs {
			switch next, ok := index[need]; {
			case ok && onPath[next] && !tables[i].full():
				cycle := strings.Join(path[slices.Index(path, need):], " needs ")
				tables[i].fail("needs", "remove one of these needs", "the groups form a cycle: %.200s needs %s", cycle, need)
			case ok && !seen[next]:
				visit(next)
			}
		}
		onPath[i], path = false, path[:len(path)-1]
	}
	for i := range groups {
		if !seen[i] {
			visit(i)
		}
	}
}
