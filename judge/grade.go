package judge

import (
	"context"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/flow"
	"github.com/gavel/gavel/judge/internal/grade"
	"github.com/gavel/gavel/judge/internal/pool"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/suite"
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
	// Group selects the cases of that group, and scores no other.
	Group string
	// Part grades that part alone, for submissions that name none themselves.
	Part string
	// InputAs adds to the names under which a run finds its input.
	InputAs []string
	// InputArg gives a program on stdin the name of a copy of its input as its first argument.
	InputArg bool
	// FailFast stops each submission at its first failing case.
	FailFast bool
	// Until leaves out the cases that cannot change what it names.
	Until Until
	// Checkpoint is that of an earlier Result of the only job. Its cases keep their verdicts.
	Checkpoint []byte
	// MaxTimeouts, unless it is 0, gives up on a submission after that many TLEs in a row.
	MaxTimeouts int
	Priority    Priority
	// NoCache runs every case again. Builds stay cached.
	NoCache bool
	// Verbose gives every case a Detail, and interactions a transcript.
	Verbose bool
	// OnEvent, where set, is called one event at a time.
	OnEvent func(Event)
}

// Until says how far a submission is graded. None changes its verdict or AsExpected, but
// for a JE in a case that is left out. Which cases those are follows from the verdicts of
// the cases before them, so it does not depend on Options.Jobs.
type Until int

const (
	// UntilEnd runs every case.
	UntilEnd = Until(grade.UntilEnd)
	// UntilScore keeps every score, those of groups and parts too.
	UntilScore = Until(grade.UntilScore)
	// UntilSettled is UntilVerdict for a pass-or-fail package, whose score is only the
	// share of the cases passed, and UntilScore for any other problem.
	UntilSettled = Until(grade.UntilSettled)
	// UntilVerdict keeps the verdict, and that of each part. Where the score is still open,
	// a Result has no Score and no Groups.
	UntilVerdict = Until(grade.UntilVerdict)
)

// Priority says which of the calls under way on one Judge waits for which.
type Priority int

const (
	// Normal calls take turns.
	Normal = Priority(pool.Normal)
	// Urgent is for a short call that someone waits for. One at a time runs beside the
	// Options.Jobs others, and a second waits only for the next run to end.
	Urgent = Priority(pool.Urgent)
	// Idle starts a run only while no other call is under way, and leaves one of several jobs free.
	Idle = Priority(pool.Idle)
)

// Grade returns a result for each job, in order. Before it runs any submission it
// makes the inputs and checks that the answers are fresh. Where the context ends
// it returns no results, but the cases judged so far are in the cache.
func (j *Judge) Grade(ctx context.Context, jobs []Job, options GradeOptions) ([]Result, error) {
	if options.Checkpoint != nil && len(jobs) != 1 {
		return nil, &spec.Fault{What: "a checkpoint belongs to one job"}
	}
	return j.grade(ctx, jobs, options.Priority, options.OnEvent, flow.Request{
		Selection: suite.Selection{Case: options.Case, SamplesOnly: options.SamplesOnly, Part: options.Part, Group: options.Group},
		Prepare:   suite.Options{Verbose: options.Verbose, InputAs: options.InputAs, InputArg: options.InputArg},
		Grade: grade.Options{
			FailFast: options.FailFast, Until: grade.Until(options.Until), MaxTimeouts: options.MaxTimeouts,
			Checkpoint: options.Checkpoint, NoCache: options.NoCache,
		},
	})
}

// Try grades the job on one input that is not among the problem's cases, and gives the
// case a Detail. The answer is the reference's, or else that of one of the problem's
// accepted submissions. For a function, input is a JSON object of the arguments. An error
// that matches ErrInvalid is about the input, and tells nothing of the author's programs
// but what a validator said.
func (j *Judge) Try(ctx context.Context, job Job, input string) (Result, error) {
	return j.TryWith(ctx, job, input, TryOptions{})
}

// TryOptions adjust one call of TryWith.
type TryOptions struct {
	// Args are the program's. Nil gives it those of the first sample. The reference gets
	// them too, so it may be made to print any file of its own that they name.
	Args []string
	// Files join those of the first sample, and those of other samples that Args name.
	Files []File
	// Whole shows the first 64 KiB of the output and the answer, wherever they differ.
	Whole bool
	// Unchecked asks for no answer, and accepts any output.
	Unchecked bool
	Priority  Priority
}

// ErrNoAnswer is matched, beside ErrInvalid, by Try's error for a valid input that no
// reference answers.
var ErrNoAnswer = suite.ErrNoAnswer

// TryWith is Try with options.
func (j *Judge) TryWith(ctx context.Context, job Job, input string, options TryOptions) (Result, error) {
	results, err := j.grade(ctx, []Job{job}, options.Priority, nil, flow.Request{
		Input: &input, Custom: suite.Custom{Args: options.Args, Files: options.Files, Unchecked: options.Unchecked},
		Prepare: suite.Options{Verbose: true, Whole: options.Whole}, Grade: grade.Options{NoCache: true},
	})
	if err != nil {
		return Result{}, err
	}
	return results[0], nil
}

func (j *Judge) grade(ctx context.Context, jobs []Job, priority Priority, onEvent func(Event), request flow.Request) ([]Result, error) {
	ctx, end, err := j.env.Pool.Begin(ctx, pool.Priority(priority))
	if err != nil {
		return nil, err
	}
	defer end()
	results := make([]Result, len(jobs))
	observer := grade.Observer{Finished: func(job int, r *grade.Result) {
		if results[job] = resultOf(r); onEvent != nil {
			onEvent(Event{Kind: Finished, Job: job, Result: &results[job]})
		}
	}}
	if onEvent != nil {
		observer.Queued = func(job int, r *grade.Result) { onEvent(Event{Kind: Queued, Job: job, Result: new(resultOf(r))}) }
		observer.Started = func(job int) { onEvent(Event{Kind: Started, Job: job}) }
		observer.CaseJudged = func(job, index int, c *grade.CaseResult) {
			onEvent(Event{Kind: CaseJudged, Job: job, Case: new(caseResultOf(*c)), CaseIndex: index})
		}
	}
	asked := each.Map(jobs, func(job Job) flow.Job {
		return flow.Job{Problem: job.Problem.spec, Submission: spec.Submission(job.Submission)}
	})
	if err := flow.Grade(ctx, j.env, asked, request, observer); err != nil {
		return nil, err
	}
	return results, nil
}

// EventKind says what an Event tells. Later releases may add kinds.
type EventKind int

// For each job these come in this order, though jobs interleave.
const (
	// Queued comes for every job before any other event. Its Result has the names
	// of the submission and of its cases, and no verdicts.
	Queued EventKind = iota + 1
	// Started says that the submission is being built.
	Started
	// CaseJudged comes as each case ends, in any order. Finished has the last word:
	// where cases are left out, one that has ended may yet become SKIP.
	CaseJudged
	// Finished carries the complete Result.
	Finished
)

// Event is a step of grading. What it points to must not be changed.
type Event struct {
	Kind EventKind
	// Job is an index into the jobs given to Grade.
	Job int
	// Result is set for Queued and Finished.
	Result *Result
	// Case is set for CaseJudged, and CaseIndex is its place in Result.Cases.
	Case      *CaseResult
	CaseIndex int
}
