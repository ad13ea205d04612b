package export

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/check"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/suite"
)

// outputCheck is how a package judges outputs: by the default validator, unless one of the
// first two is set.
type outputCheck struct {
	// unchanged is the author's own validator. ours is support/output_validator.py, which
	// compares as gavel does and calls the author's programs.
	unchanged, ours bool
	// givesPoints says that a testlib program may give partial credit, and givesCredit
	// that this counts. givesScores says that an ICPC one writes scores.
	givesPoints, givesCredit, givesScores bool
}

func (c outputCheck) custom() bool { return c.unchanged || c.ours }

// outputSettings is the data of support/output_validator.py.
type outputSettings struct {
	Interactor   *programSettings  `json:"interactor,omitempty"`
	CheckWritten bool              `json:"check_written,omitempty"`
	Checkers     []programSettings `json:"checkers,omitempty"`
	// Parts has the patterns that find each part's answer.
	Parts [][]string `json:"parts,omitempty"`
}

type programSettings struct {
	Folder   string        `json:"folder"`
	Protocol spec.Protocol `json:"protocol"`
	Args     []string      `json:"args,omitempty"`
	Scale    float64       `json:"scale,omitempty"`
}

// Only a program's source shows what it may do on an output that it has yet to see.
const (
	signsOfCredit = `quitp|\b_pc\b|\b_points\b|partially correct|["']points |[eE]xit\(7\)`
	signsOfScores = `score(_multiplier)?\.txt`
)

func (e *exporter) addOutputValidator() error {
	task, programs := &e.p.Task, map[string]program{}
	settings := outputSettings{CheckWritten: task.CheckWritten}
	var last program
	for i, checker := range task.Programs() {
		var err error
		if last, err = e.read(&checker.Program); err != nil {
			return err
		}
		one := programSettings{"checker", checker.Protocol, checker.Program.Args, checker.Scale}
		if checker == task.Interactor {
			one.Folder, settings.Interactor = "interactor", &one
		} else {
			if len(task.Checkers) > 1 {
				one.Folder += strconv.Itoa(i + 1)
			}
			settings.Checkers = append(settings.Checkers, one)
		}
		programs[one.Folder] = last
		e.noteScores(checker, last)
	}
	dir := e.either("output_validators/validator", "output_validator")
	switch all := task.Programs(); {
	case len(all) == 0 && task.Parts == nil && !slices.ContainsFunc(e.suite.Cases, needsOurs):
		return nil
	case len(all) == 1 && all[0].Protocol == spec.ICPC && task.Parts == nil && !slices.ContainsFunc(e.suite.Cases, e.isCompared):
		if e.check.unchanged = true; e.standsAlone(last) {
			e.addFiles(dir, last.Files)
			return nil
		}
		return e.addBuilt(dir, map[string]program{"validator": last}, launch{Command: "validator/run", TakesArgs: true})
	}
	e.check.ours = true
	var err error
	if settings.Parts, err = partPatterns(task.Parts, task.PartPatterns); err != nil {
		return err
	}
	const name = "output_validator.py"
	source, err := withSettings(name, settings)
	if e.addText(dir+"/"+name, source); err != nil || len(programs) == 0 {
		return err
	}
	return e.addBuilt(dir, programs, launch{Command: name, Python: true, TakesArgs: true})
}

func (e *exporter) noteScores(checker *spec.Checker, p program) {
	switch {
	case checker.Protocol == spec.Testlib && p.mentions(signsOfCredit):
		if e.check.givesPoints, e.check.givesCredit = true, e.scored(); e.scored() {
			e.warn("where %s gives partial credit, the verdict is AC, since the format has no points for WA", p.name)
		}
	case checker.Protocol == spec.Testlib || !e.scored():
	case e.legacy && p.mentions(`score_multiplier\.txt`):
		e.refuse(useNewest, "%s: a legacy package has no score_multiplier.txt", p.name)
	default:
		e.check.givesScores = e.check.givesScores || p.mentions(signsOfScores)
	}
}

// isCompared says that no program of the author's has the last word on a case.
func (e *exporter) isCompared(c *suite.Case) bool {
	task := &e.p.Task
	return (len(task.Checkers) == 0 || c.Settings.OwnCheck) && (task.Interactor == nil || task.CheckWritten)
}

// needsOurs says that the default validator cannot compare as the case asks. It folds the
// case of ASCII alone, which is enough for an answer that has nothing else.
func needsOurs(c *suite.Case) bool {
	how := c.Settings.Check
	if kind := cmp.Or(how.Kind, spec.Tokens); kind != spec.Tokens && kind != spec.Exact {
		return true
	} else if !how.IgnoreCase || how.FoldASCII {
		return false
	}
	answer, _ := c.Answer.Text.Bytes() // writing it reports the error
	return bytes.ContainsFunc(answer, func(r rune) bool { return r >= utf8.RuneSelf })
}

