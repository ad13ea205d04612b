package icpc

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/spec"
)

// Run is what a submission got on one case. Its Verdict is empty for a case that
// was not selected, and SKIP for one left out after a failure.
type Run struct {
	Verdict spec.Verdict
	Feedback
}

// Feedback is what an output validator left in its folder, each file as text.
type Feedback struct {
	Message string `json:",omitempty"`
	// Score and Multiplier are nil where there was no such file.
	Score      *string `json:",omitempty"`
	Multiplier *string `json:",omitempty"`
}

// Grade is a verdict with a score.
type Grade struct {
	Verdict spec.Verdict
	Score   float64
}

// GroupGrade is the grade of one group.
type GroupGrade struct {
	Grade
	Name string
	// Max is 0 where the score has no bound.
	Max float64
	// Shown says that it has cases of its own and counts towards the score.
	Shown bool
}

// Total is the grade of a submission by the package's rules.
type Total struct {
	GroupGrade
	// Best says that no score is better.
	Best   bool
	Groups []GroupGrade
}

// Grader runs the package's own grader, and returns what it prints.
type Grader func(args []string, stdin string) (string, error)

// scorer walks the groups for one submission.
type scorer struct {
	*spec.Problem
	runs   []Run
	grader Grader
	groups []GroupGrade
}

// Score adds up the runs, one for each case and none of them JE. An error is the
// grader's own, or else a mistake of the package's programs.
func Score(p *spec.Problem, runs []Run, grader Grader) (Total, error) {
	s := &scorer{Problem: p, runs: runs, grader: grader}
	root := &p.Package.Data
	walk := s.aggregate
	if p.Package.Scoring.Graded {
		walk = s.grade
	}
	grade, _, err := walk(root)
	total := Total{GroupGrade: GroupGrade{Grade: grade}, Groups: s.groups}
	most, bounded := s.most(root)
	total.Max, total.Best = most, bounded && grade.Score >= most-slack(most)
	if p.Package.Scoring.Minimize {
		total.Best = root.Min != nil && grade.Score <= *root.Min+slack(*root.Min)
	}
	return total, err
}

// Moot returns the index up to which the cases after a failed one can no longer
// change the score, because their group has been lost.
func Moot(pkg *spec.Package, failed int) (end int) {
	var find func(g *spec.TestGroup) (last int)
	find = func(g *spec.TestGroup) (last int) {
		holds := false
		for _, member := range g.Members {
			if last = member.Case; member.Group != nil {
				last = find(member.Group)
			}
			holds = holds || member.Group == nil && member.Case == failed
		}
		if holds && (pkg.Scoring.Graded && !g.Continue || g.Aggregation == spec.PassFail || g.Aggregation == spec.Min) {
			end = last + 1
		}
		return last
	}
	find(&pkg.Data)
	return end
}

// slack is the error that adding up scores may leave.
func slack(score float64) float64 { return 1e-9 * max(1, math.Abs(score)) }

// tidy takes that error out, so that thirds add up to a whole.
func tidy(score float64) float64 {
	score, _ = strconv.ParseFloat(strconv.FormatFloat(score, 'g', 13, 64), 64)
	return score
}

func (s *scorer) record(g *spec.TestGroup, grade Grade) {
	most, _ := s.most(g)
	hasCases := slices.ContainsFunc(g.Members, func(m spec.Member) bool { return m.Group == nil })
	s.groups = append(s.groups, GroupGrade{Grade: grade, Name: g.Name, Max: most, Shown: hasCases && (g.Name != "sample" || most > 0 && !s.ignoresSample())})
}

// most returns the highest score of a group, or 0 and false where there is none.
// A legacy group's range may be inherited or absent, so its cases have a say.
func (s *scorer) most(g *spec.TestGroup) (float64, bool) {
	scoring := s.Package.Scoring
	if !scoring.Graded && g.Name == "" {
		g = g.Members[len(g.Members)-1].Group
	}
	computable := scoring.Graded && !scoring.ByValidator && !g.CustomGrader && (g.Name != "" || g.Max == nil)
	var grades []Grade
	for _, member := range s.counted(g) {
		grade := Grade{spec.AC, g.AcceptScore}
		if member.Group != nil && computable {
			grade.Score, computable = s.most(member.Group)
		}
		grades = append(grades, grade)
	}
	switch {
	case computable:
		return defaultGrade(g.GraderFlags, grades).Score, true
	case g.Max != nil:
		return *g.Max, true
	}
	return 0, false
}

