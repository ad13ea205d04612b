// Package format finds and loads problems, whatever their format. Each format is a
// package below this one that fills in a spec.Problem, and a row of the table here.
package format

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/format/icpc"
	"github.com/gavel/gavel/judge/internal/format/librarychecker"
	"github.com/gavel/gavel/judge/internal/format/native"
	"github.com/gavel/gavel/judge/internal/format/polygon"
	"github.com/gavel/gavel/judge/internal/spec"
)

type format struct {
	// file marks a folder as a problem.
	file string
	// load reads the problem that has that file at path. Messages call its folder shown.
	load loader
	// zipped says that it may come as a zip, which rules out writing to it.
	zipped bool
}

// formats are in order of precedence. The first also takes what no other does.
var formats = []format{
	{"problem.toml", func(path, _ string) (*spec.Problem, error) { return native.Load(path) }, false},
	{icpc.MetadataFile, inFolder(icpc.Load), true},
	{polygon.DescriptorFile, inFolder(polygon.Load), true},
	{librarychecker.InfoFile, inFolder(librarychecker.Load), true},
}

type loader = func(path, shown string) (*spec.Problem, error)

// inFolder is for a loader that takes the problem's folder.
func inFolder(load loader) loader {
	return func(path, shown string) (*spec.Problem, error) { return load(filepath.Dir(path), shown) }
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

var zipLimits = archive.Limits{Entries: 200_000, Bytes: 16 << 30}

func isZip(path string) bool {
	info, err := os.Stat(path)
	extension := strings.ToLower(filepath.Ext(path))
	return err == nil && info.Mode().IsRegular() && (extension == ".zip" || extension == ".kpp")
}

// loadZip unpacks into the default cache, where the files stay while the problem does.
func loadZip(zip string) (*spec.Problem, error) {
	info, err := os.Stat(zip)
	if err != nil {
		return nil, err
	}
	sum, err := blob.Blob{Path: zip, Size: info.Size()}.Sum()
	if err != nil {
		return nil, &spec.Fault{What: err.Error()}
	}
	c, err := cache.Open("")
	if err != nil {
		return nil, err
	}
	defer c.Close()
	defer c.Hold()()
	root, err := c.Entry(context.Background(), "packages", cache.StableKey(sum), func(dir string) error { return archive.Unzip(zip, dir, zipLimits) })
	if err != nil {
		return nil, err
	}
	dir, err := problemIn(root, zip)
	if err != nil {
		return nil, err
	}
	f := formatOf(dir, true)
	p, err := f.load(filepath.Join(dir, f.file), zip)
	if err != nil {
		return nil, err
	}
	slug := strings.TrimSuffix(filepath.Base(zip), filepath.Ext(zip))
	if p.Title == p.Slug {
		p.Title = slug
	}
	p.Slug = slug
	p.Pin, err = cache.Pin(root)
	return p, err
}

// maxWrappers is how deep a package may lie in a zip: REPOSITORY/graph/scc.
const maxWrappers = 3

// problemIn returns the folder of the only problem in an unpacked zip, of those nearest its top.
func problemIn(root, zip string) (string, error) {
	for depth := range maxWrappers + 1 {
		dirs, err := fs.Glob(os.DirFS(root), path.Clean(strings.Repeat("*/", depth)))
		if err != nil {
			return "", err
		}
		switch dirs = each.Filter(dirs, func(dir string) bool { return formatOf(filepath.Join(root, dir), true) != nil }); {
		case len(dirs) == 1:
			return filepath.Join(root, dirs[0]), nil
		case len(dirs) > 1:
			return "", &spec.Fault{Where: zip, What: fmt.Sprintf("it holds %d packages", len(dirs)), Hint: "unpack them into cases/, or zip each package alone"}
		}
	}
	return "", &spec.Fault{Where: zip, What: "there is no problem.yaml, problem.xml or info.toml in it",
		Hint: "a zip is a problem only if it holds a package of the ICPC, Polygon or the Library Checker"}
}
