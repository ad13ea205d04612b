package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/gavel/gavel/cmd/internal/report"
	"github.com/gavel/gavel/cmd/internal/similar"
	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge"
	"github.com/spf13/cobra"
)

// comparer holds the arguments and flags of similar.
type comparer struct {
	finder
	out               *output
	starters, earlier []string
	compare           similar.Options
}

func (a *app) similarCommand() *cobra.Command {
	c := &comparer{finder: a.newFinder()}
	cmd := &cobra.Command{
		Use:   "similar PROBLEM [PATH...]",
		Short: "Find submissions that share code",
		Long: `Find submissions that share code, and rank the pairs.

PATH is as for grade. Names, comments, layout and the order of functions do not
count. Nor do the problem's starter, the files that it provides, and code that
most of the class has. Similarity is a reason to look, not proof of copying.`,
		Example: `  gavel similar sum class.zip -o similar.html
  gavel similar sum class.zip --earlier 2025.zip --starter skeleton.py`,
		ValidArgsFunction: a.completeProblem,
		Args: func(cmd *cobra.Command, args []string) error {
			return needs("PROBLEM")(cmd, args[:min(len(args), 1)])
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			c.takeArgs(cmd, args)
			return c.run(cmd.Context())
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&c.earlier, "earlier", nil, "also compare with the earlier class at `PATH`")
	flags.StringArrayVar(&c.starters, "starter", nil, "leave out the code in this `FILE`, folder or zip")
	flags.BoolVar(&c.compare.KeepCommon, "keep-common", false, "count code even if most of the class has it")
	flags.IntVar(&c.compare.Top, "top", similar.UsualTop, "report the `N` most similar pairs; 0 for all")
	c.readingFlags(cmd)
	c.out = a.outputFlags(cmd, "text", "json", "csv", "html")
	return cmd
}

func (c *comparer) run(ctx context.Context) error {
	if c.compare.Top < 0 {
		return usagef("--top 0 reports all pairs", "--top %d: must not be negative", c.compare.Top)
	}
	if err := c.checkArgs(); err != nil {
		return err
	}
	p, err := loadProblem(c.problem[0])
	if err != nil {
		return c.explainLoad(err)
	}
	submissions, notes, err := c.read(p)
	if err != nil {
		return err
	}
	c.screen.Status(p.Slug + ": comparing submissions")
	result, err := similar.Compare(ctx, submissions, c.compare)
	if err != nil {
		return err
	}
	c.screen.Hide()
	result.Notes = append(notes, result.Notes...)
	found := report.Similarity{Title: p.Slug, KeepCommon: "add --keep-common", Result: result}
	for _, warning := range found.Warnings() {
		c.warnf("%s", report.SafeLine(warning))
	}
	return errors.Join(c.out.writeFile(renderSimilarity(found, true)), c.out.writeStdout(renderSimilarity(found, false)))
}

// read returns the submissions, with a note on each entry that is none, and fills in the given code.
func (c *comparer) read(p *judge.Problem) (submissions []similar.Submission, notes []string, err error) {
	problem, err := similar.NewProblem(workspace, p)
	if err != nil {
		return nil, nil, err
	}
	in := inputsOf(c.problem, p).with(slices.Concat(c.starters, c.earlier)...)
	add := func(paths []string, options judge.CollectOptions, earlier string) error {
		upload, err := judge.CollectUpload(p, paths, options)
		if err != nil {
			return err
		}
		in = in.with(upload.Paths...)
		found, err := problem.Submissions(upload.Submissions)
		for i, own := range found {
			s := upload.Submissions[i]
			if own.Name = earlier + s.Name; len(own.Files) == 0 {
				notes = append(notes, own.Name+": "+cmp.Or(s.NotGraded, "it has no code"))
				continue
			}
			own.Earlier, own.Owner = earlier != "", fmt.Sprintf("%q", []string{earlier, filepath.Dir(s.Name), s.Submitter, upload.Origins[i].ID})
			submissions = append(submissions, own)
		}
		return err
	}
	if err := add(c.paths, c.reading, ""); err != nil {
		return nil, nil, err
	}
	if len(submissions)+len(notes) == 0 {
		return nil, nil, usagef("name a folder or zip of them: gavel similar "+c.problem[0]+" class.zip", "%s has no submissions", p.Slug)
	}
	for _, path := range c.earlier {
		// That year may have had another course system.
		if err := add([]string{path}, judge.CollectOptions{Workspace: workspace, Encoding: c.reading.Encoding}, filepath.Clean(path)+"/"); err != nil {
			return nil, nil, err
		}
	}
	c.compare.Given = problem.Given
	for _, path := range c.starters {
		starter, err := readStarter(p, problem, path)
		if err != nil {
			return nil, nil, err
		}
		c.compare.Given = append(c.compare.Given, starter...)
	}
	return submissions, notes, c.out.protect(in)
}

// readStarter takes each file for itself, since a handout may have several languages.
func readStarter(p *judge.Problem, problem *similar.Problem, path string) ([]similar.Submission, error) {
	found, err := judge.Collect(p, []string{path}, judge.CollectOptions{Workspace: workspace, One: true})
	if err != nil {
		return nil, err
	}
	if len(found[0].Files) == 0 {
		return nil, usagef("give a source file, or a folder or zip of them", "--starter %s: %s", path, found[0].NotGraded)
	}
	return problem.Submissions(each.Map(found[0].Files, func(f judge.File) judge.Submission { return judge.Submission{Files: []judge.File{f}} }))
}

func renderSimilarity(s report.Similarity, asFile bool) render {
	return func(w io.Writer, format string, style report.Style) (err error) {
		switch format {
		case "json":
			return s.JSON(w)
		case "csv":
			_, err = w.Write(report.CSVTable(s.Rows(), asFile))
		case "html":
			return report.SimilarityPage{Title: s.Title, Problems: []report.Similarity{s}}.HTML(w)
		default:
			s.Text(w, style)
		}
		return err
	}
}
