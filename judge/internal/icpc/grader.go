package icpc

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/spec"
)

// formatVerdicts maps the format's names of verdicts to gavel's.
var formatVerdicts = map[string]spec.Verdict{"AC": spec.AC, "WA": spec.WA, "TLE": spec.TLE, "RTE": spec.RE}

// coarse maps a verdict to one of the format's four.
func coarse(v spec.Verdict) spec.Verdict {
	switch v {
	case spec.MLE:
		return spec.RE
	case spec.OLE:
		return spec.WA
	}
	return v
}

func (s *scorer) ignoresSample() bool {
	return !s.Package.Data.CustomGrader && slices.Contains(s.Package.Data.GraderFlags, "ignore_sample")
}

// counted returns the members that a legacy group's grade depends on.
func (s *scorer) counted(g *spec.TestGroup) []spec.Member {
	if g.Name == "" && s.ignoresSample() {
		return g.Members[len(g.Members)-1:]
	}
	return g.Members
}

// grade scores a group by the legacy format. It is not judged if none of its cases
// was selected. What comes after a break is graded for the report, but not counted.
func (s *scorer) grade(g *spec.TestGroup) (grade Grade, judged bool, err error) {
	var grades []Grade
	broken := false
	for _, member := range g.Members {
		var below Grade
		belowJudged := member.Group == nil && s.runs[member.Case].Verdict != ""
		if member.Group != nil {
			below, belowJudged, err = s.grade(member.Group)
		} else if belowJudged {
			below, err = s.gradeCase(g, member.Case)
		}
		if err != nil {
			return grade, false, err
		}
		if belowJudged && !broken && (member.Group == nil || slices.Contains(s.counted(g), member)) {
			grades, broken = append(grades, below), below.Verdict != spec.AC && !g.Continue
		}
	}
	if len(grades) == 0 {
		return Grade{Verdict: spec.AC}, false, nil
	}
	if grade = defaultGrade(g.GraderFlags, grades); g.CustomGrader {
		if grade, err = s.customGrade(g, grades); err != nil {
			return grade, false, err
		}
	}
	if s.Package.Scoring.Scored && grade.Verdict == spec.AC && g.Max != nil && grade.Score > *g.Max+slack(*g.Max) {
		return grade, false, fmt.Errorf("%s scores %v, above its range, which ends at %v", cmp.Or(g.Name, dataDir), grade.Score, *g.Max)
	}
	s.record(g, grade)
	return grade, true, nil
}

func (s *scorer) gradeCase(g *spec.TestGroup, i int) (Grade, error) {
	run := s.runs[i]
	switch {
	case run.Verdict != spec.AC:
		return Grade{run.Verdict, g.RejectScore}, nil
	case run.Score == nil || !s.Package.Scoring.Scored:
		return Grade{spec.AC, g.AcceptScore}, nil
	}
	score, ok := parseScore(*run.Score)
	if !ok {
		return Grade{}, fmt.Errorf("on %s the output validator wrote %.40q to score.txt, which is not a number", s.Cases[i].Name, *run.Score)
	}
	return Grade{spec.AC, score}, nil
}

// worstFirst is the order of worst_error. A case that was not run says the least.
var worstFirst = verdicts{spec.RE, spec.MLE, spec.TLE, spec.OLE, spec.WA, spec.SKIP, spec.AC}

// defaultGrade is the format's default grader. Of flags in conflict the last wins.
func defaultGrade(flags []string, grades []Grade) Grade {
	worst, first, anyAccepted := spec.AC, spec.AC, false
	var scores []float64
	for _, g := range grades {
		if slices.Index(worstFirst, g.Verdict) < slices.Index(worstFirst, worst) {
			worst = g.Verdict
		}
		first, anyAccepted = firstFailure(first, g.Verdict), anyAccepted || g.Verdict == spec.AC
		scores = append(scores, g.Score)
	}
	grade := Grade{worst, sum(scores)}
	for _, flag := range flags {
		switch flag {
		case "worst_error", "no_errors":
			grade.Verdict = worst
		case "first_error":
			grade.Verdict = first
		case "always_accept":
			grade.Verdict = spec.AC
		case "sum":
			grade.Score = sum(scores)
		case "avg":
			grade.Score = tidy(sum(scores) / float64(len(scores)))
		case "min":
			grade.Score = slices.Min(scores)
		case "max":
			grade.Score = slices.Max(scores)
		}
	}
	if anyAccepted && slices.Contains(flags, "accept_if_any_accepted") {
		grade.Verdict = spec.AC
	}
	return grade
}

func (s *scorer) customGrade(g *spec.TestGroup, grades []Grade) (Grade, error) {
	var stdin strings.Builder
	for _, grade := range grades {
		name := string(coarse(grade.Verdict))
		switch coarse(grade.Verdict) {
		case spec.RE:
			name = "RTE"
		case spec.SKIP:
			name = "WA"
		}
		fmt.Fprintln(&stdin, name, strconv.FormatFloat(grade.Score, 'f', -1, 64))
	}
	printed, err := s.grader(g.GraderFlags, stdin.String())
	if err != nil {
		return Grade{}, err
	}
	if fields := strings.Fields(printed); len(fields) == 2 {
		verdict, known := formatVerdicts[fields[0]]
		if score, ok := parseScore(fields[1]); ok && known {
			return Grade{verdict, score}, nil
		}
	}
	return Grade{}, fmt.Errorf("for %s the grader printed %.60q, not a verdict and a score", cmp.Or(g.Name, dataDir), printed)
}
