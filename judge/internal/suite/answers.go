package suite

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/check"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
)

// Answers gives each case the author's answer or the stored one. Its error names the
// cases that have neither, or a stored one for another input.
func (p *Preparer) Answers(ctx context.Context, cases []*Case) (err error) {
	var missing, stale []string
	generated := ""
	for _, c := range cases {
		switch stored := c.Spec.Stored; {
		case c.Spec.Expect != nil:
			c.Answer, err = p.ReadAnswer(ctx, c.Spec.Expect)
		case p.Problem.Task.NoAnswer:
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
	return errors.Join(regenFault(p.Problem, "no answer for %s", missing), regenFault(p.Problem, "stale answer for %s: the input has changed"+generated, stale))
}

func (p *Preparer) ReadAnswer(ctx context.Context, source *spec.Answer) (read runner.Answer, err error) {
	for _, part := range source.Parts {
		read.Parts = append(read.Parts, check.PartAnswer{Text: part})
	}
	if source.File == "" {
		read.Text = blob.Of([]byte(source.Text))
	} else {
		read.Text, err = p.Store.File(ctx, source.File, blob.Raw)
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
	err = r.Solve(ctx, slots, ref, c.Case, func(given runner.Answer) (err error) {
		solved.Parts = given.Parts
		solved.Text, err = p.Store.Snapshot(ctx, given.Text, blob.Raw)
		return err
	})
	if failed, ok := errors.AsType[*runner.NoAnswer](err); ok {
		err = p.Problem.CaseFault(c.Name, failed.Reason, "mend the reference, or the input if that is what is wrong")
	} else if runner.IsCheckerFailure(err) {
		err = p.Problem.CaseFault(c.Name, err.Error(), "mend the interactor, or the input if that is what is wrong")
	}
	return solved, err
}
