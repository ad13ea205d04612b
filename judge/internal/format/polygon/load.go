// Package polygon reads the packages of Codeforces' Polygon: standard ones, whose tests
// and answers have yet to be made, and full ones for Linux or Windows. It takes the
// sources that problem.xml names, and never a binary or a script.
package polygon

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/gavel/gavel/judge/internal/format/tree"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/problem"
)

// DescriptorFile marks a folder as a package.
const DescriptorFile = "problem.xml"

const (
	// outputLimit is gavel's own, since a package states none.
	outputLimit = 256 << 20

	downloadAgain = "download the package from Polygon again"
)

var hints = spec.Hints{
	AddValidator:   "select a validator in Polygon",
	InvalidInput:   "a validator exits with 0 for a valid input",
	RejectJunk:     "read the output through ouf, and quit with _wa for anything malformed",
	AddSubmissions: "add right and wrong solutions in Polygon, each with its tag",
	SpeedUp:        "speed up the slowest correct solution, or add a larger test",
}

type loader struct {
	tree.Tree
	problem *spec.Problem
	xml     descriptor
	// tests is the testset that is judged.
	tests *testset
	// resources are those that programs may need, by their names without a folder.
	resources []spec.File
	// programs has each that has been read, by its path.
	programs map[filePath]spec.Program
	// settings has what all cases share.
	settings spec.Case
}

// Load reads the package in dir. Messages call it shown. Every error is a *spec.Fault.
func Load(dir, shown string) (*spec.Problem, error) {
	t, err := tree.Open(dir, shown)
	if err != nil {
		return nil, err
	}
	l := &loader{Tree: t, problem: t.Problem(DescriptorFile, hints), programs: map[filePath]spec.Program{}}
	for _, step := range []func() error{
		l.readDescriptor, l.loadJudging, l.loadResources, l.loadCheckers, l.loadValidators,
		l.loadTests, l.loadGroups, l.checkScale, l.loadSolutions, l.loadStatement,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	l.problem.SharedCases, l.problem.TrustCases = true, true
	l.problem.Complete()
	return l.problem, nil
}

func (l *loader) loadJudging() error {
	p, judging := l.problem, &l.xml.Judging
	if len(judging.Testsets) == 0 {
		return l.fault("gavel reads the problem.xml that Polygon writes, and no other judge's", "there is no <testset> in <judging>")
	} else if judging.RunCount > 1 {
		return l.fault("", "run-count is %d, and gavel runs a solution only once on a test of a Polygon package", judging.RunCount)
	}
	l.tests = &judging.Testsets[max(0, slices.IndexFunc(judging.Testsets, func(t testset) bool { return t.Name == "tests" }))]
	for _, other := range judging.Testsets {
		if other.Name != l.tests.Name {
			p.NotRun = append(p.NotRun, fmt.Sprintf("testset %q (only %q is judged)", other.Name, l.tests.Name))
		}
	}
	if limit := l.tests.TimeLimit; limit < 1 || limit > time.Hour.Milliseconds() {
		return l.fault("give it in milliseconds, up to an hour", "time-limit is %d", limit)
	} else if limit := l.tests.MemoryLimit; limit < 1<<20 || limit > 1<<40 {
		return l.fault("give it in bytes, such as 268435456", "memory-limit is %d", limit)
	}
	p.Limits = problem.Limits{Time: time.Duration(l.tests.TimeLimit) * time.Millisecond, Memory: l.tests.MemoryLimit, Output: outputLimit}
	p.Interactive, l.settings.Settings.Check = l.xml.Interactor != nil, spec.Check{Kind: spec.Tokens}
	for _, name := range []string{judging.InputFile, judging.OutputFile} {
		if name != "" && !spec.IsFileName(name) {
			return l.fault("give a name such as input.txt", "a solution's file cannot be called %.100q", name)
		}
	}
	if name := cmp.Or(judging.InputFile, "stdin"); name != "stdin" && !p.Interactive {
		p.Task.InputAs = []string{name}
	}
	if name := judging.OutputFile; name != "stdout" && !p.Interactive {
		l.settings.Settings.OutputFile = name
	}
	return nil
}

// fault is a mistake in problem.xml.
func (l *loader) fault(hint, format string, args ...any) error {
	return l.Fault(DescriptorFile, hint, format, args...)
}

func (l *loader) warn(format string, args ...any) {
	l.problem.Warnings = append(l.problem.Warnings, l.fault("", format, args...).Error())
}

// need returns the real path of a file that problem.xml names.
func (l *loader) need(name filePath, what string) (string, error) {
	if name == "" {
		return "", l.fault(downloadAgain, "%s has no path", what)
	} else if filepath.IsLocal(string(name)) && !l.Has(string(name)) {
		return "", l.Fault(string(name), downloadAgain, "%s is missing", what)
	}
	return l.File(string(name))
}

func (l *loader) read(name filePath, what string) ([]byte, error) {
	if _, err := l.need(name, what); err != nil {
		return nil, err
	}
	return l.Bytes(string(name))
}
