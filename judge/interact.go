package judge

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"sync"
	"time"

	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/talk"
)

const (
	// settleTime is how long an interactor that has read all of a failed submission's
	// output is left alone, since it may read ahead of what it has judged.
	settleTime = 300 * time.Millisecond
	// partingTime is how long a rejected submission gets to end by itself, which only
	// decides whether its time and stderr are reported.
	partingTime = 300 * time.Millisecond
	// lastWordTime is how long an interactor may go on after the submission has ended.
	lastWordTime = 2 * checkerTime

	// delayShare is the part of a submission's wall time that the interactor may lose to
	// a busy machine before an idle submission gets more, and mostTries bounds how often.
	delayShare = 4
	mostTries  = 3

	transcriptEnds = 4 << 10
)

var (
	errFlooded = errors.New("the submission printed too much")
	errParted  = errors.New("the interaction is over")
	errStarved = checkerFailure{errors.New("the machine is too busy: the interactor kept the submission waiting")}
	errHung    = checkerFailure{fmt.Errorf("the interactor was still running %s after the submission had ended", seconds(lastWordTime))}
)

// interaction is a submission and an interactor, running side by side.
type interaction struct {
	toInteractor, toSubmission *talk.Line
	transcript                 *talk.Transcript

	// Each side's results may be read once its channel is closed.
	submissionEnded, interactorEnded chan struct{}
	stopSubmission, stopInteractor   context.CancelCauseFunc
	run                              run
	ruling                           ruling
	runErr, rulingErr                error
	// askedForMore says that the interactor read on after the submission had failed.
	askedForMore bool

	drains sync.WaitGroup
}

// interact judges a case of an interactive problem.
func (e *examiner) interact(ctx context.Context, s *seat, c *contestant, tc *testCase) (outcome, error) {
	o, written, err := e.converse(ctx, s, c, tc)
	if err != nil {
		return outcome{}, err
	}
	switch {
	case o.Verdict != AC:
	case e.Check.CompareOutputFile:
		compared, err := e.checkOutput(ctx, s, tc, blob.Of(written), allParts, &o)
		if err != nil {
			return outcome{}, err
		}
		o.Detail.Expected, o.Detail.Got = compared.Expected, compared.Got
	case len(written) > 0:
		// It may be a mere count of queries, which right submissions need not share.
		e.judge.warn(`%s: the interactor writes to its output file, which nothing checks; unless it rejects every wrong answer itself, set compare_output_file = true under [check]`, e.File)
	}
	if o.Verdict == AC && !e.verbose {
		o.Detail = nil
	}
	return o, nil
}

// converse runs both sides, and also returns the interactor's output file. An
// interactor that fails is an error. Otherwise a rejection of what the submission wrote
// is WA, whatever the submission did afterwards; then come the submission's own
// failures; then the interactor's last word.
func (e *examiner) converse(ctx context.Context, s *seat, c *contestant, tc *testCase) (_ outcome, written []byte, _ error) {
	wall := c.limits.Wall
	for range mostTries {
		x, err := e.startInteraction(ctx, s, c, tc, wall)
		if err != nil {
			return outcome{}, nil, err
		}
		rejectedFirst := x.conduct(c)
		// The sandbox excuses a run's own waits for the machine, but not its partner's.
		if x.run.Broke == sandbox.WallLimit && !rejectedFirst && x.ruling.delay > wall/delayShare {
			wall += delayShare * x.ruling.delay
			continue
		}
		o, err := x.outcome(c, rejectedFirst)
		o.Detail = &Detail{Stderr: clipEnds(x.run.Stderr), Transcript: validText(x.transcript.String())}
		return o, x.ruling.written, err
	}
	return outcome{}, nil, errStarved
}

// startInteraction starts both sides, and lets the submission be idle for wall.
func (e *examiner) startInteraction(ctx context.Context, s *seat, c *contestant, tc *testCase, wall time.Duration) (*interaction, error) {
	transcript := talk.NewTranscript(transcriptEnds)
	var said, heard io.Writer
	if e.verbose || tc.Sample {
		said, heard = transcript.Tap("> "), transcript.Tap("< ")
	}
	toInteractor, err := talk.NewLine(said)
	if err != nil {
		return nil, err
	}
	toSubmission, err := talk.NewLine(heard)
	if err != nil {
		toInteractor.Close()
		return nil, err
	}
	x := &interaction{toInteractor: toInteractor, toSubmission: toSubmission, transcript: transcript}
	x.start(ctx,
		func(ctx context.Context) (run, error) {
			command := c.command(tc)
			command.Limits.Wall = wall
			command.Pipes = &sandbox.Pipes{Stdin: toSubmission.Read, Stdout: toInteractor.Write}
			return execute(ctx, s.slot, c.program, command)
		},
		func(ctx context.Context) (ruling, error) {
			limits := checkerLimits(tc.input.Size + tc.answer.text.Size)
			// It waits for as long as the submission runs, and lastWordTime bounds the rest.
			limits.CPU, limits.Wall = limits.CPU+2*c.time, 24*time.Hour
			return e.consult(ctx, s, tc, tc.answer.text, limits, func(command *sandbox.Command) {
				command.Stdout = nil
				command.Pipes = &sandbox.Pipes{Stdin: toInteractor.Read, Stdout: toSubmission.Write}
			})
		})
	return x, nil
}

