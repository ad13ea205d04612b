package spec

import (
	"path"
	"regexp"
)

// Submission is one program to grade. Package judge documents it.
type Submission struct {
	Name      string
	Files     []File
	Language  string
	Part      string
	Submitter string
	Folder    string
	NotGraded string
}

// Admission is what a problem asks of a submission's source, and adds to it.
type Admission struct {
	// CodeLimit binds its size in bytes, unless it is 0.
	CodeLimit int64
	// Prefer names programs, such as pypy3, to use in place of a language's usual one.
	Prefer   []string
	Dialects []Dialect
	// Provided has the author's files for each language's ID, and under "" for the rest.
	Provided map[string]Provided
}

// Provided are files that are built with a submission, replacing any of the same name.
type Provided struct {
	Files []File
	// HasEntry says that the program starts in one of them.
	HasEntry bool
}

// Dialect gives a source another language than its extension alone would.
type Dialect struct {
	Language, Extension string
	// The source matches Has, and does not match Lacks, where they are set.
	Has, Lacks *regexp.Regexp
	// Own limits it to the programs that come with the problem.
	Own bool
}

// DialectOf returns the language of the first dialect that fits a file, or "".
func (a Admission) DialectOf(files []File, own bool) string {
	for _, d := range a.Dialects {
		for _, f := range files {
			if path.Ext(f.Name) == d.Extension && (own || !d.Own) && (d.Has == nil || d.Has.Match(f.Data)) && (d.Lacks == nil || !d.Lacks.Match(f.Data)) {
				return d.Language
			}
		}
	}
	return ""
}
