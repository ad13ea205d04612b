package judge

import (
	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/collect"
	"github.com/gavel/gavel/judge/internal/spec"
)

// CollectOptions adjust one call of Collect.
type CollectOptions struct {
	// Workspace is where submissions and languages.toml may be. Empty means ".".
	Workspace string
	// One takes each path as a single multi-file submission.
	One bool
}

// Collect reads the submissions at the paths: source files, or folders and zips
// with one submission per entry, as Canvas and Moodle export them too. An entry that
// cannot be graded is returned with the reason in NotGraded. Paths that hold nothing
// are ErrInvalid.
//
// With no path it reads the problem's own submissions, of which there may be none.
func Collect(p *Problem, paths []string, options CollectOptions) ([]Submission, error) {
	found, err := collect.Read(p.spec, paths, collect.Options(options))
	return each.Map(found, func(s spec.Submission) Submission { return Submission(s) }), err
}

// Submission is one program to grade.
type Submission struct {
	// Name is what reports call it. One like astar.part1.ms selects that part.
	Name  string
	Files []File
	// Language is an ID. Empty means that the files' extensions decide. Where it is
	// set, a lone file may have an empty name, and gets the language's usual one.
	Language string
	// Part, where set, grades that part of a puzzle alone.
	Part string

	// Submitter is whose work it is: the key of a row in standings.
	Submitter string
	// Folder is the folder that says what verdict the submission should get, such
	// as "wrong_answer". Empty means AC.
	Folder string
	// NotGraded, where set, is why the entry cannot be graded. Its verdict is SKIP.
	NotGraded string
}

// File is a source file: a struct of a Name, relative and with forward slashes,
// and Data, the bytes as they were saved.
type File = spec.File
