package judge

import (
	"maps"
	"slices"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/toolchain"
)

// Provided returns the author's files that are built with submissions, in all languages.
// Their data must not be changed.
func (p *Problem) Provided() (files []File) {
	provided := p.spec.Admission.Provided
	for _, language := range slices.Sorted(maps.Keys(provided)) {
		files = append(files, provided[language].Files...)
	}
	return files
}

// LanguagesOf returns the ID of each submission's language, or "" where its files do not tell.
func LanguagesOf(workspace string, submissions []Submission) ([]string, error) {
	table, err := toolchain.LoadTable(workspace)
	if err != nil {
		return nil, err
	}
	return each.Map(submissions, func(s Submission) string {
		if s.Language != "" || len(s.Files) == 0 {
			return s.Language
		}
		if language, err := table.Detect(s.Files); err == nil {
			return language.ID
		}
		return ""
	}), nil
}
