// Package score adds up the outcomes of cases by a problem's tree of groups. It runs
// nothing: a problem's own grader is passed in as a function.
package score

import (
	"math"

	"github.com/gavel/gavel/judge/internal/spec"
)

// sharePoints is the score of a problem whose groups give none.
const sharePoints = 100

// Mark is what a submission got on one case. Its Verdict is empty for a case that was
// not selected, and SKIP for one that was left out.
type Mark struct {
	Verdict spec.Verdict
	// Parts, where set, has the verdict of each part.
	Parts []spec.Verdict
	// Credit is the share of the case that an answer short of AC earns.
	Credit   float64
	Feedback spec.Feedback
}

// Grade is what a group, a part or a submission got.
type Grade struct {
	Name    string
	Verdict spec.Verdict
	// MaxScore is 0 where the score has no bound.
	Score, MaxScore float64
}

// Total is the grade that the groups give a submission.
type Total struct {
	Grade
	// Best says that no score is better.
	Best bool
	// Groups has each that has a selected case, and Listed those of them that reports show.
	Groups, Listed, Parts []Grade
}

// Grader runs the problem's grader, and returns what it prints. Nil leaves it out.
type Grader func(args []string, stdin string) (string, error)

// Of takes a mark for each of the problem's cases, and the index of the only part that
// counts, or a negative one. Parts share the points equally, and each is scored as if it
// were the whole problem. An error is the grader's, or a mistake of the author's
// programs; MaxScore holds even then.
func Of(p *spec.Problem, marks []Mark, onlyPart int, grader Grader) (total Total, err error) {
	parts := max(1, len(p.Parts))
	for part := range parts {
		if onlyPart >= 0 && onlyPart != part {
			continue
		}
		t := newTree(p, marks, part, grader)
		grade, groups, listed := t.total()
		if total.add(grade, parts); t.err != nil {
			err = t.err
		}
		total.Groups, total.Listed = addEach(total.Groups, groups, parts), addEach(total.Listed, listed, parts)
		if len(p.Parts) > 0 {
			one := Grade{}
			grade.Name, grade.Verdict = p.Parts[part], t.firstFailure()
			one.add(grade, parts)
			total.Parts = append(total.Parts, one)
		}
	}
	switch best := p.Scoring.Best; {
	case !p.Scoring.Whole:
		total.Best = total.Score >= total.MaxScore-Slack(total.MaxScore)
	case best != nil && p.Scoring.Minimize:
		total.Best = total.Score <= *best+Slack(*best)
	case best != nil:
		total.Best = total.Score >= *best-Slack(*best)
	}
	return total, err
}

func (g *Grade) add(other Grade, shares int) {
	g.Name, g.Verdict = other.Name, g.Verdict.Then(other.Verdict)
	g.Score += other.Score / float64(shares)
	g.MaxScore += other.MaxScore / float64(shares)
}

func addEach(totals, grades []Grade, shares int) []Grade {
	if totals == nil {
		totals = make([]Grade, len(grades))
	}
	for i, grade := range grades {
		totals[i].add(grade, shares)
	}
	return totals
}

// Rounded keeps two decimals, and never rounds a lost point away.
func (g Grade) Rounded() Grade {
	hundredths, best := math.Round(g.Score*100), math.Round(g.MaxScore*100)
	if hundredths == best && best > 0 && g.MaxScore-g.Score > Slack(g.MaxScore)/100 {
		hundredths--
	}
	g.Score, g.MaxScore = hundredths/100, best/100
	return g
}

// Slack is the error that adding up scores may leave.
func Slack(score float64) float64 { return 1e-9 * max(1, math.Abs(score)) }

// Irrelevant returns the index up to which the cases after a failed one can no longer
// change the score, because their group has been lost.
func Irrelevant(root *spec.Group, failed int) (end int) {
	var find func(g *spec.Group) (last int)
	find = func(g *spec.Group) (last int) {
		holds := false
		for _, member := range g.Members {
			if last = member.Case; member.Group != nil {
				last = find(member.Group)
			}
			holds = holds || member.Group == nil && member.Case == failed
		}
		if holds && g.Grading.Break {
			end = last + 1
		}
		return last
	}
	find(root)
	return end
}
