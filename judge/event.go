package judge

// EventKind says what an Event tells. Later releases may add kinds.
type EventKind int

// For each job these come in this order, though jobs interleave.
const (
	// Queued comes for every job before any other event. Its Result has the names
	// of the submission and of its cases, and no verdicts.
	Queued EventKind = iota + 1
	// Started says that the submission is being built.
	Started
	// CaseJudged comes as each case ends, in any order. Finished has the last word:
	// under FailFast a case may yet become SKIP.
	CaseJudged
	// Finished carries the complete Result.
	Finished
)

// Event is a step of grading. What it points to must not be changed.
type Event struct {
	Kind EventKind
	// Job is an index into the jobs given to Grade.
	Job int
	// Result is set for Queued and Finished.
	Result *Result
	// Case is set for CaseJudged, and CaseIndex is its place in Result.Cases.
	Case      *CaseResult
	CaseIndex int
}

// Notice is something for the user that is no part of a report.
type Notice struct {
	// Warning is false for progress, such as a toolchain being prepared.
	Warning bool
	Text    string
}
