package export

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/suite"
)

// wholeOutput is the part of a problem that has none.
const wholeOutput = -1

// test is a case in one folder. A case has one for each group that it serves, and since
// every part of a puzzle is scored as if it were the problem, for each of those.
type test struct {
	*suite.Case
	part int
	// limits is the group whose limits the input must meet, if any.
	limits *spec.Group
	// worth is what it scores, and credit says that it may score a share of that.
	worth  float64
	credit bool
	// path is below data, and has no extension.
	path string
}

// folder is a folder of data, and the group of all that it holds.
type folder struct {
	name, path string
	// origin and part say which of the problem's groups it stands for, if any.
	origin  *spec.Group
	part    int
	grading spec.Grading
	needs   []*folder
	members []member
}

// member is a test or a folder.
type member struct {
	*test
	folder *folder
}

func asMembers(tests []*test) []member {
	return each.Map(tests, func(t *test) member { return member{test: t} })
}

func (f *folder) folders() (below []*folder) {
	for _, m := range f.members {
		if m.folder != nil {
			below = append(below, m.folder)
		}
	}
	return below
}

// all returns the folder and those below it, each before its own.
func (f *folder) all() []*folder {
	all := []*folder{f}
	for _, below := range f.folders() {
		all = append(all, below.all()...)
	}
	return all
}

// tests returns those in the folder and below it.
func (f *folder) tests() (all []*test) {
	for _, m := range f.members {
		if m.folder != nil {
			all = append(all, m.folder.tests()...)
		} else {
			all = append(all, m.test)
		}
	}
	return all
}

// title is the folder's name in messages.
func (f *folder) title() string {
	if f.origin != nil && f.origin.Name != "" {
		return fmt.Sprintf("group %q", f.origin.Name)
	}
	return "the problem's scoring"
}

func (e *exporter) scored() bool { return e.p.Scoring.Scored || e.p.Scoring.Weights != nil }

// parts returns the index of each, or else wholeOutput.
func (e *exporter) parts() (all []int) {
	for i := range e.p.Parts {
		all = append(all, i)
	}
	if all == nil {
		return []int{wholeOutput}
	}
	return all
}

// isPackaged says that the problem's groups are sample and secret already.
func (e *exporter) isPackaged() bool {
	root := &e.p.Scoring.Root
	names := each.Map(root.Members, func(m spec.Member) string { return cmp.Or(m.Group, root).Name })
	return e.p.Parts == nil && len(root.Cases()) == len(e.p.Cases) && slices.Contains([]string{"sample secret", "secret"}, strings.Join(names, " "))
}

// arrange puts every case below sample or secret, in groups that score as the problem's do.
func (e *exporter) arrange() {
	switch {
	case e.isPackaged():
		e.data = e.copyGroup(&e.p.Scoring.Root, wholeOutput, nil)
		top := e.data.folders()
		if e.sample, e.secret = top[0], top[len(top)-1]; len(top) == 1 {
			e.sample = &folder{}
		}
	default:
		e.sample, e.secret = &folder{name: "sample"}, &folder{}
		if e.scored() {
			e.secret = e.copyScoring()
		}
		e.secret.name = "secret"
		e.placeTheRest()
		if e.data = (&folder{members: []member{{folder: e.sample}, {folder: e.secret}}}); len(e.sample.members) == 0 {
			e.data.members = e.data.members[1:]
		}
	}
	all := e.data.all()
	for _, f := range all {
		f.needs = each.Filter(all, func(other *folder) bool {
			return other.origin != nil && other.part == f.part && slices.Contains(f.grading.Needs, other.origin.Name)
		})
	}
}

// copyScoring returns the groups that count, once for each part.
func (e *exporter) copyScoring() *folder {
	root := e.p.Scoring.Root
	if !e.p.Scoring.Scored {
		root = spec.Group{Grading: spec.Grading{Aggregation: spec.Mean}}
		for i, weight := range e.p.Scoring.Weights {
			root.Members, root.Grading.Points = append(root.Members, spec.Member{Case: i}), root.Grading.Points+weight
		}
	}
	root.Members = each.Filter(root.Members, func(m spec.Member) bool { return m.Group == nil || !m.Group.Grading.Uncounted })
	if e.p.Parts == nil {
		return e.copyGroup(&root, wholeOutput, nil)
	}
	secret := &folder{}
	for i, name := range e.p.Parts {
		one := e.copyGroup(&root, i, nil)
		groups := one.folders()
		if groups == nil {
			groups = []*folder{one}
		}
		for _, g := range groups {
			g.name, secret.members = "part "+name+" "+g.name, append(secret.members, member{folder: g})
		}
	}
	return secret
}

