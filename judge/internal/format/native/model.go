package native

import "github.com/gavel/gavel/judge/internal/spec"

// complete fills in what problem.toml has no key for.
func (l *loader) complete() {
	p := l.p
	p.Store, p.Scoring = store{p, l.task, l.settings}, spec.SumOf(l.groups, p.Cases)
	if p.Custom = l.customCases(); l.weighted {
		p.Scoring.Weights = l.weights
	}
	p.Hints = spec.Hints{
		AddValidator:   "declare each value as a [[param]], or name a validator",
		InvalidInput:   "mend the input, or the constraint if that is what is wrong",
		RejectJunk:     "give a wrong answer for anything malformed, or contestants will get JE or AC for it",
		AddSubmissions: "put right and wrong solutions in submissions/" + p.Slug + "/accepted, wrong_answer and so on",
		Unexpected:     ", and `gavel stress` can find a missing case",
		SpeedUp:        "speed up the accepted submission, give its language a time_factor, or add a larger case",
		SetTimeLimit:   `set time = "%gs" under [limits]`,
	}
	p.Complete()
	p.Custom[0].Settings.Call = customSettings(p.Cases)
}

// store writes to problem.toml and answers.toml.
type store struct {
	p    *spec.Problem
	task task
	// settings are those of a case that has none of its own.
	settings spec.Settings
}

func (s store) CanSave() error { return canSave(s.p) }

func (s store) SaveAnswers(referenceHash string, answers []spec.StoredAnswer, write bool) (bool, error) {
	return saveAnswers(s.p, referenceHash, answers, write)
}
