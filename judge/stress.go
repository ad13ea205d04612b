package judge

import (
	"context"
	"encoding/json"
	"time"

	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/stress"
)

// StressOptions adjust one call of Stress.
type StressOptions struct {
	// Seed decides the inputs and their order.
	Seed int64
	// Time and Runs each end the search, where positive. Without either it takes
	// ten seconds. Builds and shrinking do not count.
	Time time.Duration
	Runs int
	// MaxSize, where positive, is the largest {size} for a generator, and otherwise
	// how far above its lower bound a length may be.
	MaxSize int64
	// Part and InputAs are as in GradeOptions.
	Part    string
	InputAs []string
	// Save names a case under which what is found is appended to problem.toml.
	Save string
	// OnProgress, where set, is called after each run, one call at a time.
	OnProgress func(StressProgress)
}

// StressProgress says how far Stress has come.
type StressProgress struct {
	Runs int
	// Verdict is empty until an input has failed. From then on it is being shrunk,
	// and InputBytes is the size of the smallest that is known to fail.
	Verdict    Verdict
	InputBytes int64
}

// Stressed is what Stress found. Its JSON form is the report of gavel stress.
type Stressed struct {
	Found bool `json:"found"`
	// Runs counts the inputs that were judged, up to the first that failed.
	Runs int `json:"runs"`
	// Skipped counts those that were invalid, or that the reference could not answer.
	Skipped int `json:"skipped"`
	// Verdict is empty where nothing was found. With CE there is no input.
	Verdict Verdict `json:"verdict,omitempty"`
	Message string  `json:"message,omitempty"`
	// Args is a JSON object of a function's arguments, and Input otherwise the text on stdin.
	Args  json.RawMessage `json:"args,omitempty"`
	Input *string         `json:"input,omitempty"`
	// Expected and Got are a function's values, lists with a string for each part,
	// or else strings. Each is null where there is none, as Got is after a crash.
	Expected json.RawMessage `json:"expected,omitempty"`
	Got      json.RawMessage `json:"got,omitempty"`
	// Generator has the arguments with which the generator prints the input, if it does.
	Generator []string `json:"generator,omitempty"`
	// Minimal says that shrinking ran out of steps to try, not out of its allowance.
	Minimal bool `json:"minimal,omitempty"`
	// Saved is the name of the case that was appended.
	Saved string `json:"saved,omitempty"`
	// Detail shows the failing run to a person.
	Detail *Detail `json:"-"`
}

// Stress searches for an input on which the job's submission fails, and shrinks it.
// Inputs come from the problem's generator, or else are drawn from its parameters.
// The same seed finds the same input with any number of jobs, given time to reach
// it, unless a verdict hangs on timing.
//
// If only saving fails, the error comes with what was found.
func (j *Judge) Stress(ctx context.Context, job Job, options StressOptions) (Stressed, error) {
	r, err := stress.Run(ctx, j.env, job.Problem.spec, spec.Submission(job.Submission), stress.Options{
		Seed: options.Seed, Time: options.Time, Runs: options.Runs, MaxSize: options.MaxSize, Part: options.Part, InputAs: options.InputAs, Save: options.Save,
		OnProgress: func(p stress.Progress) {
			if options.OnProgress != nil {
				options.OnProgress(StressProgress(p))
			}
		},
	})
	return Stressed{
		Found: r.Found, Runs: r.Runs, Skipped: r.Skipped, Verdict: r.Verdict, Message: r.Message, Minimal: r.Minimal, Saved: r.Saved,
		Args: r.Args, Input: r.Input, Expected: r.Expected, Got: r.Got, Generator: r.Generator, Detail: detailOf(r.Detail),
	}, err
}
