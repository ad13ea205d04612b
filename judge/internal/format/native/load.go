// Package native reads gavel's own problem format, problem.toml, and reads and
// writes the answers that go with it. docs/problem-toml.md describes both.
//
// problem.toml is decoded into plain tables and then walked, so that one pass
// finds every mistake. A mistake is placed by its case and key, because the TOML
// library knows no reliable line for a value in a repeated table. Only an error
// of syntax has a line.
package native

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
)

// problemFormat is the newest format of problem.toml that this package reads.
const problemFormat = 1

// maxFaults keeps one mistake, repeated in every case, from burying the terminal.
const maxFaults = 200

// Load reads problem.toml at path, with the statement and the stored answers
// beside it. Its error joins a *spec.Fault for each mistake.
//
// A missing reference or answer is no error here. Nor are stored answers that
// cannot be read, since regen must be able to replace them: StoredFault says so.
// Inputs in the file that break their constraints are listed with its other
// mistakes. Where there are no others the problem loads, and the engine, which
// checks every input, refuses them: to verify they are findings like any other.
func Load(path string) (*spec.Problem, error) {
	data, err := readText(path, maxProblemSize)
	if err != nil {
		hint := "a problem is a folder with a problem.toml; `gavel new` writes one"
		if _, tooLarge := errors.AsType[*sizeError](err); tooLarge {
			hint = "move large inputs out of it, to input_file or generate"
		}
		return nil, &spec.Fault{Where: path, What: cause(err), Hint: hint}
	}
	return loadText(path, data)
}

// loadText is Load for the clean text of the file.
func loadText(path string, data []byte) (*spec.Problem, error) {
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	p := &spec.Problem{Dir: dir, File: path}
	// Parsing is most of a load, so the two files are parsed side by side.
	stored := make(chan answerFile, 1)
	go func() { stored <- readAnswers(dir, path) }()

	doc, fault := parseTOML(path, data)
	if fault != nil {
		return nil, fault
	}
	l := &loader{p: p, expectFloats: doc.expectFloats, exists: map[string]error{}, narrowed: map[string]value.Inputs{}}
	table{loader: l, values: doc.values}.readProblem()
	if len(l.faults) > 0 {
		faults := append(l.faults, l.badInputs...)
		if l.dropped > 0 {
			faults = append(faults, &spec.Fault{Where: path, What: fmt.Sprintf("and %d more mistakes", l.dropped)})
		}
		return nil, errors.Join(faults...)
	}
	(<-stored).attach(p)
	l.complete()
	return p, nil
}

type loader struct {
	// p has Inputs only once its parameters and layout have been read without a fault.
	p    *spec.Problem
	task task
	// settings are those of a case that has none of its own.
	settings spec.Settings
	// weights has that of each case, and weighted says that some case gives one.
	weights  []float64
	weighted bool
	groups   []spec.Subtask
	// groupTables has the table of each group, by its name.
	groupTables map[string]table
	// top is the file's top table, and narrowed has the inputs of each set of groups.
	top               map[string]any
	narrowed          map[string]value.Inputs
	rules             []spec.Rule
	faults, badInputs []error
	dropped           int
	records           []value.Type
	expectFloats      []string
	// exists remembers what is wrong, if anything, with each program's path.
	exists map[string]error
}

func (l *loader) full() bool { return len(l.faults) == maxFaults }

func (l *loader) faultCount() int { return len(l.faults) + l.dropped }

func (l *loader) fault(place, what, hint string) {
	if l.full() {
		l.dropped++
		return
	}
	where := l.p.File
	if place != "" {
		where += ": " + place
	}
	l.faults = append(l.faults, &spec.Fault{Where: where, What: what, Hint: hint})
}

func (t table) badInput(key string, err error) {
	if len(t.badInputs) < maxFaults {
		t.badInputs = append(t.badInputs, &spec.Fault{Where: t.p.File + ": " + t.place, What: key + ": " + err.Error(), Hint: inputHint})
	}
}

func (l *loader) warn(format string, args ...any) {
	l.p.Warnings = append(l.p.Warnings, l.p.File+": "+fmt.Sprintf(format, args...))
}

