package icpc

import (
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/spec"
)

// display returns the files that are shown in place of a sample's own.
func (l *loader) display(name string) (files []spec.CaseFile, err error) {
	for _, file := range []spec.CaseFile{
		{Name: spec.DisplayInput, Path: l.First(name + ".in.statement")},
		{Name: spec.DisplayAnswer, Path: l.First(name+".ans.statement", name+".out")},
		{Name: spec.DisplayInteraction, Path: l.First(name + ".interaction")},
	} {
		if file.Path == "" {
			continue
		}
		if file.Path, err = l.File(file.Path); err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// loadExamples takes the samples that are shown, but are not run for contestants.
func (l *loader) loadExamples() error {
	entries, err := l.List("data/sample")
	var names []string
	for _, entry := range entries {
		for _, suffix := range []string{".interaction", ".in.statement", ".ans.statement", ".in"} {
			if name, ok := strings.CutSuffix(entry, suffix); ok && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	for _, name := range names {
		var c spec.Case
		if c.Name = belowData(name); slices.ContainsFunc(l.problem.Cases, func(judged spec.Case) bool { return judged.Sample && judged.Name == c.Name }) {
			continue
		}
		if c.Display, err = l.display(name); err != nil {
			return err
		}
		// The first file of a name counts. An interactor's input is never shown.
		for _, own := range []spec.CaseFile{{Name: spec.DisplayInput, Path: name + ".in"}, {Name: spec.DisplayAnswer, Path: name + ".ans"}} {
			if real, err := l.File(own.Path); err == nil && l.pkg.AnswerFiles {
				c.Display = append(c.Display, spec.CaseFile{Name: own.Name, Path: real})
			}
		}
		if c.Display != nil {
			l.problem.Examples = append(l.problem.Examples, c)
		}
	}
	return err
}

// loadAttachments leaves out what cannot be offered, which is no reason not to grade.
func (l *loader) loadAttachments() error {
	entries, _ := l.List("attachments")
	for _, name := range entries {
		if _, err := l.File(name); err == nil {
			l.problem.Attachments = append(l.problem.Attachments, name)
		} else if !l.IsDir(name) {
			l.problem.Warnings = append(l.problem.Warnings, err.Error())
		}
	}
	return nil
}
