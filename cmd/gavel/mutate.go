package main

import (
	"context"

	"github.com/gavel/gavel/cmd/internal/report"
	"github.com/gavel/gavel/judge"
	"github.com/spf13/cobra"
)

type mutator struct {
	finder
	out           *output
	search        judge.StressOptions
	maxMutants    int
	save, verbose bool
}

func (a *app) mutateCommand() *cobra.Command {
	m := &mutator{finder: a.newFinder()}
	cmd := &cobra.Command{
		Use:   "mutate PROBLEM [PATH...]",
		Short: "Find the faults that a problem's cases let through",
		Long: `Plant one small fault at a time in the reference, or in the accepted solutions
at the PATHs, and grade each such mutant. For those that pass every case, search
for an input that exposes them, as stress does. The exit code is 1 if there is
one: the cases have a hole, which --save closes.`,
		Example: "  gavel mutate sum\n  gavel mutate sum submissions/sum/accepted --time 1m --save",
		Args: func(cmd *cobra.Command, args []string) error {
			return needs("PROBLEM")(cmd, args[:min(len(args), 1)])
		},
		ValidArgsFunction: a.completeProblem,
		RunE: func(cmd *cobra.Command, args []string) error {
			m.takeArgs(cmd, args)
			return m.run(cmd.Context())
		},
	}
	flags := cmd.Flags()
	searchFlags(cmd, &m.search)
	flags.BoolVar(&m.save, "save", false, "append the fewest inputs that close the holes as cases")
	flags.IntVar(&m.maxMutants, "mutants", 1000, "try at most `N` mutants, or all with 0")
	flags.BoolVar(&m.reading.One, "one", false, "take each PATH as one multi-file solution")
	flags.BoolVarP(&m.verbose, "verbose", "v", false, "list every mutant that survived, and show transcripts")
	m.out = a.outputFlags(cmd, "text", "json")
	a.judgeFlags(cmd)
	return cmd
}

func (m *mutator) run(ctx context.Context) error {
	if m.maxMutants < 0 {
		return usagef("0 tries all", "--mutants cannot be negative")
	}
	p, err := m.load(m.search, m.out)
	if err != nil {
		return err
	}
	var solutions []judge.Submission
	for _, path := range m.paths {
		found, _, err := judge.CollectAny(p, path, m.reading)
		if solutions = append(solutions, found...); err != nil {
			return err
		}
	}
	j, err := m.openJudgeFor(p)
	if err != nil {
		return err
	}
	defer j.Close()
	m.screen.Status(p.Slug + ": building")
	options := judge.MutateOptions{
		Seed: m.search.Seed, Time: m.search.Time, Runs: m.search.Runs, MaxSize: m.search.MaxSize, Group: m.search.Group, Generator: m.search.Generator,
		MaxMutants: m.maxMutants, OnProgress: report.ShowSearch(m.screen, "mutant"),
	}
	if m.save {
		options.Save = "mutants"
	}
	found, err := j.Mutate(ctx, p, solutions, options)
	r := &report.Mutate{Format: report.JSONFormat, Seed: options.Seed, Mutated: found, Problem: p, Verbose: m.verbose}
	return m.out.conclude(found.Found, err, r, r.WriteText)
}
