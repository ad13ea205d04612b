package judge

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/icpc"
	"github.com/gavel/gavel/judge/internal/spec"
)

var packageZipLimits = archive.Limits{Entries: 200_000, Bytes: 16 << 30}

func isPackageZip(path string) bool {
	info, err := os.Stat(path)
	extension := strings.ToLower(filepath.Ext(path))
	return err == nil && info.Mode().IsRegular() && (extension == ".zip" || extension == ".kpp")
}

// isPackage says whether path is an ICPC package: its folder, its problem.yaml or
// its zip. In a folder a problem.toml comes first.
func isPackage(path string) bool {
	return isPackageZip(path) || filepath.Base(path) == icpc.MetadataFile ||
		icpc.IsPackage(path) && !exists(filepath.Join(path, "problem.toml"))
}

func loadPackage(path string) (*spec.Problem, error) {
	if !isPackageZip(path) {
		if filepath.Base(path) == icpc.MetadataFile {
			path = filepath.Dir(path)
		}
		return icpc.Load(path, path)
	}
	dir, err := unpack(path)
	if err != nil {
		return nil, err
	}
	p, err := icpc.Load(dir, path)
	if err != nil {
		return nil, err
	}
	slug := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	if p.Title == p.Slug {
		p.Title = slug
	}
	p.Slug = slug
	return p, nil
}

// unpack returns the folder of a zipped package, which it keeps in the cache.
func unpack(zip string) (string, error) {
	info, err := os.Stat(zip)
	if err != nil {
		return "", err
	}
	sum, err := blob.Blob{Path: zip, Size: info.Size()}.Sum()
	if err != nil {
		return "", &spec.Fault{What: err.Error()}
	}
	c, err := openCache("")
	if err != nil {
		return "", err
	}
	defer c.Close()
	dir, err := c.Entry(context.Background(), "packages", cache.StableKey(sum), func(dir string) error {
		return archive.Unzip(zip, dir, packageZipLimits)
	})
	if err != nil || icpc.IsPackage(dir) {
		return dir, err
	}
	entries, err := os.ReadDir(dir)
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return !icpc.IsPackage(filepath.Join(dir, e.Name())) })
	switch {
	case err != nil:
		return "", err
	case len(entries) == 0:
		return "", &spec.Fault{Where: zip, What: "there is no problem.yaml in it", Hint: "a zip is a problem only if it holds an ICPC package"}
	case len(entries) > 1:
		return "", &spec.Fault{Where: zip, What: fmt.Sprintf("it holds %d packages", len(entries)), Hint: "unpack it into cases/, or zip each package alone"}
	}
	return filepath.Join(dir, entries[0].Name()), nil
}

// Notes returns lines for whoever reads a report on an ICPC package: where its time
// limit comes from, and what in it gavel does not run.
func (p *Problem) Notes() []string {
	pkg := p.spec.Package
	if pkg == nil {
		return nil
	}
	var notes []string
	if pkg.Timing.Origin != "" {
		notes = append(notes, fmt.Sprintf("time limit %v: %s", p.Limits.Time, pkg.Timing.Origin))
	}
	for _, item := range pkg.NotRun {
		notes = append(notes, "not run: "+item)
	}
	return notes
}

// packageSubmissions returns a package's own submissions: all, or those at the
// paths. It is not ok for another problem, or where a path leads elsewhere.
func (p *Problem) packageSubmissions(paths []string) (found []Submission, ok bool, err error) {
	if p.spec.Package == nil {
		return nil, false, nil
	}
	var names []string
	for _, path := range paths {
		name, inside := p.belowSubmissions(path)
		if !inside {
			return nil, false, nil
		}
		names = append(names, name)
	}
	own, err := icpc.Submissions(p.spec)
	for _, s := range own {
		if len(paths) == 0 || slices.ContainsFunc(names, func(name string) bool { return name == "." || strings.HasPrefix(s.Name+"/", name+"/") }) {
			found = append(found, Submission{Name: s.Name, Files: s.Files, Submitter: s.Name, Folder: s.Folder, NotGraded: s.NotGraded})
		}
	}
	return found, len(found) > 0 || err != nil, err
}

// belowSubmissions returns where a path lies below the package's submissions, if it does.
func (p *Problem) belowSubmissions(path string) (name string, inside bool) {
	absolute, err := filepath.Abs(path)
	if err != nil || !exists(path) {
		return "", false
	}
	// The last step may be a link from one folder of submissions to another.
	parent, err := filepath.EvalSymlinks(filepath.Dir(absolute))
	if err == nil {
		name, err = filepath.Rel(filepath.Join(p.Dir(), "submissions"), filepath.Join(parent, filepath.Base(absolute)))
	}
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name) && strings.Count(name, "/") <= 1
}