func (x *interaction) start(ctx context.Context, submission func(context.Context) (run, error), interactor func(context.Context) (ruling, error)) {
	x.submissionEnded, x.stopSubmission = startSide(ctx, submission, &x.run, &x.runErr)
	x.interactorEnded, x.stopInteractor = startSide(ctx, interactor, &x.ruling, &x.rulingErr)
}

// startSide runs side in the background. Stopping it makes the cause its error.
func startSide[Result any](ctx context.Context, side func(context.Context) (Result, error), result *Result, err *error) (chan struct{}, context.CancelCauseFunc) {
	ctx, stop := context.WithCancelCause(ctx)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer stop(nil)
		if *result, *err = side(ctx); *err != nil && ctx.Err() != nil {
			*err = context.Cause(ctx)
		}
	}()
	return ended, stop
}

// conduct sees both sides to their end. It says whether the interactor rejected the
// submission without having seen end of file, and so for what it wrote.
func (x *interaction) conduct(c *contestant) (rejectedFirst bool) {
	select {
	case <-x.interactorEnded:
		rejectedFirst = !x.ruling.accepted
		x.toSubmission.Hang()
		x.drains.Go(func() {
			if x.toInteractor.Drain(c.limits.Output) {
				x.stopSubmission(errFlooded)
			}
		})
		if rejectedFirst {
			defer time.AfterFunc(partingTime, func() { x.stopSubmission(errParted) }).Stop()
		}
	case <-x.submissionEnded:
		x.drains.Go(func() { x.toSubmission.Drain(math.MaxInt64 - 1) })
		defer time.AfterFunc(lastWordTime, func() { x.stopInteractor(errHung) }).Stop()
		rejectedFirst = x.runErr == nil && c.outcomeOf(x.run).Verdict != AC && x.settles() && !x.ruling.accepted
		x.toInteractor.Hang()
	}
	<-x.submissionEnded
	<-x.interactorEnded
	x.toInteractor.Hang()
	x.toSubmission.Hang()
	x.drains.Wait()
	x.toInteractor.Close()
	x.toSubmission.Close()
	return rejectedFirst
}

// settles says whether the interactor ends on what it has been sent, or asks for more.
// Without this, a wrong answer followed at once by a crash would be WA or RE by chance.
// No wait is long enough on a busy machine, so only taking an offer counts as asking.
func (x *interaction) settles() bool {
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

func (x *interaction) outcome(c *contestant, rejectedFirst bool) (outcome, error) {
	if stopped := x.runErr == errParted || x.runErr == errFlooded; x.runErr != nil && !stopped {
		return outcome{}, x.runErr
	}
	// What the interactor makes of the judge's own offer says nothing of the problem.
	if _, itsOwn := errors.AsType[checkerFailure](x.rulingErr); x.rulingErr != nil && !(itsOwn && x.askedForMore) {
		return outcome{}, x.rulingErr
	}
	o := c.outcomeOf(x.run)
	switch {
	case rejectedFirst || o.Verdict == AC && !x.ruling.accepted:
		o = outcome{CaseResult: o.CaseResult, Credit: x.ruling.credit}
		o.Verdict, o.Message = WA, x.ruling.Message
	case x.runErr == errFlooded:
		o.Verdict, o.Message = OLE, "printed more than "+mebibytes(c.limits.Output)
	case x.run.Broke == sandbox.WallLimit && x.ruling.time > x.run.Wall/2 && x.run.CPU < c.time/10:
		return outcome{}, checkerFailure{fmt.Errorf("the interactor is too slow: it kept the submission waiting for %s", seconds(x.ruling.time))}
	case x.run.Broke == sandbox.WallLimit:
		o.Message += "; flush the output after each line that the interactor must see"
	}
	return o, nil
}
