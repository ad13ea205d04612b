package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"sync"
	"time"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/internal/panics"
	"github.com/gavel/gavel/judge/internal/clip"
	"github.com/gavel/gavel/judge/internal/pipe"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/spec"
)

const (
	// settleTime is how long an interactor that has read all of a failed submission's
	// output is left alone, since it may read ahead of what it has judged.
	settleTime = 300 * time.Millisecond
	// rejectedGrace is how long a rejected submission gets to end by itself, which only
	// decides whether its time and stderr are reported.
	rejectedGrace = 300 * time.Millisecond
	// interactorGrace is how long an interactor may go on after the submission has ended.
	interactorGrace = 2 * checkerTime

	// delayShare is the part of a submission's wall time that the interactor may lose to
	// a busy machine before an idle submission gets more, and maxTries bounds how often.
	delayShare = 4
	maxTries   = 3

	transcriptEnds = 4 << 10
)

var (
	errTooMuchOutput = errors.New("the submission printed too much")
	errRejected      = errors.New("the interaction is over")
	errMachineBusy   = checkerFailure{errors.New("the machine is too busy: the interactor kept the submission waiting")}
	errHung          = checkerFailure{fmt.Errorf("the interactor was still running %s after the submission had ended", human.Seconds(interactorGrace))}
)

// interaction is a program that talks to the author's interactor.
type interaction struct{ batch }

func (interaction) FreeText() bool { return false }

// run runs both sides. An interactor that fails is an error. Otherwise a rejection of
// what the submission wrote is WA, whatever the submission did afterwards; then come
// the submission's own failures; then the interactor's verdict.
func (interaction) run(ctx context.Context, a *attempt) (execution, error) {
	wall := a.solution.Limits.Wall
	for range maxTries {
		x, err := startSides(ctx, a, wall)
		if err != nil {
			return execution{}, err
		}
		rejectedFirst := x.wait(a.solution)
		// The sandbox excuses a run's own waits for the machine, but not its partner's.
		if x.run.Broke == sandbox.WallLimit && !rejectedFirst && x.result.delay > wall/delayShare {
			wall += delayShare * x.result.delay
			continue
		}
		o, err := x.outcome(a.solution, rejectedFirst)
		if err != nil {
			return execution{}, err
		}
		if o.Feedback = x.result.feedback; o.Verdict == spec.AC && len(x.result.written) > 0 && !a.setup.Task.CheckWritten {
			// It may be a mere count of queries, which right submissions need not share.
			a.env.Warn(`%s: the interactor writes to its output file, which nothing checks; unless it rejects every wrong answer itself, set compare_output_file = true under [check]`, a.setup.File)
		}
		_, err = a.output.Write(x.result.written)
		return execution{outcome: o, run: x.run, judged: true, printed: x.transcript.Bytes()}, err
	}
	return execution{}, errMachineBusy
}

func (interaction) explain(_ *attempt, x execution, d *Detail) error {
	d.Transcript = clip.Valid(string(x.printed))
	return nil
}

// sides are a submission and an interactor, running side by side.
type sides struct {
	toInteractor, toSubmission *pipe.Pipe
	transcript                 *pipe.Transcript

	// Each side's results may be read once its channel is closed.
	submissionEnded, interactorEnded chan struct{}
	stopSubmission, stopInteractor   context.CancelCauseFunc
	run                              Run
	result                           CheckResult
	runErr, resultErr                error
	// askedForMore says that the interactor read on after the submission had failed.
	askedForMore bool

	drains sync.WaitGroup
}

// startSides lets the submission be idle for wall.
func startSides(ctx context.Context, a *attempt, wall time.Duration) (_ *sides, err error) {
	x := &sides{transcript: pipe.NewTranscript(transcriptEnds)}
	var sent, received io.Writer
	if a.setup.Verbose || a.c.Sample {
		sent, received = x.transcript.Tap("> "), x.transcript.Tap("< ")
	}
	if x.toInteractor, err = pipe.New(sent); err != nil {
		return nil, err
	}
	if x.toSubmission, err = pipe.New(received); err != nil {
		x.toInteractor.Close()
		return nil, err
	}
	x.submissionEnded, x.stopSubmission = startSide(ctx, &x.runErr, func(ctx context.Context) (err error) {
		command := a.command()
		command.Limits.Wall = wall
		command.Pipes = &sandbox.Pipes{Stdin: x.toSubmission.Read, Stdout: x.toInteractor.Write}
		x.run, err = execute(ctx, a.slots.Solution, a.solution.program, command)
		return err
	})
	x.interactorEnded, x.stopInteractor = startSide(ctx, &x.resultErr, func(ctx context.Context) (err error) {
		call := Call{Limits: CheckerLimits(a.input.Size + a.c.Answer.Text.Size), pipes: &sandbox.Pipes{Stdin: x.toInteractor.Read, Stdout: x.toSubmission.Write}}
		// It waits for as long as the submission runs, and interactorGrace bounds the rest.
		call.Limits.CPU, call.Limits.Wall = call.Limits.CPU+2*a.solution.Time, 24*time.Hour
		x.result, err = a.runChecker(ctx, *a.setup.Task.Interactor, a.setup.Interactor, a.c.Answer.Text, call)
		return err
	})
	return x, nil
}

