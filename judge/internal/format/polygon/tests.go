package polygon

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/internal/words"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/text"
)

var numberPattern = lazy.Regexp(`^[^%]*%(?:0\d)?d[^%]*$`)

// checkPatterns passes any where there are no tests to find by them.
func (l *loader) checkPatterns(set testset, patterns ...filePath) error {
	if set.Count != nil && *set.Count != len(set.Tests) {
		return l.fault(downloadAgain, "test-count is %d, but the testset lists %d", *set.Count, len(set.Tests))
	}
	for _, pattern := range patterns {
		if len(set.Tests) > 0 && !numberPattern().MatchString(string(pattern)) {
			return l.fault("write it as tests/%02d", "the path pattern %.100q has no single place for the test's number", pattern)
		}
	}
	return nil
}

// of fills in a pattern for the test at an index.
func (p filePath) of(index int) filePath { return filePath(fmt.Sprintf(string(p), index+1)) }

func number(index int) string { return fmt.Sprintf("%02d", index+1) }

// casePrefix names the cases after where Polygon usually puts them.
const casePrefix = "tests/"

func (l *loader) loadTests() error {
	set := l.tests
	// Without a pattern, answers lie where Polygon usually puts them.
	set.Answers = cmp.Or(set.Answers, set.Inputs+".a")
	if len(set.Tests) == 0 {
		return l.fault("add tests in Polygon, and build the package again", "the testset %q has no tests", set.Name)
	} else if err := l.checkPatterns(*set, set.Inputs, set.Answers); err != nil {
		return err
	}
	for i, t := range set.Tests {
		c := l.caseOf(t.Group)
		c.Name, c.Sample, c.Note, c.Group = casePrefix+number(i), t.Sample, t.Description, t.Group
		if err := l.findData(&c, i); err != nil {
			return err
		}
		l.problem.Cases = append(l.problem.Cases, c)
	}
	// An input of a contestant's is valid where it would be so in some group.
	l.problem.Custom = each.Map(each.Distinct(each.Map(set.Tests, func(t test) string { return t.Group })), l.caseOf)
	return nil
}

func (l *loader) caseOf(group string) spec.Case {
	c := l.settings
	c.ValidatorArgs, c.Settings.CheckerArgs = l.validatorArgs(l.tests.Name, group), l.checkerArgs(group)
	return c
}

// findData prefers the package's own files. An answer goes only with its own input, since
// a generator may give another on this machine.
func (l *loader) findData(c *spec.Case, index int) (err error) {
	t, input, answer := l.tests.Tests[index], l.tests.Inputs.of(index), l.tests.Answers.of(index)
	if t.Command != "" && !l.Has(string(input)) {
		c.Input, err = l.generated(number(index), t)
		return err
	}
	if c.Input.File, err = l.need(input, "the input of test "+number(index)); err == nil && l.Has(string(answer)) {
		c.Expect = &spec.Answer{IsText: true}
		c.Expect.File, err = l.File(string(answer))
	}
	return err
}

func (l *loader) generated(name string, t test) (input spec.Input, _ error) {
	command, err := words.Split(t.Command)
	if err != nil {
		return input, l.fault("download a full package, which has the test itself", "test %s: the command %v", name, err)
	}
	i := slices.IndexFunc(l.xml.Executables, func(s source) bool {
		file := s.Path.base()
		return len(command) > 0 && (command[0] == file || strings.TrimSuffix(command[0], ".exe") == strings.TrimSuffix(file, path.Ext(file)))
	})
	if i < 0 {
		return input, l.fault(downloadAgain, "test %s: the command %.100q names none of the <executables>", name, t.Command)
	}
	generator, err := l.helper(l.xml.Executables[i], "a generator")
	generator.Args, input.Generate = command[1:], &generator
	if t.FromFile != "" {
		if !spec.IsFileName(t.FromFile) {
			return input, l.fault(downloadAgain, "test %s: from-file cannot be %.100q", name, t.FromFile)
		}
		input.Written = []string{t.FromFile, "0" + t.FromFile, "00" + t.FromFile}
	}
	return input, err
}

// exactInput changes nothing but the ends of lines, since a test of a validator may be
// about the last one.
func (l *loader) exactInput(name filePath, what string) (spec.Input, error) {
	data, err := l.read(name, what)
	return spec.Input{Text: string(text.Clean(data)), Binary: true}, err
}

func (l *loader) loadValidatorTests(set testset) (err error) {
	if err := l.checkPatterns(set, set.Inputs); err != nil {
		return err
	}
	for i, t := range set.Tests {
		test := spec.ValidatorTest{Kind: map[string]spec.TestKind{"valid": spec.ValidInput, "invalid": spec.InvalidInput}[t.Verdict]}
		c := &test.Case
		if c.Name = "validator test " + number(i); test.Kind == "" {
			l.skipTest(c.Name, t)
			continue
		}
		c.Expect, c.ValidatorArgs = &spec.Answer{}, l.validatorArgs(t.Testset, t.Group)
		if c.Input, err = l.exactInput(set.Inputs.of(i), "the input of "+c.Name); err != nil {
			return err
		}
		l.problem.ValidatorTests = append(l.problem.ValidatorTests, test)
	}
	return nil
}

var checkerVerdicts = map[string]spec.TestKind{"ok": spec.ValidOutput, "wrong-answer": spec.InvalidOutput, "presentation-error": spec.InvalidOutput}

func (l *loader) loadCheckerTests(set testset) error {
	if err := l.checkPatterns(set, set.Inputs, set.Outputs, set.Answers); err != nil {
		return err
	}
	for i, t := range set.Tests {
		test := spec.ValidatorTest{Kind: checkerVerdicts[t.Verdict], AnyInput: true}
		c := &test.Case
		if c.Name = "checker test " + number(i); test.Kind == "" || l.problem.Interactive {
			l.skipTest(c.Name, t)
			continue
		}
		var errs [3]error
		c.Expect = &spec.Answer{}
		c.Input, errs[0] = l.exactInput(set.Inputs.of(i), "the input of "+c.Name)
		c.Expect.File, errs[1] = l.need(set.Answers.of(i), "the answer of "+c.Name)
		test.Output, errs[2] = l.need(set.Outputs.of(i), "the output of "+c.Name)
		if err := cmp.Or(errs[:]...); err != nil {
			return err
		}
		l.problem.ValidatorTests = append(l.problem.ValidatorTests, test)
	}
	return nil
}

func (l *loader) skipTest(name string, t test) {
	l.problem.NotRun = append(l.problem.NotRun, fmt.Sprintf("%s (gavel cannot try its verdict, %.40q, here)", name, t.Verdict))
}
