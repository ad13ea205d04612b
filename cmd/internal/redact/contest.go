package redact

import (
	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge"
)

// InContest returns what a contestant may see of r while a contest runs: the verdict and
// the samples, and with scores the score of the whole and of each group and part.
func InContest(r judge.Result, scores bool) judge.Result {
	r = Result(r)
	shown := judge.Result{
		Problem: r.Problem, Submission: r.Submission, Language: r.Language, Verdict: r.Verdict, AsExpected: r.AsExpected,
		Message: r.Message, BuildNotes: r.BuildNotes, TimeLimitMillis: r.TimeLimitMillis, Cases: []judge.CaseResult{},
	}
	for _, c := range r.Cases {
		if c.Sample {
			shown.Cases = append(shown.Cases, c)
		}
	}
	if scores {
		shown.Score, shown.MaxScore, shown.Groups, shown.Parts = r.Score, r.MaxScore, each.Map(r.Groups, scoreAlone), each.Map(r.Parts, scoreAlone)
	}
	return shown
}

// scoreAlone keeps a verdict only where the score tells it anyway.
func scoreAlone(s judge.Subscore) judge.Subscore {
	if s.Verdict != judge.AC || s.Score < s.MaxScore {
		s.Verdict = ""
	}
	return s
}
