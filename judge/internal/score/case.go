package score

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/gavel/gavel/judge/internal/spec"
)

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
