package stress

import (
	"fmt"
	"slices"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/internal/spec"
)

// CanSave returns the error that saving a case of that name would give. The empty name
// asks for no saving.
func CanSave(p *spec.Problem, name string) error {
	if name == "" {
		return nil
	} else if p.Store == nil {
		return &spec.Fault{Where: p.File, What: "cases cannot be added to this problem", Hint: "leave out --save; the report in JSON has each input whole, with its answer"}
	}
	return p.Store.CanAppend(name)
}

// CanSaveSeries is CanSave for cases that are numbered after that name.
func CanSaveSeries(p *spec.Problem, series string) error {
	if series == "" {
		return nil
	}
	return CanSave(p, freeNames(p, series, 1)[0])
}

// freeNames returns the first n names of a series, such as "stress 1", that no case has.
func freeNames(p *spec.Problem, series string, n int) (names []string) {
	for i := 1; len(names) < n; i++ {
		name := fmt.Sprint(series, " ", i)
		if !slices.ContainsFunc(p.Cases, func(c spec.Case) bool { return c.Name == name }) {
			names = append(names, name)
		}
	}
	return names
}

// save appends the input of a failure as a case, and returns the groups that it serves.
func (s *Session) save(failure *trial, name, note string) (groups []string, _ error) {
	c := spec.NewCase{Name: name, Note: note, Input: failure.c.Input.Data}
	if !s.problem.Task.NoAnswer {
		c.Answer = new(failure.c.Answer.Stored())
		c.Answer.InputHash = failure.c.InputHash()
	}
	all := s.problem.Scoring.Root.Subgroups()
	unlimited := each.Filter(all, func(g *spec.Group) bool { return g.Limits == nil })
	isAuto := slices.ContainsFunc(s.problem.Cases, func(c spec.Case) bool { return c.AutoGroups })
	switch {
	case s.group != nil:
		c.Group = s.group.Name
	case !isAuto && (len(unlimited) > 1 || len(unlimited) == 1 && len(all) == 1):
		// Nothing says what these groups are for, but by custom the last takes any input.
		c.Group = unlimited[len(unlimited)-1].Name
	}
	for _, g := range all {
		if broken, err := s.preparer.BrokenLimit(failure.c, g); err != nil {
			return nil, err
		} else if g.Name == c.Group || c.Group == "" && broken == "" {
			groups = append(groups, g.Name)
		}
	}
	return groups, s.problem.Store.Append(c)
}

// note says of a saved case which mutants it exposes.
func note(exposed []*search) string {
	text := "Found by gavel mutate. It exposes " + exposed[0].name
	if len(exposed) > 1 {
		text += " and " + human.Count(len(exposed)-1, "other")
	}
	return text + "."
}
