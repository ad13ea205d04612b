package intake

import (
	"math"
	"slices"
	"strings"
)

// place is where a list of submissions was found.
type place struct {
	// prefix is the path to it, with a final slash, or "" at the top.
	prefix string
	// level differs for each list of submissions. It is empty for files given as paths.
	level string
	// bound is the folder on disk that links must stay in.
	bound string
	// own says that this is the problem's own folder, and not something below it.
	own bool
	// plain says that every entry is a submission, whatever it looks like.
	plain bool
	// folder is the verdict folder that counts here, if any.
	folder string
	depth  int
}

// maxWrapping bounds the folders and zips around a class. It also stops a zip that
// holds itself.
const maxWrapping = 6

func (at place) inside(e *entry) place {
	return place{prefix: at.prefix + e.name + "/", level: at.level + "/" + e.name, bound: at.bound, depth: at.depth + 1}
}

// readLevel reads a list with one submission per entry.
func (r *reader) readLevel(entries []*entry, at place) {
	for i, e := range entries {
		entries[i] = e.follow(at.bound)
	}
	var exports [][]exported
	rest := entries
	if !at.plain {
		exports, rest = r.splitExport(entries)
	}
	for i := 0; i < len(exports) && r.overLimit() == ""; i++ {
		r.addStudent(exports[i], at)
	}
	var wrapped map[*entry][]*entry
	if !at.plain && at.depth < maxWrapping && (at.own || len(exports) == 0) {
		wrapped = r.wrappers(rest, at)
	}
	for _, e := range rest {
		if r.overLimit() != "" {
			return
		}
		if e.junk {
			r.Ignored = append(r.Ignored, e.fullName)
		} else if e.folder && !at.plain && isVerdictFolder(e.name) {
			r.readVerdictFolder(e, at)
		} else if inner, ok := wrapped[e]; ok {
			below := at.inside(e)
			if len(r.candidates(entries)) == 1 && (!at.own || len(withoutJunk(entries)) == 1) {
				below.prefix = at.prefix // it would only lengthen every name
			}
			r.readLevel(inner, below)
		} else {
			r.add(newSubmission(at.prefix+e.name, r.submitter(e.name, e)), e, at)
		}
	}
}

// readVerdictFolder lists the folder's submissions wherever it is, so that a copy of
// a problem's own can be graded, but lets it set their verdict only in its own place.
func (r *reader) readVerdictFolder(e *entry, at place) {
	entries, err := r.list(e)
	if err != nil {
		r.refuse(newSubmission(at.prefix+e.name, ""), e, at, err)
		return
	}
	inner := at.inside(e)
	inner.plain = true
	if at.own {
		inner.folder, inner.bound = e.name, anywhere
	}
	r.readLevel(entries, inner)
}

// wrappers finds the entries that hold submissions rather than being one, with what
// they hold. Beside other people's work nothing is taken for a wrapper, or one
// student could submit under the names of others; but the problem's own folder is
// the instructor's, who may put a course system's export next to anything.
func (r *reader) wrappers(entries []*entry, at place) map[*entry][]*entry {
	candidates := r.candidates(entries)
	// So few entries may be a class's sections, or the class and the starter code.
	const maxBesideClass = 4
	few := len(candidates) <= maxBesideClass
	wrapped, large := map[*entry][]*entry{}, map[*entry][]*entry{}
	for _, e := range candidates {
		if r.overLimit() != "" {
			return nil
		}
		var inner []*entry
		if e.holdsEntries() {
			inner, _ = r.list(e) // reading it as a submission will report the error
		}
		if few && len(r.candidates(inner)) >= minCertainClass && !slices.ContainsFunc(inner, isProjectFile) {
			large[e] = inner
		}
		alone := len(candidates) == 1 && (!at.own || e.isZip())
		if r.isExport(inner) || large[e] != nil || alone && r.isClass(inner, at.depth) {
			wrapped[e] = inner
		} else if !at.own && !few {
			return nil
		}
	}
	if !at.own && len(wrapped) < len(candidates) {
		return large
	}
	return wrapped
}

// candidates returns the entries that may be submissions, or hold some.
func (r *reader) candidates(entries []*entry) []*entry {
	all := slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return !r.mayBeProgram(e) })
	// A folder ranks with the first ranked languages, so that only a script yields to it.
	rank := func(e *entry) int {
		if e.holdsEntries() {
			return 1
		}
		return r.Rank(e.name)
	}
	lowest := math.MaxInt
	for _, e := range all {
		lowest = min(lowest, rank(e))
	}
	return slices.DeleteFunc(all, func(e *entry) bool { return !e.holdsEntries() && rank(e) > lowest })
}

// These names, in lower case, mark the top folder of one program.
var (
	programStems = []string{"main", "__main__", "solution", "src", "makefile"}
	programFiles = []string{"go.mod", "cargo.toml", "package.json", "cmakelists.txt", "pom.xml"}
)

// minCertainClass is more programs and folders than one student puts side by side.
const minCertainClass = 20

// isClass tells a lone folder of submissions from the lone folder of one student.
func (r *reader) isClass(entries []*entry, depth int) bool {
	candidates := r.candidates(entries)
	switch {
	case r.isExport(entries) || len(candidates) >= minCertainClass:
		return true
	case slices.ContainsFunc(entries, isProjectFile):
		return false
	case len(candidates) == 1 && candidates[0].holdsEntries() && depth < maxWrapping:
		inner, _ := r.list(candidates[0])
		return r.isClass(inner, depth+1)
	}
	return len(candidates) > 1
}

func isProjectFile(e *entry) bool { return !e.junk && MarksProject(e.name) }

// MarksProject says that a file or folder of this name lies at the top of one program.
func MarksProject(name string) bool {
	name = strings.ToLower(name)
	return slices.Contains(programFiles, name) || hasExtension(name, ".h", ".hpp") || slices.Contains(programStems, stem(name))
}
