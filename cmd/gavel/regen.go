package main

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/gavel/gavel/cmd/internal/report"
	"github.com/gavel/gavel/judge"
	"github.com/spf13/cobra"
)

type regenerated struct {
	Problem string `json:"problem"`
	judge.Regenerated
	Error string `json:"error,omitempty"`
}

func (a *app) regenCommand() *cobra.Command {
	var options report.RegenOptions
	cmd := &cobra.Command{
		Use:   "regen [PROBLEM...]",
		Short: "Make the expected answers by running the reference",
		Long: `Run the reference on every case and rewrite answers.toml, showing the old and
the new answer of each change. If the reference fails, or disagrees with an
expect, the old answers stay as they are.`,
		Example:           "  gavel regen sum\n  gavel regen --check",
		ValidArgsFunction: a.completeProblems,
	}
	cmd.Flags().BoolVar(&options.Check, "check", false, "write nothing, and exit 1 on a difference")
	cmd.Flags().BoolVarP(&options.Verbose, "verbose", "v", false, "show every new answer, however many there are")
	out := a.outputFlags(cmd, "text", "json")
	a.judgeFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return a.regenAll(cmd.Context(), args, out, options) }
	return cmd
}

func (a *app) regenAll(ctx context.Context, args []string, out *output, options report.RegenOptions) error {
	problems, err := loadProblems(args)
	if err != nil {
		return err
	}
	if err := out.protect(inputsOf(args, problems...)); err != nil {
		return err
	}
	all := struct {
		Format   int           `json:"format"`
		Problems []regenerated `json:"problems"`
	}{Format: report.JSONFormat}
	writeText := func(w io.Writer, s report.Style, one regenerated) {
		if one.Error == "" {
			report.WriteRegenerated(w, s, one.Problem, one.Regenerated, options)
		}
	}
	code, err := a.eachProblem(ctx, problems, func(j *judge.Judge, p *judge.Problem) error {
		found, err := a.regen(ctx, j, p, options.Check)
		if err != nil && ctx.Err() != nil {
			return err
		}
		one := regenerated{Problem: p.Slug, Regenerated: found}
		switch {
		case err != nil:
			one.Error = err.Error()
		case len(found.Conflicts) > 0, options.Check && found.Differs:
			err = errFound
		}
		writeText(out.stream(), a.style(), one) // at once, since a later problem may never end
		all.Problems = append(all.Problems, one)
		return err
	})
	// After an interrupt, the answers that were written must still be reported.
	if err != nil && all.Problems == nil {
		return err
	}
	return cmp.Or[error](out.write(all, func(w io.Writer, s report.Style) {
		for _, one := range all.Problems {
			writeText(w, s, one)
		}
	}), err, code)
}

// regen runs Regen with a line of progress.
func (a *app) regen(ctx context.Context, j *judge.Judge, p *judge.Problem, check bool) (judge.Regenerated, error) {
	defer a.screen.Hide()
	a.screen.Status(p.Slug + ": building the reference")
	return j.Regen(ctx, p, judge.RegenOptions{Check: check, OnProgress: func(done, total int) {
		a.screen.Status(fmt.Sprintf("%s: %d/%d answers", p.Slug, done, total))
	}})
}
