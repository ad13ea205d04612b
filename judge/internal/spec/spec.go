// Package spec is the model of a problem: the public description in package
// problem, and all that it takes to judge it. A loader fills it in and is then out
// of the picture, so nothing here says which format a problem came from.
package spec

import (
	"cmp"
	"errors"
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/internal/words"
	"github.com/gavel/gavel/judge/internal/checktestdata"
	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

// Problem is a loaded problem. Paths in it are absolute.
type Problem struct {
	problem.Problem

	Dir string
	// File is the path of the problem's main file as the user would type it.
	File         string
	StatementDir string

	Task Task
	// Inputs reads, checks and draws the values in an input.
	Inputs value.Inputs
	Cases  []Case
	// Examples are shown like samples, by their Display, and judge nothing.
	Examples []Case
	// Attachments are files for contestants, by their paths below Dir.
	Attachments []string
	// SharedCases says that groups repeat each other's cases on purpose. Each is run once.
	SharedCases bool
	// Custom has the settings for an input that is no case's. The first under which
	// the input is valid applies, or where the reference exits with another code, that
	// of the first which has the code.
	Custom []Case

	Validators []Validator
	// MoreValidators says that the problem has others, which gavel cannot run.
	MoreValidators bool
	// TrustCases leaves it to verify to run the validators on the cases.
	TrustCases     bool
	ValidatorTests []ValidatorTest
	// Generator has {seed} and {size} among its arguments.
	Generator *Program

	Reference *Program
	// ReferenceHash is the hash of the sources that made the stored answers.
	ReferenceHash string
	// StoredFault says why stored answers could not be read. It stops whatever
	// needs them, but not their regeneration.
	StoredFault error
	// Store is nil for a problem that is never written to. The reference then answers
	// each case without an Expect when it is needed, and the cache keeps the answer.
	Store Store
	// Checksums, where set, say what the generators and the reference should give.
	Checksums *Checksums

	// ProvidedPaths are where the files of Admission.Provided were read.
	ProvidedPaths []string

	Admission    Admission
	Scoring      Scoring
	Expectations Expectations
	Timing       Timing
	// Submissions reads those that lie in SubmissionsDir. It is nil where the
	// problem's submissions are kept apart from it.
	Submissions    func() ([]Submission, error)
	SubmissionsDir string

	Hints Hints
	// Warnings are what the loader found odd but not wrong.
	Warnings []string
	// NotRun names what gavel leaves out, each with the reason.
	NotRun []string
	// Pin keeps the files of an unzipped problem for as long as it is reachable.
	Pin io.Closer
}

// Complete is a loader's last step. It fills in what follows from the description and the
// cases, and gives the usual value to whatever else the loader has left empty.
func (p *Problem) Complete() {
	switch p.Task.Parts = p.Parts; {
	case p.Admission.AnswerFiles:
		p.Task.Kind = AnswerFiles
	case p.Function != nil:
		p.Task.Kind = Calls
	case p.Interactive:
		p.Task.Kind = Interaction
	case len(p.Parts) > 0:
		p.Task.Kind = Puzzle
	default:
		p.Task.Kind = Batch
	}
	p.StatementDir, p.Inputs = cmp.Or(p.StatementDir, p.Dir), cmp.Or[value.Inputs](p.Inputs, &value.Schema{})
	p.Hints.SetTimeLimit = cmp.Or(p.Hints.SetTimeLimit, "state a time limit of %g seconds")
	if p.Custom == nil && len(p.Cases) > 0 {
		p.Custom = []Case{{Settings: Settings{Check: p.Cases[0].Settings.Check}}}
	}
	if p.Expectations.Rules == nil && !p.Expectations.Lenient {
		p.Expectations = byFolder()
	}
	if p.Timing.Steps == nil {
		p.Timing = Timing{Multiplier: 2, Margin: 1.5, Steps: []time.Duration{time.Second, time.Second / 2, time.Second / 10, time.Second / 100}}
	}
}

// Command returns a command line of gavel for this problem, in backquotes for a hint.
// A slug will do only for a problem under the workspace's cases folder.
func (p *Problem) Command(verb string) string {
	name := filepath.Dir(p.File)
	if name == filepath.Join("cases", p.Slug) {
		name = p.Slug
	}
	if strings.Contains(name, "$") {
		name = words.Join([]string{name})
	} else if strings.ContainsAny(name, " '&()") {
		name = strconv.Quote(name)
	}
	return "`gavel " + verb + " " + name + "`"
}

func (p *Problem) CaseFault(name, what, hint string) *Fault {
	return &Fault{Where: p.File + ": case " + strconv.Quote(name), What: what, Hint: hint}
}

// Program is a program of the author's: a source file or a folder of them.
type Program struct {
	// Path is left out of cache keys, since where a program lies changes nothing.
	Path string `json:"-"`
	Args []string
	// Files, where set, are the program's sources, and Path only names it.
	Files []File
	// Language and Entry, where empty, follow from the files.
	Language, Entry string
}

// With returns a generator with its arguments filled in.
func (p *Program) With(seed, size int64) *Program {
	fill := strings.NewReplacer("{seed}", strconv.FormatInt(seed, 10), "{size}", strconv.FormatInt(size, 10))
	return &Program{Path: p.Path, Args: each.Map(p.Args, fill.Replace)}
}

// Validator reads an input on stdin.
type Validator struct {
	Program
	// Valid lists the exit codes that accept the input.
	Valid []int
	// Script, where set, runs in the judge's own process, and Path only names it.
	Script *checktestdata.Script
	// Optional lets one in a language that this machine lacks be left out.
	Optional bool
}

// Timing relates the time limit to the problem's own submissions.
type Timing struct {
	// A limit is at least Multiplier times the slowest run that must fit, and Margin
	// times less than each that must not.
	Multiplier, Margin float64
	// Strict makes the margin a condition of a derived limit, where it would be advice.
	Strict bool
	// A limit is a multiple of the first of Steps that allows one.
	Steps []time.Duration
	// Origin tells where the limit comes from, unless that goes without saying.
	Origin string
	// DerivedUnder is the limit that submissions had while this one was derived.
	DerivedUnder time.Duration
}

// Hints tell an author what to do, in the terms of the problem's format.
type Hints struct {
	AddValidator, InvalidInput, RejectJunk, AddSubmissions, Unexpected, SpeedUp string
	// SetTimeLimit has a %g for the seconds.
	SetTimeLimit string
	// Comparison names the built-in check where the format itself defines it.
	Comparison string
}

// File is one file of a program, under a relative name with forward slashes.
type File struct {
	Name string
	Data []byte
}

var ErrInvalid = errors.New("invalid problem or request")

// Fault is a mistake in what the user gave: where, what, and what to do.
// Several are reported at once with errors.Join.
type Fault struct {
	// Where is a file, perhaps followed by a place in it: `p.toml: case "big"`.
	Where string
	What  string
	Hint  string
}

func (f *Fault) Error() string {
	text := strings.TrimPrefix(f.Where+": "+f.What, ": ")
	return human.WithHint(errors.New(text), f.Hint).Error()
}

func (f *Fault) Is(target error) bool { return target == ErrInvalid }
