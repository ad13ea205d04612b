// Package suite makes a problem ready: it gives each case its input and its answer,
// and the runner its checkers.
package suite

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/admit"
	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
)

// Suite is what submissions are graded on. It never changes, and lasts until its
// Preparer is closed.
type Suite struct {
	Problem *spec.Problem
	Runner  *runner.Runner
	// Cases are those that were selected, in order.
	Cases []*Case
	// OneGroup says that the problem's other groups have been left out.
	OneGroup bool
	// Grader runs the problem's grader, and returns what it prints.
	Grader func(ctx context.Context, noCache bool, args []string, stdin string) (string, error)
}

// Case is a case with its input and, once that is known, its answer.
type Case struct {
	*runner.Case
	Spec *spec.Case
	// Index is its place among all of the problem's.
	Index int
	// Joins names the groups that it serves by their limits alone.
	Joins []string
	// Key is set in a Suite.
	Key cache.Key
}

type Options struct {
	// NoCache runs generators and validators again, whatever is cached.
	NoCache bool
	// Distrust runs the validators even on cases that the problem vouches for.
	Distrust bool
	// Verbose gives passed cases a Detail too, and interactions a transcript.
	Verbose bool
	// Whole shows outputs and answers from their start, and not around a difference.
	Whole bool
	// InputAs adds to the problem's.
	InputAs []string
	// InputArg gives each run the name of a copy of its input as its first argument.
	InputArg bool
}

func (o Options) Check() error {
	for _, name := range o.InputAs {
		if err := spec.CheckInputName(name); err != nil {
			return err
		}
		if slices.ContainsFunc(o.InputAs, func(other string) bool { return strings.HasPrefix(other, name+"/") }) {
			return &spec.Fault{What: fmt.Sprintf("%q cannot be both the input and a folder", name)}
		}
	}
	return nil
}

// Preparer reads one problem's files and programs. It lives for one call, so nothing
// that it has read goes stale.
type Preparer struct {
	Problem *spec.Problem
	Env     *runner.Env
	Task    runner.Task
	Store   *blob.Store

	options Options
	release func()
	// limited are the groups that have limits.
	limited []*spec.Group
	// validated records the inputs that have passed the problem's constraints.
	validated *cache.Log
	// programs holds a function that reads the program, once, for each programID.
	programs sync.Map
	// written holds the *writtenInputs of each generator's command.
	written sync.Map
}

// Open gives the problem's warnings, and keeps what it uses in the cache until Close.
func Open(env *runner.Env, p *spec.Problem, options Options) *Preparer {
	for _, warning := range p.Warnings {
		env.Warn("%s", warning)
	}
	for id := range p.Limits.TimeFactor {
		if _, ok := env.Languages.Lookup(id); !ok {
			env.Warn("%s: limits.time_factor: there is no language %q", p.File, id)
		}
	}
	for _, id := range p.Languages {
		if _, err := admit.Language(env.Languages, id); err != nil && p.Store != nil {
			env.Warn("%s: languages: %v", p.File, err)
		}
	}
	return &Preparer{
		Problem: p, Env: env, Task: runner.TaskOf(p.Task), Store: &blob.Store{Cache: env.Cache}, options: options,
		limited:   each.Filter(p.Scoring.Root.Subgroups(), func(g *spec.Group) bool { return g.Limits != nil }),
		release:   env.Cache.Hold(),
		validated: env.Cache.Log(cache.NewKey("validated", p.Inputs)),
	}
}

// Close ends the life of all that the Preparer has made.
func (p *Preparer) Close() {
	for _, w := range p.written.Range {
		w.(*writtenInputs).remove()
	}
	p.validated.Close()
	p.release()
}

