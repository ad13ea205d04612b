// Package format finds and loads problems, whatever their format. Each format is a
// package below this one that fills in a spec.Problem, and a row of the table here.
package format

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/judge/internal/format/icpc"
	"github.com/gavel/gavel/judge/internal/format/native"
	"github.com/gavel/gavel/judge/internal/spec"
)

type format struct {
	// file marks a folder as a problem.
	file string
	// load reads the problem that has that file at path. Messages call its folder shown.
	load func(path, shown string) (*spec.Problem, error)
	// zipped says that it may come as a zip, which rules out writing to it.
	zipped bool
}

// formats are in order of precedence. The first also takes what no other does.
var formats = []format{
	{"problem.toml", func(path, _ string) (*spec.Problem, error) { return native.Load(path) }, false},
	{icpc.MetadataFile, func(path, shown string) (*spec.Problem, error) { return icpc.Load(filepath.Dir(path), shown) }, true},
}

// formatOf returns that of a folder, or nil. A broken link counts, to be named by the loader.
func formatOf(dir string, inZip bool) *format {
	for i, f := range formats {
		if _, err := os.Lstat(filepath.Join(dir, f.file)); err == nil && (f.zipped || !inZip) {
			return &formats[i]
		}
	}
	return nil
}

// Find returns the paths of the problems in a folder, in the order of their names.
func Find(dir string) (paths []string, _ error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if !strings.HasPrefix(entry.Name(), ".") && (isZip(path) || formatOf(path, false) != nil) {
			paths = append(paths, path)
		}
	}
	return paths, nil
}

// Load reads the problem at path: its folder, its main file or its zip.
func Load(path string) (*spec.Problem, error) {
	if isZip(path) {
		return loadZip(path)
	}
	if files.IsDir(path) {
		f := cmp.Or(formatOf(path, false), &formats[0])
		return f.load(filepath.Join(path, f.file), path)
	}
	f := formats[max(0, slices.IndexFunc(formats, func(f format) bool { return f.file == filepath.Base(path) }))]
	return f.load(path, filepath.Dir(path))
}