// copyGroup makes a mean of cases the sum of their shares, which both versions have.
func (e *exporter) copyGroup(g *spec.Group, part int, limits *spec.Group) *folder {
	f := &folder{name: strings.TrimPrefix(g.Name, "secret/"), origin: g, part: part, grading: g.Grading}
	rules, parts := &f.grading, float64(len(e.parts()))
	if rules.Points, rules.Accept = rules.Points/parts, rules.Accept/parts; g.Limits != nil {
		limits = g
	}
	for _, m := range g.Members {
		if m.Group != nil {
			below := e.copyGroup(m.Group, part, limits)
			below.name, f.members = strings.TrimPrefix(m.Group.Name, g.Name+"/"), append(f.members, member{folder: below})
			continue
		}
		t := &test{Case: e.suite.Cases[m.Case], part: part, limits: limits, worth: rules.Accept, credit: e.check.givesCredit}
		if f.members = append(f.members, member{test: t}); rules.Aggregation == spec.PassFail {
			t.worth, t.credit = rules.Points, false
		}
	}
	if rules.Aggregation == spec.Mean && f.folders() == nil && !rules.Break && !rules.ByGrader && rules.Reject == 0 && !e.check.givesScores {
		weight, whole := func(t *test) float64 { return e.p.Scoring.Weights[t.Index] }, rules.Points
		if e.p.Scoring.Weights == nil || each.Sum(f.tests(), weight) == 0 {
			weight, whole = func(*test) float64 { return 1 }, rules.Accept
		}
		total := each.Sum(f.tests(), weight)
		for _, t := range f.tests() {
			t.worth = whole * weight(t) / total
		}
		rules.Aggregation = spec.Sum
	}
	rules.Aggregation = cmp.Or(rules.Aggregation, spec.Sum)
	return f
}

// placeTheRest adds the samples, and the cases that count for the verdict alone.
func (e *exporter) placeTheRest() {
	placed := map[*suite.Case]bool{}
	for _, t := range e.secret.tests() {
		placed[t.Case] = true
	}
	var rest []member
	for _, c := range e.suite.Cases {
		for i, part := range e.parts() {
			if t := (member{test: &test{Case: c, part: part}}); c.Sample && i == 0 {
				e.sample.members = append(e.sample.members, t)
			} else if !placed[c] {
				rest = append(rest, t)
			}
		}
	}
	if e.scored() && rest != nil {
		rest = []member{{folder: &folder{name: "no points", grading: spec.Grading{Aggregation: spec.PassFail}, members: rest}}}
	}
	if e.secret.members = append(e.secret.members, rest...); len(e.secret.members) == 0 {
		// The format demands a secret case.
		e.secret.members = asMembers(each.Map(e.sample.tests(), func(t *test) *test { return new(*t) }))
	}
}

// setPaths names all below a folder so that their order is that of the names. Those of
// a package stay as they are where they can.
func (e *exporter) setPaths(f *folder) {
	names := each.Map(f.members, func(m member) string {
		if m.folder != nil {
			return m.folder.name
		} else if m.part != wholeOutput {
			return m.Name + " part " + e.p.Parts[m.part]
		}
		return strings.TrimPrefix(m.Name, f.path+"/")
	})
	keep := f == e.data || e.isPackaged() && slices.IsSorted(names) && len(each.Distinct(names)) == len(names) &&
		!slices.ContainsFunc(names, func(name string) bool { return name != fileName(name) })
	for i, m := range f.members {
		name := names[i]
		if !keep {
			words := strings.ReplaceAll(strings.TrimSuffix(name, ".in"), ".", " ")
			name = fileName(fmt.Sprintf("%0*d %.60s", len(strconv.Itoa(len(names))), i+1, words))
		}
		if m.folder == nil {
			m.path = path.Join(f.path, name)
		} else {
			m.folder.path = path.Join(f.path, name)
			e.setPaths(m.folder)
		}
	}
}
