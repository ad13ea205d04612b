package spec

import (
	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

// Case is one input with its answer.
type Case struct {
	problem.Case

	Input Input
	// Groups names the subtasks that the case serves. With AutoGroups it also serves
	// each whose limits its input meets, which only a suite can tell.
	Groups     []string
	AutoGroups bool
	// Expect is the answer that the author wrote down, if any.
	Expect *Answer
	// Stored is the answer that the reference last gave, if any.
	Stored *Answer
	// Files are put in the working folder of the solution and the validators.
	Files    []CaseFile
	Settings Settings
	// Hint is shown with a failure, even where the case is hidden.
	Hint string
	// Display has files that are shown in place of a sample's own.
	Display []CaseFile
	// ValidatorArgs is empty, or has more arguments for each of the validators.
	ValidatorArgs [][]string
}

// Settings say how a case is run and checked. Like Task, they are hashed whole.
type Settings struct {
	// Args are the solution's.
	Args  []string
	Check Check
	// OwnCheck lets Check decide, where the task's checkers would.
	OwnCheck bool `json:",omitempty"`
	// OutputFile, where set, is checked in place of stdout.
	OutputFile string `json:",omitempty"`
	// Exit is the exit code that is right, or NonZero.
	Exit int          `json:",omitempty"`
	Call CallSettings `json:",omitzero"`
	// CheckerArgs is empty, or has more arguments for each of Task.Programs.
	CheckerArgs [][]string
	// Scale, where set, replaces that of the checkers and the interactor.
	Scale float64 `json:",omitempty"`
	// AnswerName names the case's file under AnswerFiles. Empty takes the only one.
	AnswerName string
}

// CallSettings say what counts in the answer of a function besides its result.
type CallSettings struct {
	// Raises lets an error be a result. ErrorName, where set, is the one that a reference
	// must raise.
	Raises    bool
	ErrorName string
	// Prints makes what is printed part of the answer. Printed, where set, is the text.
	Prints  bool
	Printed *string
}

// NonZero stands for any exit code but 0.
const NonZero = -1

// MaxArgs bounds the bytes of a case's arguments, below what any system takes for one.
const MaxArgs = 100 << 10

// The names of the files in Case.Display.
const (
	DisplayInput       = "input"
	DisplayAnswer      = "answer"
	DisplayInteraction = "interaction"
)

// CaseFile is the file at Path, or else Text, under a relative Name.
type CaseFile struct {
	Name, Path string
	Text       string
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
	// Written, where set, takes from Generate not what it prints, but the first of these
	// files that it writes. One run serves all the cases that have the same arguments.
	Written []string
	// Limits, where set, narrow the problem's Inputs for Random.
	Limits value.Inputs
	// Callee, where set, is the one of several functions whose arguments File or Generate gives.
	Callee string
}

// Answer is the expected output: Parts for a puzzle in parts, or else the
// content of File where that is set, or else Text. A function's is JSON.
type Answer struct {
	Text  string
	File  string
	Parts []string
	// IsText has File cleaned as text, where it would be taken byte for byte.
	IsText bool
	// InputHash names the input that a stored answer is for, with its arguments and files.
	InputHash string
}

// Checksums have the SHA-256, in hex, of each case's input and answer, by its name.
type Checksums struct {
	// File is where the problem keeps them, for messages.
	File            string
	Inputs, Answers map[string]string
}

// ValidatorTest is a case that tests the validators and checkers, and no submission.
type ValidatorTest struct {
	Case Case
	Kind TestKind
	// Output is a file, for the kinds that are about one.
	Output string
	// AnyInput says that the input need not be valid.
	AnyInput bool
}

// TestKind says what the author's programs should make of a ValidatorTest.
type TestKind string

const (
	InvalidInput  TestKind = "invalid input"
	ValidInput    TestKind = "valid input"
	InvalidOutput TestKind = "invalid output"
	ValidOutput   TestKind = "valid output"
)

// Store writes to a problem's files.
type Store interface {
	// Answers returns the stored answers, also those of cases that are gone.
	Answers() ([]StoredAnswer, error)
	// CanSave returns an error where the problem's folder cannot be written to.
	CanSave() error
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
	// Group is one that the case must serve. Without it, the problem's limits decide.
	Group string
	// Input is clean text.
	Input []byte
	// Answer has Text or Parts. It is nil where the problem needs none.
	Answer *Answer
}
