package spec

import "time"

// Package is what an ICPC problem package has beyond any other problem.
type Package struct {
	// Legacy says that the package is of a version before 2025-09 and its drafts.
	Legacy bool
	// Passes is the most runs that one case may take. It is 0 unless multi-pass.
	Passes  int
	Scoring Scoring
	// Data is the group that holds sample and secret.
	Data TestGroup
	// InputValidators are run only to verify the package. They exit with 42 or not.
	InputValidators []Program
	// Probes test the validators, and no submission.
	Probes []Probe

	Timing Timing
	// ValidationTime and ValidationMemory are the least that a validator gets.
	ValidationTime   time.Duration
	ValidationMemory int64
	// CodeLimit binds a submission's size in bytes, unless it is 0.
	CodeLimit int64
	// Languages lists the IDs of those allowed. Nil means all.
	Languages []string
	// Include maps a language's ID, or "default", to files added to submissions.
	Include map[string][]File
	// Constants maps "name" and "name.variant" to what replaces them.
	Constants map[string]string
	// Rules say what the package's own submissions are and should get.
	Rules []Rule
	// NotRun names what gavel leaves out, each with the reason.
	NotRun []string
}

// ValidatorFlags are the flags of the default output validator.
type ValidatorFlags struct {
	CaseSensitive, SpaceSensitive bool
	// Numbers are words unless one of the tolerances is set.
	Absolute, Relative *float64
}

// PackageCase is how one case is run and checked.
type PackageCase struct {
	// Flags are for the default output validator, and CheckerArgs for another.
	Flags       ValidatorFlags
	CheckerArgs []string
	// Args are the submission's, and Files are put in its working folder.
	Args  []string
	Files []CaseFile
	// ValidatorArgs has the arguments for each of InputValidators.
	ValidatorArgs [][]string
}

// CaseFile is the file at Path under a relative Name.
type CaseFile struct {
	Name, Path string
}

// ProbeKind is the folder of a Probe, which says what the validators make of it.
type ProbeKind string

// The kinds of Probe.
const (
	InvalidInput  ProbeKind = "invalid_input"
	InvalidOutput ProbeKind = "invalid_output"
	ValidOutput   ProbeKind = "valid_output"
)

// Probe is a case for the validators. Output is a file, except for InvalidInput.
type Probe struct {
	Case
	Kind   ProbeKind
	Output string
}

// Scoring says how results add up.
type Scoring struct {
	// Scored is false for a pass-fail problem.
	Scored   bool
	Minimize bool
	// Graded selects the graders of the legacy format over aggregation.
	Graded bool
	// ByValidator says that the validator scores the cases that it accepts.
	ByValidator bool
	// Grader is the program for groups with CustomGrader.
	Grader *Program
}

// TestGroup is a folder of cases, with what it inherits filled in.
type TestGroup struct {
	// Name is its path below data.
	Name    string
	Members []Member
	// Min and Max bound its score where they are set.
	Min, Max *float64

	// These are for graders.
	Continue                 bool
	AcceptScore, RejectScore float64
	CustomGrader             bool
	GraderFlags              []string

	// These are for aggregation.
	Aggregation Aggregation
	RequirePass []string
	// Withheld is the part of Max that a static validator would give.
	Withheld float64
}

// Member is a subgroup where Group is set, and otherwise an index into the cases.
type Member struct {
	Case  int
	Group *TestGroup
}

// Aggregation is how the scores of a group's members make its own.
type Aggregation string

// The aggregations.
const (
	PassFail Aggregation = "pass-fail"
	Sum      Aggregation = "sum"
	Min      Aggregation = "min"
)

// Timing is what derives a time limit from the package's own submissions.
type Timing struct {
	// The limit is a multiple of Resolution, at least Multiplier times the slowest
	// run that must fit, and Margin times faster than each that must not.
	Resolution         time.Duration
	Multiplier, Margin float64
	// Origin tells where the limit in force comes from.
	Origin string
}

// Rule binds the submissions that match a glob, on the cases that match another.
type Rule struct {
	Submissions string
	// Cases is empty for all.
	Cases           string
	Language, Entry string

	// Permitted and Required hold AC, WA, TLE and RE. Nil means all four.
	Permitted, Required []Verdict
	// Score is an inclusive range.
	Score *[2]float64
	// Message is part of what the validator says on some case.
	Message string
	// Untimed keeps the rule out of the time limit.
	Untimed bool
}
