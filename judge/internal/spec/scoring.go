package spec

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/value"
)

// Scoring is how the outcomes of cases add up. The zero value has no groups.
type Scoring struct {
	Root Group
	// Scored is false where the groups give only a verdict. The score is then the
	// share of the cases passed, out of 100.
	Scored bool
	// Weights, where set, has the weight of each case in that share, which is then out
	// of their sum, and in the Mean of its group.
	Weights []float64
	// Whole keeps the score out of Root.Points, and true, whatever is left out.
	// Otherwise it is out of the points of the groups that have a selected case.
	Whole bool
	// Best is the score that none can beat under Whole, if there is one.
	Best     *float64
	Minimize bool
	// Grader is the program for groups that have Grading.ByGrader.
	Grader *Program
}

// Group is cases and smaller groups that are scored together.
type Group struct {
	Name    string
	Members []Member
	Grading Grading
	// Limits, where set, are the problem's Inputs with the narrower constraints that the
	// group's cases meet.
	Limits value.Inputs
}

// Member is a subgroup where Group is set, and otherwise an index into the cases.
type Member struct {
	Case  int
	Group *Group
}

// Grading makes one grade of those of a group's members.
type Grading struct {
	// Points is the most that the group can score, or 0 where there is no bound.
	Points float64
	// Accept and Reject are what a case scores, unless CaseScores lets the checker say.
	Accept, Reject float64
	CaseScores     CaseScores

	Aggregation Aggregation
	Verdict     VerdictRule
	// AcceptIfAny accepts the group where one member is accepted.
	AcceptIfAny bool
	// ByGrader leaves those three to the problem's grader.
	ByGrader   bool
	GraderArgs []string
	// Break stops counting members at the first that is rejected.
	Break bool

	// Needs names the groups that must pass for this one to score. They form no cycle.
	Needs []string
	// Blocked is its verdict where one of them fails. Empty passes on that one's.
	Blocked Verdict
	// A score above Ceiling is the problem's mistake. CeilingName comes before the
	// number in the message.
	Ceiling     *float64
	CeilingName string

	// Uncounted keeps the group out of its parent's grade, and Listed puts it in reports.
	Uncounted, Listed bool
}

// CaseScores says what becomes of the score that a checker gives a case.
type CaseScores string

// The zero CaseScores ignores it.
const (
	// AnyScore takes any number for an accepted case.
	AnyScore CaseScores = "any"
	// BoundedScore takes a score up to Accept, or a share of that. In a group without
	// a Ceiling it demands a score.
	BoundedScore CaseScores = "bounded"
)

type VerdictRule string

// The zero VerdictRule picks the first failure.
const (
	WorstError   VerdictRule = "worst"
	AlwaysAccept VerdictRule = "accept"
)

// Aggregation is how the scores of a group's members make its own.
type Aggregation string

// The aggregations. The zero value is a sum too.
const (
	Sum  Aggregation = "sum"
	Mean Aggregation = "avg"
	Min  Aggregation = "min"
	Max  Aggregation = "max"
	// PassFail gives the group's Points or nothing.
	PassFail Aggregation = "pass-fail"
)

// Of aggregates one score or more.
func (a Aggregation) Of(scores []float64) float64 {
	var total float64
	for _, score := range scores {
		total += score
	}
	switch a {
	case Min:
		return slices.Min(scores)
	case Max:
		return slices.Max(scores)
	case Mean:
		total /= float64(len(scores))
	}
	// This takes out the error of adding, so that thirds add up to a whole.
	total, _ = strconv.ParseFloat(strconv.FormatFloat(total, 'g', 13, 64), 64)
	return total
}

func ParseScore(text string) (float64, bool) {
	score, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return score, err == nil && !math.IsNaN(score) && !math.IsInf(score, 0)
}
