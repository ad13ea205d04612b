package judge

import "github.com/gavel/gavel/judge/internal/spec"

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
