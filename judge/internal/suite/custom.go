package suite

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/internal/admit"
	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/problem"
)

// UnfitInput says, to a contestant, why an input cannot be tried.
type UnfitInput string

func (u UnfitInput) Error() string { return string(u) }

// Is makes the errors match that are no fault of the input's.
func (u UnfitInput) Is(target error) bool {
	return target == ErrNoAnswer && (u == errNoSolver || u == errUnanswered)
}

// ErrNoAnswer says that a valid input has no answer to check an output by.
var ErrNoAnswer = errors.New("the input has no answer")

// Custom is what goes with an input that is no case's. Package judge documents it.
type Custom struct {
	Args      []string
	Files     []spec.File
	Unchecked bool
}

const (
	errNoSolver   UnfitInput = "this problem has no reference solver to answer custom input"
	errUnanswered UnfitInput = "the reference solver cannot answer this input; check that it follows the statement"

	// maxSolvers bounds the accepted submissions that are run for one answer.
	maxSolvers = 3
)

// Custom returns a suite whose only case has the given input. It belongs to no group,
// and nothing is expected of it but AC.
func (p *Preparer) Custom(ctx context.Context, text string, with Custom) (*Suite, error) {
	if p.Problem.Admission.AnswerFiles {
		return nil, UnfitInput("this problem takes answers, not a program to run")
	}
	input, err := blob.FromBytes([]byte(text), blob.Text)
	if err != nil {
		return nil, UnfitInput("the input " + err.Error())
	}
	if len(with.Args) > 0 && p.Problem.Inputs.Required() {
		return nil, UnfitInput("a function has no command line: give its arguments as the input, in a JSON object")
	} else if line := strings.Join(with.Args, " "); len(line) > spec.MaxArgs || strings.ContainsRune(line, 0) {
		return nil, UnfitInput("the arguments are longer than " + human.Bytes(spec.MaxArgs) + ", or hold a NUL")
	}
	if with.Args != nil || with.Files != nil {
		p.Problem = new(*p.Problem)
		p.Problem.Custom = each.Map(p.Problem.Custom, func(c spec.Case) spec.Case { return with.apply(c, p.Problem, text) })
	}
	var c *Case
	err = p.Env.Pool.Do(ctx, func(slots *runner.Slots) (err error) {
		var invalid *Invalid
		if c, invalid, err = p.CustomCase(ctx, slots, problem.Case{Name: "custom input", Sample: true}, input); invalid != nil {
			return UnfitInput(invalid.Plain)
		}
		return err
	})
	if err == nil {
		if c.Unchecked = with.Unchecked; !c.Unchecked {
			err = p.answerCustom(ctx, c)
		}
	}
	if err != nil {
		return nil, err
	}
	s, err := p.Suite(ctx, []*Case{c})
	if err != nil {
		return nil, err
	}
	s.Problem = new(*p.Problem)
	s.Problem.Cases, s.Problem.Scoring = []spec.Case{*c.Spec}, spec.Scoring{}
	return s, nil
}

// apply gives a case the arguments and the files, and those of any sample that the arguments name.
func (with Custom) apply(c spec.Case, p *spec.Problem, input string) spec.Case {
	var files []spec.CaseFile
	for _, file := range with.Files {
		files = append(files, spec.CaseFile{Name: file.Name, Text: string(file.Data)})
	}
	for _, other := range append([]spec.Case{c}, p.Cases...) {
		for _, file := range other.Files {
			isTaken := slices.ContainsFunc(files, func(f spec.CaseFile) bool { return f.Name == file.Name })
			if !isTaken && (other.Name == "" || other.Sample && slices.Contains(with.Args, file.Name)) {
				files = append(files, file)
			}
		}
	}
	if c.Files = files; with.Args != nil {
		// As in a case, arguments need no input beside them.
		c.Settings.Args, c.Input.Binary = with.Args, input == "" && len(with.Args) > 0
	}
	return c
}

// CustomCase makes a case of an input, with the first of the problem's settings under
// which it is valid. Where there are none, it says what is wrong under the last.
func (p *Preparer) CustomCase(ctx context.Context, slots *runner.Slots, about problem.Case, input blob.Blob) (c *Case, invalid *Invalid, err error) {
	for _, settings := range p.Problem.Custom {
		settings.Case = about
		if c, err = p.NewCase(ctx, &settings, input); err != nil {
			break
		}
		if invalid, err = p.Validate(ctx, slots, c); invalid == nil {
			break
		}
	}
	return c, invalid, err
}

// answerCustom asks the reference, or else the problem's accepted submissions.
func (p *Preparer) answerCustom(ctx context.Context, c *Case) error {
	r, err := p.Runner(ctx)
	if err != nil {
		return err
	}
	if p.Problem.Reference != nil && !p.Problem.Task.NoAnswer {
		ref, err := p.Reference(ctx)
		if err != nil {
			return err
		}
		return p.answerBy(ctx, r, ref, c, false)
	}
	accepted, err := acceptedSubmissions(p.Problem)
	if err != nil {
		return err
	}
	tried := 0
	for _, s := range accepted {
		ref, err := p.asReference(ctx, s)
		if err != nil {
			// Real problems have submissions that this machine cannot build.
			continue
		}
		if tried, err = tried+1, p.answerBy(ctx, r, ref, c, true); err != errUnanswered || tried == maxSolvers {
			return err
		}
	}
	if tried > 0 {
		return errUnanswered
	} else if p.Problem.Task.NoAnswer {
		return ctx.Err()
	}
	return cmp.Or[error](ctx.Err(), errNoSolver)
}

// answerBy can confirm that the checkers take an output for an answer: they may want
// answers in a form of their own, and would then reject right programs.
func (p *Preparer) answerBy(ctx context.Context, r *runner.Runner, ref *runner.Reference, c *Case, confirm bool) error {
	return p.Env.Pool.Do(ctx, func(slots *runner.Slots) (err error) {
		c.Answer, err = p.Solve(ctx, slots, r, ref, c)
		for _, other := range p.Problem.Custom {
			if s := other.Settings; s.Exit != 0 && errors.Is(err, spec.ErrInvalid) {
				c.Settings.Exit, c.Settings.OutputFile = s.Exit, s.OutputFile
				c.Answer, err = p.Solve(ctx, slots, r, ref, c)
			}
		}
		if errors.Is(err, spec.ErrInvalid) {
			return errUnanswered
		} else if err != nil || !confirm || p.Problem.Task.NoAnswer {
			return err
		}
		result, err := r.Check(ctx, slots, c.Case, c.Answer)
		if runner.IsCheckerFailure(err) || err == nil && !result.Accepted {
			return errUnanswered
		}
		return err
	})
}

func acceptedSubmissions(p *spec.Problem) ([]spec.Submission, error) {
	if p.Submissions == nil {
		return nil, nil
	}
	own, err := p.Submissions()
	return slices.DeleteFunc(own, func(s spec.Submission) bool {
		return !slices.ContainsFunc(p.Expectations.For(s), spec.Rule.AcceptsAll)
	}), err
}

func (p *Preparer) asReference(ctx context.Context, s spec.Submission) (*runner.Reference, error) {
	solution, err := admit.Solution(ctx, p.Env, p.Problem, s, "")
	if err != nil {
		return nil, err
	}
	program, err := p.Env.NewAuthorProgram(ctx, p.Problem.File, s.Name, solution.Request)
	if err != nil {
		return nil, err
	}
	return p.Env.NewReference(ctx, program, p.Problem.Limits)
}
