package intake

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/lazy"
)

// splitExport groups the entries that a course system named, by submission, and
// returns the others as they are.
func (r *reader) splitExport(entries []*entry) (groups [][]exported, rest []*entry) {
	index := map[string]int{}
	for _, e := range entries {
		x, ok := parseExported(e, r.Layout)
		if !ok {
			continue
		}
		key := x.Layout + "/" + x.prefix
		if _, seen := index[key]; !seen {
			index[key], groups = len(groups), append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], x)
	}
	if r.Layout == "" {
		groups = r.withoutFalseCanvas(groups)
	}
	nameStudents(groups)
	grouped := map[*entry]bool{}
	for _, x := range slices.Concat(groups...) {
		grouped[x.entry] = true
	}
	return groups, slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return grouped[e] })
}

// isExport says that a course system named most of the entries.
func (r *reader) isExport(entries []*entry) bool {
	entries = withoutJunk(entries)
	_, rest := r.splitExport(entries)
	return 2*len(rest) < len(entries)
}

var (
	splitDate  = lazy.Regexp(`^20\d\d_[01]\d_[0-3]\d[._]`)
	wholeDate  = lazy.Regexp(`_20\d\d[01]\d[0-3]\d_`)
	assignment = lazy.Regexp(`(?i)^(hw|homework|lab|assignment|ex|exercise|problem|pset|project|task|week|day|quiz|exam|cs)[\d_]*$`)
)

// withoutFalseCanvas drops the groups that only resemble Canvas's names, as any name
// with two numbers in it does. Joining those would make one submission of a class.
func (r *reader) withoutFalseCanvas(groups [][]exported) [][]exported {
	all := slices.DeleteFunc(slices.Concat(groups...), func(x exported) bool { return x.Layout != Canvas })
	if len(all) == 0 {
		return groups
	}
	allDated, oneName, programs, hasMain := true, true, 0, false
	for _, x := range all {
		allDated = allDated && wholeDate().MatchString("_"+x.ID+"_"+x.upload+"_")
		oneName = oneName && strings.EqualFold(x.student, all[0].student)
		hasMain = hasMain || isProjectFile(&entry{name: withoutCopyNumber(x.file)})
		if r.mayBeProgram(x.entry) && r.Rank(x.entry.name) <= 1 {
			programs++
		}
	}
	// A single name is an assignment's, if it reads like one or has many unrelated programs.
	const maxUnrelated = 2
	noneIs := allDated || oneName && (assignment().MatchString(all[0].student) || !hasMain && programs > maxUnrelated)
	return slices.DeleteFunc(groups, func(group []exported) bool {
		return group[0].Layout == Canvas && (noneIs || !fitsCanvas(group))
	})
}

// fitsCanvas says that each of a student's files has a number and a name of its own.
func fitsCanvas(group []exported) bool {
	uploads, names := map[string]bool{}, map[string]bool{}
	for _, x := range group {
		if x.junk {
			continue
		}
		if x.upload != "" && uploads[x.upload] || names[x.file] || splitDate().MatchString(x.ID+"_"+x.upload+"_"+x.file) {
			return false
		}
		uploads[x.upload], names[x.file] = true, true
	}
	return true
}

// nameStudents gives the first entry of each group a student's name that nobody else has.
func nameStudents(groups [][]exported) {
	title := blackboardTitle(groups)
	firstID, shared := map[string]string{}, map[string]bool{}
	for _, group := range groups {
		x := &group[0]
		if x.Layout == Blackboard {
			x.ID = strings.TrimPrefix(x.prefix, title)
			x.student = x.ID
		}
		firstID[x.student] = cmp.Or(firstID[x.student], x.ID)
		shared[x.student] = shared[x.student] || firstID[x.student] != x.ID
	}
	for _, group := range groups {
		if shared[group[0].student] {
			group[0].student += "_" + group[0].ID
		}
	}
}

// blackboardTitle returns the words that all of Blackboard's names start with. Both a
// title and a user name may have underscores, so one name alone does not tell.
func blackboardTitle(groups [][]exported) (title string) {
	first := true
	for _, group := range groups {
		if x := group[0]; x.Layout == Blackboard {
			if first {
				title, first = strings.TrimSuffix(x.prefix, x.student), false
			}
			for !strings.HasPrefix(x.prefix, title) {
				title = title[:strings.LastIndex(title[:len(title)-1], "_")+1]
			}
		}
	}
	return title
}
