package collect

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/judge/internal/intake"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/text"
	"github.com/gavel/gavel/judge/internal/toolchain"
)

// maxProjectEntries is more files and folders than one program has at its top.
const maxProjectEntries = 19

// ReadAny reads a path as a class, unless it is a file or looks like the pieces of one program.
// A Layout says that it is a class, and One that it is not.
func ReadAny(p *spec.Problem, path string, options Options) (_ intake.Upload, isOne bool, _ error) {
	if !options.One && (files.IsDir(path) || strings.HasSuffix(strings.ToLower(path), ".zip")) {
		class, err := Read(p, []string{path}, options)
		if options.Layout != "" {
			return class, false, err
		}
		table, tableErr := toolchain.LoadTable(cmp.Or(options.Workspace, "."))
		if err == nil && tableErr == nil && !isProject(p, table, class.Submissions) {
			return class, false, nil
		}
	}
	options.One = true
	one, err := Read(p, []string{path}, options)
	return one, true, err
}

// isProject says that what would be the submissions of a class are not programs of their own.
func isProject(p *spec.Problem, table *toolchain.Table, entries []intake.Submission) bool {
	programs := each.Filter(entries, func(s intake.Submission) bool { return s.NotGraded == "" })
	if len(programs) > maxProjectEntries || slices.ContainsFunc(entries, func(s intake.Submission) bool { return cmp.Or(s.Layout, intake.Plain) != intake.Plain }) {
		return false
	}
	if slices.ContainsFunc(entries, func(s intake.Submission) bool { return s.Folder == "" && intake.MarksProject(path.Base(s.Name)) }) {
		return true
	}
	return each.Count(programs, func(s intake.Submission) bool {
		return s.Folder != "" || !isImported(s, programs) && !lacksEntry(p, table, s)
	}) <= 1
}

var importLine = lazy.Regexp(`(?m)^.*\b(?:import|from|include|require|require_relative|use|mod|source|load|dofile|open)\b.*$`)

func isImported(s intake.Submission, by []intake.Submission) bool {
	name := regexp.MustCompile(`(?:\b(?:import|from|use|mod|open)\s+(?:[\w.]*[.,]\s*)*|["'/])` + regexp.QuoteMeta(strings.ToValidUTF8(strings.TrimSuffix(path.Base(s.Name), path.Ext(s.Name)), "")) + `\b`)
	return slices.ContainsFunc(by, func(other intake.Submission) bool {
		return other.Name != s.Name && slices.ContainsFunc(other.Files, func(f spec.File) bool { return slices.ContainsFunc(importLine().FindAll(f.Data, -1), name.Match) })
	})
}

// lacksEntry says that a program would start in a function such as main, and has none.
func lacksEntry(p *spec.Problem, table *toolchain.Table, s intake.Submission) bool {
	language, err := table.Detect(s.Files)
	if err != nil || language.Main == "" || p.Task.Kind == spec.Calls || len(p.Admission.Provided) > 0 {
		return false
	}
	entry := regexp.MustCompile(string(language.Main)) // the table has checked it
	return !slices.ContainsFunc(s.Files, func(f spec.File) bool { return entry.Match(text.Clean(f.Data)) })
}
