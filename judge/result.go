package judge

import (
	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/grade"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/score"
	"github.com/gavel/gavel/judge/internal/spec"
)

// Verdict is the outcome of a case or a submission: a string, one of the
// constants below.
type Verdict = spec.Verdict

// The verdicts. In one case a broken limit outranks RE, and RE outranks WA.
const (
	AC   = spec.AC   // accepted
	WA   = spec.WA   // wrong answer
	TLE  = spec.TLE  // time limit exceeded
	MLE  = spec.MLE  // memory limit exceeded
	OLE  = spec.OLE  // output limit exceeded
	RE   = spec.RE   // run-time error
	CE   = spec.CE   // compile error
	JE   = spec.JE   // the judge or the problem failed, never the contestant
	SKIP = spec.SKIP // not run
)

// Result is what one submission got. Its JSON form is a result of the JSON
// report. Text that came from a program is valid UTF-8 but otherwise raw: escape
// it for wherever it is shown.
type Result struct {
	Problem    string `json:"problem"`
	Submission string `json:"submission"`
	// Language is empty for an entry that is no program in a known language.
	Language string `json:"language"`
	// Verdict is that of the first failing case in the problem's order.
	Verdict Verdict `json:"verdict"`
	// AsExpected says that the submission got what its folder names, or AC.
	AsExpected bool `json:"as_expected"`
	// Score is nil for SKIP and JE, and where GradeOptions.Until has left it open.
	Score    *float64 `json:"score"`
	MaxScore float64  `json:"max_score"`
	// Message is the compiler's for CE, the reason for SKIP and JE, and otherwise
	// empty unless the submission as a whole needs a remark.
	Message string `json:"message"`
	// Cases has an element for each selected case, SKIP where it was not run.
	Cases  []CaseResult `json:"cases"`
	Parts  []Subscore   `json:"parts,omitempty"`
	Groups []Subscore   `json:"groups,omitempty"`

	// Submitter and Folder are those of the Submission.
	Submitter string `json:"submitter,omitempty"`
	Folder    string `json:"folder,omitempty"`
	// TimeLimitMillis is the CPU time that the submission had for each case.
	TimeLimitMillis float64 `json:"time_limit_ms,omitempty"`
	// Mistake is equal for submissions that fail the same cases in the same way,
	// with the same wrong answers. It is empty where no case failed.
	Mistake string `json:"mistake,omitempty"`
	// BuildNotes has the compiler's warnings for a submission that ran and failed,
	// and says if it was built for each case. It quotes no case.
	BuildNotes string `json:"build_notes,omitempty"`
	// GaveUp says that GradeOptions.MaxTimeouts left cases out. So does the first line of Message.
	GaveUp bool `json:"gave_up,omitempty"`
	// Checkpoint is set where GradeOptions.Until left cases out, for a later call that runs
	// them. It may be stored, and like Detail it may give hidden cases away.
	Checkpoint []byte `json:"-"`
}

// CaseResult is what one submission got on one case.
type CaseResult struct {
	Name       string  `json:"name"`
	Verdict    Verdict `json:"verdict"`
	CPUMillis  float64 `json:"cpu_ms"`
	WallMillis float64 `json:"wall_ms"`
	MemoryKiB  int64   `json:"memory_kib"`
	// Cached says that the result is that of an earlier, identical run.
	Cached bool `json:"cached"`
	// Message is one line. Like Detail, it may give a hidden case away.
	Message string `json:"message"`
	// TeamMessage, where set, is what a contestant is told in place of Message, which
	// then has words of an output validator that are for judges alone.
	TeamMessage string `json:"team_message,omitempty"`
	// Hint is the author's, for a case that failed. It may be shown even for a hidden one.
	Hint   string `json:"hint,omitempty"`
	Sample bool   `json:"sample,omitempty"`
	// Detail is set for the first few failing cases and for failing samples, or
	// as GradeOptions.Verbose says.
	Detail *Detail `json:"detail,omitempty"`
}

// Detail shows a run to a person. Every text in it is clipped to a few KiB, with
// "…" where something was cut.
type Detail struct {
	// Input has a field for each argument of a function, or one named "input". Before
	// those come "arguments" and "file NAME", for a case that has them.
	Input []Field `json:"input,omitempty"`
	// Expected and Got are clipped around their first difference.
	Expected string `json:"expected,omitempty"`
	Got      string `json:"got,omitempty"`
	// Printed is output that is not the answer, such as what a function prints.
	Printed string `json:"printed,omitempty"`
	// Parsed says that Got is not the output, but the answers that were found in Printed.
	Parsed bool `json:"parsed,omitempty"`
	// Stderr is the start and end of it, with the contestant's own file names.
	Stderr string `json:"stderr,omitempty"`
	// Transcript is an interaction: "> " starts the submission's lines, and "< "
	// the interactor's.
	Transcript string `json:"transcript,omitempty"`
}

// Field is a named piece of input. A grid has one row a line.
type Field struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// Subscore is what a submission got for one part or group.
type Subscore struct {
	Name     string  `json:"name"`
	Verdict  Verdict `json:"verdict"`
	Score    float64 `json:"score"`
	MaxScore float64 `json:"max_score"`
}

func resultOf(r *grade.Result) Result {
	subscoreOf := func(g score.Grade) Subscore { return Subscore(g) }
	result := Result{
		Problem: r.Problem, Submission: r.Submission.Name, Submitter: r.Submission.Submitter, Folder: r.Submission.Folder,
		Language: r.Language, TimeLimitMillis: runner.Millis(r.TimeLimit),
		Verdict: r.Verdict, AsExpected: r.AsExpected, Message: r.Message, Mistake: r.Mistake, BuildNotes: r.BuildNotes, Score: r.Score, MaxScore: r.MaxScore,
		Cases: each.Map(r.Cases, caseResultOf), Parts: each.Map(r.Parts, subscoreOf), Groups: each.Map(r.Groups, subscoreOf),
		GaveUp: r.GaveUp, Checkpoint: r.Checkpoint,
	}
	if r.Unscored {
		result.Score, result.Groups = nil, nil
	}
	return result
}

func caseResultOf(c grade.CaseResult) CaseResult {
	return CaseResult{
		Name: c.Name, Sample: c.Sample, Cached: c.Cached, Verdict: c.Verdict, Message: c.Message, TeamMessage: c.TeamMessage, Hint: c.Hint, Detail: detailOf(c.Detail),
		CPUMillis: c.CPUMillis, WallMillis: c.WallMillis, MemoryKiB: c.MemoryKiB,
	}
}

func detailOf(d *runner.Detail) *Detail {
	if d == nil {
		return nil
	}
	return &Detail{Input: each.Map(d.Input, fieldOf), Expected: d.Expected, Got: d.Got, Printed: d.Printed, Parsed: d.Parsed, Stderr: d.Stderr, Transcript: d.Transcript}
}

func fieldOf(f runner.Field) Field { return Field(f) }
