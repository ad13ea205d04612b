package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/gavel/gavel/cmd/internal/report"
	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge"
	"github.com/spf13/cobra"
)

type grader struct {
	finder
	out      *output
	options  judge.GradeOptions
	watch    bool
	lazy     bool
	feedback string
	reveal   bool
	limits   limitFlags
	marking  marking
}

func (a *app) gradeCommand() *cobra.Command {
	g := &grader{finder: a.newFinder()}
	cmd := &cobra.Command{
		Use:   "grade [PROBLEM [PATH...]]",
		Short: "Grade submissions",
		Long: `Grade submissions on a problem's cases.

PATH is a source file, or a folder or zip with one submission per entry. The
default is submissions/<slug>/, where a folder such as wrong_answer/ says what
verdict its submissions should get. All others should get AC.

In the grid each case has a mark: "." passed, "-" was not run, and a letter is
the first of WA, TLE, MLE, OLE, RE or JE.`,
		Example: `  gavel grade
  gavel grade sum attempt.py --watch
  gavel grade sum class.zip -o grades.csv --feedback feedback
  gavel grade sum class.zip --roster roster.csv --gradebook marks.csv --feedback feedback.zip`,
		ValidArgsFunction: a.completeProblem,
		RunE: func(cmd *cobra.Command, args []string) error {
			g.takeArgs(cmd, args)
			return g.run(cmd.Context())
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	g.readingFlags(cmd)
	flags.StringVar(&g.options.Case, "case", "", "run only the cases whose names match `GLOB`")
	flags.StringVar(&g.options.Group, "group", "", "run and score only the group called `NAME`")
	flags.StringVar(&g.options.Part, "part", "", "grade only the part of a puzzle called `NAME`")
	flags.StringArrayVar(&g.options.InputAs, "input-as", nil, "also give programs their input as a file `NAME`")
	flags.BoolVar(&g.options.InputArg, "input-arg", false, "also give programs the path of their input as their first argument")
	g.limits.add(cmd, "allow")
	flags.BoolVar(&g.options.FailFast, "fail-fast", false, "stop a submission at its first failure")
	flags.BoolVar(&g.lazy, "lazy", false, "skip the cases that can no longer change a verdict or a score")
	flags.IntVar(&g.options.MaxTimeouts, "max-timeouts", 0, "give up on a submission after `N` time-outs in a row")
	flags.BoolVar(&g.options.NoCache, "no-cache", false, "run every case again; builds stay cached")
	flags.BoolVar(&g.watch, "watch", false, "keep running, and grade what changes on each save")
	flags.BoolVarP(&g.options.Verbose, "verbose", "v", false, "show every case, and interactions' transcripts")
	g.out = a.outputFlags(cmd, "text", "json", "csv", "junit", "html", "gradescope")
	flags.StringVar(&g.feedback, "feedback", "", "write a file for each submitter into `DIR`, or into a .zip")
	flags.BoolVar(&g.reveal, "reveal", false, "show failed hidden cases in the feedback")
	g.marking.addFlags(cmd)
	a.judgeFlags(cmd)
	return cmd
}

func (g *grader) run(ctx context.Context) error {
	began := time.Now()
	if g.reveal && g.feedback == "" && g.out.onStdout != "gradescope" && g.out.inFile != "gradescope" {
		return usagef("add --feedback DIR", "--reveal changes only the feedback")
	}
	if err := g.checkArgs(); err != nil {
		return err
	}
	if err := g.checkMarking(); err != nil {
		return err
	}
	if err := g.checkStopping(); err != nil {
		return err
	}
	if g.watch {
		return g.watchAndGrade(ctx)
	}
	problems, err := loadProblems(g.problem)
	if err != nil {
		return g.explainLoad(err)
	}
	jobs, empty, err := g.collect(problems)
	if err != nil {
		return err
	}
	if err := g.protect(problems, jobs); err != nil {
		return err
	}
	for _, slug := range empty {
		g.warnf("%s has no submissions", slug)
	}
	j, err := g.open(dirsOf(problems))
	if err != nil {
		return err
	}
	defer j.Close()
	if err := g.applyLimits(ctx, j, jobs, map[*judge.Problem]*judge.Problem{}); err != nil {
		return err
	}
	r, err := g.grade(ctx, j, jobs, began)
	if err != nil {
		return err
	}
	if err := g.publish(ctx, j, jobs, r); err != nil {
		return err
	}
	return errorOfResults(report.Count(r.Results), len(g.paths) > 0)
}

func (g *grader) checkStopping() error {
	if g.options.MaxTimeouts < 0 {
		return usagef("0 never gives up", "--max-timeouts %d: must not be negative", g.options.MaxTimeouts)
	}
	switch {
	case !g.lazy:
	case g.marking.wanted() || g.feedback != "" || g.out.format.value == "gradescope":
		// A student needs a score, even where that is only the share of the cases passed.
		g.options.Until = judge.UntilScore
	default:
		g.options.Until = judge.UntilSettled
	}
	return nil
}

// open makes the feedback folder and opens a judge that hides the problems'
// folders and the submissions'.
func (g *grader) open(hide []string) (*judge.Judge, error) {
	if g.feedback != "" {
		prepare := makeWritableDir
		if g.feedbackIsZip() {
			prepare = checkWritable
		}
		if err := prepare(g.feedback); err != nil {
			return nil, usagef("", "--feedback %s: %v", g.feedback, cause(err))
		}
	}
	hide = append(hide, each.Filter(append([]string{g.feedback}, g.paths...), files.IsDir)...)
	return g.openJudge(hide...)
}

func (g *grader) feedbackIsZip() bool {
	return isZip(g.feedback) && !files.IsDir(g.feedback)
}

func makeWritableDir(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	probe, err := os.CreateTemp(dir, ".gavel")
	if err != nil {
		return err
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// grade grades the jobs, showing progress, and text if that goes to stdout.
func (g *grader) grade(ctx context.Context, j *judge.Judge, jobs []job, began time.Time) (*report.Report, error) {
	r := g.newReport(j, jobs)
	stream := report.NewStream(g.out.stream(), r, report.TextOptions{Style: g.style, Verbose: g.options.Verbose})
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// If stdout is the only output, grading stops when it is closed.
	onlyStdout := g.out.inFile == "" && g.feedback == "" && g.marking.gradebook == ""
	options := g.options
	options.OnEvent = func(e judge.Event) {
		g.screen.Change(func() { stream.Event(e) })
		if onlyStdout && stream.Err() != nil {
			cancel()
		}
	}
	g.screen.Show(stream.View)
	results, err := j.Grade(ctx, each.Map(jobs, func(job job) judge.Job { return job.Job }), options)
	g.screen.Hide()
	if err != nil && stream.Err() != nil {
		return nil, stream.Err()
	} else if err != nil {
		return nil, err
	}
	r.Results, r.Elapsed = results, time.Since(began)
	if err := g.marking.mark(r, g.options.Part); err != nil {
		return nil, err
	}
	if err := stream.End(r); err != nil && onlyStdout {
		return nil, err
	}
	return r, nil
}

// publish writes whatever grade has not shown already.
func (g *grader) publish(ctx context.Context, j *judge.Judge, jobs []job, r *report.Report) (err error) {
	if g.feedback != "" || g.out.format.value == "gradescope" {
		for i, p := range problemsOf(jobs) {
			if r.Problems[i].Samples, err = j.Samples(ctx, p); err != nil {
				return err
			}
		}
	}
	err = errors.Join(g.out.writeFile(g.renderer(r, report.CSVFile)), g.marking.writeGradebook(r), g.writeFeedback(r),
		g.out.writeStdout(g.renderer(r, report.CSV)))
	if g.out.onStdout != "text" {
		report.WriteUnmatched(g.stderr, g.styleOf(os.Stderr), r)
	}
	if g.out.onStdout == "" {
		report.WriteSummary(g.stderr, g.styleOf(os.Stderr), r)
	}
	return err
}

func (g *grader) renderer(r *report.Report, csv func(io.Writer, *report.Report) error) render {
	return func(w io.Writer, format string, s report.Style) error {
		switch format {
		case "json":
			return report.JSON(w, r)
		case "csv":
			return csv(w, r)
		case "junit":
			return report.JUnit(w, r)
		case "html":
			return report.HTML(w, r)
		case "gradescope":
			return report.Gradescope(w, r)
		}
		return report.Text(w, r, report.TextOptions{Style: func() report.Style { return s }, Verbose: g.options.Verbose})
	}
}

func (g *grader) writeFeedback(r *report.Report) error {
	switch {
	case g.feedback == "":
		return nil
	case g.feedbackIsZip():
		return replaceFile(g.feedback, func(w io.Writer) error {
			omitted, err := report.FeedbackZip(w, r)
			if len(omitted) > 0 {
				g.warnf("%s has nothing for %s: the course system could not tell whose it is", g.feedback, human.List(omitted, "and"))
			}
			return err
		})
	}
	if err := report.Feedback(g.feedback, r); err != nil {
		return fmt.Errorf("cannot write feedback: %w", err)
	}
	return nil
}
