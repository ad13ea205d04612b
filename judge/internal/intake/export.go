package intake

import (
	"cmp"
	"maps"
	"slices"

	"github.com/gavel/gavel/internal/lazy"
)

// addStudent joins a student's files under the names that the student gave them.
func (r *reader) addStudent(group []exported, at place) {
	s := newSubmission(at.prefix+group[0].prefix, group[0].student)
	s.Origin = group[0].Origin
	s.LeftOut = map[string]string{}
	group = r.lastAttempt(group, s.LeftOut)
	s.Time, s.Late = group[0].Time, slices.ContainsFunc(group, func(x exported) bool { return x.Late })
	if s.Layout == Canvas {
		group = r.undoRenaming(group, s.LeftOut)
	}
	alone := func(x exported) Submission {
		one := s
		one.Name, one.LeftOut = at.prefix+x.name, maps.Clone(s.LeftOut)
		return one
	}
	joined := &entry{folder: true}
	var programs []exported
	for _, x := range group {
		if x.file != "" && r.mayBeProgram(x.entry) {
			programs = append(programs, x)
		}
	}
	for _, x := range group {
		restored := *x.entry
		restored.name = x.file
		switch {
		case x.file == "" && x.folder:
			r.add(alone(x), x.entry, at)
		case x.file == "" && len(group) > 1:
			r.Ignored = append(r.Ignored, x.fullName)
		case x.file == "":
			r.refuse(alone(x), x.entry, at, notProgram{what: "is only a receipt", remedy: "no file was handed in"})
		case len(programs) == 0:
			r.add(alone(x), &restored, at)
		default:
			joined.children = append(joined.children, &restored)
		}
	}
	if len(programs) == 1 {
		s = alone(programs[0])
	}
	if len(programs) > 0 {
		r.add(s, joined, at)
	}
}

// lastAttempt keeps the last attempt that has a program, or else the last of all.
// Only Blackboard exports more than one.
func (r *reader) lastAttempt(group []exported, leftOut map[string]string) []exported {
	choices := slices.DeleteFunc(slices.Clone(group), func(x exported) bool { return !r.mayBeProgram(x.entry) })
	if len(choices) == 0 {
		choices = group
	}
	last := slices.MaxFunc(choices, func(a, b exported) int { return a.Time.Compare(b.Time) }).Time
	return slices.DeleteFunc(group, func(x exported) bool {
		switch {
		case x.Time.Equal(last):
			return false
		case x.file == "":
			r.Ignored = append(r.Ignored, x.fullName)
		default:
			leftOut[x.fullName] = "it is from another attempt"
		}
		return true
	})
}

var copyNumber = lazy.Regexp(`(?s)^(.+)-\d{1,2}(\.[^.]+)$`)

func withoutCopyNumber(name string) string { return copyNumber().ReplaceAllString(name, "$1$2") }

// undoRenaming takes off the -1 that Canvas adds to a name that the student has
// uploaded before. The number may also be the student's own, as in data-1.txt, so it
// stays where it tells files apart, and a data file gets both names.
func (r *reader) undoRenaming(group []exported, leftOut map[string]string) (restored []exported) {
	copies := map[string][]exported{}
	for _, x := range group {
		copies[withoutCopyNumber(x.file)] = append(copies[withoutCopyNumber(x.file)], x)
	}
	hasProgram := slices.ContainsFunc(group, func(x exported) bool { return r.mayBeProgram(x.entry) })
	for _, x := range group {
		plain := x
		plain.file = withoutCopyNumber(x.file)
		same := copies[plain.file]
		isData := hasProgram && !r.mayBeProgram(x.entry)
		// A program that is there both with and without a number was uploaded twice.
		twice := r.mayBeProgram(x.entry) && slices.ContainsFunc(same, func(y exported) bool { return y.file == plain.file })
		switch newest := slices.MaxFunc(same, compareUploads); {
		case twice && newest.entry != x.entry:
			leftOut[x.fullName] = "it was replaced by " + newest.name
		case len(same) > 1 && !twice:
			restored = append(restored, x)
		case isData && plain.file != x.file:
			restored = append(restored, x, plain)
		default:
			restored = append(restored, plain)
		}
	}
	return restored
}

// compareUploads compares numbers that may be of any length.
func compareUploads(a, b exported) int {
	return cmp.Or(cmp.Compare(len(a.upload), len(b.upload)), cmp.Compare(a.upload, b.upload))
}
