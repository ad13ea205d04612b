package mutate

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/lex"
	"github.com/gavel/gavel/judge/internal/admit"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/mutate/mutant"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/stress"
	"github.com/gavel/gavel/judge/internal/suite"
	"github.com/gavel/gavel/judge/internal/text"
)

// original is a solution that passes the cases.
type original struct {
	stress.Suspect
	problem *spec.Problem
	// folder comes before the names of its files, where it has several.
	folder string
	digest string
	// cases are in the order that mutants get them, the smallest first.
	cases []timedCase
}

type timedCase struct {
	*suite.Case
	// took is the original's CPU time.
	took time.Duration
}

// originals returns the solutions that the cases accept, or the reference where none is given.
func (r *run) originals(ctx context.Context, preparer *suite.Preparer, solutions []spec.Submission) (all []*original, _ error) {
	if len(solutions) == 0 {
		o, err := r.reference(ctx, preparer)
		return []*original{o}, err
	}
	var faults []*spec.Fault
	for _, submission := range solutions {
		o := &original{Suspect: stress.Suspect{Name: submission.Name}, folder: submission.Name}
		var err error
		if o.Solution, err = admit.Solution(ctx, r.env, r.suite.Problem, submission, ""); err == nil {
			err = r.env.Build(ctx, o.Solution)
		}
		fault := &spec.Fault{Where: o.Name, Hint: "mutate needs a solution that the cases accept"}
		if err != nil {
			refused := admit.RefusalFor(err)
			fault.What = fmt.Sprintf("it gets %s: %s", refused.Verdict, o.Solution.OwnNames(refused.Reason))
		} else if _, fault.What, err = r.timeCases(ctx, o); err != nil {
			return nil, err
		}
		if faults = append(faults, fault); fault.What == "" {
			all = append(all, o)
		}
	}
	if len(all) == 0 {
		return nil, cmp.Or[error](ctx.Err(), faults[0])
	}
	for _, fault := range faults {
		if what, _, _ := strings.Cut(fault.What, "\n"); what != "" {
			r.env.Warn("%s is not mutated: %s", fault.Where, what)
		}
	}
	return all, nil
}

// reference has the problem's limits, unless it is too slow or too large for them.
func (r *run) reference(ctx context.Context, preparer *suite.Preparer) (*original, error) {
	p := r.suite.Problem
	ref, err := preparer.Solver(ctx)
	if fault, ok := errors.AsType[*spec.Fault](err); ok && p.Reference == nil {
		return nil, &spec.Fault{Where: fault.Where, What: fault.What, Hint: "name a right solution to mutate, after the problem"}
	} else if err != nil {
		return nil, err
	}
	o := &original{Suspect: stress.Suspect{Name: ref.Program.Name, Solution: r.env.NewSolution(ref.Program.Request, p.Limits)}, folder: ref.Program.Name}
	if p.Reference != nil {
		o.Name, o.folder = filepath.Base(p.Reference.Path), ""
	}
	if err := r.env.Build(ctx, o.Solution); err != nil {
		return nil, err
	}
	verdict, what, err := r.timeCases(ctx, o)
	if verdict == spec.TLE || verdict == spec.MLE {
		r.env.Warn("%s: %s, so it and its mutants get a reference's wider limits", o.Name, what)
		o.Solution = ref.Solution
		_, what, err = r.timeCases(ctx, o)
	}
	if what != "" {
		return nil, &spec.Fault{Where: p.File, What: o.Name + ": " + what, Hint: "mend the solution or the case; " + p.Command("verify") + " tells more"}
	}
	return o, err
}

// timeCases runs the original on every case, and describes a failure if it has any.
func (r *run) timeCases(ctx context.Context, o *original) (_ spec.Verdict, what string, _ error) {
	alike := each.Group(r.suite.Cases, func(c *suite.Case) cache.Key { return c.Key })
	o.problem, o.cases = r.suite.Problem, each.Map(alike, func(same []*suite.Case) timedCase { return timedCase{Case: same[0]} })
	slices.SortStableFunc(o.cases, func(a, b timedCase) int { return cmp.Compare(a.Input.Size, b.Input.Size) })
	outcomes := make([]runner.Outcome, len(o.cases))
	err := r.env.Pool.Each(ctx, len(o.cases), func(ctx context.Context, slots *runner.Slots, i int) (err error) {
		outcomes[i], err = r.suite.Runner.Judge(ctx, slots, o.Solution, o.cases[i].Case.Case)
		if o.cases[i].took = runner.Duration(outcomes[i].CPUMillis); outcomes[i].Verdict.Failed() {
			return errFailed
		}
		return err
	})
	if i := slices.IndexFunc(outcomes, func(o runner.Outcome) bool { return o.Verdict.Failed() }); i >= 0 {
		failed := outcomes[i].For(o.Solution, o.cases[i].Case.Case)
		return failed.Verdict, fmt.Sprintf("it gets %s on case %q: %s", failed.Verdict, o.cases[i].Name, failed.Message), nil
	}
	return spec.AC, "", err
}

var errFailed = errors.New("a case has failed")

// mutants leaves alone what the problem provides to every solution.
func (o *original) mutants(env *runner.Env) (all []*trial, err error) {
	if o.digest, err = o.Solution.Digest(); err != nil {
		return nil, err
	}
	request := o.Solution.Request
	language, _ := env.Languages.Lookup(request.Language)
	own := each.Filter(request.Files, func(f spec.File) bool { return !o.isProvided(f) })
	for i, file := range request.Files {
		if o.isProvided(file) || len(own) > 1 && !language.IsCode(file.Name) {
			continue
		}
		name := path.Join(o.folder, file.Name)
		if len(own) == 1 && path.Ext(o.Name) == path.Ext(file.Name) {
			name = o.Name
		}
		mutants, err := mutant.All(lex.For(language.ID, language.Extensions[0]), string(text.Clean(file.Data)))
		if err != nil {
			return nil, &spec.Fault{Where: name, What: err.Error(), Hint: "name another solution to mutate"}
		}
		for _, m := range mutants {
			result := Result{File: name, Kind: string(m.Kind), Was: m.Was, Now: m.Now, Line: m.Line, MoreLines: m.MoreLines}
			all = append(all, &trial{Result: result, original: o, file: i, source: m.Source})
		}
	}
	return all, nil
}

func (o *original) isProvided(file spec.File) bool {
	for _, provided := range o.problem.Admission.Provided {
		if slices.ContainsFunc(provided.Files, func(f spec.File) bool { return f.Name == file.Name && bytes.Equal(f.Data, file.Data) }) {
			return true
		}
	}
	return false
}
