package main

import (
	"context"
	"fmt"
	"io"

	"github.com/gavel/gavel/cmd/internal/report"
	"github.com/gavel/gavel/judge"
	"github.com/spf13/cobra"
)

// regenerator is one command line of regen.
type regenerator struct {
	*app
	out            *output
	check, verbose bool
}

// regenerated is a problem in regen's JSON report.
type regenerated struct {
	Problem string `json:"problem"`
	judge.Regenerated
	Error string `json:"error,omitempty"`
}

func (a *app) regenCommand() *cobra.Command {
	r := &regenerator{app: a}
	cmd := &cobra.Command{
		Use:   "regen [PROBLEM...]",
		Short: "Make the expected answers by running the reference",
		Long: `Run the reference on every case and rewrite answers.toml, showing the old and
the new answer of each change. If the reference fails, or disagrees with an
expect, the old answers stay as they are.`,
		Example:           "  gavel regen sum\n  gavel regen --check",
		ValidArgsFunction: a.completeProblems,
		RunE:              func(cmd *cobra.Command, args []string) error { return r.run(cmd.Context(), args) },
	}
	cmd.Flags().BoolVar(&r.check, "check", false, "write nothing, and exit 1 on a difference")
	cmd.Flags().BoolVarP(&r.verbose, "verbose", "v", false, "show every new answer, however many there are")
	r.out = a.outputFlags(cmd, "text", "json")
	a.judgeFlags(cmd)
	return cmd
}

func (r *regenerator) run(ctx context.Context, args []string) error {
	if err := r.out.check(); err != nil {
		return err
	}
	problems, err := loadProblems(args)
	if err != nil {
		return err
	}
	j, err := r.openJudge(dirsOf(problems)...)
	if err != nil {
		return err
	}
	defer j.Close()
	var all []regenerated
	code := exitOK
	for _, p := range problems {
		found, err := r.regen(ctx, j, p, r.check)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		one := regenerated{Problem: p.Slug, Regenerated: found}
		one.Changes, one.Conflicts = orEmpty(one.Changes), orEmpty(one.Conflicts)
		switch {
		case err != nil:
			one.Error, code = err.Error(), max(code, r.complain(err))
		case len(found.Conflicts) > 0, r.check && found.Differs:
			code = max(code, errFound)
		}
		if r.out.onStdout == "text" { // at once, since a later problem may never end
			r.writeText(r.stdout, r.style(), one)
		}
		all = append(all, one)
	}
	if err := r.publish(all); err != nil {
		return err
	}
	return code
}

// regen runs Regen with a line of progress.
func (a *app) regen(ctx context.Context, j *judge.Judge, p *judge.Problem, check bool) (judge.Regenerated, error) {
	defer a.screen.Hide()
	a.screen.Status(p.Slug + ": building the reference")
	return j.Regen(ctx, p, judge.RegenOptions{Check: check, OnProgress: func(done, total int) {
		a.screen.Status(fmt.Sprintf("%s: %d/%d answers", p.Slug, done, total))
	}})
}

func (r *regenerator) publish(all []regenerated) error {
	render := func(w io.Writer, format string, s report.Style) error {
		if format == "json" {
			return writeJSON(w, struct {
				Format   int           `json:"format"`
				Problems []regenerated `json:"problems"`
			}{report.JSONFormat, all})
		}
		for _, one := range all {
			r.writeText(w, s, one)
		}
		return nil
	}
	if r.out.onStdout == "text" {
		return r.out.writeFile(render)
	}
	return r.out.write(render)
}

func (r *regenerator) writeText(w io.Writer, s report.Style, one regenerated) {
	if one.Error == "" {
		report.WriteRegenerated(w, s, one.Problem, one.Regenerated, report.RegenOptions{Check: r.check, Verbose: r.verbose})
	}
}

// orEmpty makes a list [] in JSON, where nil would be null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
