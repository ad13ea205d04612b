package native

import (
	"regexp"
	"strings"

	"github.com/gavel/gavel/judge/internal/spec"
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
