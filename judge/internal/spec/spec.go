// Package spec is the whole of a problem: the public description in package
// problem, and what it takes to judge it. Every problem format loads into this
// one model. It does no I/O.
package spec

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

// Problem is a problem ready to be judged. Paths in it are absolute.
type Problem struct {
	problem.Problem

	Dir string
	// File is the path of problem.toml or problem.yaml as the user would type it.
	File  string
	Cases []Case

	Reference *Program
	// ReferenceHash is the hash of the sources that made the stored answers.
	ReferenceHash string
	// StoredFault says why stored answers could not be read. It stops whatever
	// needs them, but not their regeneration.
	StoredFault error
	// Validators each read an input on stdin; exit 0 or 42 means valid.
	Validators []Program
	// Generator has {seed} and {size} among its arguments.
	Generator *Program
	// Inputs is never nil in a loaded problem.
	Inputs *value.Schema
	// Signature is set where submissions are functions.
	Signature *value.Signature

	// InputAs names the copies of the input in a run's working folder.
	InputAs []string
	// PartPatterns holds a regular expression, or "", for each of Parts.
	PartPatterns []string
	Check        Check
	Groups       []Group

	// Package is set for an ICPC package, which has no Groups of this kind.
	Package *Package

	// Warnings are what the loader found odd but not wrong.
	Warnings []string
}

// Command returns a command line of gavel for this problem, in backquotes for a hint.
// A slug will do only for a problem under the workspace's cases folder.
func (p *Problem) Command(verb string) string {
	name := filepath.Dir(p.File)
	if name == filepath.Join("cases", p.Slug) {
		name = p.Slug
	}
	if strings.ContainsAny(name, " '&()") {
		name = strconv.Quote(name)
	}
	return "`gavel " + verb + " " + name + "`"
}

// Program is a program of the author's: a source file or a folder of them.
type Program struct {
	Path string
	Args []string
	// Files, where set, are the program's sources, and Path only names it.
	Files []File
	// Language and Entry are set, with Files, in a problem packed for another machine.
	Language, Entry string
}

// Case is one input with its answer.
type Case struct {
	problem.Case

	Input Input
	// Expect is the answer that the author wrote down, if any.
	Expect *Answer
	// Stored is the answer that the reference last gave, if any.
	Stored *Answer
	// Package is empty outside an ICPC package.
	Package PackageCase
}

// Input says where a case's input comes from: the first of File, Generate and
// Random that is set, or else Text. For a function it is a JSON object.
type Input struct {
	Text string
	File string
	// Binary passes the bytes on unchanged, where they would be cleaned as text.
	Binary   bool
	Generate *Program
	Random   *value.Draw
}

// Answer is the expected output: Parts for a puzzle in parts, or else the
// content of File where that is set, or else Text. A function's is JSON.
type Answer struct {
	Text  string
	File  string
	Parts []string
	// InputHash is the SHA-256, in hex, of the input that a stored answer is for.
	InputHash string
}

// CheckKind names a built-in comparison.
type CheckKind string

// The built-in comparisons.
const (
	Tokens    CheckKind = "tokens"
	Lines     CheckKind = "lines"
	Exact     CheckKind = "exact"
	Unordered CheckKind = "unordered"
	// ICPCDefault is the default output validator of ICPC packages.
	ICPCDefault CheckKind = "icpc-default"
)

// Protocol is how a checker or interactor is called and what its exit means.
type Protocol string

// The protocols of checker programs.
const (
	Testlib Protocol = "testlib"
	ICPC    Protocol = "icpc"
)

// Check says how an output is judged: by Program where that is set, which is an
// interactor if the problem is interactive, and otherwise by Kind.
type Check struct {
	Kind       CheckKind
	IgnoreCase bool
	// Tolerance is absolute or relative. Nil compares numbers as words.
	Tolerance *float64
	// Flags stand in for those two under ICPCDefault.
	Flags ValidatorFlags

	Program  *Program
	Protocol Protocol
	// CompareOutputFile says that what a testlib interactor writes to its output file
	// is the output, which Kind then holds against the answer.
	CompareOutputFile bool
}

// Group is a set of cases that is scored together.
type Group struct {
	Name   string
	Points float64
	// Each gives points in proportion to the cases passed, not all or nothing.
	Each bool
	// Needs names the groups that must pass first. They form no cycle.
	Needs []string
}

// File is one file of a program, under a relative name with forward slashes.
type File struct {
	Name string
	Data []byte
}
