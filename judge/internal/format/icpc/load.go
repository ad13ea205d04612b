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

	"github.com/gavel/gavel/judge/internal/spec"
)

// MetadataFile marks a folder as a package.
const MetadataFile = "problem.yaml"

type loader struct {
	tree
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
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, &spec.Fault{Where: shown, What: err.Error()}
	}
	root, err := filepath.EvalSymlinks(absolute)
	if err != nil {
		return nil, &spec.Fault{Where: shown, What: err.Error()}
	}
	l := &loader{tree: tree{root: root, shown: shown}, pkg: &Package{}}
	l.problem = &spec.Problem{Dir: root, File: filepath.Join(shown, MetadataFile), Hints: hints}
	l.problem.Slug = filepath.Base(absolute)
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
	l.problem.SubmissionsDir = filepath.Join(root, submissionsDir)
	l.problem.Submissions = func() ([]spec.Submission, error) {
		return (&tree{root: root, shown: shown}).submissions(l.constants, l.pkg.AnswerFiles)
	}
	return l.problem, nil
}

func (l *loader) warn(name, format string, args ...any) {
	l.problem.Warnings = append(l.problem.Warnings, l.fault(name, "", format, args...).Error())
}

func (l *loader) notRun(name, format string, args ...any) {
	note := name + " (" + fmt.Sprintf(format, args...) + ")"
	if !slices.Contains(l.problem.NotRun, note) {
		l.problem.NotRun = append(l.problem.NotRun, note)
	}
}
