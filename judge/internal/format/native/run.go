package native

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/check"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
)

// anyOutput is the kind of check for a case in which only the exit code counts.
const anyOutput = "any"

// readRun reads how a [[case]] is run and checked.
func (t table) readRun(expect *spec.Answer) spec.Case {
	c := spec.Case{Expect: expect, Hint: t.text("hint"), Settings: t.settings, Files: t.readFiles()}
	s := &c.Settings
	if t.has("argv") && !t.task.refuses(t, "argv") {
		s.Args = t.readArgv()
	}
	if t.hasForPrograms("exit") {
		if _, isWord := t.values["exit"].(string); isWord {
			t.choice("exit", "nonzero")
			s.Exit = spec.NonZero
		} else {
			s.Exit = int(t.integer("exit", 0, 0, 255))
		}
	}
	// A program that gives up writes no file.
	if t.has("output_file") || s.Exit != 0 {
		s.OutputFile = t.readOutputFile()
	}
	if values, ok := t.values["check"].(map[string]any); t.has("check") && !ok {
		t.mismatch("check", "a table", `{ kind = "contains" }`)
	} else if ok && t.p.Interactive {
		t.fail("check", "remove it", "the interactor judges every case of an interactive problem")
	} else if ok {
		own := table{t.loader, t.place + ": check", values}
		own.rejectUnknown("check")
		s.Check, s.OwnCheck = own.readComparison(), true
	}
	if s.Check.Kind == anyOutput {
		if t.has("expect") || !s.OwnCheck || t.p.Task.Signature != nil || t.p.Parts != nil {
			t.fail("", `give kind = "any" to single cases of a program, with no expect`, `kind = "any" leaves the output unchecked`)
		}
		// Every output contains the empty answer.
		s.Check, c.Expect = spec.Check{Kind: spec.Contains}, &spec.Answer{}
		return c
	}
	s.Check.AnswerPrompts = s.Check.Prompts && expect == nil
	isPattern := s.Check.Kind == spec.Regex && (s.OwnCheck || len(t.p.Task.Checkers) == 0) && t.p.Task.Signature == nil
	switch {
	case isPattern && !t.has("expect"):
		t.fail("", `add a line like expect = '^total: \d+$'`, "a case that is checked by a regex needs its pattern, which no reference can give")
	case isPattern && expect != nil:
		for _, pattern := range append([]string{expect.Text}, expect.Parts...) {
			t.checkPattern(pattern)
		}
	case s.OwnCheck && t.p.Task.NoAnswer && !t.has("expect"):
		t.fail("check", "give the case an expect", "has no answer to compare the output with")
	}
	return c
}

func (t table) checkPattern(pattern string) {
	if _, err := check.Pattern(spec.Check{}, pattern); err != nil {
		t.fail("expect", "the syntax is RE2, which has no look-around or back-references", "%.200s", err)
	} else if strings.Contains(pattern, "\b") {
		t.fail("expect", "put the pattern inside '...'", `holds a backspace, which is what \b means inside "..."`)
	}
}

// hasForPrograms is has for a key that only a program that runs alone can have.
func (t table) hasForPrograms(key string) bool {
	if t.has(key) && t.p.Interactive {
		t.fail(key, "remove it", "does not apply to an interactive problem")
		return false
	}
	return t.has(key) && !t.task.refuses(t, key)
}

func (t table) readArgv() (args []string) {
	items, ok := t.values["argv"].([]any)
	if !ok {
		t.mismatch("argv", "a list with an element for each argument", `["-n", "3"]`)
	}
	size := 0
	for _, item := range items {
		switch item.(type) {
		case string, int64:
			args = append(args, fmt.Sprint(item))
			size += len(args[len(args)-1]) + 8
		default:
			t.fail("argv", `write each as the program should get it, as in argv = ["-x", "0.50"]`, "expected text in quotes, found %s", value.DescribeTOML(item))
		}
	}
	if strings.ContainsRune(strings.Join(args, ""), 0) {
		t.fail("argv", "pass it in a file, or on stdin", "an argument cannot hold a NUL")
	} else if size > spec.MaxArgs {
		t.fail("argv", "pass them in a file, or on stdin", "the arguments take more than the limit of %d KiB", spec.MaxArgs>>10)
	}
	return args
}

func (t table) readOutputFile() string {
	if !t.hasForPrograms("output_file") || t.text("output_file") == "" {
		return ""
	}
	return t.fileName("output_file", t.text("output_file"))
}

