package runner

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/clip"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/toolchain"
)

// printedEnds is how much is kept of each end of what is not an answer.
const printedEnds = 1 << 10

// attempt is one run of a solution on a case, with its check.
type attempt struct {
	*Runner
	slots    *Slots
	solution *Solution
	// program is the solution's, or its build for this input.
	program *toolchain.Program
	c       *Case
	part    int
	// judging says that the case has its answer.
	judging bool

	// input is the case's, or in a later pass what the checker wrote.
	input  blob.Blob
	stdin  func() (blob.Blob, error)
	output *blob.Spool
	// printed is all that a function printed, where that counts.
	printed bytes.Buffer
	// feedback, where set, is the folder that receives the checker's, and carried is
	// what that folder starts with.
	feedback string
	carried  []File
}

// newAttempt leaves it to the caller to close the output.
func (r *Runner) newAttempt(slots *Slots, s *Solution, c *Case) *attempt {
	return &attempt{Runner: r, slots: slots, solution: s, program: s.program, c: c, part: s.Part, input: c.Input, stdin: c.stdin, output: r.env.NewSpool()}
}

// command runs the solution with what the case gives it besides stdin.
func (a *attempt) command() sandbox.Command {
	args := a.c.Settings.Args
	if name := a.setup.Task.InputArg; name != "" {
		args = append([]string{name}, args...)
	}
	command := a.program.Command(a.solution.Limits, args...)
	place(&command, a.c.Files...)
	return command
}

// runAlone runs the solution on the input. Result is for a driver or for the case's output
// file, and may be nil.
func (a *attempt) runAlone(ctx context.Context, stdout, result io.Writer) (execution, error) {
	stdin, err := a.stdin()
	if err != nil {
		return execution{}, err
	}
	err = a.embedInput(ctx)
	if refused, ok := errors.AsType[*toolchain.CompileError](err); ok {
		// That is no CE, whose message contestants see: it may quote a hidden input.
		failed := Run{Diagnosis: toolchain.Diagnosis{Failed: true, Stderr: refused.Message}}
		return execution{outcome: Outcome{Verdict: spec.RE, Message: "does not compile with this input embedded"}, run: failed}, nil
	} else if err != nil {
		return execution{}, err
	}
	command := a.command()
	command.Stdin, command.Stdout, command.Result = content(stdin), stdout, result
	if command.ResultFile = a.c.Settings.OutputFile; command.ResultFile != "" {
		// The file must be able to pass the output limit.
		command.Limits.Scratch = max(command.Limits.Scratch, command.Limits.Output+1<<20)
	}
	for _, name := range a.setup.Task.InputAs {
		place(&command, File{name, a.input})
	}
	r, err := execute(ctx, a.slots.Solution, a.program, command)
	r.rightExit = a.c.Settings.Exit
	return execution{outcome: a.solution.outcomeOf(r), run: r}, err
}

// embedInput builds the solution again where the compiler reads its input.
func (a *attempt) embedInput(ctx context.Context) error {
	if !a.solution.program.EmbedsInput() {
		return nil
	}
	input, err := a.input.Bytes()
	if err == nil {
		a.program, err = a.solution.program.ForInput(ctx, a.slots.Solution, input)
	}
	return err
}

func (a *attempt) judge(ctx context.Context) (Outcome, error) {
	a.judging = !a.c.Unchecked
	x, err := a.Task.run(ctx, a)
	if err != nil {
		return Outcome{}, err
	}
	o, detail := x.outcome, Detail{}
	if o.Verdict == spec.AC && (!x.judged || a.setup.Task.CheckWritten) {
		if detail, err = a.checkOutput(ctx, &o); err != nil {
			return Outcome{}, err
		}
	}
	if o.Verdict != spec.AC {
		if hint := a.Task.hint(a, o, x.run); hint != "" {
			if o.Message += "; " + hint; o.TeamMessage != "" {
				o.TeamMessage += "; " + hint
			}
		}
	}
	if o.Verdict != spec.AC || a.setup.Verbose {
		detail.Stderr = clip.Ends(x.run.Stderr)
		o.Detail = new(detail)
		err = a.Task.explain(a, x, o.Detail)
	}
	return o, err
}

// checkOutput judges the output of a run that succeeded, and puts the verdict in o.
// The Detail has what was expected and what came, where they differ.
func (a *attempt) checkOutput(ctx context.Context, o *Outcome) (Detail, error) {
	given, err := a.Task.answerIn(a)
	if bad, ok := errors.AsType[badOutput](err); ok {
		o.Verdict, o.Message = bad.verdict, bad.message
		return Detail{}, nil
	} else if err != nil {
		return Detail{}, err
	}
	r := CheckResult{Accepted: true}
	if !a.c.Unchecked {
		if r, err = a.Task.compare(ctx, a, given); err != nil {
			return Detail{}, err
		}
	}
	if a.setup.Whole {
		r.Expected, r.Got = "", ""
	}
	o.Parts, o.Message, o.TeamMessage, o.Feedback = r.parts, clip.Line(r.Message), r.teamMessage, r.feedback
	if !r.Accepted {
		hash, err := given.MarshalText()
		if err != nil {
			return Detail{}, err
		}
		o.Verdict, o.Credit, o.Mistake = spec.WA, r.credit, string(hash[:16])
	}
	if r.Expected == "" && r.Got == "" && (!r.Accepted || a.setup.Verbose) {
		r.Got, err = a.Task.ShowAnswer(given, a.part, a.c.size())
	}
	return Detail{Expected: r.Expected, Got: r.Got}, err
}

// explainExpected shows the case's answer where the check has not. It passes on an error.
func (a *attempt) explainExpected(d *Detail, err error) error {
	if err == nil && d.Expected == "" {
		d.Expected, err = a.c.ShownAnswer(a.Task, a.part)
	}
	return err
}
