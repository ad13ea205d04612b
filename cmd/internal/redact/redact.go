// Package redact removes from results what a contestant may not see. Every page, route and event of
// the board goes through it, and so does each case in a feedback file.
//
// It copies what may be shown into a new value and does not blank out the rest, so
// a field that a result gains later is hidden until it is added here.
package redact

import (
	"cmp"
	"math/bits"

	"github.com/gavel/gavel/judge"
)

// These replace messages that may quote a hidden case, or the judge's machine.
const (
	judgeFault = "The judge failed. This is no fault of the program, and an admin can have it judged again."
	notJudged  = "The judge cannot run this language at present. This is no fault of the program."
)

func Result(r judge.Result) judge.Result {
	shown := judge.Result{
		Problem: r.Problem, Submission: r.Submission, Language: r.Language,
		Verdict: r.Verdict, AsExpected: r.AsExpected, Score: r.Score, MaxScore: r.MaxScore,
		Message: message(r), BuildNotes: r.BuildNotes, Parts: r.Parts, Groups: r.Groups, TimeLimitMillis: r.TimeLimitMillis,
		Cases: make([]judge.CaseResult, len(r.Cases)),
	}
	for i, c := range r.Cases {
		shown.Cases[i] = Case(c)
	}
	return shown
}

func message(r judge.Result) string {
	switch r.Verdict {
	case judge.JE:
		return judgeFault
	case judge.SKIP:
		return notJudged
	case judge.CE:
		// The engine gives CE only for what happens with no input, so this quotes none.
		return r.Message
	}
	return ""
}

// Case returns what a contestant may see of c. Cached is hidden even for a sample:
// it would tell that someone else sent the same program.
func Case(c judge.CaseResult) judge.CaseResult {
	shown := judge.CaseResult{Name: c.Name, Verdict: c.Verdict, Sample: c.Sample, Hint: c.Hint}
	if !c.Sample {
		shown.CPUMillis, shown.WallMillis, shown.MemoryKiB = coarseMillis(c.CPUMillis), coarseMillis(c.WallMillis), coarseKiB(c.MemoryKiB)
		return shown
	}
	shown.CPUMillis, shown.WallMillis, shown.MemoryKiB = c.CPUMillis, c.WallMillis, c.MemoryKiB
	if c.Verdict != judge.JE {
		shown.Message, shown.Detail = cmp.Or(c.TeamMessage, c.Message), c.Detail
	}
	return shown
}

// A program can spell out its input in the time or memory that it uses. Steps that
// grow leave it a few bits a case, and still tell a fast program from a slow one.

// coarseMillis rounds up to 10, 20, 50, 100, 200, 500...
func coarseMillis(millis float64) float64 {
	for decade := 10.0; millis > 0; decade *= 10 {
		for _, step := range []float64{1, 2, 5} {
			if millis <= step*decade {
				return step * decade
			}
		}
	}
	return 0
}

// coarseKiB rounds up to 16, 32, 64... MiB.
func coarseKiB(kib int64) int64 {
	if kib <= 0 {
		return 0
	}
	return 1 << min(max(bits.Len64(uint64(kib-1)), 14), 50)
}
