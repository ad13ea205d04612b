package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/judge"
)

// inputs are what a command reads, and so must not write over.
type inputs struct {
	// paths are files, and folders that are read whole.
	paths []string
	// shared are folders in which an earlier report may lie too. There a file is
	// taken for one if it has the report's extension and is not among paths.
	shared []string
}

// inputsOf returns the inputs of the problems that the PROBLEM arguments name.
func inputsOf(args []string, problems ...*judge.Problem) inputs {
	in := inputs{paths: []string{languagesFile}, shared: []string{filepath.Join(workspace, "reference")}}
	named, _ := problemPaths(args) // these cover a zip, and a problem that does not load
	for _, path := range named {
		if files.IsDir(path) {
			in.shared = append(in.shared, path)
		} else {
			in.paths = append(in.paths, path)
		}
	}
	for _, p := range problems {
		in.paths = append(append(in.paths, p.Paths()...), filepath.Join(p.Dir(), "answers.toml"))
		in.shared = append(in.shared, p.Dir())
	}
	return in
}

func (in inputs) with(paths ...string) inputs {
	in.paths = append(in.paths, paths...)
	return in
}

// protect refuses to let a flag write a report in that format to any of the targets,
// if it is an input under whatever name.
func (in inputs) protect(flag, format string, targets ...string) error {
	refuse := func(target, input string) error {
		if cwd, _ := os.Getwd(); within(input, cwd) {
			input, _ = filepath.Rel(cwd, input)
		}
		return usagef("write somewhere else", "%s: writing %s would replace %s, which this command reads", flag, target, input)
	}
	existing := map[fileID]string{}
	for _, target := range targets {
		if id, ok := idOf(target); ok {
			existing[id] = target
		} else if filepath.Ext(target) == ".toml" && slices.ContainsFunc(in.paths, func(path string) bool { return resolved(path) == resolved(target) }) {
			return refuse(target, target) // answers.toml and languages.toml are read once they exist
		}
	}
	if len(existing) == 0 {
		return nil
	}
	for i, root := range slices.Concat(in.paths, in.shared) {
		err := filepath.WalkDir(resolved(root), func(path string, _ fs.DirEntry, _ error) error {
			isReport := i >= len(in.paths) && formatOf(path) == format
			if id, ok := idOf(path); ok && existing[id] != "" && !isReport {
				return refuse(existing[id], path)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// fileID is the same for all links to a file, hard or symbolic.
type fileID struct{ device, inode uint64 }

func idOf(path string) (id fileID, isFile bool) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return fileID{}, false
	}
	stat := info.Sys().(*syscall.Stat_t)
	return fileID{uint64(stat.Dev), stat.Ino}, true
}
