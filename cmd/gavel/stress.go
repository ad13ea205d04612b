package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/cmd/internal/report"
	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/internal/words"
	"github.com/gavel/gavel/judge"
	"github.com/spf13/cobra"
)

type stresser struct {
	finder
	out     *output
	options judge.StressOptions
	verbose bool
}

func (a *app) stressCommand() *cobra.Command {
	s := &stresser{finder: a.newFinder()}
	cmd := &cobra.Command{
		Use:   "stress PROBLEM PATH",
		Short: "Find the smallest input on which a submission fails",
		Long: `Run a submission and the reference on inputs that start tiny and grow, until the
submission fails on one. Then shrink that input, and show it with the expected
and the actual answer. The inputs come from the problem's generator, from its
parameters, or from changes to its cases that its validators accept.

PATH is a source file, a folder that holds one submission, or a folder or zip
that holds a class. Of a class, stress tries all that the cases accept, and
shows the fewest inputs that expose the wrong ones.`,
		Example:           "  gavel stress sum attempt.py\n  gavel stress sum attempt.py --time 1m --save \"negative numbers\"\n  gavel stress sum class.zip --save",
		Args:              needs("PROBLEM", "PATH"),
		ValidArgsFunction: a.completeProblem,
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("save") && s.options.Save == "" {
				return usagef(`--save "a name"`, "--save needs the name of the new case")
			}
			s.takeArgs(cmd, args)
			return s.run(cmd.Context())
		},
	}
	flags := cmd.Flags()
	searchFlags(cmd, &s.options)
	flags.StringVar(&s.options.Save, "save", "", "append what is found as case `NAME`, or as \"stress\"")
	flags.StringVar(&s.options.Part, "part", "", "check only the part called `NAME`")
	flags.StringArrayVar(&s.options.InputAs, "input-as", nil, "also put the input in a file called `NAME`")
	flags.BoolVar(&s.options.InputArg, "input-arg", false, "also give programs the path of their input as their first argument")
	flags.BoolVarP(&s.verbose, "verbose", "v", false, "show transcripts, and every name in a class")
	s.readingFlags(cmd)
	s.out = a.outputFlags(cmd, "text", "json")
	a.judgeFlags(cmd)
	return cmd
}

// searchFlags adds those that stress and mutate share.
func searchFlags(cmd *cobra.Command, options *judge.StressOptions) {
	flags := cmd.Flags()
	flags.Int64Var(&options.Seed, "seed", 1, "draw the inputs from seed `N`")
	flags.Var((*timeLimit)(&options.Time), "time", "search for `TIME` (default 10s, without --runs)")
	flags.IntVar(&options.Runs, "runs", 0, "search through at most `N` inputs")
	flags.Int64Var(&options.MaxSize, "max-size", 0, "keep lengths, or a generator's {size}, to about `N`")
	flags.StringVar(&options.Group, "group", "", "keep to the cases and limits of group `NAME`")
	flags.StringVar(&options.Generator, "generator", "", "make the inputs with `\"FILE {seed} {size}\"`")
}

// nameBareSave gives stress's --save a name where none follows. The flag cannot have a
// default of its own, or it would not take the next word.
func nameBareSave(root *cobra.Command, args []string) []string {
	cmd, _, _ := root.Find(args)
	at := slices.Index(args, "--save")
	if at < 0 || cmd == nil || cmd.Name() != "stress" {
		return args
	}
	if at+1 < len(args) {
		next, _, _ := strings.Cut(args[at+1], "=")
		isFlag := strings.HasPrefix(next, "--") && cmd.Flag(next[2:]) != nil || len(next) > 1 && next[0] == '-' && cmd.Flags().ShorthandLookup(next[1:2]) != nil && (len(next) == 2 || next[1] == 'j')
		if !isFlag {
			return args
		}
	}
	return slices.Insert(slices.Clone(args), at+1, "stress")
}

// load checks the arguments of a search, and reads its problem.
func (f *finder) load(options judge.StressOptions, out *output) (*judge.Problem, error) {
	if options.Runs < 0 || options.MaxSize < 0 {
		return nil, usagef("", "--runs and --max-size cannot be negative")
	}
	if err := f.checkArgs(); err != nil {
		return nil, err
	}
	p, err := loadProblem(f.problem[0])
	if err != nil {
		return nil, err
	}
	in := inputsOf(f.problem, p).with(f.paths...)
	if generator, err := words.Split(options.Generator); err == nil && len(generator) > 0 {
		in = in.with(generator[0])
	}
	return p, out.protect(in)
}

// openJudgeFor hides the problem and the submissions' folders from programs.
func (f *finder) openJudgeFor(p *judge.Problem) (*judge.Judge, error) {
	return f.openJudge(append(each.Filter(f.paths, files.IsDir), p.Dir())...)
}

func (s *stresser) run(ctx context.Context) error {
	p, err := s.load(s.options, s.out)
	if err != nil {
		return err
	}
	submissions, isOne, err := judge.CollectAny(p, s.paths[0], s.reading)
	if err != nil {
		return err
	}
	j, err := s.openJudgeFor(p)
	if err != nil {
		return err
	}
	defer j.Close()
	s.screen.Status(p.Slug + ": building")
	if !isOne {
		s.options.OnProgress = report.ShowSearch(s.screen, "submission")
		found, err := j.StressAll(ctx, p, submissions, s.options)
		r := &report.StressAll{Format: report.JSONFormat, Seed: s.options.Seed, StressedAll: found, Problem: p, Verbose: s.verbose}
		return s.out.conclude(found.Found, err, r, r.WriteText)
	}
	job := judge.Job{Problem: p, Submission: submissions[0]}
	s.options.OnProgress = s.showProgress(p.Slug)
	found, err := j.Stress(ctx, job, s.options)
	r := &report.Stress{Format: report.JSONFormat, Seed: s.options.Seed, Stressed: found, Job: job, Verbose: s.verbose}
	return s.out.conclude(found.Found, err, r, r.WriteText)
}

// conclude writes the report of a search, also where it found something and then failed to save it.
func (o *output) conclude(found bool, err error, asJSON any, asText func(io.Writer, report.Style)) error {
	if err != nil && !found {
		return err
	}
	if err = errors.Join(err, o.write(asJSON, asText)); err == nil && found {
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
