package intake

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/internal/spec"
)

// Upload is what was found at some paths. Package judge documents it, and Origin.
type Upload struct {
	Submissions     []Submission
	Ignored, Paths  []string
	UnknownEncoding bool
}

// Submission is one program, or one entry that cannot be graded.
type Submission struct {
	spec.Submission
	Origin

	// level is that of its place, and from is the name of the path that it was found at.
	level, from string
	// notProgram is set if that is why it is not graded.
	notProgram notProgram
}

func newSubmission(name, submitter string) Submission {
	return Submission{Submission: spec.Submission{Name: name, Submitter: submitter}, Origin: Origin{Layout: Plain}}
}

// Origin is where in an upload a submission came from.
type Origin struct {
	Layout, ID string
	Time       time.Time
	Late       bool
	Entries    []string
	LeftOut    map[string]string
}

type Options struct {
	// IsSource says whether a file's name is that of a program in a known language.
	IsSource func(name string) bool
	// Rank is above 0 for a source that may be only a helper, such as run.sh. It yields
	// to those of a lower rank beside it.
	Rank func(name string) int
	// Own lists the problem's own folders of submissions, where verdict folders count.
	Own []string
	// One takes each path as a single submission.
	One bool
	// Layout is the only one to look for. Empty means any.
	Layout string
	// Encoding is that of names that are not UTF-8, or nil if unknown.
	Encoding encoding.Encoding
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
	Upload
	limit limits

	entries       int
	bytes, zipped int64
}

// Read returns the submissions at the paths: path by path, and by name within each.
func Read(paths []string, o Options) (Upload, error) {
	return (&reader{Options: o, limit: defaultLimits}).read(paths)
}

func (r *reader) read(paths []string) (Upload, error) {
	names := r.pathNames(paths)
	for i, path := range paths {
		start := len(r.Submissions)
		if err := r.readPath(path, names[i], len(paths) == 1); err != nil {
			return Upload{}, err
		}
		if over := r.overLimit(); over != "" {
			return Upload{}, &spec.Fault{Where: path, What: "there " + over, Hint: "grade it in several parts"}
		}
		slices.SortStableFunc(r.Submissions[start:], func(a, b Submission) int { return strings.Compare(a.Name, b.Name) })
		for j := start; j < len(r.Submissions); j++ {
			r.Submissions[j].from = names[i]
		}
	}
	r.Submissions = mergeExtras(r.Submissions)
	tellNamesakesApart(r.Submissions)
	return r.Upload, nil
}

// tellNamesakesApart puts the path's name in front of a name that another path has too, since
// two sections may each have an Ann. A course system's id says who the submitter is.
func tellNamesakesApart(all []Submission) {
	key := func(s Submission) string {
		if s.ID != "" {
			return s.Name
		}
		return strings.ToLower(cmp.Or(s.Submitter, s.Name))
	}
	first, shared := map[string]string{}, map[string]bool{}
	for _, s := range all {
		first[key(s)] = cmp.Or(first[key(s)], s.from)
		shared[key(s)] = shared[key(s)] || first[key(s)] != s.from
	}
	for i := range all {
		// A submission that is a path has its name already, and the author's have no namesakes.
		if s := &all[i]; shared[key(*s)] && s.level != "" && s.Folder == "" {
			if s.Name = path.Join(s.from, s.Name); s.ID == "" && s.Submitter != "" {
				s.Submitter = path.Join(s.from, s.Submitter)
			}
		}
	}
}

// overLimit says which limit on the whole is broken, if any. Every loop checks it.
func (r *reader) overLimit() string {
	switch {
	case len(r.Submissions) > r.limit.submissions:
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
func (r *reader) pathNames(paths []string) []string {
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
		names[i] = r.diskName(names[i])
	}
	return names
}

var reportExtensions = []string{".csv", ".json", ".xml", ".html", ".htm", ".log"}

func (r *reader) readPath(path, name string, only bool) error {
	e, err := entryAt(path)
	if err != nil {
		return &spec.Fault{Where: path, What: reason(err), Hint: "give a source file, or a folder or zip of submissions"}
	}
	e.name, e.fullName = r.diskName(filepath.Base(path)), name
	at := r.placeOf(path, e)
	if r.One || !e.folder {
		r.Paths = append(r.Paths, e.path)
	}
	if !e.holdsEntries() && r.isJunk(e) {
		r.Ignored = append(r.Ignored, name)
		return nil
	}
	if e.isZip() && e.refused == "" {
		// Unlike a zip inside it, this one is read in place, and so may be of any size.
		file, err := e.openFile()
		if err != nil {
			return &spec.Fault{Where: path, What: reason(err)}
		}
		defer file.Close()
		children, err := r.zipEntries(file, e.size)
		if err != nil {
			return &spec.Fault{Where: path, What: err.Error(), Hint: "download or make the zip again"}
		}
		e = &entry{name: e.name, fullName: name, folder: true, children: children}
	}
	if r.One || !e.folder {
		s := newSubmission(name, r.submitter(name, e))
		if groups, _ := r.splitExport([]*entry{e}); len(groups) > 0 {
			s.Submitter, s.Origin = groups[0][0].student, groups[0][0].Origin
		}
		r.add(s, e, at)
		return nil
	}
	if at.level = path + "/"; only {
		e.fullName = "" // it would only lengthen every name
	}
	entries, err := r.list(e)
	if err != nil {
		return &spec.Fault{Where: path, What: reason(err)}
	}
	for _, e := range withoutJunk(entries) {
		// An earlier report may lie among the submissions. Only its name is looked at.
		if _, isStudents := parseExported(e, r.Layout); e.path != "" && (isStudents || !hasExtension(e.name, reportExtensions...)) {
			r.Paths = append(r.Paths, e.path)
		}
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