func defaultFlags(how spec.Check) (flags []string) {
	if !how.IgnoreCase {
		flags = append(flags, "case_sensitive")
	}
	if how.Kind == spec.Exact {
		flags = append(flags, "space_change_sensitive")
	}
	switch {
	case !how.Numeric:
	case how.Absolute == how.Relative:
		flags = append(flags, "float_tolerance", fmt.Sprint(how.Absolute))
	default:
		flags = append(flags, "float_absolute_tolerance", fmt.Sprint(how.Absolute), "float_relative_tolerance", fmt.Sprint(how.Relative))
	}
	return flags
}

// setting is an argument of our validator. It has no space, so it is one in both versions.
func setting(key string, value any) string { return key + "=" + url.PathEscape(fmt.Sprint(value)) }

func comparisonArgs(how spec.Check) []string {
	args := []string{setting("kind", cmp.Or(how.Kind, spec.Tokens))}
	if how.IgnoreCase {
		args = append(args, setting("ignore_case", map[bool]string{true: "ascii", false: "unicode"}[how.FoldASCII]))
	}
	if how.Numeric {
		args = append(args, setting("absolute", how.Absolute), setting("relative", how.Relative))
	}
	return args
}

// outputArgs returns the output validator's arguments for a case.
func (e *exporter) outputArgs(t *test) (args []string) {
	how := t.Settings.Check
	switch {
	case e.check.unchanged:
		return slices.Concat(append([][]string{e.p.Task.Programs()[0].Program.Args}, t.Settings.CheckerArgs...)...)
	case !e.check.ours:
		return defaultFlags(how)
	case e.isCompared(t.Case):
		args = comparisonArgs(how)
	}
	for i, own := range t.Settings.CheckerArgs {
		for _, arg := range own {
			args = append(args, setting(fmt.Sprint("arg", i), arg))
		}
	}
	if t.part != wholeOutput {
		args = append(args, setting("part", t.part+1))
	}
	if answer := e.contents[t.Case].hiddenAnswer; answer != nil {
		args = append(args, setting("answer", *answer))
	}
	if e.check.givesPoints && t.Settings.Scale != 0 {
		args = append(args, setting("scale", t.Settings.Scale))
	}
	if t.credit {
		args = append(args, "credit=1")
	} else if e.check.givesCredit && slices.Contains(e.sample.tests(), t) {
		args = append(args, "credit=unscored")
	}
	if e.check.givesCredit && e.legacy {
		args = append(args, setting("worth", t.worth))
	}
	return args
}

// answerOf returns what a case's .ans holds. That must be a right output, so an answer that
// is none, such as a pattern, is returned apart, to go among the validator's arguments.
func (e *exporter) answerOf(c *suite.Case) (shown blob.Blob, hidden *string, err error) {
	if e.p.Task.Parts != nil {
		var lines strings.Builder
		for i, part := range c.Answer.Parts {
			if fmt.Fprintf(&lines, "Part %d: %s\n", i+1, part.Text); strings.Contains(part.Text, "\n") {
				e.refuse("", "case %q: the answer to a part has several lines", c.Name)
			}
		}
		return blob.Of([]byte(lines.String())), nil, nil
	}
	how, compared := c.Settings.Check, e.isCompared(c)
	if shown = c.Answer.Text; compared && how.Kind == spec.Regex {
		answer, err := shown.Bytes()
		if err != nil {
			return shown, nil, err
		}
		pattern, err := check.Pattern(how, string(answer))
		if err != nil {
			return shown, nil, e.p.CaseFault(c.Name, "the answer is no pattern: "+err.Error(), "")
		}
		translated, err := pythonPattern(pattern.String())
		if hidden = &translated; err != nil {
			return shown, nil, err
		}
	} else if e.check.ours && !compared && e.p.Task.NoAnswer && !e.p.Interactive && shown.Size == 0 {
		hidden = new("")
	}
	if hidden != nil {
		shown, err = e.rightOutput(c)
		return shown, hidden, err
	} else if compared && how.Kind != spec.Exact {
		shown, err = withLastNewline(shown)
	}
	return shown, nil, err
}

// withLastNewline leaves a large answer alone. A program wrote that one.
func withLastNewline(b blob.Blob) (blob.Blob, error) {
	if b.Size == 0 || b.Size > 1<<20 {
		return b, nil
	}
	data, err := b.Bytes()
	if err != nil || data[len(data)-1] == '\n' {
		return b, err
	}
	return blob.Of(append(slices.Clip(data), '\n')), nil
}
