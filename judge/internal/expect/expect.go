// Package expect says whether a submission got what the problem's rules say it should.
package expect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/judge/internal/score"
	"github.com/gavel/gavel/judge/internal/spec"
)

type Result struct {
	Verdict spec.Verdict
	// Marks has one for each of the problem's cases.
	Marks []score.Mark
	Total score.Total
	// Selection says that some cases or parts were not asked for.
	Selection bool
	// Settled says that the cases that were left out could not have changed the score.
	Settled bool
}

// Check also returns the rule that was broken, or else something worth knowing, or "".
func Check(p *spec.Problem, s spec.Submission, r Result) (met bool, remark string) {
	if r.Verdict == spec.SKIP || r.Verdict == spec.JE {
		return false, ""
	}
	met, remark = checkRules(p, s, r)
	if !met && p.Expectations.Tagged && s.Folder != "" && slices.Contains(tagged(s.Files), r.Verdict) {
		return true, "its source lists this verdict under @EXPECTED_RESULTS@"
	}
	return met, remark
}

func checkRules(p *spec.Problem, s spec.Submission, r Result) (met bool, remark string) {
	rules := slices.DeleteFunc(p.Expectations.For(s), func(rule spec.Rule) bool {
		return rule.Overall == "" && rule.Partial == "" && rule.Permitted == nil && rule.Required == nil && rule.Groups == nil && rule.Score == nil && rule.Message == ""
	})
	switch {
	case r.Verdict == spec.CE:
		return slices.ContainsFunc(rules, func(rule spec.Rule) bool { return rule.Overall == spec.CE }), ""
	case len(rules) == 0 && s.Folder != "" && p.Expectations.Lenient:
		return true, "its folder names no verdict, so any will do"
	case len(rules) == 0:
		return r.Verdict == spec.AC, ""
	}
	for _, rule := range rules {
		switch fails := rule.Overall != "" && rule.Overall != spec.AC || rule.Partial != ""; {
		case rule.Overall == spec.CE:
			return false, "it should not compile"
		case fails && r.Selection && r.Verdict == spec.AC:
			remark = "passes all that was selected; the failure that its folder names may lie elsewhere"
		case rule.Overall != "" && rule.Overall != r.Verdict:
			return false, ""
		case rule.WantsBest && r.Total.MaxScore > 0 && !r.Total.Best && !r.Selection:
			remark = "it is accepted, but does not get the best score"
		}
		broken := cmp.Or(brokenByGroups(p, rule, r), notPartial(p, rule, r), brokenByCases(p, rule, r), wrongScore(rule, r))
		if excuse, excused := rule.Excuses[r.Total.Verdict]; broken != "" && (!excused || rule.WantsBest && !r.Total.Best) {
			return false, broken
		} else if broken != "" {
			remark = broken + "; " + excuse
		}
	}
	return true, remark
}

func stoppedEarly(marks []score.Mark) bool {
	return slices.ContainsFunc(marks, func(m score.Mark) bool { return m.Verdict == spec.SKIP })
}

func notPartial(p *spec.Problem, rule spec.Rule, r Result) string {
	switch {
	case rule.Partial == spec.NeverPartial:
		return "a pass-fail problem has no partial scores"
	case rule.Partial == "" || r.Selection:
		return ""
	case r.Total.Best:
		return "it should not get the best score"
	case rule.Partial == spec.GroupsAccept && r.Total.Verdict != spec.AC:
		return fmt.Sprintf("the package's grader should accept it, but gives %s", r.Total.Verdict)
	// Points may lie in the cases that were not run.
	case rule.Partial == spec.SomePoints && r.Total.Score == 0 && (p.Scoring.Whole || r.Settled || !stoppedEarly(r.Marks)):
		return "it should get some points"
	}
	return ""
}

