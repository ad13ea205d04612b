package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge"
	"github.com/spf13/cobra"
)

// finder holds the arguments and flags that say where a command's submissions are.
type finder struct {
	*app
	command string
	// problem has PROBLEM, if that was given, and paths each PATH.
	problem, paths []string
	reading        judge.CollectOptions
	layout         choice
}

func (a *app) newFinder() finder {
	return finder{app: a, reading: judge.CollectOptions{Workspace: workspace}, layout: choice{allowed: []string{"auto", "plain", "canvas", "moodle", "blackboard"}}}
}

func (f *finder) readingFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.reading.One, "one", false, "take each PATH as one multi-file submission")
	flags.Var(&f.layout, "layout", "`LAYOUT`: plain, canvas, moodle or blackboard")
	f.layout.complete(cmd, "layout")
	flags.StringVar(&f.reading.Encoding, "encoding", "", "the `CHARSET` of file names, such as Big5")
}

func (f *finder) takeArgs(cmd *cobra.Command, args []string) {
	f.command, f.problem, f.paths = cmd.Name(), args[:min(len(args), 1)], args[min(len(args), 1):]
	if f.layout.value != "auto" {
		f.reading.Layout = f.layout.value
	}
}

// checkArgs looks for the mistakes that people make in PROBLEM and PATH.
func (f *finder) checkArgs() error {
	if len(f.paths) == 1 && !isSlug(f.problem[0]) && !isProblem(f.problem[0]) && isSlug(f.paths[0]) && files.Exists(f.problem[0]) {
		return usagef("gavel "+f.command+" "+f.paths[0]+" "+f.problem[0], "PROBLEM comes before PATH")
	}
	if _, err := problemPaths(f.problem); err != nil {
		return err
	}
	if f.reading.One && len(f.paths) == 0 {
		return usagef("gavel "+f.command+" PROBLEM FOLDER --one", "--one needs a PATH")
	}
	for _, path := range f.paths {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			return usagef(f.missingPathHint(path), "%s: there is no such file or folder", path)
		}
	}
	return nil
}

// explainLoad adds a hint where a zip of submissions was given in place of PROBLEM.
func (f *finder) explainLoad(err error) error {
	if len(f.problem) == 1 && len(f.paths) == 0 && isZip(f.problem[0]) {
		return human.WithHint(err, "if it holds submissions, name the problem first: gavel "+f.command+" "+likelySlug(f.problem[0])+" "+f.problem[0])
	}
	return err
}

func (f *finder) missingPathHint(path string) string {
	if isSlug(path) {
		return f.command + " takes one PROBLEM" + map[string]string{"grade": ", or none for all of them"}[f.command]
	}
	own := filepath.Join(workspace, "submissions", filepath.Base(f.problem[0]))
	deeper, _ := filepath.Glob(filepath.Join(own, "*", path))
	for _, candidate := range append([]string{filepath.Join(own, path)}, deeper...) {
		if files.Exists(candidate) {
			return "did you mean " + candidate + "?"
		}
	}
	entries, _ := os.ReadDir(filepath.Dir(path))
	if name, ok := human.Nearest(filepath.Base(path), each.Map(entries, fs.DirEntry.Name)); ok {
		return "did you mean " + filepath.Join(filepath.Dir(path), name) + "?"
	}
	if len(f.dirs) > 0 && !filepath.IsAbs(path) {
		return "with -C, a path starts from that folder"
	}
	return ""
}
