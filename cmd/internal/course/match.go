package course

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
)

// index finds the students whom a submission fits.
type index struct {
	system                           string
	hasLogins                        bool
	byID, byLogin, byMailbox, byName map[string][]*Student
	byGroup                          map[string][]*Student
}

func (r *Roster) index() index {
	type table = map[string][]*Student
	x := index{r.System, slices.Contains(r.roles, login), table{}, table{}, table{}, table{}, table{}}
	for _, s := range r.Students {
		add := func(to map[string][]*Student, keys ...string) {
			for _, key := range keys {
				if list := to[key]; key != "" && (list == nil || list[len(list)-1] != s) {
					to[key] = append(list, s)
				}
			}
		}
		add(x.byID, loginKey(s.ID))
		add(x.byGroup, groupKey(s.group))
		for _, login := range s.logins {
			mailbox, _, _ := strings.Cut(login, "@")
			add(x.byLogin, loginKey(login))
			add(x.byMailbox, loginKey(mailbox))
		}
		for _, name := range s.names {
			add(x.byName, nameKeys(name)...)
		}
	}
	return x
}

// find returns the students whose work it may be. It is theirs if there is no doubt, and they
// are several only if it is a group's.
func (x index) find(w *Work) (students []*Student, doubt string) {
	// Students of one name have the id added to it.
	name := strings.TrimSuffix(w.Submitter, "_"+w.ID)
	if members := x.byGroup[groupKey(name)]; members != nil && w.Layout == Moodle && !x.isOwn(name, w.ID) {
		if w.Group = !slices.ContainsFunc(members, func(s *Student) bool { return s.group != members[0].group }); !w.Group {
			return members, "it fits the groups of " + describe(members)
		}
		return members, ""
	}
	switch {
	case w.Layout == x.system && w.Layout != Plain:
		students = x.byID[loginKey(w.ID)]
		if len(students) == 0 {
			return nil, "no student has the id " + w.ID
		}
		if named := x.findByName(name, w.ID); len(students) == 1 && contradicts(name, named, students[0]) {
			return append(named, students...), fmt.Sprintf("the id %s is that of %s, but the name is not", w.ID, describe(students))
		}
	case w.Login && x.byLogin[loginKey(name)] != nil:
		students = x.byLogin[loginKey(name)]
	case w.Login && x.hasLogins && !strings.Contains(name, " "): // a login that spells a name may be a namesake's
		students = x.byMailbox[loginKey(name)]
	default:
		students = x.findByName(name, w.ID)
	}
	switch len(students) {
	case 0:
		return nil, fmt.Sprintf("no student has the name or login %q", name)
	case 1:
		return students, ""
	}
	return students, "it fits " + describe(students)
}

// isOwn says that the name and the id are one student's, even if a group is named after them.
func (x index) isOwn(name, id string) bool {
	return slices.ContainsFunc(x.findByName(name, id), func(s *Student) bool { return s.ID == id })
}

// contradicts says that a name, which fits the named students, is not that of the one whose id it
// came with. Moodle names a group's folder by the group's number, which may be some student's too.
func contradicts(name string, named []*Student, s *Student) bool {
	if len(named) > 0 {
		return !slices.Contains(named, s)
	}
	return squash(name) != "" && !slices.ContainsFunc(slices.Concat(s.names, s.logins), func(own string) bool { return resembles(name, own) })
}

func (x index) findByName(name, id string) []*Student {
	var found []*Student
	// Namesakes in two sections have the section in front, which may be spelled as some student's number.
	for _, name := range []string{name, path.Base(name)} {
		found = slices.Concat(found, x.byLogin[loginKey(name)], x.byMailbox[loginKey(name)])
		for _, words := range spellings(name) {
			found = append(found, x.byName[unordered(words)]...)
		}
	}
	slices.SortFunc(found, func(a, b *Student) int { return a.row - b.row })
	found = slices.Compact(found)
	// Of several, an id tells which, and so do accents. Their absence does not.
	accented := unordered(words(name))
	for _, test := range []func(*Student) bool{
		func(s *Student) bool { return id != "" && loginKey(s.ID) == loginKey(id) },
		func(s *Student) bool {
			return strings.ContainsFunc(accented, isAccent) && slices.ContainsFunc(s.names, func(own string) bool { return unordered(words(own)) == accented })
		},
	} {
		if kept := slices.DeleteFunc(slices.Clone(found), func(s *Student) bool { return !test(s) }); len(kept) > 0 {
			found = kept
		}
	}
	return found
}

// sender is equal for submissions that are known to come from one person.
func (w *Work) sender() string {
	switch {
	case w.Account != 0:
		return fmt.Sprint(w.Account)
	case w.ID != "":
		return w.Layout + "/" + w.ID
	}
	return path.Dir(w.Name) + "//" + cmp.Or(w.Submitter, w.Name)
}

// match gives each submission to its student's mark, or else lists it.
func (b *Book) match(works []Work) {
	x, marks := b.roster.index(), map[*Student]*Mark{}
	for _, m := range b.Marks {
		marks[m.Student] = m
	}
	for i := range works {
		students, doubt := x.find(&works[i])
		if doubt != "" {
			b.Unmatched = append(b.Unmatched, Unmatched{&works[i], doubt})
		}
		for _, s := range students {
			if m := marks[s]; doubt == "" {
				m.Works = append(m.Works, &works[i])
			} else {
				m.inDoubt = true
			}
		}
	}
	// Two people may share a name that the roster has once.
	for _, m := range b.Marks {
		if !slices.ContainsFunc(m.Works, func(w *Work) bool { return w.sender() != m.Works[0].sender() }) {
			continue
		}
		for _, w := range m.Works {
			other := m.Works[slices.IndexFunc(m.Works, func(other *Work) bool { return other.sender() != w.sender() })]
			b.Unmatched = append(b.Unmatched, Unmatched{w, fmt.Sprintf("it fits %s, but so does %s", describe([]*Student{m.Student}), other.Name)})
		}
		m.Works, m.inDoubt = nil, true
	}
}

// matchSubmitters makes a student of each submitter, for want of a roster.
func (b *Book) matchSubmitters(works []Work) {
	marks := map[string]*Mark{}
	for i := range works {
		w := &works[i]
		if marks[w.sender()] == nil {
			marks[w.sender()] = &Mark{Student: &Student{Name: cmp.Or(w.Submitter, w.Name), ID: w.ID}}
			b.Marks = append(b.Marks, marks[w.sender()])
		}
		marks[w.sender()].Works = append(marks[w.sender()].Works, w)
	}
}

func namesOf(works []*Work) []string {
	return slices.Compact(each.Map(works, func(w *Work) string { return w.Name }))
}