func parseScore(text string) (float64, bool) {
	score, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return score, err == nil && !math.IsNaN(score) && !math.IsInf(score, 0)
}

// aggregate scores a group by 2025-09. It is not judged if none of its cases was selected.
func (s *scorer) aggregate(g *spec.TestGroup) (grade Grade, judged bool, err error) {
	grade.Verdict = spec.AC
	var scores []float64
	for _, member := range g.Members {
		var below Grade
		belowJudged := member.Group == nil && s.runs[member.Case].Verdict != ""
		if member.Group != nil {
			below, belowJudged, err = s.aggregate(member.Group)
		} else if belowJudged {
			below, err = s.scoreCase(g, member.Case)
		}
		if err != nil {
			return grade, false, err
		}
		if belowJudged {
			judged, scores = true, append(scores, below.Score)
			grade.Verdict = firstFailure(grade.Verdict, below.Verdict)
		}
	}
	switch {
	case !judged:
		return grade, false, nil
	case s.isBlocked(g):
		grade.Verdict = firstFailure(grade.Verdict, spec.SKIP)
	case g.Aggregation == spec.Min:
		grade.Score = slices.Min(scores)
	case g.Aggregation != spec.PassFail:
		grade.Score = sum(scores)
	case grade.Verdict == spec.AC:
		grade.Score = *g.Max
	}
	if g.Max != nil && grade.Score > *g.Max+slack(*g.Max) {
		return grade, false, fmt.Errorf("%s scores %v, above its max_score of %v", g.Name, grade.Score, *g.Max)
	}
	s.record(g, grade)
	return grade, true, nil
}

func (s *scorer) isBlocked(g *spec.TestGroup) bool {
	return slices.ContainsFunc(s.groups, func(done GroupGrade) bool {
		return done.Verdict != spec.AC && slices.Contains(g.RequirePass, done.Name)
	})
}

func firstFailure(a, b spec.Verdict) spec.Verdict {
	if a != spec.AC {
		return a
	}
	return b
}

func sum(scores []float64) (total float64) {
	for _, score := range scores {
		total += score
	}
	return tidy(total)
}

func (s *scorer) scoreCase(g *spec.TestGroup, i int) (Grade, error) {
	run := s.runs[i]
	// Samples and the cases of pass-fail problems have no aggregation, and no score.
	if g.Aggregation == "" {
		return Grade{Verdict: run.Verdict}, nil
	}
	score, err := caseScore(g, run)
	if err != nil {
		err = fmt.Errorf("on %s the output validator %w", s.Cases[i].Name, err)
	}
	return Grade{run.Verdict, score}, err
}

func caseScore(g *spec.TestGroup, run Run) (float64, error) {
	most := math.Inf(1)
	if g.Max != nil {
		if most = *g.Max; g.Aggregation == spec.Sum {
			most = (most - g.Withheld) / float64(len(g.Members))
		}
	}
	scored := run.Score != nil || run.Multiplier != nil
	switch {
	case scored && run.Verdict == spec.WA:
		return 0, errors.New("gave a score to an output that it rejected")
	case scored && g.Aggregation == spec.PassFail:
		return 0, errors.New("gave a score in a pass-fail group")
	case run.Verdict != spec.AC || g.Aggregation == spec.PassFail:
		return 0, nil
	case run.Score != nil && run.Multiplier != nil:
		return 0, errors.New("wrote both score.txt and score_multiplier.txt")
	case run.Score != nil:
		return scoreUpTo("score.txt", *run.Score, most)
	case g.Max == nil:
		return 0, errors.New("wrote no score.txt, which a group with no max_score needs")
	case run.Multiplier != nil:
		multiplier, err := scoreUpTo("score_multiplier.txt", *run.Multiplier, 1)
		return multiplier * most, err
	}
	return most, nil
}

func scoreUpTo(file, text string, most float64) (float64, error) {
	score, ok := parseScore(text)
	if !ok || score < 0 || score > most+slack(most) {
		return 0, fmt.Errorf("wrote %.40q to %s, which is not a number from 0 to %v", strings.TrimSpace(text), file, most)
	}
	return score, nil
}

// MaxScore returns the highest score of a scored package, or 0 where there is none.
func MaxScore(p *spec.Problem) float64 {
	most, _ := (&scorer{Problem: p}).most(&p.Package.Data)
	return most
}
