package suite

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
)

// placeInGroups holds a valid case to the limits of the groups that it names, and finds
// the others whose limits it meets.
func (p *Preparer) placeInGroups(c *Case) error {
	groups := p.limited
	if c.Spec.AutoGroups {
		groups = p.Problem.Scoring.Root.Subgroups()
	}
	for _, g := range groups {
		named := slices.Contains(c.Spec.Groups, g.Name)
		if !named && !c.Spec.AutoGroups {
			continue
		}
		switch broken, err := p.BrokenLimit(c, g); {
		case err != nil:
			return err
		case broken != "" && named:
			return p.Problem.CaseFault(c.Name, fmt.Sprintf("is outside the limits of group %q: %s", g.Name, broken), "move the case to another group, or mend the input or the limits")
		case broken == "" && !named:
			c.Joins = append(c.Joins, g.Name)
		}
	}
	return nil
}

// BrokenLimit says how a valid input breaks a group's limits, or returns "".
func (p *Preparer) BrokenLimit(c *Case, g *spec.Group) (string, error) {
	switch {
	case g.Limits == nil:
		return "", nil
	case !p.HasValues(c):
		return "", p.Problem.CaseFault(c.Name, fmt.Sprintf("cannot be checked against the limits of group %q, since it is binary or over %s", g.Name, human.Bytes(MaxCheckedInput)), "name only groups that have no limits")
	}
	var key cache.Key
	if c.Input.Size > smallInput && !p.options.NoCache {
		key = cache.NewKey(c.Input, g.Limits)
		if broken, known := p.validated.Get(key); known {
			return string(broken), nil
		}
	}
	data, err := c.Input.Bytes()
	if err != nil {
		return "", err
	}
	var broken string
	if _, err := value.ParseAndCheck(g.Limits, data); err != nil {
		broken = err.Error()
	}
	if key != "" {
		p.validated.Put(key, []byte(broken))
	}
	return broken, nil
}

// Grouped returns the problem with the cases in the groups whose limits they meet. Given
// all of the cases, it refuses a group that is left with none.
func (p *Preparer) Grouped(cases []*Case) (*spec.Problem, error) {
	if !slices.ContainsFunc(cases, func(c *Case) bool { return c.Spec.AutoGroups }) {
		return p.Problem, nil
	}
	joins := map[string][]int{}
	for _, c := range cases {
		for _, name := range c.Joins {
			joins[name] = append(joins[name], c.Index)
		}
	}
	grouped := *p.Problem
	grouped.Scoring.Root = grouped.Scoring.Root.Joined(joins)
	var faults []error
	for _, g := range grouped.Scoring.Root.Subgroups() {
		if len(g.Members) == 0 && len(cases) == len(grouped.Cases) {
			hint := fmt.Sprintf(`add one with group = %q and random = { size = "max" }`, g.Name)
			faults = append(faults, &spec.Fault{Where: fmt.Sprintf("%s: group %q", grouped.File, g.Name), What: "no case meets its limits", Hint: hint})
		}
	}
	return &grouped, errors.Join(faults...)
}

// Select is Prepare for what a user has chosen. With a group, no other is scored, though
// it may share the cases.
func (p *Preparer) Select(ctx context.Context, chosen Selection) (*Suite, error) {
	if chosen.Group == "" {
		return p.Prepare(ctx, chosen.Has)
	}
	named := map[*spec.Case]bool{}
	g, missing := p.Problem.FindGroup(chosen.Group)
	if missing != nil {
		// Another problem has it.
		return p.Suite(ctx, nil)
	}
	for _, i := range g.Cases() {
		named[&p.Problem.Cases[i]] = true
	}
	s, err := p.Prepare(ctx, func(c *spec.Case) bool { return chosen.Has(c) && (named[c] || c.AutoGroups) })
	if err != nil {
		return nil, err
	}
	s.Cases = each.Filter(s.Cases, func(c *Case) bool { return named[c.Spec] || slices.Contains(c.Joins, g.Name) })
	if len(s.Cases) == 0 {
		return nil, &spec.Fault{Where: p.Problem.File, What: fmt.Sprintf("no case that was chosen is in group %q", g.Name)}
	}
	g, err = s.Problem.FindGroup(g.Name)
	s.Problem, s.OneGroup = new(*s.Problem), true
	s.Problem.Scoring.Root = *s.Problem.Scoring.Root.Only(g)
	return s, err
}
