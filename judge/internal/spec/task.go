package spec

import (
	"fmt"
	"io/fs"
	"strings"
	"time"
	"unicode"

	"github.com/gavel/gavel/judge/internal/value"
)

// Task is how a solution answers a case and how the answer is judged. It is all that
// the runner sees of a problem, and is hashed whole into the key of every outcome.
type Task struct {
	Kind TaskKind
	// Signature is what Calls calls.
	Signature *value.Signature
	// PartPatterns holds a regular expression, or "", for each of Parts.
	Parts, PartPatterns []string
	// InputAs names the copies of the input in a run's working folder.
	InputAs []string
	// InputArg, where set, is one of those, and the first argument of each run.
	InputArg string
	// CountStderr counts stderr towards the output limit.
	CountStderr bool

	// Interactor is the other side of an Interaction.
	Interactor *Checker
	// CheckWritten checks what the interactor writes to its output file, as if a
	// program had printed it.
	CheckWritten bool
	// Checkers must all accept. Without any, each case's Check decides.
	Checkers []Checker
	// Passes is the most runs that one case may take. It is 0 unless multi-pass.
	Passes int
	// NoAnswer says that the author's programs judge with no answer to go by.
	NoAnswer bool
}

// TaskKind selects one of the runner's implementations of a task.
type TaskKind string

const (
	// Batch is a program that reads stdin and prints the answer.
	Batch TaskKind = "batch"
	// Puzzle is a Batch that prints an answer for each part.
	Puzzle      TaskKind = "puzzle"
	Interaction TaskKind = "interaction"
	Calls       TaskKind = "calls"
	// AnswerFiles is output-only: nothing is built or run.
	AnswerFiles TaskKind = "answer files"
)

// ReadsInput says that a solution gets the input itself, to read as it likes.
func (t *Task) ReadsInput() bool { return t.Kind == Batch || t.Kind == Puzzle }

// CheckInputName refuses a name for InputAs that is not a clean path in the working folder.
func CheckInputName(name string) error {
	if !IsFileName(name) {
		return &Fault{What: fmt.Sprintf("the input cannot be called %.100q", name), Hint: "give a name inside the working folder, such as input.txt or input/day7.txt"}
	}
	return nil
}

// IsFileName says whether a name is a clean path inside a run's working folder.
func IsFileName(name string) bool {
	return fs.ValidPath(name) && name != "." && len(name) <= 255 && !strings.ContainsFunc(name, func(r rune) bool { return r == '\\' || unicode.IsControl(r) })
}

// Programs returns the interactor, if there is one, and the checkers.
func (t *Task) Programs() (all []*Checker) {
	if t.Interactor != nil {
		all = append(all, t.Interactor)
	}
	for i := range t.Checkers {
		all = append(all, &t.Checkers[i])
	}
	return all
}

// Checker is a checker or an interactor.
type Checker struct {
	Program  Program
	Protocol Protocol
	// MinTime and MinMemory raise the limits that it gets.
	MinTime   time.Duration
	MinMemory int64
	// Scale is the partial credit of a testlib checker that means full marks. With 0 it
	// is 100 for _pc and 1 for points.
	Scale float64
	// KeepMessage keeps its message to the judges, for a Rule to look at.
	KeepMessage bool
}

// Protocol is how a checker or interactor is called and what its exit means.
type Protocol string

const (
	Testlib Protocol = "testlib"
	ICPC    Protocol = "icpc"
)

// Feedback is what a checker left in its folder, each file as text.
type Feedback struct {
	Message string `json:",omitempty"`
	// Score and Multiplier are nil where there was no such file.
	Score      *string `json:",omitempty"`
	Multiplier *string `json:",omitempty"`
}

// Check is a built-in comparison of an output with the answer.
type Check struct {
	Kind CheckKind
	// FoldASCII limits IgnoreCase to ASCII.
	IgnoreCase, FoldASCII bool
	// Numeric compares numbers within either tolerance, where they would be words.
	Numeric            bool
	Absolute, Relative float64
	// Prompts leaves out what the output says to ask for input, and AnswerPrompts what
	// the answer does, which is then a program's output too.
	Prompts, AnswerPrompts bool
}

// CheckKind says what of an output a Check looks at.
type CheckKind string

const (
	Tokens    CheckKind = "tokens"
	Lines     CheckKind = "lines"
	Exact     CheckKind = "exact"
	Unordered CheckKind = "unordered"
	Contains  CheckKind = "contains"
	Numbers   CheckKind = "numbers"
	Regex     CheckKind = "regex"
)