// brokenByCases allows that what a rule requires may lie in the cases that were not run.
func brokenByCases(p *spec.Problem, rule spec.Rule, r Result) string {
	matches, where := spec.Matcher(rule.Cases), "some case"
	if rule.Cases != "" {
		where += " of " + rule.Cases
	}
	required, said, complete := rule.Required == nil, rule.Message == "", true
	for i, mark := range r.Marks {
		switch {
		case !matches(p.Cases[i].Name):
		case mark.Verdict == "" || mark.Verdict == spec.SKIP:
			complete = false
		case rule.Permitted != nil && !slices.Contains(rule.Permitted, mark.Verdict.Class()):
			return fmt.Sprintf("%s is %s, where %s permits only %s", p.Cases[i].Name, mark.Verdict, rule.Submissions, either(rule.Permitted))
		default:
			required = required || slices.Contains(rule.Required, mark.Verdict.Class())
			said = said || strings.Contains(mark.Feedback.Message, rule.Message)
		}
	}
	switch {
	case !required && (complete || rule.RequiredFirst && stoppedEarly(r.Marks)):
		return fmt.Sprintf("%s requires %s on %s", rule.Submissions, either(rule.Required), where)
	case !said && complete:
		return fmt.Sprintf("%s requires the message %q on %s", rule.Submissions, rule.Message, where)
	}
	return ""
}

// brokenByGroups passes over a group whose verdict may lie in cases that were not run.
func brokenByGroups(p *spec.Problem, rule spec.Rule, r Result) string {
	for _, got := range r.Total.Groups {
		wanted := rule.Groups[got.Name]
		if wanted == nil || slices.Contains(wanted, got.Verdict) || got.Verdict == spec.SKIP {
			continue
		}
		g, err := p.FindGroup(got.Name)
		unselected := err != nil || slices.ContainsFunc(g.Cases(), func(i int) bool { return r.Marks[i].Verdict == "" })
		// With a part or a needed group left out, an AC may yet be a failure.
		unselected = unselected || r.Selection && (p.Parts != nil || g.Grading.Needs != nil)
		if !unselected || slices.Equal(wanted, []spec.Verdict{spec.AC}) {
			return fmt.Sprintf("group %q is %s, but should be %s", got.Name, got.Verdict, either(wanted))
		}
	}
	return ""
}

func wrongScore(rule spec.Rule, r Result) string {
	if rule.Score == nil || r.Selection {
		return ""
	}
	low, high := rule.Score[0], rule.Score[1]
	wanted := fmt.Sprint(low)
	if high != low {
		wanted += fmt.Sprint(" to ", high)
	}
	grades := []score.Grade{r.Total.Grade}
	if rule.Cases != "" {
		// A glob that matches a folder matches all below it too, but binds only the folder's score.
		matches, depth := spec.Matcher(rule.Cases), strings.Count(rule.Cases, "/")
		grades = slices.DeleteFunc(slices.Clone(r.Total.Groups), func(g score.Grade) bool { return !matches(g.Name) || strings.Count(g.Name, "/") > depth })
	}
	for _, g := range grades {
		if g.Score < low-score.Slack(low) || g.Score > high+score.Slack(high) {
			return fmt.Sprintf("%s scores %v, where %s requires %s", cmp.Or(g.Name, "it"), g.Score, rule.Submissions, wanted)
		}
	}
	return ""
}

func either(verdicts []spec.Verdict) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(verdicts), "[]"), " ", " or ")
}

var (
	expectedTag = lazy.Regexp(`@EXPECTED_RESULTS@:(.*)`)
	tagVerdicts = map[string][]spec.Verdict{
		"CORRECT": {spec.AC}, "ACCEPTED": {spec.AC}, "WRONG-ANSWER": {spec.WA}, "NO-OUTPUT": {spec.WA},
		"TIMELIMIT": {spec.TLE}, "TIME-LIMIT-EXCEEDED": {spec.TLE}, "OUTPUT-LIMIT": {spec.OLE},
		"RUN-ERROR": {spec.RE, spec.MLE}, "RUN-TIME-ERROR": {spec.RE, spec.MLE}, "COMPILER-ERROR": {spec.CE},
	}
)

func tagged(files []spec.File) (listed []spec.Verdict) {
	for _, file := range files {
		if match := expectedTag().FindSubmatch(file.Data); match != nil {
			for name := range strings.FieldsSeq(strings.NewReplacer(",", " ", "_", "-").Replace(string(match[1]))) {
				listed = append(listed, tagVerdicts[strings.ToUpper(name)]...)
			}
		}
	}
	return listed
}
