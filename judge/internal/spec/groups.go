package spec

import (
	"fmt"
	"path"
	"slices"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/internal/value"
)

// Subtask is a group of cases in a problem whose score is the sum of such groups.
type Subtask struct {
	Name   string
	Points float64
	// Each gives points in proportion to the cases passed, not all or nothing.
	Each   bool
	Needs  []string
	Limits value.Inputs
}

// SumOf returns the scoring that adds up subtasks, each of the cases that name it.
func SumOf(subtasks []Subtask, cases []Case) Scoring {
	scoring := Scoring{Scored: len(subtasks) > 0}
	index := map[string]int{}
	for i, s := range subtasks {
		grading := Grading{Points: s.Points, Accept: s.Points, Aggregation: PassFail, Needs: slices.Clone(s.Needs), Listed: true}
		if s.Each {
			grading.Aggregation = Mean
		}
		index[s.Name] = i
		scoring.Root.Members = append(scoring.Root.Members, Member{Group: &Group{Name: s.Name, Grading: grading, Limits: s.Limits}})
	}
	for _, member := range scoring.Root.Members {
		slices.SortFunc(member.Group.Grading.Needs, func(a, b string) int { return index[a] - index[b] })
	}
	joins := map[string][]int{}
	for i, c := range cases {
		for _, name := range each.Distinct(append([]string{c.Group}, c.Groups...)) {
			joins[name] = append(joins[name], i)
		}
	}
	scoring.Root = scoring.Root.Joined(joins)
	return scoring
}

// Joined returns a copy in which each subgroup also has the cases listed under its name.
func (g Group) Joined(cases map[string][]int) Group {
	g.Members = slices.Clone(g.Members)
	for i, member := range g.Members {
		if member.Group == nil || cases[member.Group.Name] == nil {
			continue
		}
		below := *member.Group
		below.Members = slices.Concat(below.Members, each.Map(cases[below.Name], func(c int) Member { return Member{Case: c} }))
		slices.SortStableFunc(below.Members, func(a, b Member) int { return a.Case - b.Case })
		g.Members[i].Group = &below
	}
	return g
}

// Subgroups lists the groups below this one, each before its own.
func (g *Group) Subgroups() (all []*Group) {
	for _, member := range g.Members {
		if member.Group != nil {
			all = append(append(all, member.Group), member.Group.Subgroups()...)
		}
	}
	return all
}

// Cases lists the indexes of the cases in the group and below it.
func (g *Group) Cases() (all []int) {
	for _, member := range g.Members {
		if member.Group == nil {
			all = append(all, member.Case)
		} else {
			all = append(all, member.Group.Cases()...)
		}
	}
	return all
}

// Only returns a copy without the cases of any group but the one given and those below it.
func (g *Group) Only(kept *Group) *Group {
	if g == kept {
		return g
	}
	pruned := *g
	pruned.Members = nil
	for _, member := range g.Members {
		if member.Group != nil {
			pruned.Members = append(pruned.Members, Member{Group: member.Group.Only(kept)})
		}
	}
	return &pruned
}

// FindGroup takes a group's name, or the last part of it where that fits only one.
func (p *Problem) FindGroup(name string) (*Group, error) {
	all := p.Scoring.Root.Subgroups()
	found := each.Filter(all, func(g *Group) bool { return g.Name == name })
	if len(found) == 0 {
		found = each.Filter(all, func(g *Group) bool { return path.Base(g.Name) == name })
	}
	if len(found) == 1 {
		return found[0], nil
	}
	hint := "the problem has no groups"
	if all != nil {
		hint = fmt.Sprintf("choose %.500s", human.List(each.Map(all, func(g *Group) string { return g.Name }), "or"))
	}
	return nil, &Fault{Where: p.File, What: fmt.Sprintf("there is no group %.100q", name), Hint: hint}
}
