package spec

import (
	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

// Case is one input with its answer.
type Case struct {
	problem.Case

	Input Input
	// Expect is the answer that the author wrote down, if any.
	Expect *Answer
	// Stored is the answer that the reference last gave, if any.
	Stored *Answer
	// Files are put in the working folder of the solution and the validators.
	Files    []CaseFile
	Settings Settings
	// ValidatorArgs is empty, or has more arguments for each of the validators.
	ValidatorArgs [][]string
}

// Settings say how a case is run and checked. Like Task, they are hashed whole.
type Settings struct {
	// Args are the solution's.
	Args        []string
	Check       Check
	CheckerArgs []string
}

type CaseFile struct {
	Name, Path string
}

// Input says where a case's input comes from: the first of File, Generate and
// Random that is set, or else Text.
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

// ValidatorTest is a case that tests the validators and checkers, and no submission.
type ValidatorTest struct {
	Case Case
	Kind TestKind
	// Output is a file, except for InvalidInput.
	Output string
}

// TestKind says what the author's programs should make of a ValidatorTest.
type TestKind string

const (
	InvalidInput  TestKind = "invalid input"
	InvalidOutput TestKind = "invalid output"
	ValidOutput   TestKind = "valid output"
)

// Store writes to a problem's files.
type Store interface {
	// Answers returns the stored answers, also those of cases that are gone.
	Answers() ([]StoredAnswer, error)
	// SaveAnswers replaces them at one stroke, and reports whether those on disk were
	// different. With write false it only compares.
	SaveAnswers(referenceHash string, answers []StoredAnswer, write bool) (differs bool, err error)
	// CanAppend returns the error that Append would give for any case of that name.
	CanAppend(name string) error
	Append(NewCase) error
}

type StoredAnswer struct {
	Case string
	Answer
}

type NewCase struct {
	Name, Note string
	// Input is clean text.
	Input []byte
	// Answer has Text or Parts. It is nil where the problem needs none.
	Answer *Answer
}
