package slot

import (
	"cmp"
	"os"
	"path"
	"slices"
	"syscall"
)

type entryKind int

const (
	// A mask sorts after a folder of the same path, and so prevails.
	folderEntry entryKind = iota
	fileEntry
	deviceEntry
	linkEntry
	maskEntry
)

// entry is a place where what runs see departs from the folder above.
type entry struct {
	// path has no link in it, but for the last name of a linkEntry.
	path   string
	kind   entryKind
	target string
	// identity tells a file from a later one of the same name.
	identity [2]uint64
}

// sight works out what runs may read.
type sight struct {
	// fixed is the same for every run.
	fixed []entry
	// readable is the last run's list, and identities what it named then.
	readable   []string
	identities [][2]uint64
	// entries has each folder before what lies in it.
	entries []entry
}

func newSight(system, hidden []string) *sight {
	s := &sight{}
	for _, p := range system {
		if entries, err := resolve(p); err == nil {
			s.fixed = append(s.fixed, entries...)
		}
	}
	shown := slices.Clone(s.fixed)
	for _, p := range hidden {
		entries, err := resolve(p)
		if err != nil {
			continue
		}
		// Some service accounts have a system folder for a home.
		last := entries[len(entries)-1]
		if last.kind == folderEntry && !slices.Contains(shown, last) {
			s.fixed = append(s.fixed, entry{path: last.path, kind: maskEntry})
		}
	}
	return s
}

// include sets entries for a run, and says whether they may have changed.
func (s *sight) include(readable []string) (changed bool, err error) {
	identities := make([][2]uint64, len(readable))
	for i, p := range readable {
		var stat syscall.Stat_t
		if err := syscall.Stat(p, &stat); err != nil {
			return false, during("make "+p+" readable", err)
		}
		identities[i] = identityOf(&stat)
	}
	if s.entries != nil && slices.Equal(readable, s.readable) && slices.Equal(identities, s.identities) {
		return false, nil
	}
	all := slices.Clone(s.fixed)
	for _, p := range readable {
		entries, err := resolve(p)
		if err != nil {
			return false, during("make "+p+" readable", err)
		}
		all = append(all, entries...)
	}
	s.readable, s.identities, s.entries = readable, identities, simplify(all)
	return true, nil
}

func identityOf(stat *syscall.Stat_t) [2]uint64 { return [2]uint64{stat.Dev, stat.Ino} }

// simplify sorts entries, and drops those that change nothing.
func simplify(all []entry) []entry {
	slices.SortFunc(all, func(a, b entry) int { return cmp.Or(cmp.Compare(a.path, b.path), cmp.Compare(a.kind, b.kind)) })
	kept := make([]entry, 0, len(all))
	for i, e := range all {
		if i+1 < len(all) && all[i+1].path == e.path {
			continue
		}
		seen := false
		for _, above := range kept {
			if below(e.path, above.path) {
				seen = above.kind != maskEntry
			}
		}
		if seen == (e.kind == maskEntry) {
			kept = append(kept, e)
		}
	}
	return kept
}

// resolve returns the links on the way to an absolute path, and then what it names.
func resolve(name string) ([]entry, error) {
	const maxLinks = 40
	var entries []entry
	var stat syscall.Stat_t
	at := "/"
	for rest := name; rest != ""; {
		var part string
		part, rest, _ = cut(rest, "/")
		next := path.Join(at, part)
		if err := syscall.Lstat(next, &stat); err != nil {
			return nil, err
		}
		if stat.Mode&syscall.S_IFMT != syscall.S_IFLNK {
			at = next
			continue
		}
		target, err := os.Readlink(next)
		if err != nil {
			return nil, err
		}
		if entries = append(entries, entry{path: next, kind: linkEntry, target: target}); len(entries) > maxLinks {
			return nil, syscall.ELOOP
		}
		rest = target + "/" + rest
		if path.IsAbs(target) {
			at = "/"
		}
	}
	kind := fileEntry
	switch stat.Mode & syscall.S_IFMT {
	case syscall.S_IFDIR:
		kind = folderEntry
	case syscall.S_IFCHR:
		kind = deviceEntry
	}
	return append(entries, entry{path: at, kind: kind, identity: identityOf(&stat)}), nil
}
