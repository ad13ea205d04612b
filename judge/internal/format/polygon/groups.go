package polygon

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/spec"
)

const (
	// ungrouped names the tests that are in no group, where others are in one.
	ungrouped = "ungrouped"
	maxPoints = 1e12
)

func (l *loader) loadGroups() error {
	scoring, tests := &l.problem.Scoring, l.tests.Tests
	for i, t := range tests {
		if !(0 <= t.Points && t.Points <= maxPoints) {
			return l.fault("", "test %s has %v points", number(i), t.Points)
		}
		l.setScale(i, t.Points)
	}
	if weights := each.Map(tests, func(t test) float64 { return t.Points }); slices.Max(weights) > 0 {
		scoring.Weights = weights
	}
	if !slices.ContainsFunc(tests, func(t test) bool { return t.Group != "" }) {
		return nil
	}
	members := map[string][]spec.Member{}
	groups := slices.Clone(l.tests.Groups)
	for i, t := range tests {
		name := cmp.Or(t.Group, ungrouped)
		if members[name] == nil && !slices.ContainsFunc(groups, func(g group) bool { return g.Name == name }) {
			groups = append(groups, group{Name: name})
		}
		members[name], l.problem.Cases[i].Group = append(members[name], spec.Member{Case: i}), name
	}
	if err := l.checkDependencies(groups); err != nil {
		return err
	}
	for _, g := range groups {
		grading, err := l.grading(g, members[g.Name])
		if err != nil {
			return err
		}
		scoring.Scored = scoring.Scored || grading.Points > 0
		scoring.Root.Members = append(scoring.Root.Members, spec.Member{Group: &spec.Group{Name: g.Name, Members: members[g.Name], Grading: grading}})
	}
	return nil
}

func (l *loader) grading(g group, members []spec.Member) (spec.Grading, error) {
	points := each.Sum(members, func(m spec.Member) float64 { return l.tests.Tests[m.Case].Points })
	grading := spec.Grading{Aggregation: spec.Mean, Listed: true}
	switch g.Policy {
	case "", "each-test":
	case "complete-group":
		// Where a checker gives part of the points, the worst test decides.
		if grading.Aggregation, points = spec.Min, *cmp.Or(g.Points, &points); !(0 <= points && points <= maxPoints) {
			return grading, l.fault("", "group %q has %v points", g.Name, points)
		}
		for _, m := range members {
			l.setScale(m.Case, points)
		}
	default:
		return grading, l.fault("use complete-group or each-test", "group %q has the points-policy %q", g.Name, g.Policy)
	}
	grading.Points, grading.Accept = points, points
	for _, dependency := range g.Dependencies {
		grading.Needs = append(grading.Needs, dependency.Group)
	}
	return grading, nil
}

// setScale makes the points that a checker gives those of the test, and not a percentage.
func (l *loader) setScale(index int, points float64) {
	if !l.xml.Judging.Percent {
		l.problem.Cases[index].Settings.Scale = points
	}
}

// checkScale warns where nothing says which of a checker's points are full marks.
func (l *loader) checkScale() error {
	if l.xml.Judging.Percent || slices.ContainsFunc(l.problem.Cases, func(c spec.Case) bool { return c.Settings.Scale > 0 }) {
		return nil
	}
	for _, c := range l.problem.Task.Programs() {
		if bytes.Contains(c.Program.Files[0].Data, []byte("quitp(")) {
			l.warn("%s gives points and the tests have none, so only %d is accepted; give each test the points of a right answer", c.Program.Entry, percentScale)
		}
	}
	return nil
}

func (l *loader) checkDependencies(groups []group) error {
	byName := map[string]group{}
	for _, g := range groups {
		if _, repeated := byName[g.Name]; repeated || g.Name == "" {
			return l.fault("give each group a name of its own", "a group is named %q", g.Name)
		}
		byName[g.Name] = g
	}
	// finished is false for a group whose dependencies are being followed.
	finished := map[string]bool{}
	var follow func(g group) error
	follow = func(g group) error {
		if done, begun := finished[g.Name]; done {
			return nil
		} else if begun {
			return l.fault("remove one dependency of the cycle", "group %q depends on itself", g.Name)
		}
		finished[g.Name] = false
		for _, dependency := range g.Dependencies {
			needed, ok := byName[dependency.Group]
			if !ok {
				return l.fault("", "group %q depends on %q, and there is no such group", g.Name, dependency.Group)
			} else if err := follow(needed); err != nil {
				return err
			}
		}
		finished[g.Name] = true
		return nil
	}
	return cmp.Or(each.Map(groups, follow)...)
}
