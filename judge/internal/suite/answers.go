package suite

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/check"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
)

// Answers gives each case the author's answer, or else the stored one, or where none are
// stored the reference's. Its error names the cases that have none, or one for another input.
func (p *Preparer) Answers(ctx context.Context, cases []*Case) (err error) {
	var missing, stale []string
	var unsolved []*Case
	generated := ""
	for _, c := range cases {
		switch stored := c.Spec.Stored; {
		case c.Spec.Expect != nil:
			c.Answer, err = p.ReadAnswer(ctx, c.Spec.Expect)
		case p.Problem.Task.NoAnswer:
		case p.Problem.Store == nil && p.Problem.Reference != nil:
			unsolved = append(unsolved, c)
		case stored == nil && p.Problem.StoredFault != nil:
			err = p.Problem.StoredFault
		case stored == nil:
			missing = append(missing, c.Name)
		case stored.InputHash != c.InputHash():
			if stale = append(stale, c.Name); c.Spec.Input.Generate != nil {
				generated = ", or a generator prints another each time"
			}
		default:
			c.Answer, err = p.ReadAnswer(ctx, stored)
		}
		if err != nil {
			return err
		}
	}
	if unsolved != nil {
		return p.solveAll(ctx, unsolved)
	}
	return errors.Join(regenFault(p.Problem, "no answer for %s", missing), regenFault(p.Problem, "stale answer for %s: the input has changed"+generated, stale))
}

// solveAll runs the reference on the cases whose answers are not in the cache.
func (p *Preparer) solveAll(ctx context.Context, cases []*Case) error {
	ref, err := p.Reference(ctx)
	if err != nil {
		return err
	}
	// Neither the checkers nor the time limit change an answer.
	task := p.Problem.Task
	task.Checkers = nil
	r, err := p.newRunner(ctx, runner.Setup{Task: task})
	if err != nil {
		return err
	}
	solver := cache.NewKey(ReferenceRole, ref.Program, r.Key(ref.Solution.WithTime(0)))
	return p.Each(ctx, len(cases), func(ctx context.Context, slots *runner.Slots, i int) (err error) {
		c := cases[i]
		c.Answer.Text, err = p.made(ctx, cache.NewKey(solver, c.InputHash()), blob.Raw, func(keep func(blob.Blob) error) error {
			return p.solve(ctx, slots, r, ref, c, func(given runner.Answer) error { return keep(given.Text) })
		})
		return err
	})
}

func (p *Preparer) ReadAnswer(ctx context.Context, source *spec.Answer) (read runner.Answer, err error) {
	for _, part := range source.Parts {
		read.Parts = append(read.Parts, check.PartAnswer{Text: part})
	}
	if source.File == "" {
		read.Text = blob.Of([]byte(source.Text))
	} else {
		read.Text, err = p.Store.File(ctx, source.File, blob.Form(!source.IsText))
	}
	if errors.Is(err, blob.ErrNotText) {
		err = &spec.Fault{Where: source.File, What: "the answer " + err.Error(), Hint: "save it as UTF-8"}
	}
	return read, err
}

func regenFault(p *spec.Problem, format string, names []string) error {
	if len(names) == 0 {
		return nil
	}
	const shown = 5
	quoted := each.Map(names[:min(shown, len(names))], func(name string) string { return fmt.Sprintf("case %q", name) })
	list := strings.Join(quoted, ", ")
	if len(names) > shown {
		list += fmt.Sprintf(" and %d more", len(names)-shown)
	}
	what, regen := fmt.Sprintf(format, list), "run "+p.Command("regen")
	if p.Reference == nil {
		return &spec.Fault{Where: p.File, What: what, Hint: `give each an expect, or name a solution with reference = "FILE" and ` + regen}
	}
	return &spec.Fault{Where: filepath.Join(filepath.Dir(p.File), "answers.toml"), What: what, Hint: regen}
}

// Solve returns the reference's answer. That the reference or the interactor failed
// is a mistake in the problem.
func (p *Preparer) Solve(ctx context.Context, slots *runner.Slots, r *runner.Runner, ref *runner.Reference, c *Case) (solved runner.Answer, err error) {
	err = p.solve(ctx, slots, r, ref, c, func(given runner.Answer) (err error) {
		solved.Parts = given.Parts
		solved.Text, err = p.Store.Snapshot(ctx, given.Text, blob.Raw)
		return err
	})
	return solved, err
}

func (p *Preparer) solve(ctx context.Context, slots *runner.Slots, r *runner.Runner, ref *runner.Reference, c *Case, use func(runner.Answer) error) error {
	err := r.Solve(ctx, slots, ref, c.Case, use)
	if failed, ok := errors.AsType[*runner.NoAnswer](err); ok {
		err = p.Problem.CaseFault(c.Name, failed.Reason, "mend the reference, or the input if that is what is wrong")
	} else if runner.IsCheckerFailure(err) {
		err = p.Problem.CaseFault(c.Name, err.Error(), "mend the interactor, or the input if that is what is wrong")
	}
	return err
}
