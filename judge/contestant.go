package judge

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/icpc"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/toolchain"
	"github.com/gavel/gavel/judge/internal/value"
)

const (
	// A run is stopped at this multiple of its time limit. One that ends between
	// the limit and there is a near miss, and gets one more run.
	nearMissFactor = 1.2
	// maxReruns bounds those per submission, so that nobody can double its cost.
	maxReruns = 5

	// maxProcesses counts threads, of which a JVM starts more on more CPUs.
	maxProcesses = 256
	scratchLimit = 64 << 20
	printedEnds  = 1 << 10

	allParts = -1
)

// contestant is a program that answers cases: a submission, or the reference.
type contestant struct {
	request toolchain.Request
	// program is nil until it is built.
	program *toolchain.Program
	// time is the CPU time for each case. limits.CPU is where a run is stopped.
	time   time.Duration
	limits sandbox.Limits
	// part is the index of the one part that it is graded on, or allParts.
	part   int
	reruns atomic.Int32
}

func (e *examiner) newContestant(source toolchain.Source) *contestant {
	c := &contestant{
		request: toolchain.Request{Source: source, Signature: e.signature(), Memory: e.Limits.Memory},
		limits:  sandbox.Limits{Memory: e.Limits.Memory, Output: e.Limits.Output, Scratch: scratchLimit, Processes: maxProcesses},
		part:    allParts,
	}
	if e.Package != nil {
		c.request.Prefer = []string{"pypy3"}
	}
	c.setTime(e.Limits.TimeFor(source.Language))
	return c
}

func (e *examiner) signature() *value.Signature {
	if e.Function == nil {
		return nil
	}
	signature, _ := value.NewSignature(e.Function, e.Params) // The loader has parsed the types.
	return signature
}

func (c *contestant) setTime(limit time.Duration) {
	c.time = limit
	c.limits.CPU = time.Duration(float64(limit) * nearMissFactor)
	c.limits.Wall = 2*limit + time.Second
}

// command runs the built contestant with what the case gives it besides stdin.
func (c *contestant) command(tc *testCase) sandbox.Command {
	command := c.program.Command(c.limits, tc.Package.Args...)
	placeAll(&command, tc.files)
	return command
}

// outcome is what a contestant got on one case. Its JSON form is what is cached.
type outcome struct {
	// CaseResult has no name, and its Detail no input: they belong to the case.
	CaseResult
	// Parts has the verdict of each part, where the run got as far as being checked.
	Parts []Verdict `json:",omitempty"`
	// Credit is the share of the case that a checker gave to an answer short of AC.
	Credit float64 `json:",omitempty"`
	// Mistake is equal for equal failures.
	Mistake string `json:",omitempty"`
	// Feedback is what a package's output validator left for the package's rules.
	Feedback icpc.Feedback `json:",omitzero"`

	// unsteady says that another run might end otherwise, so that it is not cached.
	unsteady bool
	// nearMiss says that the run ended by itself, a little over the time limit.
	nearMiss bool
	// suspectCompileError says that the program may never have started.
	suspectCompileError bool
}

// judgeCase runs a built contestant on a case that has its answer. A fault of the
// judge or of the problem is a JE; the only error is the context's.
func (e *examiner) judgeCase(ctx context.Context, s *seat, c *contestant, tc *testCase) (outcome, error) {
	o, err := e.judgeOnce(ctx, s, c, tc)
	if _, checkerFailed := errors.AsType[checkerFailure](err); err != nil && !checkerFailed && ctx.Err() == nil {
		// A slot that has died starts again.
		o, err = e.judgeOnce(ctx, s, c, tc)
	}
	if err == nil && o.nearMiss && c.reruns.Add(1) <= maxReruns {
		o, err = e.judgeOnce(ctx, s, c, tc)
		o.unsteady = true
	}
	if ctx.Err() != nil {
		return outcome{}, ctx.Err()
	}
	if err != nil {
		message, rest, _ := strings.Cut(validText(err.Error()), "\n")
		o = outcome{CaseResult: CaseResult{Verdict: JE, Message: message, Detail: &Detail{Stderr: rest}}, unsteady: true}
	}
	return o, nil
}

