// Package mutate tests a problem's cases: it plants faults in a right solution, one at a time,
// and searches for inputs that expose those that the cases let through.
package mutate

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/flow"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/stress"
	"github.com/gavel/gavel/judge/internal/suite"
)

// The statuses of a mutant. Package judge documents them, and the types below.
const (
	Killed   = "killed"
	Exposed  = stress.Exposed
	Survived = stress.Survived
	Invalid  = "invalid"
)

type Options struct {
	stress.Options
	MaxMutants int
}

type Report struct {
	Runs, Skipped, Unused int
	NoSearch              string
	Mutants               []Result
}

type Result struct {
	File, Kind, Was, Now string
	Line, MoreLines      int
	Status, Case         string
	Equivalent           bool
	StoppedAfter         time.Duration
	// Failure has the verdict alone unless the mutant is exposed.
	stress.Failure
}

// run is one call of Run.
type run struct {
	env     *runner.Env
	suite   *suite.Suite
	options Options
	mutants []*trial
}

// Run mutates the solutions, or else the reference. It returns the report even with an error,
// if only saving fails.
func Run(ctx context.Context, env *runner.Env, p *spec.Problem, solutions []spec.Submission, options Options) (report Report, err error) {
	if p.Admission.AnswerFiles {
		return report, &spec.Fault{Where: p.File, What: "this problem takes answers, so there is no program to mutate"}
	} else if err := stress.CanSaveSeries(p, options.Save); err != nil {
		return report, err
	}
	selection := suite.Selection{Group: options.Group}
	if err := selection.Check(p); err != nil {
		return report, err
	}
	preparer, cases, err := flow.Prepare(ctx, env, p, flow.Request{Selection: selection})
	if err != nil {
		return report, err
	}
	defer preparer.Close()
	r := &run{env: env, suite: cases, options: options}
	defer r.discardAll()
	originals, err := r.originals(ctx, preparer, solutions)
	if err != nil {
		return report, err
	}
	// This comes before the long work, which a mistake in the problem would waste.
	session, err := stress.Open(ctx, env, preparer.Problem, options.Options, solutions...)
	if err == nil {
		defer session.Close()
	} else if !errors.Is(err, stress.ErrNoInputs) {
		return report, err
	} else {
		report.NoSearch = err.Error()
	}
	for _, o := range originals {
		mutants, err := o.mutants(env)
		if r.mutants = append(r.mutants, mutants...); err != nil {
			return report, err
		}
	}
	if len(r.mutants) == 0 {
		return report, &spec.Fault{Where: originals[0].Name, What: "there is nothing to mutate", Hint: "name a solution that has comparisons, operators, numbers or assignments"}
	}
	report.Unused = r.sample()
	spent, err := r.gradeAll(ctx)
	if err != nil {
		return report, err
	}
	if passed := each.Filter(r.mutants, func(m *trial) bool { return m.Status == Survived && !m.Equivalent }); session != nil {
		var failures []*stress.Failure
		if failures, err = session.Expose(ctx, each.Map(passed, (*trial).suspect), spent); failures == nil {
			return report, err
		}
		for i, failure := range failures {
			if failure != nil {
				passed[i].Status, passed[i].Failure = Exposed, *failure
			}
		}
		report.Runs, report.Skipped = session.Runs, session.Skipped
	}
	report.Mutants = each.Map(r.mutants, func(m *trial) Result { return m.Result })
	return report, err
}

// sample keeps as many mutants as are allowed, by the seed, and counts the rest.
func (r *run) sample() (unused int) {
	if r.options.MaxMutants <= 0 || len(r.mutants) <= r.options.MaxMutants {
		return 0
	}
	kept := rand.New(rand.NewPCG(uint64(r.options.Seed), 0)).Perm(len(r.mutants))[:r.options.MaxMutants]
	slices.Sort(kept)
	unused = len(r.mutants) - len(kept)
	r.mutants = each.Map(kept, func(i int) *trial { return r.mutants[i] })
	return unused
}

func (r *run) searchTime() time.Duration { return cmp.Or(r.options.Time, stress.DefaultTime) }
