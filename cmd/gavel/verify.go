package main

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/gavel/gavel/cmd/internal/report"
	"github.com/gavel/gavel/judge"
	"github.com/spf13/cobra"
)

func (a *app) verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify [PROBLEM...]",
		Short: "Check that a problem is fit to publish",
		Long: `Verify checks a problem's inputs, generators, answers, checker and time limit,
and that each of its submissions gets the verdict of its folder. It runs
everything afresh and changes no file. Errors exit with 1; advice does not.`,
		Example:           "  gavel verify\n  gavel verify sum --format json",
		ValidArgsFunction: a.completeProblems,
	}
	a.judgeFlags(cmd)
	out := a.outputFlags(cmd, "text", "json")
	var flags verifyFlags
	cmd.Flags().Var(&flags.timeLimit, "time-limit", "try this CPU `TIME` a case, such as 500ms or 3s")
	cmd.Flags().BoolVarP(&flags.verbose, "verbose", "v", false, "list every detail and every case, in full")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := out.check(); err != nil {
			return err
		}
		return a.verify(cmd.Context(), args, out, flags)
	}
	return cmd
}

type verifyFlags struct {
	timeLimit timeLimit
	verbose   bool
}

// verified is the JSON report.
type verified struct {
	Format   int                  `json:"format"`
	Sandbox  string               `json:"sandbox"`
	Problems []judge.Verification `json:"problems"`
}

// verify carries on past a problem that cannot be loaded or judged.
func (a *app) verify(ctx context.Context, args []string, out *output, flags verifyFlags) error {
	problems, err := loadProblems(args)
	if len(problems) == 0 {
		return err
	}
	code := a.complain(err)
	j, err := a.openJudge(dirsOf(problems)...)
	if err != nil {
		return err
	}
	defer j.Close()

	all := verified{Format: report.JSONFormat, Sandbox: j.Sandbox(), Problems: []judge.Verification{}}
	var sheets []verifySheet
	for _, p := range problems {
		if flags.timeLimit != 0 {
			p = p.WithTimeLimit(time.Duration(flags.timeLimit))
		}
		found, err := a.verifyProblem(ctx, j, p)
		if ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			code = max(code, a.complain(err))
			continue
		}
		if !found.Fit {
			code = max(code, errFound)
		}
		all.Problems, sheets = append(all.Problems, found), append(sheets, verifySheet{p, found, flags.verbose})
	}
	err = out.write(func(w io.Writer, format string, s report.Style) error {
		if format == "json" {
			return writeJSON(w, all)
		}
		for i, sheet := range sheets {
			if i > 0 {
				fmt.Fprintln(w)
			}
			sheet.write(w, s)
		}
		return nil
	})
	if err != nil || code == exitOK {
		return err
	}
	return code
}

func (a *app) verifyProblem(ctx context.Context, j *judge.Judge, p *judge.Problem) (judge.Verification, error) {
	submissions, err := judge.Collect(p, nil, judge.CollectOptions{Workspace: workspace})
	if err != nil {
		return judge.Verification{}, err
	}
	return j.Verify(ctx, p, judge.VerifyOptions{Submissions: submissions, OnProgress: func(check string, done, total int) {
		status := fmt.Sprintf("verifying %s: %s", p.Slug, check)
		if total > 0 {
			status += fmt.Sprintf(" %d/%d", done, total)
		}
		a.screen.Status(status)
	}})
}

// verifySheet is the text report of one problem.
type verifySheet struct {
	problem *judge.Problem
	judge.Verification
	verbose bool
}

// Without -v these keep a report to about one screen.
const (
	verifyDetails     = 5
	verifyDetailLines = 6
	// verifyPipeWidth is where lists of cases are cut when no terminal says.
	verifyPipeWidth = 120
)

func (v verifySheet) write(w io.Writer, s report.Style) {
	heading := s.Bold(report.SafeLine(v.Problem))
	if title := v.problem.Title; title != "" && title != v.Problem {
		heading += "  " + report.SafeLine(title)
	}
	fmt.Fprintf(w, "%s   %s\n", heading, s.Dim(report.Plural(len(v.problem.Cases()), "case")))
	tally := map[string]int{}
	for _, f := range v.Findings {
		tally[f.Status]++
		v.writeFinding(w, s, f)
	}
	v.writeCatches(w, s)
	advice := ""
	if tally["advice"] > 0 {
		advice = ", with advice from " + report.Plural(tally["advice"], "check")
	}
	if v.Fit {
		fmt.Fprintf(w, "%s%s\n", s.Good(report.SafeLine(v.Problem)+" is fit to publish"), advice)
	} else {
		fmt.Fprintf(w, "%s: %s failed\n", s.Bad(report.SafeLine(v.Problem)+" is not fit to publish"), report.Plural(tally["error"], "check"))
	}
}

func (v verifySheet) writeFinding(w io.Writer, s report.Style, f judge.Finding) {
	paint := map[string]func(string) string{"ok": s.Good, "advice": s.Warn, "error": s.Bad, "skipped": s.Dim}[f.Status]
	fmt.Fprintf(w, "  %s %-12s %s\n", paint(report.PadRight(f.Status, 7)), f.Check, report.SafeLine(f.Summary))
	const indent = "          "
	for _, detail := range v.firstOf(f.Details, verifyDetails) {
		for _, line := range v.firstOf(strings.Split(report.Safe(detail), "\n"), verifyDetailLines) {
			switch {
			case f.Status != "ok" || v.verbose:
				report.WriteProse(w, s, indent, line)
			case s.Width > 0:
				fmt.Fprintln(w, indent+s.Dim(report.Clip(line, s.Width-1-len(indent))))
			default:
				fmt.Fprintln(w, indent+s.Dim(line))
			}
		}
	}
	if f.Hint != "" {
		report.WriteProse(w, s, indent, "hint: "+f.Hint)
	}
}

// firstOf cuts a list short, unless that would hide only one line.
func (v verifySheet) firstOf(lines []string, n int) []string {
	if v.verbose || len(lines) <= n+1 {
		return lines
	}
	return append(lines[:n:n], fmt.Sprintf("… and %d more (-v lists them)", len(lines)-n))
}

func (v verifySheet) writeCatches(w io.Writer, s report.Style) {
	if len(v.Catches) == 0 {
		return
	}
	const label = "wrong submission"
	column := len(label)
	for _, c := range v.Catches {
		column = max(column, report.Width(report.SafeLine(c.Submission)))
	}
	width := s.Width
	if width == 0 {
		width = verifyPipeWidth
	}
	fmt.Fprintln(w, s.Dim("  "+report.PadRight(label, column)+"       caught by"))
	for _, c := range v.Catches {
		row := fmt.Sprintf("  %s  %-3s  ", report.PadRight(report.SafeLine(c.Submission), column), c.Verdict)
		fmt.Fprintln(w, row+v.catchers(s, c.Cases, width-report.Width(row)))
	}
}

// catchers names as many of the cases as there is room for, and counts the rest.
func (v verifySheet) catchers(s report.Style, cases []string, room int) string {
	if len(cases) == 0 {
		return s.Bad("no case")
	}
	join := func(n int) string { return report.SafeLine(strings.Join(cases[:n], " · ")) }
	if v.verbose {
		return join(len(cases))
	}
	room -= len(fmt.Sprintf(" +%d", len(cases)))
	shown := 1
	for shown < len(cases) && report.Width(join(shown+1)) <= room {
		shown++
	}
	list := report.Clip(join(shown), max(room, 12))
	if shown < len(cases) {
		list += s.Dim(fmt.Sprintf(" +%d", len(cases)-shown))
	}
	return list
}
