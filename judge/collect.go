package judge

import (
	"time"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/collect"
	"github.com/gavel/gavel/judge/internal/intake"
	"github.com/gavel/gavel/judge/internal/spec"
)

// CollectOptions adjust one call of Collect.
type CollectOptions struct {
	// Workspace is where submissions and languages.toml may be. Empty means ".".
	Workspace string
	// One takes each path as a single multi-file submission.
	One bool
	// Layout says whose names to look for in a folder or zip: "canvas", "moodle",
	// "blackboard", or "plain" for none. Empty means that it is guessed.
	Layout string
	// Encoding is the IANA name, such as Big5, of the encoding of file names that are
	// not UTF-8. Empty means code page 850.
	Encoding string
}

// Collect reads the submissions at the paths: source files, or folders and zips
// with one submission per entry, as course systems export them too. An entry that
// cannot be graded is returned with the reason in NotGraded. Paths that hold nothing
// are ErrInvalid.
//
// With no path it reads the problem's own submissions, of which there may be none.
func Collect(p *Problem, paths []string, options CollectOptions) ([]Submission, error) {
	upload, err := CollectUpload(p, paths, options)
	return upload.Submissions, err
}

// Upload is all that was found at some paths. Each file in it is among the Entries or
// the LeftOut of one Origin, or is Ignored; a folder or zip stands for what it holds.
type Upload struct {
	Submissions []Submission
	// Origins has an element for each of Submissions.
	Origins []Origin
	// Ignored names what a system, an editor or a tool made.
	Ignored []string
	// Paths lists the files and folders on disk that the submissions were read from.
	Paths []string
	// UnknownEncoding says that some names are not UTF-8, and no Encoding was given.
	UnknownEncoding bool
}

// Origin is where in an upload a submission came from. It is zero for one that is
// part of an ICPC package.
type Origin struct {
	// Layout is as in CollectOptions. ID is the student's in that course system.
	Layout, ID string
	// Time is when it was handed in, where the export says so. Exports name no time
	// zone: this is the reading of the course system's clock, as if it were UTC.
	Time time.Time
	// Late says that the course system marked it as late.
	Late bool
	// Entries are the submission's files, by their paths in the upload.
	Entries []string
	// LeftOut maps the paths of the submitter's other files to why they were not used.
	LeftOut map[string]string
}

// CollectUpload is Collect, with an account of every file.
func CollectUpload(p *Problem, paths []string, options CollectOptions) (Upload, error) {
	found, err := collect.Read(p.spec, paths, collect.Options(options))
	return Upload{
		Submissions: each.Map(found.Submissions, func(s intake.Submission) Submission { return Submission(s.Submission) }),
		Origins:     each.Map(found.Submissions, func(s intake.Submission) Origin { return Origin(s.Origin) }),
		Ignored:     found.Ignored, Paths: found.Paths, UnknownEncoding: found.UnknownEncoding,
	}, err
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
