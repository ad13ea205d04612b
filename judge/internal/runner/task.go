package runner

import (
	"context"
	"encoding/json"

	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/clip"
	"github.com/gavel/gavel/judge/internal/spec"
)

// Task is what differs between the kinds of task.
type Task interface {
	// ShowInput never fails: a verdict stands without the input beside it.
	ShowInput(input blob.Blob, size clip.Size) []Field
	ShowAnswer(a Answer, part int, size clip.Size) (string, error)
	// InputJSON and AnswerJSON give the whole of each, for scripts. An input is either
	// an object of arguments, or text.
	InputJSON(input blob.Blob) (args json.RawMessage, text *string, err error)
	AnswerJSON(a Answer, part int) (json.RawMessage, error)
	// FreeText says that checkers get whatever a solution prints.
	FreeText() bool

	stdin(store *blob.Store, input blob.Blob) (blob.Blob, error)
	// run runs the solution, and leaves what is to be checked in the attempt's output.
	run(ctx context.Context, a *attempt) (execution, error)
	// answerIn finds the answer in that output. Its error may be a badOutput.
	answerIn(a *attempt) (Answer, error)
	compare(ctx context.Context, a *attempt, given Answer) (CheckResult, error)
	// hint names the likely cause of a failure, or is empty.
	hint(a *attempt, o Outcome, r Run) string
	// explain adds to what the check found all else that a person needs of a run.
	explain(a *attempt, x execution, d *Detail) error
}

var tasks = map[spec.TaskKind]func(spec.Task) Task{
	spec.Batch:       func(spec.Task) Task { return batch{} },
	spec.Puzzle:      func(t spec.Task) Task { return puzzle{names: t.Parts, patterns: t.PartPatterns} },
	spec.Interaction: func(spec.Task) Task { return interaction{} },
	spec.AnswerFiles: func(spec.Task) Task { return answerFiles{} },
	spec.Calls:       func(t spec.Task) Task { return calls{signature: t.Signature} },
}

// TaskOf returns the implementation of a task.
func TaskOf(t spec.Task) Task { return tasks[t.Kind](t) }

// execution is a run of a solution, before its output is checked.
type execution struct {
	outcome Outcome
	run     Run
	// judged says that an interactor has had its say in the outcome.
	judged bool
	// cause, where set, follows how a failed run ended in a message for the author.
	cause string
	// printed is what a person may see of the run, besides its output and stderr.
	printed []byte
}

// badOutput is why an output holds no answer.
type badOutput struct {
	error
	verdict spec.Verdict
	// message is for the contestant.
	message string
}
