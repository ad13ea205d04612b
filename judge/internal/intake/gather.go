package intake

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/internal/spec"
)

func (r *reader) add(s Submission, e *entry, at place) {
	s.Folder, s.level = at.folder, at.level
	if at.plain {
		s.Submitter = "" // submissions in verdict folders have no place in the standings
	}
	g := gatherer{reader: r, origin: &s.Origin, bound: e.path, entriesBefore: r.entries, zippedBefore: r.zipped}
	if at.bound == anywhere && at.folder != "" {
		g.bound = anywhere
	}
	files, err := g.files(e)
	switch {
	case errors.Is(err, errToolFolder) && s.Layout == Plain:
		r.Ignored = append(r.Ignored, e.fullName)
	case err != nil:
		r.refuse(s, e, at, err)
	default:
		s.Files = files
		r.Submissions = append(r.Submissions, s)
	}
}

type gatherer struct {
	*reader
	origin *Origin
	// bound keeps links inside the submission, away from a classmate's work.
	bound         string
	entriesBefore int
	zippedBefore  int64
	// missing says why something was left out that may have been the program.
	missing error
}

// member is a file with its path in the submission.
type member struct {
	*entry
	as string
}

const (
	maxFolderDepth = 32
	maxZipDepth    = 3
)

func (g *gatherer) files(e *entry) ([]spec.File, error) {
	members := []member{{e, e.name}}
	if e.holdsEntries() {
		entries, err := g.list(e)
		if err != nil {
			return nil, err
		}
		if members, err = g.walk(entries, "", 0); err != nil {
			return nil, err
		}
		unwrap(members)
	} else if e.refused != "" {
		return nil, errors.New(e.refused)
	} else if !g.isProgram(e) {
		return nil, g.whyNoProgram(e.name)
	}
	if err := g.check(members); err != nil {
		return nil, err
	}
	slices.SortStableFunc(members, func(a, b member) int { return strings.Compare(a.as, b.as) })
	files := make([]spec.File, 0, len(members))
	for _, m := range members {
		data, err := m.content()
		g.bytes += m.size
		if err != nil && m.entry == e {
			return nil, err
		} else if err != nil {
			return nil, holds(m.as, err)
		}
		g.origin.Entries = append(g.origin.Entries, m.fullName)
		// A file may have been handed in both by itself and in a zip.
		if last := len(files) - 1; last < 0 || files[last].Name != m.as {
			files = append(files, spec.File{Name: m.as, Data: data})
		} else if !bytes.Equal(files[last].Data, data) {
			return nil, fmt.Errorf("holds two different files named %s", m.as)
		}
	}
	slices.Sort(g.origin.Entries)
	g.origin.Entries = slices.Compact(g.origin.Entries)
	return files, nil
}

// holds words an error about one of a submission's files.
func holds(name string, why error) error {
	if n, ok := why.(notProgram); ok {
		return notProgram{"holds " + name + ", which " + n.what, n.remedy}
	}
	return fmt.Errorf("holds %s, which %s", name, reason(why))
}

// walk lists the files in and below entries. A zip is replaced by its contents.
func (g *gatherer) walk(entries []*entry, dir string, zips int) ([]member, error) {
	var members []member
	for _, e := range entries {
		if g.bound != "" {
			e = e.follow(g.bound)
		}
		name := path.Join(dir, e.name)
		switch {
		case g.entries-g.entriesBefore > g.limit.entries:
			return nil, fmt.Errorf("has more than %d files and folders", g.limit.entries)
		case g.zipped-g.zippedBefore > g.limit.zipped:
			return nil, fmt.Errorf("holds more than %s of zips", human.Bytes(g.limit.zipped))
		case e.junk:
			g.Ignored = append(g.Ignored, e.fullName)
			if hasExtension(name, binaryExtensions...) && g.missing == nil {
				g.missing = holds(name, g.whyNoProgram(name))
			}
		case e.refused != "" && g.isCertainProgram(e):
			return nil, holds(name, errors.New(e.refused))
		case e.refused != "":
			g.leaveOut(e, name, errors.New(e.refused))
		case e.holdsEntries():
			inner, err := g.descend(e, dir, zips)
			if err != nil {
				return nil, err
			}
			members = append(members, inner...)
		case hasExtension(name, neverData...):
			g.leaveOut(e, name, g.whyNoProgram(name))
		default:
			members = append(members, member{e, name})
		}
	}
	return members, nil
}

func (g *gatherer) descend(e *entry, dir string, zips int) ([]member, error) {
	name := path.Join(dir, e.name)
	if e.isZip() && zips == maxZipDepth {
		return nil, fmt.Errorf("has zips nested more than %d deep", maxZipDepth)
	}
	if strings.Count(name, "/") >= maxFolderDepth {
		return nil, fmt.Errorf("has folders nested more than %d deep, or a link in a loop", maxFolderDepth)
	}
	entries, err := g.list(e)
	if err != nil {
		g.leaveOut(e, name, err)
		return nil, nil
	}
	if e.folder {
		return g.walk(entries, name, zips)
	}
	members, err := g.walk(entries, "", zips+1)
	unwrap(members)
	for i := range members {
		members[i].as = path.Join(dir, members[i].as)
	}
	return members, err
}

func (g *gatherer) leaveOut(e *entry, name string, why error) {
	if g.missing == nil {
		g.missing = holds(name, why)
	}
	if n, ok := why.(notProgram); ok {
		why = notProgram{what: n.what}
	}
	g.origin.leaveOut(e.fullName, reason(why))
}

// whyEmpty explains a submission without a source file, by the file that is most
// likely to have been meant as the program.
func (g *gatherer) whyEmpty(members []member) error {
	for _, m := range members {
		if why := g.whyNoProgram(m.as); why.likelyMeant() {
			return holds(m.as, why)
		}
	}
	switch {
	case g.missing != nil:
		return g.missing
	case len(members) > 0:
		return holds(members[0].as, g.whyNoProgram(members[0].as))
	}
	return notProgram{what: "is empty"}
}

// unwrap drops the folders that all members are in.
func unwrap(members []member) {
	for len(members) > 0 {
		top, _, nested := strings.Cut(members[0].as, "/")
		if !nested || slices.ContainsFunc(members, func(m member) bool { return !strings.HasPrefix(m.as, top+"/") }) {
			return
		}
		for i := range members {
			members[i].as = members[i].as[len(top)+1:]
		}
	}
}

// check refuses a submission by names and sizes, before anything is read.
func (g *gatherer) check(members []member) error {
	if !slices.ContainsFunc(members, func(m member) bool { return g.isProgram(m.entry) }) {
		return g.whyEmpty(members)
	}
	if len(members) > g.limit.files {
		return fmt.Errorf("has %d files; the limit is %d", len(members), g.limit.files)
	}
	if each.Sum(members, func(m member) int64 { return m.size }) > g.limit.bytes {
		largest := slices.MaxFunc(members, func(a, b member) int { return cmp.Compare(a.size, b.size) })
		return fmt.Errorf("is over the limit of %s; its largest file is %s", human.Bytes(g.limit.bytes), largest.as)
	}
	return nil
}
