package native

import (
	"maps"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
)

// autoGroups stands for every group whose limits a case meets.
const autoGroups = "auto"

var groupVerdicts = []string{"AC", "WA", "TLE", "MLE", "OLE", "RE"}

func (t table) readGroups() {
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
	t.top, t.groupTables = t.values, map[string]table{}
	for i, g := range tables {
		t.groupTables[t.groups[i].Name] = g
		t.groups[i].Limits = t.limitsOf([]string{t.groups[i].Name})
	}
	if t.has("groups") && len(tables) == 0 {
		t.fail("groups", "declare each with [[group]], a name and points", "the problem has no groups")
	} else if t.has("groups") && t.values["groups"] != autoGroups {
		t.fail("groups", `write groups = "auto", and start each group with [[group]]`, "expected %q, found %s", autoGroups, value.DescribeTOML(t.values["groups"]))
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
}

func (l *loader) hasGroup(name string) bool { return l.groupTables[name].loader != nil }

// readMembership reads the groups that a case names, and whether it also takes those
// whose limits it meets.
func (t table) readMembership() (names []string, auto bool) {
	keys := []string{"group", "groups"}
	if auto = t.values["groups"] == autoGroups; auto {
		if keys = keys[:1]; t.groups == nil {
			t.fail("groups", "declare each with [[group]], a name and points", "the problem has no groups")
		}
	}
	for _, key := range keys {
		for _, name := range t.labels(key) {
			if t.hasGroup(name) {
				names = append(names, name)
			} else if name != "" {
				t.unknownGroup(key, name)
			}
		}
	}
	return each.Distinct(names), auto || !t.has("groups") && t.top["groups"] == autoGroups
}

// needsAuto says that the limits can place a new case, and that the file does not ask
// for that already. It takes limits on all groups but one, or some are not declared.
func (l *loader) needsAuto() bool {
	unlimited := each.Count(l.groups, func(g spec.Subtask) bool { return g.Limits == nil })
	return l.top["groups"] != autoGroups && unlimited <= 1 && unlimited < len(l.groups)
}

// groupLines returns the keys that put a new case in the group, or else in those that it suits.
func (s store) groupLines(name string) string {
	if name != "" {
		return "group = " + quote(name) + "\n"
	} else if s.autoGroups {
		return "groups = " + quote(autoGroups) + "\n"
	}
	return ""
}

// readExpectations reads what the problem's own submissions should get in each group.
func (t table) readExpectations() (rules []spec.Rule) {
	const example = `{ small = "AC", large = "TLE" }`
	for _, s := range t.sections("submission") {
		s.rejectUnknown("[[submission]]")
		rule := spec.Rule{Submissions: s.uniqueName(map[string]bool{}), Groups: map[string][]spec.Verdict{}}
		if !strings.Contains(rule.Submissions, "/") {
			rule.Submissions = "*/" + rule.Submissions
		}
		values, ok := s.values["expect"].(map[string]any)
		if s.require("expect", example) && (!ok || len(values) == 0) {
			s.mismatch("expect", "a verdict for each group", example)
		}
		expect := table{t.loader, s.place + ": expect", values}
		for _, name := range slices.Sorted(maps.Keys(values)) {
			if !t.hasGroup(name) {
				s.unknownGroup("expect", name)
			}
			for _, word := range expect.labels(name) {
				if !slices.Contains(groupVerdicts, strings.ToUpper(word)) {
					expect.fail(name, suggest(word, groupVerdicts), "unknown verdict %s", value.Quote(word))
				}
				rule.Groups[name] = append(rule.Groups[name], spec.Verdict(strings.ToUpper(word)))
			}
		}
		rules = append(rules, rule)
	}
	return rules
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
