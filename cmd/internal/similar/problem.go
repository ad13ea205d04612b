package similar

import (
	"cmp"
	"path"
	"slices"

	"github.com/gavel/gavel/internal/lex"
	"github.com/gavel/gavel/judge"
)

// A Problem knows what is given to all, and which files of a submission are its own code.
type Problem struct {
	// Given has the starter in each language, and the files that the problem provides.
	Given []Submission
	// provided has the names of those files, and languages has the ID for each extension.
	provided  map[string]bool
	languages map[string]string
}

// NewProblem reads the workspace's table of languages.
func NewProblem(workspace string, p *judge.Problem) (*Problem, error) {
	languages, err := judge.Languages(workspace)
	problem := &Problem{[]Submission{{Files: p.Provided()}}, map[string]bool{}, map[string]string{}}
	for _, file := range p.Provided() {
		problem.provided[file.Name] = true
	}
	for _, language := range slices.Backward(languages) { // the first to have an extension keeps it
		for _, extension := range language.Extensions {
			problem.languages[extension] = language.ID
		}
		// Not every language has a starter for every problem.
		if file, err := judge.Starter(workspace, p, language.ID); err == nil {
			problem.Given = append(problem.Given, Submission{Language: language.ID, Files: []judge.File{file}})
		}
	}
	return problem, err
}

// Submission leaves out the files that the problem provides, and those that are not code.
func (p *Problem) Submission(s judge.Submission) Submission {
	if len(s.Files) == 1 {
		return Submission{Name: s.Name, Language: cmp.Or(s.Language, p.languages[path.Ext(s.Files[0].Name)]), Files: s.Files}
	}
	own := Submission{Name: s.Name}
	for _, file := range s.Files {
		isSource := p.languages[path.Ext(file.Name)] != "" || own.lexer(file) == lex.For("cpp") // a header
		if isSource && !p.provided[file.Name] {
			own.Files = append(own.Files, file)
		}
	}
	return own
}
