package similar

import (
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge"
)

// A Problem knows what is given to all, and which files of a submission are its own code.
type Problem struct {
	// Given has the starter and the provided files, for each language.
	Given     []Submission
	workspace string
	languages []judge.Language
	provided  []judge.File
}

// NewProblem reads the workspace's table of languages.
func NewProblem(workspace string, p *judge.Problem) (*Problem, error) {
	languages, err := judge.Languages(workspace)
	problem := &Problem{workspace: workspace, languages: languages, provided: p.Provided()}
	for _, language := range languages {
		given := Submission{Language: language.ID, Files: problem.code(language.ID, problem.provided)}
		// Not every language has a starter for every problem.
		if file, err := judge.Starter(workspace, p, language.ID); err == nil {
			given.Files = append(given.Files, file)
		}
		problem.Given = append(problem.Given, given)
	}
	return problem, err
}

// code returns the files that are in a language, or with "" in any.
func (p *Problem) code(id string, files []judge.File) []judge.File {
	return slices.DeleteFunc(slices.Clone(files), func(file judge.File) bool {
		isOwn := func(extension string) bool { return strings.EqualFold(extension, path.Ext(file.Name)) }
		return !slices.ContainsFunc(p.languages, func(l judge.Language) bool {
			// The lexers agree on a header.
			return (id == "" || id == l.ID) && (slices.ContainsFunc(l.Extensions, isOwn) || lexerFor(l.ID).Language != "" && lexerFor(l.ID) == lexerFor(path.Ext(file.Name)))
		})
	})
}

// Submissions finds the language of each, and leaves out the files that are not its own code.
func (p *Problem) Submissions(found []judge.Submission) ([]Submission, error) {
	languages, err := judge.LanguagesOf(p.workspace, found)
	if err != nil {
		return nil, err
	}
	submissions := make([]Submission, len(found))
	for i, s := range found {
		if len(s.Files) > 1 {
			s.Files = slices.DeleteFunc(p.code(languages[i], s.Files), func(file judge.File) bool {
				return slices.ContainsFunc(p.provided, func(provided judge.File) bool { return provided.Name == file.Name })
			})
		}
		submissions[i] = Submission{Name: s.Name, Language: languages[i], Files: s.Files}
	}
	return submissions, nil
}
