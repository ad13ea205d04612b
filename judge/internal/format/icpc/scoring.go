package icpc

import (
	"slices"

	"github.com/gavel/gavel/judge/internal/spec"
)

// Scoring is what problem.yaml says of scores.
type Scoring struct {
	// Scored is false for a pass-fail problem.
	Scored, Minimize bool
	// Graded selects the graders of the legacy format over aggregation.
	Graded bool
	// ByValidator says that the validator scores the cases that it accepts.
	ByValidator bool
}

// Group is a folder of cases, with what it inherits filled in.
type Group struct {
	// Name is its path below data.
	Name    string
	Members []Member
	// Min and Max bound its score where they are set.
	Min, Max *float64

	// These are for graders.
	Continue                 bool
	AcceptScore, RejectScore float64
	CustomGrader             bool
	GraderFlags              []string

	// These are for aggregation.
	Aggregation spec.Aggregation
	RequirePass []string
	// Withheld is the part of Max that a static validator would give.
	Withheld float64
}

// Member is a subgroup where Group is set, and otherwise an index into the cases.
type Member struct {
	Case  int
	Group *Group
}

func (g *Group) hasCases() bool {
	return slices.ContainsFunc(g.Members, func(m Member) bool { return m.Group == nil })
}

func (pkg *Package) scoring(grader *spec.Program) spec.Scoring {
	root, best := pkg.group(&pkg.Data)
	if pkg.Scoring.Minimize {
		best = pkg.Data.Min
	}
	scored := pkg.Scoring.Scored
	return spec.Scoring{Root: *root, Scored: scored, Whole: scored, Best: best, Minimize: pkg.Scoring.Minimize, Grader: grader}
}

// group also returns the highest score, if there is one.
func (pkg *Package) group(g *Group) (_ *spec.Group, highest *float64) {
	made := &spec.Group{Name: g.Name, Grading: aggregation(g)}
	if pkg.Scoring.Graded {
		made.Grading = pkg.grader(g)
	}
	ignoreSample := g.Name == "" && !g.CustomGrader && slices.Contains(g.GraderFlags, "ignore_sample")
	// A legacy group's range may be inherited or absent, so its cases have a say.
	computable := pkg.Scoring.Graded && !pkg.Scoring.ByValidator && !g.CustomGrader && (g.Name != "" || g.Max == nil)
	var scores []float64
	var last *float64
	for i, member := range g.Members {
		var below *spec.Group
		if last = &g.AcceptScore; member.Group != nil {
			below, last = pkg.group(member.Group)
			below.Grading.Uncounted = ignoreSample && i < len(g.Members)-1
			if below.Name == "sample" && (ignoreSample || below.Grading.Points <= 0) {
				below.Grading.Listed = false
			}
		}
		if made.Members = append(made.Members, spec.Member{Case: member.Case, Group: below}); below != nil && below.Grading.Uncounted {
			continue
		}
		if computable = computable && last != nil; computable {
			scores = append(scores, *last)
		}
	}
	switch highest = g.Max; {
	case computable:
		highest = new(made.Grading.Aggregation.Of(scores))
	case !pkg.Scoring.Graded && g.Name == "":
		// Samples never score.
		highest = last
	}
	if made.Grading.Listed = pkg.Scoring.Scored && g.hasCases(); highest != nil {
		made.Grading.Points = *highest
	}
	return made, highest
}

// grader follows the legacy format. Of flags in conflict the last wins.
func (pkg *Package) grader(g *Group) spec.Grading {
	rules := spec.Grading{Accept: g.AcceptScore, Reject: g.RejectScore, Break: !g.Continue, Verdict: spec.WorstError, ByGrader: g.CustomGrader, GraderArgs: g.GraderFlags}
	if pkg.Scoring.Scored {
		rules.CaseScores, rules.Ceiling, rules.CeilingName = spec.AnyScore, g.Max, "its range, which ends at"
	}
	for _, flag := range g.GraderFlags {
		switch flag {
		case "worst_error", "no_errors":
			rules.Verdict = spec.WorstError
		case "first_error":
			rules.Verdict = ""
		case "always_accept":
			rules.Verdict = spec.AlwaysAccept
		case "accept_if_any_accepted":
			rules.AcceptIfAny = true
		case "sum", "avg", "min", "max":
			rules.Aggregation = spec.Aggregation(flag)
		}
	}
	return rules
}

// aggregation follows 2025-09, where samples and pass-fail problems have none.
func aggregation(g *Group) spec.Grading {
	if g.Aggregation == "" {
		return spec.Grading{}
	}
	rules := spec.Grading{
		Aggregation: g.Aggregation, CaseScores: spec.BoundedScore, Break: g.Aggregation != spec.Sum && g.hasCases(),
		Needs: g.RequirePass, Blocked: spec.SKIP, Ceiling: g.Max, CeilingName: "its max_score of",
	}
	if g.Max != nil {
		if rules.Accept = *g.Max; g.Aggregation == spec.Sum {
			rules.Accept = (*g.Max - g.Withheld) / float64(len(g.Members))
		}
	}
	return rules
}
