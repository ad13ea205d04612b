package spec

// Verdict is the outcome of a case or a submission.
type Verdict string

// The verdicts. Package judge documents them.
const (
	AC   Verdict = "AC"
	WA   Verdict = "WA"
	TLE  Verdict = "TLE"
	MLE  Verdict = "MLE"
	OLE  Verdict = "OLE"
	RE   Verdict = "RE"
	CE   Verdict = "CE"
	JE   Verdict = "JE"
	SKIP Verdict = "SKIP"
)

// Failed says that a case was run and not accepted.
func (v Verdict) Failed() bool { return v != AC && v != SKIP && v != "" }

// Class is the verdict among AC, WA, TLE and RE, which are all that rules and graders know.
func (v Verdict) Class() Verdict {
	switch v {
	case MLE:
		return RE
	case OLE:
		return WA
	}
	return v
}

// Classes has them under the names that rules and graders use.
var Classes = map[string]Verdict{"AC": AC, "WA": WA, "TLE": TLE, "RTE": RE}

// Then is the verdict of v followed by next: the first failure, or else SKIP if either
// is. The empty verdict changes nothing.
func (v Verdict) Then(next Verdict) Verdict {
	if v.Failed() || next == "" || v == SKIP && next == AC {
		return v
	}
	return next
}

// The folders that name no single verdict of failure.
const (
	Accepted          = "accepted"
	PartiallyAccepted = "partially_accepted"
)

// FolderVerdicts maps each folder that names a verdict to that verdict.
// PartiallyAccepted is the one such folder that names a score instead.
var FolderVerdicts = map[string]Verdict{
	Accepted:                AC,
	"wrong_answer":          WA,
	"time_limit_exceeded":   TLE,
	"memory_limit_exceeded": MLE,
	"output_limit_exceeded": OLE,
	"run_time_error":        RE,
	"compile_error":         CE,
}