// startSide runs side in the background. Stopping it makes the cause its error.
func startSide(ctx context.Context, err *error, side func(context.Context) error) (chan struct{}, context.CancelCauseFunc) {
	ctx, stop := context.WithCancelCause(ctx)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer stop(nil)
		if *err = panics.Guard(func() error { return side(ctx) }); *err != nil && ctx.Err() != nil {
			*err = context.Cause(ctx)
		}
	}()
	return ended, stop
}

// wait waits for both sides to end. It says whether the interactor rejected the
// submission without having seen end of file, and so for what it wrote.
func (x *sides) wait(s *Solution) (rejectedFirst bool) {
	select {
	case <-x.interactorEnded:
		rejectedFirst = !x.result.Accepted
		x.toSubmission.CloseWrite()
		x.drains.Go(func() {
			if x.toInteractor.Drain(s.Limits.Output) {
				x.stopSubmission(errTooMuchOutput)
			}
		})
		if rejectedFirst {
			defer time.AfterFunc(rejectedGrace, func() { x.stopSubmission(errRejected) }).Stop()
		}
	case <-x.submissionEnded:
		x.drains.Go(func() { x.toSubmission.Drain(math.MaxInt64 - 1) })
		defer time.AfterFunc(interactorGrace, func() { x.stopInteractor(errHung) }).Stop()
		rejectedFirst = x.runErr == nil && s.outcomeOf(x.run).Verdict != spec.AC && x.settles() && !x.result.Accepted
		x.toInteractor.CloseWrite()
	}
	<-x.submissionEnded
	<-x.interactorEnded
	x.toInteractor.CloseWrite()
	x.toSubmission.CloseWrite()
	x.drains.Wait()
	x.toInteractor.Close()
	x.toSubmission.Close()
	return rejectedFirst
}

// settles says whether the interactor ends on what it has been sent, or asks for more.
// Without this, a wrong answer followed at once by a crash would be WA or RE by chance.
// No wait is long enough on a busy machine, so only taking an offer counts as asking.
func (x *sides) settles() bool {
	const step = settleTime / 30
	endsSoon := func() bool {
		select {
		case <-x.interactorEnded:
			return true
		case <-time.After(step):
			return false
		}
	}
	for quiet := time.Duration(0); quiet < settleTime; quiet += step {
		if x.toInteractor.Unread() {
			quiet = 0
		}
		if endsSoon() {
			return true
		}
	}
	if x.toInteractor.Offer() != nil {
		return false
	}
	for x.toInteractor.Unread() && !endsSoon() {
	}
	x.askedForMore = !x.toInteractor.Unread()
	return !x.askedForMore
}

func (x *sides) outcome(s *Solution, rejectedFirst bool) (Outcome, error) {
	if stopped := x.runErr == errRejected || x.runErr == errTooMuchOutput; x.runErr != nil && !stopped {
		return Outcome{}, x.runErr
	}
	// What the interactor makes of the judge's own offer says nothing of the problem.
	if x.resultErr != nil && !(IsCheckerFailure(x.resultErr) && x.askedForMore) {
		return Outcome{}, x.resultErr
	}
	o := s.outcomeOf(x.run)
	switch {
	case rejectedFirst || o.Verdict == spec.AC && !x.result.Accepted:
		o = Outcome{Verdict: spec.WA, Message: x.result.Message, Credit: x.result.credit, CPUMillis: o.CPUMillis, WallMillis: o.WallMillis, MemoryKiB: o.MemoryKiB}
	case x.runErr == errTooMuchOutput:
		o.Verdict, o.Message = spec.OLE, "printed more than "+human.Bytes(s.Limits.Output)
	case x.run.Broke == sandbox.WallLimit && x.result.time > x.run.Wall/2 && x.run.CPU < s.Time/10:
		return Outcome{}, checkerFailure{fmt.Errorf("the interactor is too slow: it kept the submission waiting for %s", human.Seconds(x.result.time))}
	case x.run.Broke == sandbox.WallLimit:
		o.Message += "; flush the output after each line that the interactor must see"
	}
	return o, nil
}
