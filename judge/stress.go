package judge

import (
	"context"
	"encoding/json"
	"time"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/collect"
	"github.com/gavel/gavel/judge/internal/intake"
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
	// Group keeps the inputs within the limits of that group, and saves them in it. StressAll
	// then asks only for its cases to accept a submission.
	Group string
	// Part, InputAs and InputArg are as in GradeOptions.
	Part     string
	InputAs  []string
	InputArg bool
	// Save names a case under which what is found is appended to problem.toml.
	Save string
	// Generator, where set, makes the inputs in place of all that the problem says of them.
	// It is a source file and its arguments, as in "gen.py {seed} {size}".
	Generator string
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
	// Stage takes the place of those two in StressAll and Mutate. It is a word such as
	// "grading" or "searching", for work of which Done steps out of Total are over.
	Stage       string
	Done, Total int
	// Exposed counts the submissions or mutants that an input has exposed so far.
	Exposed int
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
	// Groups are those that it serves.
	Groups []string `json:"groups,omitempty"`
	// Detail shows the failing run to a person.
	Detail *Detail `json:"-"`
}

// Stress searches for an input on which the job's submission fails, and shrinks it.
// Inputs come from the problem's generator, or else are drawn from its parameters, or
// else are its small cases with changes that its validators accept.
// The same seed finds the same input with any number of jobs, given time to reach
// it, unless a verdict hangs on timing.
//
// If only saving fails, the error comes with what was found.
func (j *Judge) Stress(ctx context.Context, job Job, options StressOptions) (Stressed, error) {
	r, err := stress.Run(ctx, j.env, job.Problem.spec, spec.Submission(job.Submission), options.internal())
	return Stressed{
		Found: r.Found, Runs: r.Runs, Skipped: r.Skipped, Verdict: r.Verdict, Message: r.Message, Minimal: r.Minimal, Saved: r.Saved, Groups: r.Groups,
		Args: r.Args, Input: r.Input, Expected: r.Expected, Got: r.Got, Generator: r.Generator, Detail: detailOf(r.Detail),
	}, err
}

func (o StressOptions) internal() stress.Options {
	return stress.Options{
		Seed: o.Seed, Time: o.Time, Runs: o.Runs, MaxSize: o.MaxSize, Part: o.Part, InputAs: o.InputAs, InputArg: o.InputArg, Save: o.Save, Generator: o.Generator, Group: o.Group,
		OnProgress: func(p stress.Progress) {
			if o.OnProgress != nil {
				o.OnProgress(StressProgress(p))
			}
		},
	}
}

// Counterexample is an input that the cases lack, and what one program made of it. Its fields
// are those of Stressed.
type Counterexample struct {
	Args      json.RawMessage `json:"args,omitempty"`
	Input     *string         `json:"input,omitempty"`
	Expected  json.RawMessage `json:"expected,omitempty"`
	Got       json.RawMessage `json:"got,omitempty"`
	Generator []string        `json:"generator,omitempty"`
	Minimal   bool            `json:"minimal,omitempty"`
	Saved     string          `json:"saved,omitempty"`
	Groups    []string        `json:"groups,omitempty"`
	Detail    *Detail         `json:"-"`
}

func counterexampleOf(f stress.Failure) Counterexample {
	return Counterexample{f.Args, f.Input, f.Expected, f.Got, f.Generator, f.Minimal, f.Saved, f.Groups, detailOf(f.Detail)}
}

// StressedAll is what StressAll found. Its JSON form is the report of gavel stress on a class.
type StressedAll struct {
	// Found says that the cases accept a wrong submission.
	Found bool `json:"found"`
	// Runs and Skipped count inputs, as in Stressed.
	Runs        int                  `json:"runs"`
	Skipped     int                  `json:"skipped"`
	Submissions []StressedSubmission `json:"submissions"`
	// Inputs are the fewest that expose all the wrong ones. The one that exposes most comes first.
	Inputs []StressedInput `json:"inputs"`
}

// StressedSubmission is what became of one submission.
type StressedSubmission struct {
	Name string `json:"name"`
	// Status is "rejected" where the cases do not accept it, "exposed" where they do and an
	// input shows it wrong, and otherwise "survived".
	Status string `json:"status"`
	// Verdict and Message are those of the cases, or of that input.
	Verdict Verdict `json:"verdict,omitempty"`
	Message string  `json:"message,omitempty"`
}

// StressedInput is an input with the submissions that it exposes, each of which has one input.
// Got and Detail are those of the first.
type StressedInput struct {
	Counterexample
	Exposes []string `json:"exposes"`
}

// StressAll grades the submissions, and searches as Stress does for the faults of all that
// are accepted. Without Time or Runs it goes on past ten seconds, until each has had a hundred
// inputs. Save names a series of cases, which are numbered: "NAME 1", "NAME 2".
//
// If only saving fails, the error comes with what was found.
func (j *Judge) StressAll(ctx context.Context, p *Problem, submissions []Submission, options StressOptions) (StressedAll, error) {
	r, err := stress.RunClass(ctx, j.env, p.spec, specsOf(submissions), options.internal())
	found := StressedAll{
		Found: len(r.Inputs) > 0, Runs: r.Runs, Skipped: r.Skipped, Inputs: []StressedInput{},
		Submissions: each.Map(r.Submissions, func(s stress.Standing) StressedSubmission { return StressedSubmission(s) }),
	}
	for _, input := range r.Inputs {
		found.Inputs = append(found.Inputs, StressedInput{counterexampleOf(input.Failure), each.Map(input.Exposes, func(i int) string { return submissions[i].Name })})
	}
	return found, err
}

func specsOf(submissions []Submission) []spec.Submission {
	return each.Map(submissions, func(s Submission) spec.Submission { return spec.Submission(s) })
}

// CollectAny is Collect for a path that may be either a class or one program in several
// files, which it tells apart by names, imports and entry points. For one program, isOne is true.
func CollectAny(p *Problem, path string, options CollectOptions) (_ []Submission, isOne bool, _ error) {
	found, isOne, err := collect.ReadAny(p.spec, path, collect.Options(options))
	return each.Map(found.Submissions, func(s intake.Submission) Submission { return Submission(s.Submission) }), isOne, err
}
