package judge

import (
	"math"
	"slices"

	"github.com/gavel/gavel/judge/internal/spec"
)

// ungroupedPoints is the score of a problem that has no groups.
const ungroupedPoints = 100

// mark is what one case earned for one part.
type mark struct {
	verdict Verdict
	credit  float64
}

func (o *outcome) mark(part int) mark {
	verdict := o.Verdict
	if o.Parts != nil {
		verdict = o.Parts[part]
	}
	if verdict == AC {
		return mark{AC, 1}
	}
	return mark{verdict, o.Credit}
}

// score fills in the scores of a result that has its verdict. Parts share the points
// equally, and each is scored by the groups as if it were the whole problem.
func (g *grading) score(r *Result) {
	groups, members := g.selectedGroups()
	groupTotals := make([]Subscore, len(groups))
	var total Subscore
	for part := range max(1, len(g.Parts)) {
		if g.contestant != nil && g.contestant.part != allParts && g.contestant.part != part {
			continue
		}
		partTotal := Subscore{Verdict: firstFailure(g.outcomes, func(o *outcome) Verdict { return o.mark(part).verdict })}
		for i, scored := range g.scoreGroups(groups, members, part) {
			partTotal.Score += scored.Score
			partTotal.MaxScore += scored.MaxScore
			groupTotals[i].add(scored)
		}
		total.add(partTotal)
		if len(g.Parts) > 0 {
			partTotal.Name = g.Parts[part]
			r.Parts = append(r.Parts, partTotal.rounded())
		}
	}
	for _, group := range groupTotals {
		if group.Name != "" {
			r.Groups = append(r.Groups, group.rounded())
		}
	}
	total = total.rounded()
	if r.MaxScore = total.MaxScore; r.Verdict != SKIP && r.Verdict != JE {
		r.Score = &total.Score
	}
}

// selectedGroups returns the groups that have a selected case, with the indexes of
// those cases. Where there is none, all cases make one group without a name.
func (g *grading) selectedGroups() ([]spec.Group, map[string][]int) {
	members := map[string][]int{}
	for i, tc := range g.cases {
		members[tc.Group] = append(members[tc.Group], i)
	}
	groups := slices.DeleteFunc(slices.Clone(g.Groups), func(group spec.Group) bool { return members[group.Name] == nil })
	if len(groups) == 0 {
		groups = []spec.Group{{Points: ungroupedPoints, Each: true}}
	}
	return groups, members
}

func (g *grading) scoreGroups(groups []spec.Group, members map[string][]int, part int) []Subscore {
	scores := make([]Subscore, len(groups))
	var scoreOf func(i int) Subscore
	scoreOf = func(i int) Subscore {
		if scores[i].Verdict != "" {
			return scores[i]
		}
		group, cases := groups[i], members[groups[i].Name]
		s := Subscore{Name: group.Name, MaxScore: group.Points / float64(max(1, len(g.Parts)))}
		s.Verdict = firstFailure(cases, func(i int) Verdict { return g.outcomes[i].mark(part).verdict })
		if s.Verdict == AC {
			s.Score = s.MaxScore
		} else if group.Each {
			for _, i := range cases {
				s.Score += s.MaxScore * g.outcomes[i].mark(part).credit / float64(len(cases))
			}
		}
		for j := range groups {
			if slices.Contains(group.Needs, groups[j].Name) && scoreOf(j).Verdict != AC {
				s.Score, s.Verdict = 0, worse(s.Verdict, scoreOf(j).Verdict)
			}
		}
		scores[i] = s
		return s
	}
	for i := range groups {
		scoreOf(i)
	}
	return scores
}

// worse returns the first of two verdicts that is a failure.
func worse(first, second Verdict) Verdict {
	if first == "" || first == AC {
		return second
	}
	return first
}

func (s *Subscore) add(other Subscore) {
	s.Name, s.Verdict = other.Name, worse(s.Verdict, other.Verdict)
	s.Score += other.Score
	s.MaxScore += other.MaxScore
}

// rounded keeps two decimals, and never rounds a lost point away.
func (s Subscore) rounded() Subscore {
	hundredths, most := math.Round(s.Score*100), math.Round(s.MaxScore*100)
	if hundredths == most && most > 0 && s.MaxScore-s.Score > 1e-9 {
		hundredths--
	}
	s.Score, s.MaxScore = hundredths/100, most/100
	return s
}
