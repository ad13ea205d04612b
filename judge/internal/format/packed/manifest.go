// Package packed is the format in which a problem travels to another machine: a manifest
// in JSON with all that grading needs. Where the problem would name a file, the manifest
// has the hash of a piece.
//
// The types here are the format, apart from those of the public API. Most
// are converted from the model's, so a field that is added to the model does not compile
// until it is added here too, under a new Version if an older gavel would misread it.
package packed

import (
	"regexp"
	"time"

	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/problem"
)

const Version = 2

type manifest struct {
	Format      int
	About       problem.Problem
	Dir, File   string
	Cases       []packedCase
	SharedCases bool

	InputAs, PartPatterns               []string
	CountStderr, CheckWritten, NoAnswer bool
	Passes                              int
	// Checkers starts with the interactor, where the problem is interactive.
	Checkers []checker

	AnswerFiles bool
	CodeLimit   int64
	Prefer      []string
	Dialects    []dialect
	Provided    map[string]provided
	Forbidden   []string `json:",omitempty"`

	Root                    *group
	Scored, Whole, Minimize bool
	Weights                 []float64 `json:",omitempty"`
	Best                    *float64
	Grader                  *program
	Rules                   []rule
	Lenient, Tagged         bool

	// Inline has the small pieces.
	Inline map[string][]byte
}

type packedCase struct {
	problem.Case
	Input, Answer  string
	Parts, Args    []string   `json:",omitempty"`
	CheckerArgs    [][]string `json:",omitempty"`
	AnswerName     string     `json:",omitempty"`
	Files, Display []caseFile `json:",omitempty"`
	Check          check
	OwnCheck       bool    `json:",omitempty"`
	OutputFile     string  `json:",omitempty"`
	Exit           int     `json:",omitempty"`
	Scale          float64 `json:",omitempty"`
	Hint           string  `json:",omitempty"`
	Call           call    `json:",omitzero"`
}

type caseFile struct{ Name, Path string }

type call struct {
	Raises    bool
	ErrorName string
	Prints    bool
	Printed   *string
}

type check struct {
	Kind                   spec.CheckKind
	IgnoreCase, FoldASCII  bool    `json:",omitempty"`
	Numeric                bool    `json:",omitempty"`
	Absolute, Relative     float64 `json:",omitempty"`
	Prompts, AnswerPrompts bool    `json:",omitempty"`
}

type program struct {
	Path, Language, Entry string
	Args                  []string
	Files                 []spec.File
}

type checker struct {
	Program     *program
	Protocol    spec.Protocol
	MinTime     time.Duration
	MinMemory   int64
	Scale       float64
	KeepMessage bool
}

type dialect struct {
	Language, Extension string
	Has, Lacks          *regexp.Regexp
	Own                 bool
}

type provided struct {
	Files    []spec.File
	HasEntry bool
	Mixed    bool   `json:",omitempty"`
	Module   string `json:",omitempty"`
	Entry    string `json:",omitempty"`
}

type group struct {
	Name    string
	Members []member
	Grading grading
}

type member struct {
	Case  int    `json:",omitempty"`
	Group *group `json:",omitempty"`
}

type grading struct {
	Points, Accept, Reject float64
	CaseScores             spec.CaseScores
	Aggregation            spec.Aggregation
	Verdict                spec.VerdictRule
	AcceptIfAny, ByGrader  bool
	GraderArgs             []string
	Break                  bool
	Needs                  []string
	Blocked                spec.Verdict
	Ceiling                *float64
	CeilingName            string
	Uncounted, Listed      bool
}

type rule struct {
	Submissions, Cases, Language, Entry string
	Overall                             spec.Verdict
	Partial                             spec.Partial
	Permitted, Required                 []spec.Verdict
	RequiredFirst                       bool
	Groups                              map[string][]spec.Verdict `json:",omitempty"`
	Score                               *[2]float64
	Message                             string
	Excuses                             map[spec.Verdict]string
	WantsBest                           bool
	Bound                               spec.Bound
}
