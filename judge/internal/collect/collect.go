// Package collect finds the submissions to a problem: its own, or those at given paths.
package collect

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/judge/internal/intake"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/toolchain"
)

// Options adjust one call. Package judge documents them.
type Options struct {
	Workspace string
	One       bool
}

// Read returns the submissions at the paths, or with no path the problem's own.
func Read(p *spec.Problem, paths []string, options Options) ([]spec.Submission, error) {
	given := len(paths) > 0
	if p.Submissions != nil && (!options.One || !given) {
		if own, err := ownAt(p, paths); len(own) > 0 || err != nil {
			return own, err
		}
	}
	workspace := cmp.Or(options.Workspace, ".")
	table, err := toolchain.LoadTable(workspace)
	if err != nil {
		return nil, err
	}
	reading := intake.Options{Own: ownFolders(p, workspace), One: options.One, IsSource: func(name string) bool {
		_, ok := table.ForFile(name)
		return ok
	}}
	if !given {
		paths, reading.One = reading.Own[:min(len(reading.Own), 1)], false
	}
	found, err := intake.Read(paths, reading)
	if err != nil {
		return nil, err
	}
	if given && len(found) == 0 {
		return nil, &spec.Fault{Where: strings.Join(paths, ", "), What: "no submissions",
			Hint: "give a source file, or a folder or zip of them; hidden files and build products are ignored"}
	}
	return found, nil
}

// ownFolders returns the folders of the problem's own submissions that exist. The
// one in the workspace that the problem lies in comes before the current workspace's.
func ownFolders(p *spec.Problem, workspace string) (folders []string) {
	workspaces := []string{workspace}
	if cases := filepath.Dir(p.Dir); filepath.Base(cases) == "cases" {
		workspaces = []string{filepath.Dir(cases), workspace}
	}
	for _, w := range workspaces {
		if folder := filepath.Join(w, "submissions", p.Slug); files.IsDir(folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// ownAt returns those that come with the problem: all, or those at the paths. It
// returns none where a path leads elsewhere.
func ownAt(p *spec.Problem, paths []string) ([]spec.Submission, error) {
	var names []string
	for _, path := range paths {
		name, inside := below(p.SubmissionsDir, path)
		if !inside {
			return nil, nil
		}
		names = append(names, name)
	}
	own, err := p.Submissions()
	return slices.DeleteFunc(own, func(s spec.Submission) bool {
		return names != nil && !slices.ContainsFunc(names, func(name string) bool { return name == "." || strings.HasPrefix(s.Name+"/", name+"/") })
	}), err
}

// below returns where a path lies in a folder of submissions, if it does.
func below(dir, path string) (name string, inside bool) {
	absolute, err := filepath.Abs(path)
	if err != nil || !files.Exists(path) {
		return "", false
	}
	// The last step may be a link from one folder of submissions to another.
	parent, err := filepath.EvalSymlinks(filepath.Dir(absolute))
	if err == nil {
		name, err = filepath.Rel(dir, filepath.Join(parent, filepath.Base(absolute)))
	}
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name) && strings.Count(name, "/") <= 1
}
