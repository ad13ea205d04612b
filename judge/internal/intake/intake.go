package intake

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/spec"
)

// Submission is one program, or one entry that cannot be graded.
type Submission = spec.Submission

type Options struct {
	// IsSource says whether a file's name is that of a program in a known language.
	IsSource func(name string) bool
	// Own lists the problem's own folders of submissions, where verdict folders count.
	Own []string
	// One takes each path as a single submission.
	One bool
}

type limits struct {
	// For one submission. Its zips are held in memory while it is read.
	files, entries int
	bytes, zipped  int64
	// For all paths together.
	submissions, allEntries int
	allBytes, allZipped     int64
}

var defaultLimits = limits{
	files: 1000, entries: 20_000, bytes: 16 << 20, zipped: 256 << 20,
	submissions: 50_000, allEntries: 1_000_000, allBytes: 512 << 20, allZipped: 4 << 30,
}

// reader collects submissions, and counts what that takes against the limits.
type reader struct {
	Options
	limit limits
	found []Submission

	entries       int
	bytes, zipped int64
}

// Read returns the submissions at the paths: path by path, and by name within each.
func Read(paths []string, o Options) ([]Submission, error) {
	return (&reader{Options: o, limit: defaultLimits}).read(paths)
}

func (r *reader) read(paths []string) ([]Submission, error) {
	names := pathNames(paths)
	for i, path := range paths {
		start := len(r.found)
		if err := r.readPath(path, names[i]); err != nil {
			return nil, err
		}
		if over := r.overLimit(); over != "" {
			return nil, &spec.Fault{Where: path, What: "there " + over, Hint: "grade it in several parts"}
		}
		slices.SortStableFunc(r.found[start:], func(a, b Submission) int { return strings.Compare(a.Name, b.Name) })
	}
	return r.found, nil
}

// overLimit says which limit on the whole is broken, if any. Every loop checks it.
func (r *reader) overLimit() string {
	switch {
	case len(r.found) > r.limit.submissions:
		return fmt.Sprintf("are more than %d submissions", r.limit.submissions)
	case r.entries > r.limit.allEntries:
		return fmt.Sprintf("are more than %d files and folders", r.limit.allEntries)
	case r.bytes > r.limit.allBytes:
		return fmt.Sprintf("is more than %s of submissions", human.Bytes(r.limit.allBytes))
	case r.zipped > r.limit.allZipped:
		return fmt.Sprintf("is more than %s of zips inside", human.Bytes(r.limit.allZipped))
	}
	return ""
}

// pathNames gives each path its base name, or the whole path where that is needed
// to tell it from another, as in */main.py.
func pathNames(paths []string) []string {
	names, uses := make([]string, len(paths)), map[string]int{}
	for i, path := range paths {
		if abs, err := filepath.Abs(path); err == nil {
			path = abs
		}
		names[i] = filepath.Base(path)
		uses[names[i]]++
	}
	for i, path := range paths {
		if uses[names[i]] > 1 {
			names[i] = filepath.Clean(path)
		}
		names[i] = normalizeName(names[i])
	}
	return names
}

func (r *reader) readPath(path, name string) error {
	e, err := entryAt(path)
	if err != nil {
		return &spec.Fault{Where: path, What: reason(err), Hint: "give a source file, or a folder or zip of submissions"}
	}
	at := r.placeOf(path, e)
	if !e.holdsEntries() && r.isJunk(e) {
		return nil
	}
	if e.isZip() && e.refused == "" {
		// Unlike a zip inside it, this one is read in place, and so may be of any size.
		file, err := e.openFile()
		if err != nil {
			return &spec.Fault{Where: path, What: reason(err)}
		}
		defer file.Close()
		listed, err := archive.List(file, e.size, r.limit.allEntries)
		if err != nil {
			return &spec.Fault{Where: path, What: err.Error(), Hint: "download or make the zip again"}
		}
		e = zipFolder(e.name, listed)
	}
	if r.One || !e.folder {
		r.add(Submission{Name: name, Submitter: submitter(name, e)}, e, at)
		return nil
	}
	entries, err := r.list(e)
	if err != nil {
		return &spec.Fault{Where: path, What: reason(err)}
	}
	r.readLevel(entries, at)
	return nil
}

// placeOf works out what a path's position under the problem's own folder implies.
func (r *reader) placeOf(path string, e *entry) place {
	at := place{bound: e.path}
	// The second form keeps a link that sits in a verdict folder in that folder.
	forms := []string{e.path}
	if parent, err := resolve(filepath.Dir(path)); err == nil {
		forms = append(forms, filepath.Join(parent, filepath.Base(path)))
	}
	for _, own := range r.Own {
		own, err := resolve(own)
		if err != nil {
			continue
		}
		at.own = at.own || own == e.path
		for _, form := range forms {
			below, _ := strings.CutPrefix(form, own+string(os.PathSeparator))
			first, _, deeper := strings.Cut(below, string(os.PathSeparator))
			if isVerdictFolder(first) && (deeper || e.folder) {
				at.folder, at.plain, at.bound = first, true, anywhere
			}
		}
	}
	return at
}

func isVerdictFolder(name string) bool {
	_, ok := spec.FolderVerdicts[name]
	return ok || name == spec.PartiallyAccepted
}
