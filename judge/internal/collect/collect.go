// Package collect finds the submissions to a problem: its own, or those at given paths.
package collect

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/ianaindex"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/judge/internal/intake"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/toolchain"
)

// Options adjust one call. Package judge documents them.
type Options struct {
	Workspace        string
	One              bool
	Layout, Encoding string
}

// Read returns the submissions at the paths, or with no path the problem's own.
func Read(p *spec.Problem, paths []string, options Options) (intake.Upload, error) {
	given := len(paths) > 0
	if p.Submissions != nil && (!options.One || !given) {
		if own, err := ownAt(p, paths); len(own) > 0 || err != nil {
			return intake.Upload{Submissions: each.Map(own, func(s spec.Submission) intake.Submission { return intake.Submission{Submission: s} })}, err
		}
	}
	reading, err := options.forIntake(p)
	if err != nil {
		return intake.Upload{}, err
	}
	if !given {
		reading.One = false
		return intake.Read(reading.Own[:min(len(reading.Own), 1)], reading)
	}
	found, err := intake.Read(paths, reading)
	where := strings.Join(paths, ", ")
	switch {
	case err != nil:
		return intake.Upload{}, err
	case len(found.Submissions) == 0:
		return intake.Upload{}, &spec.Fault{Where: where, What: "no submissions",
			Hint: "give a source file, or a folder or zip of them; hidden files and build products are ignored"}
	case options.Layout != "" && !slices.ContainsFunc(found.Submissions, func(s intake.Submission) bool { return s.Layout == options.Layout }):
		return intake.Upload{}, &spec.Fault{Where: where, What: fmt.Sprintf("no name in it fits the layout %q", options.Layout),
			Hint: "name another layout, or none"}
	}
	return found, nil
}

func (o Options) forIntake(p *spec.Problem) (intake.Options, error) {
	workspace := cmp.Or(o.Workspace, ".")
	table, err := toolchain.LoadTable(workspace)
	reading := intake.Options{Own: ownFolders(p, workspace), One: o.One, Layout: o.Layout, Rank: table.Rank, IsSource: func(name string) bool {
		_, ok := table.ForFile(name)
		return ok || p.Admission.AnswerFiles
	}}
	if err != nil || o.Encoding == "" {
		return reading, err
	}
	if reading.Encoding, _ = ianaindex.IANA.Encoding(o.Encoding); reading.Encoding == nil {
		return reading, &spec.Fault{What: fmt.Sprintf("there is no encoding %q", o.Encoding),
			Hint: "name one such as Big5, GBK, Shift_JIS, EUC-KR, IBM866 or windows-1250"}
	}
	return reading, nil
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
		// A submission's folder may be one in name only, where a tag says what it should get.
		return names != nil && !slices.ContainsFunc(names, func(name string) bool {
			return name == "." || strings.HasPrefix(s.Name+"/", name+"/") || s.Name == s.Folder+"/"+name
		})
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
