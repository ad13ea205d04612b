package stress

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/internal/words"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/suite"
)

const (
	// A reference or generator gets less time here than under regen: one that is slow
	// on large inputs, as a brute-force one is, must not use up the search.
	authorTimeFactor = 2
	authorMinTime    = 3 * time.Second
)

// Session makes and answers the inputs of one problem, for any number of solutions.
type Session struct {
	env      *runner.Env
	problem  *spec.Problem
	preparer *suite.Preparer
	options  Options

	runner *runner.Runner
	// reference and generator are nil where the problem has none.
	reference *runner.Reference
	generator *runner.AuthorProgram

	// Runs counts the inputs that were judged, and Skipped those that could not be.
	Runs, Skipped         int
	firstSkip, firstFault *answered
	drawErr               error
	// tried has the inputs that no solution need be given again.
	tried map[[sha256.Size]byte]bool
	// tooLarge, unless it is 0, is a size at which a program of the author's overran.
	tooLarge int64
	// toSave are examples to draw from, as they will be once they are cases.
	toSave []*answered
}

// ErrNoInputs matches the fault of a problem that gives no way to make inputs.
var ErrNoInputs = errors.New("nothing to make inputs from")

type noInputs struct{ *spec.Fault }

func (n noInputs) Unwrap() []error { return []error{n.Fault, ErrNoInputs} }

// Open takes a problem that has a time limit. Solvers may answer where it has no
// reference. The caller closes the Session.
func Open(ctx context.Context, env *runner.Env, p *spec.Problem, options Options, solvers ...spec.Submission) (_ *Session, err error) {
	if p, err = withInputs(p, options); err != nil {
		return nil, err
	}
	preparing := suite.Options{NoCache: true, Verbose: p.Interactive, InputAs: options.InputAs, InputArg: options.InputArg}
	s := &Session{env: env, problem: p, options: options, preparer: suite.Open(env, p, preparing), tried: map[[sha256.Size]byte]bool{}}
	if err = cmp.Or(preparing.Check(), s.checkInputs(ctx), suite.Selection{Part: options.Part}.Check(p)); err == nil {
		err = s.buildAuthors(ctx, solvers)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Session) Close() { s.preparer.Close() }

// withInputs returns the problem with what its inputs are to come from.
func withInputs(p *spec.Problem, options Options) (*spec.Problem, error) {
	p = new(*p)
	if p.Generator == nil && !p.Inputs.Describes() && len(p.Validators) > 0 && !p.MoreValidators {
		p.Inputs = edits{p.Inputs}
	}
	if options.Generator == "" {
		return p, nil
	}
	command, err := words.Split(options.Generator)
	if err != nil || len(command) < 2 || !strings.Contains(strings.Join(command[1:], " "), "{seed}") {
		return nil, &spec.Fault{What: fmt.Sprintf("the generator %q is not a file with {seed} among its arguments", options.Generator), Hint: `write it like "gen.py {seed} {size}"`}
	}
	if !files.Exists(command[0]) {
		return nil, &spec.Fault{Where: command[0], What: "there is no such generator", Hint: "start with the source file: gavel builds and runs it by its extension"}
	}
	p.Generator = &spec.Program{Args: command[1:]}
	p.Generator.Path, err = filepath.Abs(command[0])
	return p, err
}

func (s *Session) checkInputs(ctx context.Context) error {
	p := s.problem
	has := p.Inputs.HasParams()
	if edited, ok := p.Inputs.(edits); ok {
		// Nothing but the validators keeps an edited case within the statement.
		_, notRun, err := s.preparer.Validators(ctx)
		if err != nil {
			return err
		}
		if has = len(s.examples()) > 0; len(notRun) > 0 {
			has, p.Inputs = false, edited.Inputs
		} else if has && p.Generator == nil {
			s.env.Progress(p.Slug + " declares no inputs, so they are its small cases with changes that its validators accept")
		}
	}
	if has || p.Generator != nil {
		return nil
	}
	hint := `describe the input with [[param]], or name a program with generator = "gen.py {seed} {size}"`
	if p.Store == nil {
		hint = `name a program that prints one, with --generator "gen.py {seed} {size}"`
	}
	return noInputs{&spec.Fault{Where: p.File, What: "there is " + ErrNoInputs.Error(), Hint: hint}}
}

// buildAuthors comes first, so that a failure to build is never taken for a failure on an input.
func (s *Session) buildAuthors(ctx context.Context, solvers []spec.Submission) (err error) {
	p := s.problem
	if p.Reference != nil || !p.Task.NoAnswer {
		if s.reference, err = s.preparer.Solver(ctx, solvers...); err != nil {
			return err
		}
		solution := s.reference.Solution
		s.reference.Solution = solution.WithTime(max(authorTimeFactor*p.Limits.TimeFor(solution.Request.Language), authorMinTime))
	}
	if s.runner, err = s.preparer.Runner(ctx); err == nil && p.Generator != nil {
		s.generator, err = s.preparer.Program(ctx, suite.GeneratorRole, p.Generator)
	}
	return err
}

// CanSave returns the error that saving a case of that name would give. The empty name
// asks for no saving.
func CanSave(p *spec.Problem, name string) error {
	if name == "" {
		return nil
	} else if p.Store == nil {
		return &spec.Fault{Where: p.File, What: "cases cannot be added to this problem", Hint: "leave out --save; the report in JSON has each input whole, with its answer"}
	}
	return p.Store.CanAppend(name)
}

// CanSaveSeries is CanSave for cases that are numbered after that name.
func CanSaveSeries(p *spec.Problem, series string) error {
	if series == "" {
		return nil
	}
	return CanSave(p, freeNames(p, series, 1)[0])
}

// freeNames returns the first n names of a series, such as "stress 1", that no case has.
func freeNames(p *spec.Problem, series string, n int) (names []string) {
	for i := 1; len(names) < n; i++ {
		name := fmt.Sprint(series, " ", i)
		if !slices.ContainsFunc(p.Cases, func(c spec.Case) bool { return c.Name == name }) {
			names = append(names, name)
		}
	}
	return names
}

func (s *Session) save(failure *trial, name, note string) error {
	c := spec.NewCase{Name: name, Note: note, Input: failure.c.Input.Data}
	if !s.problem.Task.NoAnswer {
		c.Answer = new(failure.c.Answer.Stored())
		c.Answer.InputHash = failure.c.InputHash()
	}
	return s.problem.Store.Append(c)
}