// fileName returns the clean name of a file in a run's working folder.
func (t table) fileName(key, name string) string {
	clean := strings.TrimPrefix(name, "./")
	if !spec.IsFileName(clean) {
		t.fail(key, `use a name such as "a.txt" or "data/a.txt"`, "%s is not a name inside the working folder", value.Quote(name))
	}
	return clean
}

func (t table) readFiles() (files []spec.CaseFile) {
	given, ok := t.values["files"].(map[string]any)
	if !ok && t.has("files") {
		t.mismatch("files", "a table of names and contents", `{ "a.txt" = "text", "b.bin" = { from = "data/b.bin" } }`)
	}
	for _, typed := range slices.Sorted(maps.Keys(given)) {
		name := t.fileName("files", typed)
		if text, ok := given[typed].(string); ok {
			files = append(files, spec.CaseFile{Name: name, Text: text})
		} else if path, ok := t.from("files: "+value.Quote(typed), given[typed], `a name with a dot needs quotes too, as in files."a.txt" = "text"`); ok {
			files = append(files, t.filesAt("files", path, name)...)
		}
	}
	t.rejectClashes("files", files)
	return files
}

// from reads the path of { from = "PATH" }.
func (t table) from(key string, v any, hint string) (string, bool) {
	values, _ := v.(map[string]any)
	path, ok := values["from"].(string)
	if !ok || len(values) > 1 {
		t.fail(key, hint, `expected text in quotes or { from = "PATH" }, found %s`, value.DescribeTOML(v))
		return "", false
	}
	return path, t.portable(key, path)
}

func (t table) readExpectFile() *spec.Answer {
	path, ok := t.from("expect", t.values["expect"], "put the output in quotes")
	if !ok {
		return nil
	}
	if info, err := os.Stat(t.resolve(path)); err != nil {
		t.missing("expect", path, err)
	} else if !info.Mode().IsRegular() {
		t.fail("expect", "name the file that holds the answer", "%q is not a regular file", path)
	}
	return &spec.Answer{File: t.resolve(path)}
}

// readWeight reads the points of a case in those groups, or with auto in any.
func (t table) readWeight(groups []string, auto bool) float64 {
	weight, given := t.amount("points", "5")
	if !given {
		return 1
	} else if weight > 1e9 {
		t.mismatch("points", "at most 1e9", "5")
	}
	if len(t.groups) > 0 && !slices.ContainsFunc(t.groups, func(g spec.Subtask) bool { return g.Each && (auto || slices.Contains(groups, g.Name)) }) {
		t.warn(`%s: points have no effect, except in a group with scoring = "each"`, t.place)
	}
	t.weighted = true
	return weight
}

// customCases are for inputs that are no case's. The first has the arguments and files
// of the first sample that succeeds, and each other an exit code that some case expects.
func (l *loader) customCases() []spec.Case {
	usual := spec.Case{Settings: l.settings}
	if i := slices.IndexFunc(l.p.Cases, func(c spec.Case) bool { return c.Sample && c.Settings.Exit == 0 }); i >= 0 {
		sample := &l.p.Cases[i]
		usual.Files, usual.Settings.Args, usual.Settings.OutputFile = sample.Files, sample.Settings.Args, sample.Settings.OutputFile
	}
	how := &usual.Settings.Check
	if how.AnswerPrompts = how.Prompts; how.Kind == spec.Regex {
		how.Kind = spec.Tokens // The reference gives no pattern.
	}
	all := []spec.Case{usual}
	for i := range l.p.Cases {
		if exit := l.p.Cases[i].Settings.Exit; !slices.ContainsFunc(all, func(c spec.Case) bool { return c.Settings.Exit == exit }) {
			failing := usual
			failing.Settings.Exit, failing.Settings.OutputFile = exit, ""
			all = append(all, failing)
		}
	}
	return all
}

// runLines returns the keys that give a new case the settings of c.
func (s store) runLines(c spec.Case) (lines string) {
	if c.Settings.Args != nil {
		lines += "argv = [" + strings.Join(each.Map(c.Settings.Args, quote), ", ") + "]\n"
	}
	for _, file := range c.Files {
		content := quoteLines(file.Text)
		if path, err := filepath.Rel(s.p.Dir, file.Path); err == nil {
			content = "{ from = " + quote(path) + " }"
		}
		lines += "files." + quote(file.Name) + " = " + content + "\n"
	}
	if c.Settings.OutputFile != s.settings.OutputFile {
		lines += "output_file = " + quote(c.Settings.OutputFile) + "\n"
	}
	if s.settings.Check.Kind == spec.Regex {
		lines += fmt.Sprintf("check = { ignore_case = %t, prompts = %t }\n", s.settings.Check.IgnoreCase, s.settings.Check.Prompts)
	}
	return lines
}
