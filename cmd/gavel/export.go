package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/cmd/internal/report"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge"
	"github.com/spf13/cobra"
)

func (a *app) exportCommand() *cobra.Command {
	var file string
	var limits limitFlags
	version := choice{value: "2025-09", allowed: []string{"legacy", "2025-09"}}
	cmd := &cobra.Command{
		Use:   "export PROBLEM -o FILE.zip",
		Short: "Write a problem as an ICPC package",
		Long: `Write a problem as an ICPC package, for DOMjudge, Kattis and other judges: its
cases written out, its statement, check, groups and submissions, and an input
validator made from its parameters. If the format cannot say something that the
verdicts depend on, export names it and writes nothing.`,
		Example:           "  gavel export sum -o sum.zip\n  gavel export sum -o sum.zip --version legacy",
		Args:              needs("PROBLEM"),
		ValidArgsFunction: a.completeProblem,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.export(cmd.Context(), args[0], file, version.value, limits)
		},
	}
	cmd.Flags().StringVarP(&file, "output", "o", "", "write the package to `FILE`, a .zip")
	cmd.Flags().Var(&version, "version", "write this `VERSION`: "+human.List(version.allowed, "or"))
	version.complete(cmd, "version")
	limits.add(cmd, "state")
	a.judgeFlags(cmd)
	return cmd
}

func (a *app) export(ctx context.Context, name, file, version string, limits limitFlags) error {
	if file == "" {
		return usagef("name the zip to write, as in -o sum.zip", "-o is missing")
	} else if !slices.Contains([]string{".zip", ".kpp"}, strings.ToLower(filepath.Ext(file))) {
		return usagef("end the name in .zip", "-o %s: a package is a zip", file)
	} else if err := checkWritable(file); err != nil {
		return usagef("", "-o %s: %v", file, cause(err))
	}
	p, err := loadProblem(name)
	if err != nil {
		return err
	}
	own, err := judge.CollectUpload(p, nil, judge.CollectOptions{Workspace: workspace})
	if err != nil {
		return err
	}
	// A zip has no format of a report, so an earlier export in the problem's folder may be replaced.
	if err := inputsOf([]string{name}, p).with(own.Paths...).protect("-o", formatOf(file), file); err != nil {
		return err
	}
	j, err := a.openJudge(p.Dir())
	if err != nil {
		return err
	}
	defer j.Close()
	var failure error
	err = replaceFile(file, func(w io.Writer) error {
		buffered := bufio.NewWriterSize(w, 64<<10)
		failure = j.Export(ctx, limits.apply(p), buffered, judge.ExportOptions{Version: version, Submissions: own.Submissions})
		if err := buffered.Flush(); err != nil {
			failure = nil // the writer keeps its first error, which is the one to tell of
			return err
		}
		return failure
	})
	if err = cmp.Or(failure, err); err == nil {
		_, err = fmt.Fprintf(a.stdout, "wrote %s: %s, %s, version %s\n", report.Safe(file), report.Safe(p.Slug), human.Count(len(p.Cases()), "case"), version)
	}
	return err
}
