package intake

import (
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
)

// place is where a list of submissions was found.
type place struct {
	// prefix is the path to it, with a final slash, or "" at the top.
	prefix string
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
	return place{prefix: at.prefix + e.name + "/", bound: at.bound, depth: at.depth + 1}
}

// readLevel reads a list with one submission per entry.
func (r *reader) readLevel(entries []*entry, at place) {
	var exports []exportedEntry
	var rest []*entry
	for _, e := range entries {
		e = e.follow(at.bound)
		if x, ok := parseExported(e); ok && !at.plain {
			exports = append(exports, exportedEntry{x, e})
		} else {
			rest = append(rest, e)
		}
	}
	r.addExported(exports, at)
	var wrapped map[*entry][]*entry
	if !at.plain && at.depth < maxWrapping && (at.own || len(exports) == 0) {
		wrapped = r.wrappers(rest, at)
	}
	for _, e := range rest {
		if r.overLimit() != "" {
			return
		}
		if e.folder && !at.plain && isVerdictFolder(e.name) {
			r.readVerdictFolder(e, at)
		} else if inner, ok := wrapped[e]; ok {
			below := at.inside(e)
			if len(r.candidates(entries)) == 1 && (!at.own || len(entries) == 1) {
				below.prefix = at.prefix // it would only lengthen every name
			}
			r.readLevel(inner, below)
		} else {
			r.add(Submission{Name: at.prefix + e.name, Submitter: submitter(e.name, e)}, e, at)
		}
	}
}

// readVerdictFolder lists the folder's submissions wherever it is, so that a copy of
// a problem's own can be graded, but lets it set their verdict only in its own place.
func (r *reader) readVerdictFolder(e *entry, at place) {
	entries, err := r.list(e)
	if err != nil {
		r.refuse(Submission{Name: at.prefix + e.name}, reason(err))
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
		if isExport(inner) || large[e] != nil || alone && r.isClass(inner, at.depth) {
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
	return slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return !e.holdsEntries() && !r.isProgram(e) })
}

// isExport says that a course system named most of the entries.
func isExport(entries []*entry) bool {
	named := each.Count(entries, func(e *entry) bool {
		_, ok := parseExported(e)
		return ok
	})
	return 2*named > len(entries)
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
	case isExport(entries) || len(candidates) >= minCertainClass:
		return true
	case slices.ContainsFunc(entries, isProjectFile):
		return false
	case len(candidates) == 1 && candidates[0].holdsEntries() && depth < maxWrapping:
		inner, _ := r.list(candidates[0])
		return r.isClass(inner, depth+1)
	}
	return len(candidates) > 1
}

func isProjectFile(e *entry) bool {
	name := strings.ToLower(e.name)
	return slices.Contains(programFiles, name) || hasExtension(name, []string{".h", ".hpp"}) ||
		slices.Contains(programStems, strings.TrimSuffix(name, path.Ext(name)))
}
