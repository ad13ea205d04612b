package queue

import (
	"context"
	"sync"

	"github.com/gavel/gavel/judge"
)

// Local is the Backend that judges on this machine.
type Local struct {
	Engine *judge.Judge
	// Jobs is how many tasks of each priority it takes at a time.
	Jobs int

	installed sync.Map // language ID to func() bool
}

// Offers implements Backend. It looks for each toolchain once.
func (l *Local) Offers(ctx context.Context, language string) bool {
	installed, _ := l.installed.LoadOrStore(language, sync.OnceValue(func() bool {
		return l.Engine.Toolchain(context.WithoutCancel(ctx), language).Installed
	}))
	return installed.(func() bool)()
}

// Accepts implements Backend. Even with one job, a quick idle task can pass a slow one.
func (l *Local) Accepts(_ string, priority judge.Priority, inFlight int) bool {
	return inFlight < l.Jobs || priority == judge.Idle && inFlight < 2
}

func (l *Local) Judge(ctx context.Context, task Task, onEvent func(judge.Event)) (judge.Result, error) {
	if task.Input != nil {
		return l.Engine.TryWith(ctx, task.Job, *task.Input, judge.TryOptions{Args: task.Args, Priority: task.Priority})
	}
	results, err := l.Engine.Grade(ctx, []judge.Job{task.Job}, judge.GradeOptions{
		Priority:    task.Priority,
		Until:       task.Until,
		Checkpoint:  task.Checkpoint,
		NoCache:     task.NoCache,
		SamplesOnly: task.SamplesOnly,
		Verbose:     task.SamplesOnly, // a run shows what was printed even where it passes
		OnEvent:     onEvent,
	})
	if err != nil {
		return judge.Result{}, err
	}
	return results[0], nil
}
