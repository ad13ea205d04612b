package intake

import (
	"slices"

	"github.com/gavel/gavel/internal/each"
)

type exportedEntry struct {
	exported
	*entry
}

// addExported makes one submission of each student's entries in an export.
func (r *reader) addExported(entries []exportedEntry, at place) {
	firstID, sharedName := map[string]string{}, map[string]bool{}
	for _, e := range entries {
		if id, seen := firstID[e.student]; !seen {
			firstID[e.student] = e.id
		} else if id != e.id {
			sharedName[e.student] = true
		}
	}
	for _, group := range each.Group(entries, func(e exportedEntry) string { return e.prefix }) {
		if r.overLimit() != "" {
			return
		}
		student := group[0].student
		if sharedName[student] {
			student += "_" + group[0].id
		}
		r.addStudent(student, group, at)
	}
}

// addStudent joins a student's files under the names that the student gave them.
// Every entry that is left out of the program is listed by itself.
func (r *reader) addStudent(student string, group []exportedEntry, at place) {
	of := func(e exportedEntry) Submission { return Submission{Name: at.prefix + e.name, Submitter: student} }
	mayBeProgram := func(e exportedEntry) bool { return e.holdsEntries() || r.isProgram(e.entry) }
	hasProgram := slices.ContainsFunc(group, mayBeProgram)
	newest := map[string]exportedEntry{}
	for _, e := range group {
		if other, ok := newest[e.file]; !ok || e.newerThan(other.exported) {
			newest[e.file] = e
		}
	}
	joined := &entry{folder: true}
	var programs []exportedEntry
	for _, e := range group {
		switch {
		case e.folder:
			r.add(of(e), e.entry, at)
		case newest[e.file].entry != e.entry:
			r.refuse(of(e), "was replaced by "+newest[e.file].name)
		case !hasProgram || hasExtension(e.name, documentExtensions) || hasExtension(e.name, archiveExtensions):
			r.refuse(of(e), whyNoProgram(e.name))
		default:
			restored := *e.entry
			restored.name = e.file
			joined.children = append(joined.children, &restored)
			if mayBeProgram(e) {
				programs = append(programs, e)
			}
		}
	}
	switch {
	case len(programs) == 1:
		r.add(of(programs[0]), joined, at)
	case len(joined.children) > 0:
		r.add(Submission{Name: at.prefix + group[0].prefix, Submitter: student}, joined, at)
	}
}
