package slot

import (
	"cmp"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// A shared, writable mapping of /dev/zero is memory that only a cgroup would count.
// The other levels therefore let runs read it, and no more.
const zeroPath, fullPath = "/dev/zero", "/dev/full"

type ruleKind int

const (
	// hideFolder sorts after showFolder, and so wins where both have the same path.
	showFolder ruleKind = iota
	showFile
	showDevice
	showLink
	hideFolder
)

// rule shows or hides a path and what lies below it.
type rule struct {
	// path has no link in it, except as the last name of a showLink.
	path string
	kind ruleKind
	// target is what a link points to, or else a file to show in place of path.
	target string
	id     fileID
}

func (r rule) covers(path string) bool { return r.path == path || below(path, r.path) }

// fileID is a device and an inode. It tells a file from a later one of the same name.
type fileID [2]uint64

// pathRules works out what runs may read.
type pathRules struct {
	// fixed is the same for every run.
	fixed []rule
	// readable is the last run's list, and ids are the files that it named then.
	readable []string
	ids      []fileID
	// current is for the last run, with each folder before what lies in it.
	current []rule
}

func newPathRules(system, hidden []string) *pathRules {
	s := &pathRules{}
	for _, p := range system {
		rules, _ := resolve(p) // Not every machine has each of them.
		s.fixed = append(s.fixed, rules...)
	}
	shown := slices.Clone(s.fixed)
	for _, p := range hidden {
		rules, err := resolve(p)
		if err != nil {
			continue
		}
		// Some service accounts have a system folder for a home.
		last := rules[len(rules)-1]
		if last.kind == showFolder && !slices.Contains(shown, last) {
			s.fixed = append(s.fixed, rule{path: last.path, kind: hideFolder})
		}
	}
	return s
}

// update sets the rules for a run, and says whether they may have changed.
func (s *pathRules) update(readable []string) (changed bool, err error) {
	ids := make([]fileID, len(readable))
	for i, p := range readable {
		var stat unix.Stat_t
		if err := unix.Stat(p, &stat); err != nil {
			return false, wrap("make "+p+" readable", err)
		}
		ids[i] = fileIDOf(&stat)
	}
	if s.current != nil && slices.Equal(readable, s.readable) && slices.Equal(ids, s.ids) {
		return false, nil
	}
	all := slices.Clone(s.fixed)
	for _, p := range readable {
		rules, err := resolve(p)
		if err != nil {
			return false, wrap("make "+p+" readable", err)
		}
		all = append(all, rules...)
	}
	s.readable, s.ids, s.current = readable, ids, simplify(all)
	return true, nil
}

func fileIDOf(stat *unix.Stat_t) fileID { return fileID{stat.Dev, stat.Ino} }

// below says that the clean absolute path lies strictly inside dir.
func below(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && rest != "" && (dir == "/" || rest[0] == '/')
}

// simplify sorts rules, and drops those that change nothing. Of two equal ones, the later stays.
func simplify(all []rule) []rule {
	slices.SortStableFunc(all, func(a, b rule) int { return cmp.Or(cmp.Compare(a.path, b.path), cmp.Compare(a.kind, b.kind)) })
	kept := make([]rule, 0, len(all))
	for i, r := range all {
		if i+1 < len(all) && all[i+1].path == r.path {
			continue
		}
		seen := false
		for _, above := range kept {
			if below(r.path, above.path) {
				seen = above.kind != hideFolder
			}
		}
		if seen == (r.kind == hideFolder) {
			kept = append(kept, r)
		}
	}
	return kept
}

// resolve returns the links on the way to an absolute path, and then what it names.
func resolve(name string) ([]rule, error) {
	const maxLinks = 40
	var rules []rule
	var stat unix.Stat_t
	at := "/"
	for rest := name; rest != ""; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		next := path.Join(at, part)
		if err := unix.Lstat(next, &stat); err != nil {
			return nil, err
		}
		if stat.Mode&unix.S_IFMT != unix.S_IFLNK {
			at = next
			continue
		}
		target, err := os.Readlink(next)
		if err != nil {
			return nil, err
		}
		if rules = append(rules, rule{path: next, kind: showLink, target: target}); len(rules) > maxLinks {
			return nil, unix.ELOOP
		}
		rest = target + "/" + rest
		if path.IsAbs(target) {
			at = "/"
		}
	}
	kind := showFile
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFDIR:
		kind = showFolder
	case unix.S_IFCHR:
		kind = showDevice
	}
	return append(rules, rule{path: at, kind: kind, id: fileIDOf(&stat)}), nil
}