// Prepare makes the selected cases ready, or says all that is wrong with them. A nil
// selection takes all.
func (p *Preparer) Prepare(ctx context.Context, selected func(*spec.Case) bool) (*Suite, error) {
	cases, err := p.Inputs(ctx, p.Problem.Cases, selected)
	if err != nil {
		return nil, err
	}
	if err := p.Answers(ctx, cases); err != nil {
		return nil, err
	}
	if Mismatches(p.Problem, cases) != nil {
		p.Env.Warn("%s: the cases are not those of %s; %s names them", p.Problem.Slug, p.Problem.Checksums.File, p.Problem.Command("verify"))
	}
	if ReferenceChanged(p.Env, p.Problem) {
		p.Env.Warn("%s: the reference has changed since the answers were made; run %s", p.Problem.Slug, p.Problem.Command("regen"))
	}
	return p.Suite(ctx, cases)
}

// Suite takes cases that have their answers.
func (p *Preparer) Suite(ctx context.Context, cases []*Case) (*Suite, error) {
	r, err := p.Runner(ctx)
	if err != nil {
		return nil, err
	}
	for _, c := range cases {
		keyed := *c.Case
		// A sample keeps a fuller Detail, which is not worth a second run where groups repeat it.
		keyed.Sample = c.Sample && !p.Problem.SharedCases
		c.Key = runner.CaseKey(&keyed)
	}
	grouped, err := p.Grouped(cases)
	return &Suite{Problem: grouped, Runner: r, Cases: cases, Grader: p.runGrader}, err
}

func (p *Preparer) Runner(ctx context.Context) (*runner.Runner, error) {
	task := p.Problem.Task
	if p.options.InputArg && task.ReadsInput() {
		task.InputArg = "input.txt"
		task.InputAs = append(slices.Clip(task.InputAs), task.InputArg)
	}
	task.InputAs = slices.Compact(slices.Sorted(slices.Values(slices.Concat(task.InputAs, p.options.InputAs))))
	return p.newRunner(ctx, runner.Setup{Task: task, Verbose: p.options.Verbose, Whole: p.options.Whole})
}

// newRunner gives the setup the programs that its task names.
func (p *Preparer) newRunner(ctx context.Context, setup runner.Setup) (_ *runner.Runner, err error) {
	task := setup.Task
	setup.File = p.Problem.File
	if task.Interactor != nil {
		if setup.Interactor, err = p.Program(ctx, CheckerRole, &task.Interactor.Program); err != nil {
			return nil, err
		}
	}
	for _, checker := range task.Checkers {
		program, err := p.Program(ctx, CheckerRole, &checker.Program)
		if err != nil {
			return nil, err
		}
		setup.Checkers = append(setup.Checkers, program)
	}
	return runner.New(ctx, p.Env, setup)
}

// Selection is what a user has chosen to grade. The zero value is all.
type Selection struct {
	// Case is a glob of names.
	Case        string
	SamplesOnly bool
	Part, Group string
}

// Has leaves the group to Select. It lets * span slashes: a case's name is text, not a path.
func (s Selection) Has(c *spec.Case) bool {
	if s.SamplesOnly && !c.Sample {
		return false
	} else if s.Case == "" || s.Case == c.Name {
		return true
	}
	matched, _ := path.Match(strings.ReplaceAll(s.Case, "/", "\x00"), strings.ReplaceAll(c.Name, "/", "\x00"))
	return matched
}

// Check refuses a selection that has nothing of the problem.
func (s Selection) Check(p *spec.Problem) error {
	if _, err := p.FindGroup(s.Group); s.Group != "" && err != nil {
		return err
	}
	switch {
	case s.Part != "" && !slices.Contains(p.Parts, s.Part):
		return admit.NoSuchPart(p, s.Part)
	case slices.ContainsFunc(p.Cases, func(c spec.Case) bool { return s.Has(&c) }):
		return nil
	case s.Case != "" && len(p.Cases) > 0:
		return &spec.Fault{Where: p.File, What: fmt.Sprintf("no case matches %q", s.Case), Hint: fmt.Sprintf("the pattern must match a whole name, such as %q; * stands for any text", p.Cases[0].Name)}
	}
	return &spec.Fault{Where: p.File, What: "there are no samples", Hint: "set sample = true on a case"}
}