func (t table) readProblem() {
	// A newer format has keys of its own, which are not the author's mistakes.
	if format := t.integer("format", problemFormat, 1, math.MaxInt64); format > problemFormat {
		t.fail("format", "upgrade gavel", "the file has format %d, which is newer than this gavel reads (%d)", format, problemFormat)
		return
	}
	t.rejectUnknown("")
	t.readDescription()
	t.readPrograms()
	t.section("limits").readLimits()
	t.task = t.readTask()
	t.section("check").readCheck()
	t.readParts()
	t.readInputAs()
	t.settings.OutputFile = t.readOutputFile()
	t.readAdmission()
	t.readGroups()
	t.readCases()
	t.rules = t.readExpectations()
}

func (t table) readDescription() {
	p := t.p
	p.Slug = filepath.Base(p.Dir)
	p.Title = cmp.Or(t.label("title"), p.Slug)
	p.Difficulty = t.label("difficulty")
	p.Tags = t.labels("tags")
	p.XP = int(t.integer("xp", 0, 0, math.MaxInt32))
	p.Date = t.date("date")

	statement, err := readText(filepath.Join(p.Dir, "statement.md"), maxStatementSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.fail("", "it should be a file of Markdown text", "statement.md beside it: %s", cause(err))
	}
	p.Statement = string(statement)
}

func (t table) date(key string) time.Time {
	const examples = "2026-11-05, or 2026-11-05T18:00:00+01:00"
	switch v := t.values[key].(type) {
	case nil:
		return time.Time{}
	case string:
		for _, layout := range []string{time.DateOnly, time.RFC3339, "2006-01-02 15:04:05Z07:00"} {
			if date, err := time.Parse(layout, strings.TrimSpace(v)); err == nil {
				return date.UTC()
			}
		}
	case time.Time:
		// The TOML library marks what has no offset with zones of these names.
		switch v.Location().String() {
		case "date-local":
			return time.Date(v.Year(), v.Month(), v.Day(), 0, 0, 0, 0, time.UTC)
		case "datetime-local", "time-local":
			t.fail(key, "write it like "+examples, "a time needs a date and an offset from UTC, such as Z or +01:00")
			return time.Time{}
		}
		return v.UTC()
	}
	t.mismatch(key, "a date as year-month-day", examples)
	return time.Time{}
}

func (t table) readPrograms() {
	p := t.p
	if path, ok := t.path("reference"); ok {
		p.Reference = &spec.Program{Path: t.resolve(path)}
	}
	if validator := t.command("validator"); validator != nil {
		p.Validators = []spec.Validator{{Program: *validator, Valid: []int{0, 42}}}
	}
	p.Generator = t.command("generator")
	if p.Generator != nil && !strings.Contains(strings.Join(p.Generator.Args, " "), "{seed}") {
		t.fail("generator", `write it like generator = "gen.py {seed} {size}"`, "has no {seed} among its arguments")
	}
}

func (t table) readInputAs() {
	taken := map[string]bool{}
	for _, name := range t.labels("input_as") {
		if spec.CheckInputName(name) != nil {
			t.fail("input_as", `use a name such as "input.txt" or "input/day7.txt"`, "%s is not a name inside the working folder", value.Quote(name))
		} else if !taken[name] {
			t.p.Task.InputAs = append(t.p.Task.InputAs, name)
		}
		taken[name] = true
	}
	if len(t.p.Task.InputAs) > 0 && t.p.Interactive {
		t.fail("input_as", "remove it", "would show the submission the input of an interactive problem, which is the interactor's secret")
	}
}

// complete fills in what problem.toml has no key for.
func (l *loader) complete() {
	p := l.p
	p.Store, p.Scoring = store{p, l.task, l.settings, l.needsAuto()}, spec.SumOf(l.groups, p.Cases)
	if p.Custom = l.customCases(); l.weighted {
		p.Scoring.Weights = l.weights
	}
	p.Hints = spec.Hints{
		AddValidator:   "declare each value as a [[param]], or name a validator",
		InvalidInput:   "mend the input, or the constraint if that is what is wrong",
		RejectJunk:     "give a wrong answer for anything malformed, or contestants will get JE or AC for it",
		AddSubmissions: "put right and wrong solutions in submissions/" + p.Slug + "/accepted, wrong_answer and so on",
		Unexpected:     ", and `gavel stress` can find a missing case",
		SpeedUp:        "speed up the accepted submission, give its language a time_factor, or add a larger case",
		SetTimeLimit:   `set time = "%gs" under [limits]`,
	}
	p.Complete()
	p.Expectations.Rules = append(p.Expectations.Rules, l.rules...)
	p.Custom[0].Settings.Call = customSettings(p.Cases)
}