// lateCompileError returns the *toolchain.CompileError of a source that a run has
// shown not to compile. A program could fake the signs, to get a hidden input into a
// message that contestants see, so it must fail in the same way with no input.
func (c *contestant) lateCompileError(ctx context.Context, s *seat, o outcome) error {
	if !o.suspectCompileError {
		return nil
	}
	return c.program.Recheck(ctx, s.slot, c.limits)
}

// ownNames undoes the renaming that lets identical submissions share a build.
func (e *examiner) ownNames(c *contestant, text string) string {
	if c == nil || text == "" {
		return text
	}
	return validText(e.judge.builder.OwnNames(c.request.Source, text))
}

func (e *examiner) judgeOnce(ctx context.Context, s *seat, c *contestant, tc *testCase) (outcome, error) {
	if e.Package != nil && e.Check.Program != nil {
		return e.judgePasses(ctx, s, c, tc)
	}
	return e.judgePass(ctx, s, c, tc)
}

func (e *examiner) judgePass(ctx context.Context, s *seat, c *contestant, tc *testCase) (outcome, error) {
	if e.Interactive {
		return e.interact(ctx, s, c, tc)
	}
	output := e.newSpool()
	defer output.Close()
	r, printed, err := e.runOn(ctx, s, c, tc, output)
	if err != nil {
		return outcome{}, err
	}
	o := c.outcomeOf(r)
	e.limitAllOutput(&o, output.Blob().Size+r.stderrSize)
	var detail Detail
	if o.Verdict == AC {
		if detail, err = e.checkOutput(ctx, s, tc, output.Blob(), c.part, &o); err != nil {
			return outcome{}, err
		}
	}
	if o.Verdict != AC || e.verbose {
		o.Detail, err = e.completeDetail(detail, tc, c.part, r, output.Blob(), printed)
	}
	return o, err
}

// runOn runs the contestant with the case's input. The output gets its stdout, or
// a function's result, and then the ends of what the function printed are returned.
func (e *examiner) runOn(ctx context.Context, s *seat, c *contestant, tc *testCase, output *blob.Spool) (run, []byte, error) {
	stdin, err := tc.stdin()
	if err != nil {
		return run{}, nil, err
	}
	command := c.command(tc)
	command.Stdin, command.Stdout = content(stdin), output
	printed := &blob.Ends{Keep: printedEnds}
	if e.Function != nil {
		command.Stdout, command.Result = printed, output
	}
	for _, name := range e.inputAs {
		place(&command, name, tc.input)
	}
	r, err := execute(ctx, s.slot, c.program, command)
	return r, printed.Bytes(), err
}

// outcomeOf holds the order of verdicts: a broken limit, then RE. AC only says
// that the output is worth checking.
func (c *contestant) outcomeOf(r run) outcome {
	o := outcome{CaseResult: CaseResult{
		Verdict:    AC,
		CPUMillis:  milliseconds(r.CPU),
		WallMillis: milliseconds(r.Wall),
		MemoryKiB:  r.Memory >> 10,
	}}
	switch {
	case r.Broke == sandbox.MemoryLimit || r.OutOfMemory && !r.succeeded():
		o.Verdict, o.Message = MLE, r.ending()
	case r.Broke == sandbox.OutputLimit:
		o.Verdict, o.Message = OLE, r.ending()
	case r.CPU > c.time || r.Broke == sandbox.CPULimit:
		o.Verdict, o.Message = TLE, fmt.Sprintf("used more than %s of CPU time", seconds(c.time))
		o.nearMiss = r.Broke == ""
		o.unsteady = r.Broke != sandbox.CPULimit
	case r.Broke == sandbox.WallLimit:
		o.Verdict, o.Message, o.unsteady = TLE, r.ending(), true
		o.Mistake = "idle"
	case !r.succeeded():
		o.Verdict, o.Message, o.suspectCompileError = RE, r.ending(), r.CompileError
		exception, _, _ := strings.Cut(r.Summary, ":")
		if o.Mistake = r.ending() + exception; r.Summary != "" {
			o.Message = fmt.Sprintf("%s (%s)", oneLine(r.Summary), o.Message)
		}
	}
	if o.Verdict != AC && r.Note != "" {
		o.Message += "; " + r.Note
	}
	return o
}

func milliseconds(d time.Duration) float64 {
	return float64(d.Microseconds()/10) / 100
}
