package queue

import (
	"context"

	"github.com/gavel/gavel/judge"
)

// Backend judges tasks, on this machine or elsewhere. It is used concurrently.
type Backend interface {
	// Offers reports whether contestants may choose the language.
	Offers(ctx context.Context, language string) bool
	// Accepts reports whether a task in the language should start now, with so many
	// of its priority in flight. It must not block. It is asked again when a
	// task comes or ends, and otherwise a few times a second. Tasks that it accepts
	// early are past the queue's fairness, so it should take few more than it can run.
	Accepts(language string, priority judge.Priority, inFlight int) bool
	// Judge returns the task's result, or gives up when ctx ends. Meanwhile it passes
	// on the Started and CaseJudged events; repeats and other kinds do no harm. An
	// error makes a submission JE. For a run, one that is judge.ErrInvalid is taken
	// to be about Task.Input, where that is set, and is shown to the contestant.
	Judge(ctx context.Context, task Task, onEvent func(judge.Event)) (judge.Result, error)
}

type Task struct {
	// ID is made of letters, digits and hyphens. It is the same whenever one attempt
	// at one stored submission is handed over, even after a restart, and is otherwise unique.
	// An attempt that is repeated on a new version of its problem gets a new one, and so
	// do its remaining cases.
	ID string
	judge.Job
	// Priority is Urgent for a contestant's run, and Idle for the cases that a verdict did not need.
	Priority judge.Priority
	// Until and Checkpoint are as in judge.GradeOptions. A backend may do more than they ask.
	Until      judge.Until
	Checkpoint []byte
	// NoCache is set for a rejudge.
	NoCache bool
	// SamplesOnly is set for a run on the samples.
	SamplesOnly bool
	// Input is set for a run on a contestant's own input, as Judge.Try takes it.
	Input *string
	// Args go with Input, as in judge.TryOptions.
	Args []string
}
