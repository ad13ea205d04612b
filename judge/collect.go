package judge

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/gavel/gavel/judge/internal/intake"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/toolchain"
)

// CollectOptions adjust one call of Collect.
type CollectOptions struct {
	// Workspace is where submissions and languages.toml may be. Empty means ".".
	Workspace string
	// One takes each path as a single multi-file submission.
	One bool
}

// Collect reads the submissions at the paths: source files, or folders and zips
// with one submission per entry, as Canvas and Moodle export them too. An entry that
// cannot be graded is returned with the reason in NotGraded. Paths that hold nothing
// are ErrInvalid.
//
// With no path it reads the problem's own submissions, of which there may be none.
func Collect(p *Problem, paths []string, options CollectOptions) ([]Submission, error) {
	if !options.One || len(paths) == 0 {
		if own, ok, err := p.packageSubmissions(paths); ok {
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
	given := len(paths) > 0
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
	submissions := make([]Submission, len(found))
	for i, s := range found {
		submissions[i] = Submission{Name: s.Name, Files: s.Files, Submitter: s.Submitter, Folder: s.Folder, NotGraded: s.NotGraded}
	}
	return submissions, nil
}

// ownFolders returns the folders of the problem's own submissions that exist. The
// one in the workspace that the problem lies in comes before the current workspace's.
func ownFolders(p *Problem, workspace string) []string {
	workspaces := []string{workspace}
	if cases := filepath.Dir(p.Dir()); filepath.Base(cases) == "cases" {
		workspaces = []string{filepath.Dir(cases), workspace}
	}
	var folders []string
	for _, w := range workspaces {
		folder := filepath.Join(w, "submissions", p.Slug)
		if info, err := os.Stat(folder); err == nil && info.IsDir() {
			folders = append(folders, folder)
		}
	}
	return folders
}
