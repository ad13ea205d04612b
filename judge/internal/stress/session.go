package stress

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/internal/each"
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
	// group, where set, is the one that inputs keep to.
	group *spec.Group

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
	p = new(*p)
	group, err := narrow(p, options.Group)
	if err = cmp.Or(err, chooseInputs(p, options)); err != nil {
		return nil, err
	}
	preparing := suite.Options{NoCache: true, Verbose: p.Interactive, InputAs: options.InputAs, InputArg: options.InputArg}
	s := &Session{env: env, problem: p, group: group, options: options, preparer: suite.Open(env, p, preparing), tried: map[[sha256.Size]byte]bool{}}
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

// narrow gives the problem the limits of a group, if one is named. A package says them
// in the arguments of its validators.
func narrow(p *spec.Problem, name string) (*spec.Group, error) {
	if name == "" {
		return nil, nil
	}
	g, err := p.FindGroup(name)
	if err != nil {
		return nil, err
	}
	if g.Limits != nil {
		p.Inputs = g.Limits
	}
	if cases := g.Cases(); len(cases) > 0 {
		own := each.Filter(p.Custom, func(c spec.Case) bool { return reflect.DeepEqual(c.ValidatorArgs, p.Cases[cases[0]].ValidatorArgs) })
		if own != nil {
			p.Custom = own
		}
	}
	return g, nil
}

// chooseInputs gives the problem what its inputs are to come from.
func chooseInputs(p *spec.Problem, options Options) error {
	if p.Generator == nil && !p.Inputs.Describes() && len(p.Validators) > 0 && !p.MoreValidators {
		p.Inputs = edits{p.Inputs}
	}
	if options.Generator == "" {
		return nil
	}
	command, err := words.Split(options.Generator)
	if err != nil || len(command) < 2 || !strings.Contains(strings.Join(command[1:], " "), "{seed}") {
		return &spec.Fault{What: fmt.Sprintf("the generator %q is not a file with {seed} among its arguments", options.Generator), Hint: `write it like "gen.py {seed} {size}"`}
	}
	if !files.Exists(command[0]) {
		return &spec.Fault{Where: command[0], What: "there is no such generator", Hint: "start with the source file: gavel builds and runs it by its extension"}
	}
	p.Generator = &spec.Program{Args: command[1:]}
	p.Generator.Path, err = filepath.Abs(command[0])
	return err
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
	// The one group without limits beside others that have them is the whole problem.
	unlimited := each.Filter(p.Scoring.Root.Subgroups(), func(g *spec.Group) bool { return g.Limits == nil })
	if p.Store != nil && len(unlimited) > 1 && slices.Contains(unlimited, s.group) {
		s.env.Warn("%s: group %q has no limits, so any input of the problem may be drawn for it", p.File, s.group.Name)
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
