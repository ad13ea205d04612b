package native

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
)

// readComparison reads the keys of a built-in check.
func (t table) readComparison() (c spec.Check) {
	c.Kind = spec.CheckKind(t.choice("kind", "tokens", "lines", "exact", "unordered", "contains", "numbers", "regex", anyOutput))
	c.IgnoreCase, c.Prompts = t.flag("ignore_case"), t.flag("prompts")
	c.Absolute, c.Numeric = t.amount("tolerance", "1e-6")
	if c.Relative = c.Absolute; c.Numeric && c.Kind == spec.Regex {
		t.fail("tolerance", `remove it, or use kind = "numbers"`, "does not apply to a pattern")
	}
	return c
}

func (t table) readCheck() {
	task := &t.p.Task
	t.settings.Check = t.readComparison()
	protocol := spec.Protocol(t.choice("protocol", string(spec.Testlib), string(spec.ICPC)))
	t.p.Interactive = t.flag("interactive")
	if t.p.Interactive {
		t.task.refuses(t, "interactive")
	}
	compare := t.flag("compare_output_file")
	for _, key := range []string{"compare_output_file", "checker"} {
		if given := compare && key != "checker" || key == "checker" && t.has(key); given && (!t.p.Interactive || protocol != spec.Testlib) {
			t.fail(key, "remove it", "applies only to an interactor under the testlib protocol")
		}
	}
	scale, scaled := t.amount("scale", "200")
	if scaled && (scale == 0 || protocol != spec.Testlib || !t.has("program")) {
		t.fail("scale", "give the points that mean full marks, such as 200, or remove it", "is a number above 0, for a program under the testlib protocol")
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
	for _, key := range []string{"program", "checker"} {
		if program := t.command(key); program != nil {
			task.Checkers = append(task.Checkers, spec.Checker{Program: *program, Protocol: protocol, Scale: scale})
		}
	}
	if t.p.Interactive && task.Checkers != nil {
		task.Interactor, task.Checkers = &task.Checkers[0], task.Checkers[1:]
	}
	task.CheckWritten = compare || t.has("checker")
	task.NoAnswer = t.p.Interactive && !task.CheckWritten || len(task.Checkers) > 0 && t.p.Reference == nil
	for _, key := range []string{"kind", "ignore_case", "tolerance", "prompts"} {
		if t.has(key) && (!compare || t.has("checker")) {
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
