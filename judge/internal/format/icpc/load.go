// Package icpc reads problem packages in the ICPC format: the versions legacy and
// 2025-09, the latter's drafts, and DOMjudge's dialect.
//
// Load reads a package's settings into a [Package], which then fills in the model. It
// writes nothing, and refuses a link that leads out of the package from any file that
// judging needs.
package icpc

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/gavel/gavel/judge/internal/format/tree"
	"github.com/gavel/gavel/judge/internal/spec"
)

// MetadataFile marks a folder as a package.
const MetadataFile = "problem.yaml"

type loader struct {
	tree.Tree
	problem *spec.Problem
	pkg     *Package
	meta    metadata
	// constants maps "name" and "name.variant" to what replaces them.
	constants        map[string]string
	outputValidators []spec.Program
	// types holds the words of type and of validation.
	types map[string]bool
	// groupsDone names the groups that a later one may require.
	groupsDone []string
}

// Load reads the package in dir. Messages call it shown. Every error is a
// *spec.Fault. Limits.Time is 0 where the package leaves it to be derived.
func Load(dir, shown string) (*spec.Problem, error) {
	t, err := tree.Open(dir, shown)
	if err != nil {
		return nil, err
	}
	l := &loader{Tree: t, problem: t.Problem(MetadataFile, hints), pkg: &Package{}}
	for _, step := range []func() error{
		l.loadMetadata, l.loadLimits, l.loadStatement,
		l.loadOutputValidator, l.loadInputValidators, l.loadIncludes,
		l.loadData, l.loadExamples, l.loadAttachments, l.loadTests, l.loadRules,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	l.pkg.Fill(l.problem, l.outputValidators)
	l.problem.SubmissionsDir = filepath.Join(t.Root, submissionsDir)
	l.problem.Submissions = func() ([]spec.Submission, error) {
		return submissions(new(t), l.constants, l.pkg.AnswerFiles)
	}
	return l.problem, nil
}

func (l *loader) warn(name, format string, args ...any) {
	l.problem.Warnings = append(l.problem.Warnings, l.Fault(name, "", format, args...).Error())
}

func (l *loader) notRun(name, format string, args ...any) {
	note := name + " (" + fmt.Sprintf(format, args...) + ")"
	if !slices.Contains(l.problem.NotRun, note) {
		l.problem.NotRun = append(l.problem.NotRun, note)
	}
}
