package score

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/spec"
)

// tree grades the groups for one part of one submission. It keeps its first error.
type tree struct {
	problem *spec.Problem
	marks   []Mark
	part    int
	grader  Grader
	err     error

	// groups are in the order of reports, each after its members.
	groups []*spec.Group
	named  map[string]*spec.Group
	grades map[*spec.Group]Grade
}

func newTree(p *spec.Problem, marks []Mark, part int, grader Grader) *tree {
	t := &tree{problem: p, marks: marks, part: part, grader: grader, named: map[string]*spec.Group{}, grades: map[*spec.Group]Grade{}}
	var list func(g *spec.Group)
	list = func(g *spec.Group) {
		for _, member := range g.Members {
			if member.Group != nil {
				list(member.Group)
			}
		}
		t.groups, t.named[g.Name] = append(t.groups, g), g
	}
	list(&p.Scoring.Root)
	return t
}

func (t *tree) fail(format string, args ...any) {
	if t.err == nil {
		t.err = fmt.Errorf(format, args...)
	}
}

// verdict is that of the tree's part.
func (t *tree) verdict(m *Mark) spec.Verdict {
	if m.Parts != nil {
		return m.Parts[t.part]
	}
	return m.Verdict
}

func (t *tree) firstFailure() spec.Verdict {
	verdict := spec.AC
	for i := range t.marks {
		verdict = verdict.Then(t.verdict(&t.marks[i]))
	}
	return verdict
}

func (t *tree) total() (total Grade, groups, listed []Grade) {
	scoring := &t.problem.Scoring
	total = t.grade(&scoring.Root)
	var selected float64
	for _, g := range t.groups {
		if grade := t.grade(g); grade.Verdict != "" {
			if groups = append(groups, grade); g.Grading.Listed {
				listed, selected = append(listed, grade), selected+grade.MaxScore
			}
		}
	}
	switch {
	case scoring.Scored && scoring.Whole:
	case scoring.Scored && listed != nil:
		total.MaxScore = selected
	default:
		total.Score, total.MaxScore = t.share()
	}
	total.Verdict = cmp.Or(total.Verdict, spec.AC)
	return total, groups, listed
}

func (t *tree) share() (score, most float64) {
	all := make([]spec.Member, len(t.marks))
	for i := range all {
		all[i].Case = i
	}
	passed, selected := t.weigh(all)
	if t.problem.Scoring.Weights != nil && !t.problem.Scoring.Scored {
		return passed, selected
	} else if selected == 0 {
		return 0, sharePoints
	}
	return sharePoints * passed / selected, sharePoints
}

// weigh returns the weight of the cases that passed, and of those that were selected.
func (t *tree) weigh(cases []spec.Member) (passed, selected float64) {
	for _, member := range cases {
		mark, weight := &t.marks[member.Case], 1.0
		if weights := t.problem.Scoring.Weights; weights != nil {
			weight = weights[member.Case]
		}
		if verdict := t.verdict(mark); verdict == spec.AC {
			passed, selected = passed+weight, selected+weight
		} else if verdict != "" {
			passed, selected = passed+weight*mark.Credit, selected+weight
		}
	}
	return passed, selected
}

// grade has no verdict where none of the group's cases was selected. Members after a
// break are graded for the report, but not counted.
func (t *tree) grade(g *spec.Group) Grade {
	if grade, done := t.grades[g]; done {
		return grade
	}
	var members []Grade
	rules, broken := &g.Grading, false
	for _, member := range g.Members {
		var below Grade
		if member.Group == nil {
			below = t.gradeCase(rules, member.Case)
		} else if below = t.grade(member.Group); member.Group.Grading.Uncounted {
			continue
		}
		if below.Verdict != "" && !broken {
			members, broken = append(members, below), rules.Break && below.Verdict != spec.AC
		}
	}
	var grade Grade
	if members != nil {
		if grade = aggregate(rules, members); rules.ByGrader && t.grader != nil {
			grade = t.askGrader(g, members)
		} else if rules.Aggregation == spec.Mean && t.problem.Scoring.Weights != nil {
			if passed, selected := t.weigh(g.Members); selected > 0 {
				grade.Score = rules.Points * passed / selected
			}
		}
		t.applyNeeds(rules, &grade)
		if top := rules.Ceiling; top != nil && grade.Score > *top+Slack(*top) && (grade.Verdict == spec.AC || rules.CaseScores == spec.BoundedScore) {
			t.fail("%s scores %v, above %s %v", nameOf(g), grade.Score, rules.CeilingName, *top)
		}
	}
	grade.Name, grade.MaxScore = g.Name, rules.Points
	t.grades[g] = grade
	return grade
}

func nameOf(g *spec.Group) string { return cmp.Or(g.Name, "the whole") }

