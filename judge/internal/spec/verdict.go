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
