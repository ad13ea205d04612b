package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge"
	"github.com/spf13/cobra"
)

// loadProblems loads what the PROBLEM arguments name, or with none every problem
// under cases/. It reports the mistakes in all of them at once.
func loadProblems(args []string) ([]*judge.Problem, error) {
	paths, err := problemPaths(args)
	if err != nil {
		return nil, err
	}
	problems, faults := make([]*judge.Problem, len(paths)), make([]error, len(paths))
	for i, path := range paths {
		problems[i], faults[i] = judge.Load(path)
	}
	return each.Filter(problems, func(p *judge.Problem) bool { return p != nil }), errors.Join(faults...)
}

// eachProblem calls do for each problem, on one judge, and carries on past errors,
// which it prints. It returns the highest of their exit codes.
func (a *app) eachProblem(ctx context.Context, problems []*judge.Problem, do func(*judge.Judge, *judge.Problem) error) (exitCode, error) {
	j, err := a.openJudge(dirsOf(problems)...)
	if err != nil {
		return exitOK, err
	}
	defer j.Close()
	code := exitOK
	for _, p := range problems {
		err := do(j, p)
		if ctx.Err() != nil {
			return code, ctx.Err()
		}
		code = max(code, a.printError(err))
	}
	return code, nil
}

func loadProblem(arg string) (*judge.Problem, error) {
	path, err := problemPath(arg)
	if err != nil {
		return nil, err
	}
	return judge.Load(path)
}

// problemPaths is loadProblems without the loading.
func problemPaths(args []string) (_ []string, err error) {
	if len(args) == 0 {
		return allProblems()
	}
	paths := make([]string, len(args))
	for i, arg := range args {
		if paths[i], err = problemPath(arg); err != nil {
			return nil, err
		}
	}
	return each.Distinct(paths), nil
}

func allProblems() ([]string, error) {
	if !files.Exists(filepath.Join(workspace, "cases")) {
		return nil, usagef(lostHint(), "there is no cases/ folder here")
	}
	paths, err := judge.Find(workspace)
	if err == nil && len(paths) == 0 {
		return nil, usagef(lostHint(), "there are no problems under cases/")
	}
	return paths, err
}

func problemPath(arg string) (string, error) {
	if arg == "" {
		return "", usagef("", "PROBLEM is empty")
	}
	if path := slugPath(strings.TrimSuffix(arg, "/")); path != "" {
		return path, nil
	}
	info, err := os.Stat(arg)
	missing := errors.Is(err, fs.ErrNotExist)
	switch {
	case (missing || err == nil && !info.IsDir()) && languageOf(arg) != nil:
		return "", usagef(problemFirstHint(arg), "%s is a source file, not a problem", arg)
	case missing:
		return "", usagef(unknownProblemHint(arg), "there is no problem %q", arg)
	case err != nil:
		return "", usagef("", "%s: %v", arg, cause(err))
	case info.IsDir() && !isProblem(arg) && files.Exists(filepath.Join(arg, "cases")):
		return "", usagef("to take every problem in it, use -C "+arg, "%s is a workspace, not a problem", arg)
	case info.IsDir() && !isProblem(arg):
		return "", usagef(folderHint(arg), "%s is not a problem: it has no %s", arg, human.List(mainFiles, "or"))
	}
	return filepath.Clean(arg), nil
}

// folderHint is for a PROBLEM that is a folder of problems, or else of submissions.
func folderHint(dir string) string {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); isProblem(path) {
			return "name one of the problems in it, such as " + path + ", or link the folder as cases/ to take them all"
		}
	}
	return problemFirstHint(dir)
}

func problemFirstHint(path string) string {
	return "to grade it, name the problem first: gavel grade " + likelySlug(path) + " " + path
}

// slugPath returns what a slug names under cases/: a folder, a zipped package, or "".
func slugPath(slug string) string {
	if slug == "" || slug == "." || slug == ".." || strings.Contains(slug, "/") {
		return ""
	}
	path := filepath.Join(workspace, "cases", slug)
	if files.IsDir(path) {
		return path
	}
	for _, extension := range []string{".zip", ".kpp"} {
		if files.Exists(path + extension) {
			return path + extension
		}
	}
	return ""
}

func isSlug(name string) bool { return slugPath(name) != "" }

// mainFiles mark a folder as a problem, each in its format.
var mainFiles = []string{"problem.toml", "problem.yaml", "problem.xml", "info.toml"}

// isProblem reports whether a folder looks like a problem. An ICPC package may have
// only its data folder.
func isProblem(dir string) bool {
	return slices.ContainsFunc(append([]string{"data"}, mainFiles...), func(name string) bool {
		return files.Exists(filepath.Join(dir, name))
	})
}

// slugOf returns the slug of the problem at a path, without loading it.
func slugOf(path string) string {
	dir := absolute(problemDir(path))
	if !files.IsDir(dir) {
		dir = strings.TrimSuffix(dir, filepath.Ext(dir))
	}
	return filepath.Base(dir)
}

func dirsOf(problems []*judge.Problem) []string { return each.Map(problems, (*judge.Problem).Dir) }

// problemDir returns the folder of the problem that Load finds at path.
func problemDir(path string) string {
	if files.IsDir(path) || !slices.Contains([]string{".toml", ".yaml", ".xml"}, filepath.Ext(path)) {
		return path
	}
	return filepath.Dir(path)
}

// slugs names the problems under cases/, for hints and completion.
func slugs() []string {
	paths, _ := judge.Find(workspace)
	return each.Map(paths, slugOf)
}

// likelySlug guesses which problem a submission is for.
func likelySlug(path string) string {
	all := slugs()
	for _, slug := range all {
		if len(all) == 1 || strings.Contains(path, slug) {
			return slug
		}
	}
	return "PROBLEM"
}

func unknownProblemHint(arg string) string {
	all := slugs()
	if slug, ok := human.Nearest(filepath.Base(arg), all); ok {
		return fmt.Sprintf("did you mean %q?", slug)
	}
	switch {
	case len(all) == 0:
		return lostHint()
	case len(all) > 8:
		all = append(all[:8], "…")
	}
	return "cases/ has " + strings.Join(all, ", ")
}

// lostHint says what to do when the current folder has no problems.
func lostHint() string {
	for up := ".."; len(up) < len("../../../../.."); up += "/.." {
		if paths, _ := judge.Find(up); len(paths) > 0 {
			return "the workspace is further up: add -C " + up
		}
	}
	if slices.ContainsFunc(mainFiles, files.Exists) {
		return `this folder is itself a problem: give "." as PROBLEM`
	}
	return "start a problem with `gavel new SLUG`, or name a workspace with -C DIR"
}

// completeProblem completes the first argument with slugs, and others with files.
func (a *app) completeProblem(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return a.completeProblems(cmd, args, typed)
}

// completeProblems completes every argument with slugs. Where none fits, the
// shell offers files.
func (a *app) completeProblems(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if a.changeDir() != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	return slices.DeleteFunc(slugs(), func(slug string) bool {
		return !strings.HasPrefix(slug, typed) || slices.Contains(args, slug)
	}), cobra.ShellCompDirectiveDefault
}
