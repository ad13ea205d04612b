package judge

import (
	"context"
	"errors"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/gavel/gavel/judge/internal/cache"
)

// Job asks for one submission to be graded on one problem.
type Job struct {
	Problem    *Problem
	Submission Submission
}

// GradeOptions adjust one call of Grade.
type GradeOptions struct {
	// Case is a glob that selects cases by name.
	Case string
	// SamplesOnly selects the samples.
	SamplesOnly bool
	// Part grades that part alone, for submissions that name none themselves.
	Part string
	// InputAs adds to the names under which a run finds its input.
	InputAs []string
	// FailFast stops each submission at its first failing case.
	FailFast bool
	// NoCache runs every case again. Builds stay cached.
	NoCache bool
	// Verbose gives every case a Detail, and interactions a transcript.
	Verbose bool
	// OnEvent, where set, is called one event at a time.
	OnEvent func(Event)

	trial *trial
}

// Grade returns a result for each job, in order. Before it runs any submission it
// makes the inputs and checks that the answers are fresh. Where the context ends
// it returns no results, but the cases judged so far are in the cache.
func (j *Judge) Grade(ctx context.Context, jobs []Job, options GradeOptions) ([]Result, error) {
	if err := checkOptions(jobs, options); err != nil {
		return nil, err
	}
	papers := map[*Problem]*paper{}
	var faults []error
	for _, job := range jobs {
		if _, ok := papers[job.Problem]; ok {
			continue
		}
		timed, err := j.DeriveTimeLimit(ctx, job.Problem)
		if err != nil {
			return nil, err
		}
		e := j.examine(timed, examination{verbose: options.Verbose, inputAs: options.InputAs})
		defer e.close()
		set, err := e.setPaper(ctx, selectCases(e.Problem, options))
		if err != nil && !errors.Is(err, ErrInvalid) {
			return nil, err
		}
		papers[job.Problem], faults = set, append(faults, err)
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	gradings := make([]*grading, len(jobs))
	for i, job := range jobs {
		gradings[i] = &grading{paper: papers[job.Problem], submission: job.Submission}
	}
	return j.gradeAll(ctx, gradings, options)
}

// gradeAll keeps as many submissions under way as there are seats. Each of them
// asks for all the seats, so that none is idle while there is work.
func (j *Judge) gradeAll(ctx context.Context, gradings []*grading, options GradeOptions) ([]Result, error) {
	emit := serialised(options.OnEvent)
	for i, g := range gradings {
		g.job, g.options, g.emit = i, options, emit
		g.admit(ctx)
		emit(Event{Kind: Queued, Job: i, Result: g.blankResult()})
	}
	results := make([]Result, len(gradings))
	group, working := errgroup.WithContext(ctx)
	group.SetLimit(j.pool.Size())
	for _, identical := range groupIdentical(gradings) {
		group.Go(func() (err error) {
			for _, g := range identical {
				if results[g.job], err = g.grade(working); err != nil {
					return err
				}
				emit(Event{Kind: Finished, Job: g.job, Result: &results[g.job]})
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return results, nil
}

// groupIdentical puts together the submissions that share their cached results.
// Graded one after the other, all but the first find everything done.
func groupIdentical(gradings []*grading) [][]*grading {
	var groups [][]*grading
	index := map[cache.Key]int{}
	for _, g := range gradings {
		if i, ok := index[g.key]; ok && g.key != "" {
			groups[i] = append(groups[i], g)
			continue
		}
		index[g.key] = len(groups)
		groups = append(groups, []*grading{g})
	}
	return groups
}

func serialised(onEvent func(Event)) func(Event) {
	var mu sync.Mutex
	return func(event Event) {
		if onEvent != nil {
			mu.Lock()
			defer mu.Unlock()
			onEvent(event)
		}
	}
}
