package judge

import (
	"maps"
	"slices"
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
