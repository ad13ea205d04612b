package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/gavel/gavel/cmd/internal/board/statement"
	"github.com/gavel/gavel/cmd/internal/report"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge"
	"github.com/spf13/cobra"
)

func (a *app) verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify [PROBLEM...]",
		Short: "Check that a problem is fit to publish",
		Long: `Verify checks a problem's inputs, generators, answers, checker and time limit,
and that each of its submissions gets the verdict of its folder. It runs
everything again and changes no file. Errors exit with 1; advice does not.

With no PROBLEM it also checks every contest. A contest's file or folder may
stand for its problems.`,
		Example:           "  gavel verify\n  gavel verify sum --format json",
		ValidArgsFunction: a.completeProblems,
	}
	a.judgeFlags(cmd)
	out := a.outputFlags(cmd, "text", "json")
	var limits limitFlags
	limits.add(cmd, "try")
	verbose := cmd.Flags().BoolP("verbose", "v", false, "list every detail and every case, in full")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.verify(cmd.Context(), args, out, limits, *verbose)
	}
	return cmd
}

// verify carries on past a problem that cannot be loaded or judged.
func (a *app) verify(ctx context.Context, args []string, out *output, limits limitFlags, verbose bool) error {
	problems, contests, err := loadWithContests(args)
	if len(problems) == 0 {
		return err
	}
	loadCode := a.printError(err)
	in := inputsOf(args, problems...)
	uploads, uploadErrors := map[*judge.Problem]judge.Upload{}, map[*judge.Problem]error{}
	for _, p := range problems {
		uploads[p], uploadErrors[p] = judge.CollectUpload(p, nil, judge.CollectOptions{Workspace: workspace})
		in = in.with(uploads[p].Paths...)
	}
	if err := out.protect(in); err != nil {
		return err
	}
	all := &report.Verifications{Format: report.JSONFormat, Problems: []report.Verification{}, Verbose: verbose}
	code, err := a.eachProblem(ctx, problems, func(j *judge.Judge, p *judge.Problem) error {
		all.Sandbox = j.Sandbox()
		if err := uploadErrors[p]; err != nil {
			return err
		}
		found, err := a.verifyProblem(ctx, j, limits.apply(p), uploads[p].Submissions)
		if err != nil {
			return err
		}
		found.Findings = append(found.Findings, checkPictures(p)...)
		all.Problems = append(all.Problems, report.Verification{Verification: found, Title: p.Title, Cases: len(p.Cases())})
		if !found.Fit {
			return errFound
		}
		return nil
	})
	if err != nil {
		return err
	}
	return cmp.Or[error](out.write(all, contests.after(all.WriteText)), max(code, loadCode))
}

// checkPictures finds the statement's pictures that the board could not show.
func checkPictures(p *judge.Problem) []judge.Finding {
	missing := statement.Render(p.Statement, "").MissingImages(p.StatementDir())
	if len(missing) == 0 {
		return nil
	}
	return []judge.Finding{{
		Check: "statement", Status: "advice", Summary: "cannot show " + human.Count(len(missing), "picture"), Details: missing,
		Hint: "a picture must be a PNG, JPEG, GIF, WebP, AVIF, SVG or PDF file in " + p.StatementDir(),
	}}
}

func (a *app) verifyProblem(ctx context.Context, j *judge.Judge, p *judge.Problem, submissions []judge.Submission) (judge.Verification, error) {
	return j.Verify(ctx, p, judge.VerifyOptions{Submissions: submissions, OnProgress: func(check string, done, total int) {
		status := fmt.Sprintf("verifying %s: %s", p.Slug, check)
		if total > 0 {
			status += fmt.Sprintf(" %d/%d", done, total)
		}
		a.screen.Status(status)
	}})
}
