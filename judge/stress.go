package judge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/gavel/gavel/judge/internal/native"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/toolchain"
	"github.com/gavel/gavel/judge/internal/value"
)

const defaultStressTime = 10 * time.Second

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

// Stress hunts for an input on which the job's submission fails, and shrinks it.
// Inputs come from the problem's generator, or else are drawn from its parameters.
// The same seed finds the same input with any number of jobs, given time to reach
// it, unless a verdict hangs on timing.
//
// If only saving fails, the error comes with what was found.
func (j *Judge) Stress(ctx context.Context, job Job, options StressOptions) (Stressed, error) {
	e := j.examine(job.Problem, examination{afresh: true, verbose: job.Problem.Interactive, inputAs: options.InputAs})
	defer e.close()
	if options.Runs <= 0 && options.Time <= 0 {
		options.Time = defaultStressTime
	}
	h := &hunt{examiner: e, options: options}
	if err := h.checkRequest(job); err != nil {
		return Stressed{}, err
	}
	if refused, err := h.prepare(ctx, job.Submission); err != nil {
		return Stressed{}, err
	} else if refused != nil {
		return Stressed{Found: true, Verdict: CE, Message: refused.reason}, nil
	}
	failure, err := h.search(ctx)
	if refused, ok := errors.AsType[*toolchain.CompileError](err); ok {
		return Stressed{Found: true, Verdict: CE, Message: h.ownNames(h.submission, refused.Message)}, nil
	}
	found := Stressed{Runs: h.runs, Skipped: h.skipped}
	if err != nil || failure == nil {
		return found, err
	}
	if failure, found.Minimal, err = h.shrink(ctx, failure); err != nil {
		return found, err
	}
	if err := h.describe(ctx, failure, &found); err != nil || options.Save == "" {
		return found, err
	}
	if err := h.save(failure, job.Submission.Name); err != nil {
		return found, err
	}
	found.Saved = options.Save
	return found, nil
}

func (h *hunt) checkRequest(job Job) error {
	if h.Generator == nil && len(h.Params) == 0 {
		return &spec.Fault{
			Where: h.File, What: "stress has nothing to make inputs from",
			Hint: `describe the input with [[param]], or name a program with generator = "gen.py {seed} {size}"`,
		}
	}
	err := checkOptions([]Job{job}, GradeOptions{Part: h.options.Part, InputAs: h.options.InputAs})
	if err != nil || h.options.Save == "" {
		return err
	}
	return native.CanAppend(h.Problem, h.options.Save)
}

// describe fills in the report from the smallest failure.
func (h *hunt) describe(ctx context.Context, failure *stressRun, found *Stressed) error {
	tc := failure.testCase
	found.Verdict, found.Message, found.Generator = failure.Verdict, failure.Message, failure.generator
	found.Detail = cmp.Or(failure.Detail, new(Detail))
	found.Detail.Input, found.Detail.Stderr = tc.shown(), h.ownNames(h.submission, found.Detail.Stderr)
	if failure.Verdict == RE {
		found.Message = h.ownNames(h.submission, found.Message)
	}
	if tc.input.Size <= int64(inFull.bytes)/8 {
		found.Detail.Input = h.showInput(tc.input, inFull)
	}
	if h.Function == nil {
		found.Input = new(string(tc.input.Data))
	} else if args, err := h.parseInput(tc.input); err == nil {
		found.Args = h.Inputs.EncodeJSON(args)
	}
	found.Expected, found.Got = json.RawMessage("null"), json.RawMessage("null")
	var err error
	if h.needsAnswers() {
		found.Expected, err = h.answerJSON(tc.answer)
	}
	if err == nil && failure.Verdict == WA && !h.Interactive {
		// A verdict comes with the output clipped, and the report has all of it.
		err = h.judge.pool.Do(ctx, func(s *seat) error {
			output := h.newSpool()
			defer output.Close()
			if _, _, err := h.runOn(ctx, s, h.submission, tc, output); err != nil {
				return err
			}
			if given, err := h.answerIn(output.Blob(), h.submission.part); err == nil {
				found.Got, err = h.answerJSON(given)
				return err
			}
			return nil
		})
	}
	found.Found = err == nil
	return err
}

func (h *hunt) answerJSON(a answer) (json.RawMessage, error) {
	if len(h.Parts) > 0 {
		parts := make([]any, len(a.parts))
		for i, part := range a.parts {
			if only := h.submission.part; part.Missing == "" && (only == allParts || only == i) {
				parts[i] = validText(part.Text)
			}
		}
		return value.EncodeJSON(parts), nil
	}
	text, err := a.text.Bytes()
	if h.Function != nil {
		return bytes.ToValidUTF8(text, []byte("\ufffd")), err
	}
	return value.EncodeJSON(validText(string(text))), err
}

func (h *hunt) save(failure *stressRun, submission string) error {
	tc := failure.testCase
	c := native.NewCase{
		Name:  h.options.Save,
		Note:  fmt.Sprintf("Found by gavel stress: %s got %s.", submission, failure.Verdict),
		Input: tc.input.Data,
	}
	if h.needsAnswers() {
		text, err := tc.answer.text.Bytes()
		if err != nil {
			return err
		}
		c.Answer = &spec.Answer{Text: string(text)}
		for _, part := range tc.answer.parts {
			c.Answer.Parts = append(c.Answer.Parts, part.Text)
		}
	}
	return native.AppendCase(h.Problem, c)
}