func (t *tree) applyNeeds(rules *spec.Grading, grade *Grade) {
	for _, name := range rules.Needs {
		if needed, ok := t.named[name]; ok {
			if verdict := t.grade(needed).Verdict; verdict != "" && verdict != spec.AC {
				if grade.Score = 0; grade.Verdict == spec.AC {
					grade.Verdict = cmp.Or(rules.Blocked, verdict)
				}
			}
		}
	}
}

// worstFirst is the order of spec.WorstError. A case that was not run says the least.
var worstFirst = []spec.Verdict{spec.JE, spec.RE, spec.MLE, spec.TLE, spec.OLE, spec.WA, spec.SKIP, spec.AC}

func aggregate(rules *spec.Grading, members []Grade) Grade {
	grade, scores := Grade{Verdict: spec.AC}, make([]float64, len(members))
	accepted := rules.Verdict == spec.AlwaysAccept
	for i, member := range members {
		scores[i], accepted = member.Score, accepted || rules.AcceptIfAny && member.Verdict == spec.AC
		if rules.Verdict != spec.WorstError {
			grade.Verdict = grade.Verdict.Then(member.Verdict)
		} else if slices.Index(worstFirst, member.Verdict) < slices.Index(worstFirst, grade.Verdict) {
			grade.Verdict = member.Verdict
		}
	}
	if accepted {
		grade.Verdict = spec.AC
	}
	if rules.Aggregation != spec.PassFail {
		grade.Score = rules.Aggregation.Of(scores)
	} else if grade.Verdict == spec.AC {
		grade.Score = rules.Points
	}
	return grade
}

func (t *tree) askGrader(g *spec.Group, members []Grade) Grade {
	var stdin strings.Builder
	for _, member := range members {
		word := "WA"
		for known, verdict := range spec.Classes {
			if verdict == member.Verdict.Class() {
				word = known
			}
		}
		fmt.Fprintln(&stdin, word, strconv.FormatFloat(member.Score, 'f', -1, 64))
	}
	printed, err := t.grader(g.Grading.GraderArgs, stdin.String())
	if err != nil {
		t.fail("%w", err)
	} else if fields := strings.Fields(printed); len(fields) == 2 {
		verdict, known := spec.Classes[fields[0]]
		if score, ok := spec.ParseScore(fields[1]); ok && known {
			return Grade{Verdict: verdict, Score: score}
		}
	}
	t.fail("for %s the grader printed %.60q, not a verdict and a score", nameOf(g), printed)
	return Grade{Verdict: spec.JE}
}

func (t *tree) gradeCase(rules *spec.Grading, i int) Grade {
	mark := &t.marks[i]
	grade := Grade{Verdict: t.verdict(mark), Score: rules.Accept}
	if grade.Verdict != spec.AC {
		grade.Score = rules.Reject + mark.Credit*(rules.Accept-rules.Reject)
	}
	var err error
	switch given := mark.Feedback.Score; {
	case rules.CaseScores == spec.BoundedScore:
		grade.Score, err = boundedScore(rules, grade.Verdict, mark.Feedback)
	case rules.CaseScores == spec.AnyScore && grade.Verdict == spec.AC && given != nil:
		var ok bool
		if grade.Score, ok = spec.ParseScore(*given); !ok {
			err = fmt.Errorf("wrote %.40q to score.txt, which is not a number", *given)
		}
	}
	if err != nil {
		t.fail("on %s the output validator %w", t.problem.Cases[i].Name, err)
	}
	return grade
}

func boundedScore(rules *spec.Grading, verdict spec.Verdict, feedback spec.Feedback) (float64, error) {
	limit := rules.Accept
	if rules.Ceiling == nil {
		limit = math.Inf(1)
	}
	scored := feedback.Score != nil || feedback.Multiplier != nil
	switch {
	case scored && verdict == spec.WA:
		return 0, errors.New("gave a score to an output that it rejected")
	case scored && rules.Aggregation == spec.PassFail:
		return 0, errors.New("gave a score in a pass-fail group")
	case verdict != spec.AC:
		return 0, nil
	case feedback.Score != nil && feedback.Multiplier != nil:
		return 0, errors.New("wrote both score.txt and score_multiplier.txt")
	case feedback.Score != nil:
		return scoreUpTo("score.txt", *feedback.Score, limit)
	case rules.Ceiling == nil:
		return 0, errors.New("wrote no score.txt, which a group with no max_score needs")
	case feedback.Multiplier != nil:
		multiplier, err := scoreUpTo("score_multiplier.txt", *feedback.Multiplier, 1)
		return multiplier * limit, err
	}
	return limit, nil
}

func scoreUpTo(file, text string, limit float64) (float64, error) {
	score, ok := spec.ParseScore(text)
	if !ok || score < 0 || score > limit+Slack(limit) {
		return 0, fmt.Errorf("wrote %.40q to %s, which is not a number from 0 to %v", strings.TrimSpace(text), file, limit)
	}
	return score, nil
}
