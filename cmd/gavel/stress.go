package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gavel/gavel/cmd/internal/report"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge"
	"github.com/spf13/cobra"
)

type stresser struct {
	*app
	out     *output
	options judge.StressOptions
	verbose bool
}

func (a *app) stressCommand() *cobra.Command {
	s := &stresser{app: a}
	cmd := &cobra.Command{
		Use:   "stress PROBLEM PATH",
		Short: "Find the smallest input on which a submission fails",
		Long: `Run a submission and the reference on inputs that start tiny and grow, until the
submission fails on one. Then shrink that input, and show it with the expected
and the actual answer. The inputs come from the problem's parameters, or from
its generator. PATH is a source file, or a folder that holds one submission.`,
		Example:           "  gavel stress sum attempt.py\n  gavel stress sum attempt.py --time 1m --save \"negative numbers\"",
		Args:              needs("PROBLEM", "PATH"),
		ValidArgsFunction: a.completeProblem,
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("save") && s.options.Save == "" {
				return usagef(`--save "a name"`, "--save needs the name of the new case")
			}
			return s.run(cmd.Context(), args[0], args[1])
		},
	}
	flags := cmd.Flags()
	flags.Int64Var(&s.options.Seed, "seed", 1, "draw the inputs from seed `N`")
	flags.Var((*timeLimit)(&s.options.Time), "time", "search for `TIME` (default 10s, without --runs)")
	flags.IntVar(&s.options.Runs, "runs", 0, "search through at most `N` inputs")
	flags.Int64Var(&s.options.MaxSize, "max-size", 0, "keep lengths, or a generator's {size}, to about `N`")
	flags.StringVar(&s.options.Save, "save", "", "append what is found to problem.toml as case `NAME`")
	flags.StringVar(&s.options.Part, "part", "", "check only the part called `NAME`")
	flags.StringArrayVar(&s.options.InputAs, "input-as", nil, "also put the input in a file called `NAME`")
	flags.BoolVar(&s.options.InputArg, "input-arg", false, "also give programs the path of their input as their first argument")
	flags.BoolVarP(&s.verbose, "verbose", "v", false, "show the transcript of an interaction")
	s.out = a.outputFlags(cmd, "text", "json")
	a.judgeFlags(cmd)
	return cmd
}

func (s *stresser) run(ctx context.Context, name, path string) error {
	if s.options.Runs < 0 || s.options.MaxSize < 0 {
		return usagef("", "--runs and --max-size cannot be negative")
	}
	job, err := s.oneJob("stress", name, path)
	if err != nil {
		return err
	}
	if err := s.out.protect(inputsOf([]string{name}, job.Problem).with(path)); err != nil {
		return err
	}
	j, err := s.openJudge(job.Problem.Dir())
	if err != nil {
		return err
	}
	defer j.Close()
	s.screen.Status(job.Problem.Slug + ": building")
	s.options.OnProgress = s.showProgress(job.Problem.Slug)
	found, err := j.Stress(ctx, job, s.options)
	if err != nil && !found.Found {
		return err
	}
	r := &report.Stress{Format: report.JSONFormat, Seed: s.options.Seed, Stressed: found, Job: job, Verbose: s.verbose}
	err = errors.Join(err, s.out.write(r, r.WriteText))
	if err == nil && found.Found {
		return errFound
	}
	return err
}

// oneJob reads a command's PROBLEM, and its PATH as one submission.
func (a *app) oneJob(command, name, path string) (judge.Job, error) {
	if err := (&finder{app: a, command: command, problem: []string{name}, paths: []string{path}}).checkArgs(); err != nil {
		return judge.Job{}, err
	}
	p, err := loadProblem(name)
	if err != nil {
		return judge.Job{}, err
	}
	submissions, err := judge.Collect(p, []string{path}, judge.CollectOptions{Workspace: workspace, One: true})
	if err != nil {
		return judge.Job{}, err
	}
	return judge.Job{Problem: p, Submission: submissions[0]}, nil
}

func (s *stresser) showProgress(slug string) func(judge.StressProgress) {
	var shown time.Time
	return func(p judge.StressProgress) {
		if time.Since(shown) < 50*time.Millisecond && p.Verdict == "" {
			return
		}
		shown = time.Now()
		if p.Verdict == "" {
			s.screen.Status(fmt.Sprintf("%s: %s, no failure yet", slug, human.Count(p.Runs, "run")))
		} else {
			s.screen.Status(fmt.Sprintf("%s: %s at run %d, shrinking: %s", slug, p.Verdict, p.Runs, report.Bytes(p.InputBytes)))
		}
	}
}
