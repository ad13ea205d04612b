package grade

import (
	"maps"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
)

// ruleNeeds knows which cases can still change whether a submission keeps one of the
// problem's rules, once its verdict is settled.
type ruleNeeds struct {
	spec.Rule
	problem *spec.Problem
	matches func(name string) bool

	anyFailed bool
	// decided says that the rule is broken or excused, whatever follows.
	decided bool
	// forbids, lacksVerdict and lacksMessage are what a case that it matches may yet show.
	forbids, lacksVerdict, lacksMessage bool
	// firstDecides says that the groups give the verdict of the first failing case.
	firstDecides bool
}

func newRuleNeeds(p *spec.Problem, rule spec.Rule) *ruleNeeds {
	forbidden := func(v spec.Verdict) bool { return !slices.Contains(rule.Permitted, v) }
	return &ruleNeeds{
		Rule: rule, problem: p, matches: spec.Matcher(rule.Cases), lacksVerdict: rule.Required != nil, lacksMessage: rule.Message != "",
		forbids:      rule.Permitted != nil && slices.ContainsFunc(slices.Collect(maps.Values(spec.Classes)), forbidden),
		firstDecides: len(rule.Excuses) > 0 && firstFailureDecides(p),
	}
}

func firstFailureDecides(p *spec.Problem) bool {
	root := &p.Scoring.Root
	cases := root.Cases()
	return len(p.Parts) == 0 && len(cases) == len(p.Cases) && slices.IsSorted(cases) && !slices.ContainsFunc(append(root.Subgroups(), root), func(g *spec.Group) bool {
		rules := &g.Grading
		return !failsWithMember(rules) || rules.Verdict == spec.WorstError && !rules.Break || rules.Uncounted || rules.Needs != nil
	})
}

func (r *ruleNeeds) readsGroupVerdicts() bool { return len(r.Excuses) > 0 || r.Groups != nil }

// readsScores says that the rule asks for more than a verdict.
func (r *ruleNeeds) readsScores() bool {
	return r.Partial != "" && r.Partial != spec.NeverPartial || r.Score != nil || r.Groups != nil || r.WantsBest
}

// needs takes it that scores are kept for a rule that reads them, but for those of groups
// that reports do not show.
func (r *ruleNeeds) needs(index int) bool {
	if r.decided {
		return false
	}
	unlisted := r.Score != nil && r.Cases != "" || r.Groups != nil && !r.problem.Scoring.Scored
	return unlisted || (r.forbids || r.lacksVerdict || r.lacksMessage) && r.matches(r.problem.Cases[index].Name)
}

func (r *ruleNeeds) see(index int, o *runner.Outcome) {
	if o.Verdict == "" {
		return
	}
	if !r.anyFailed && o.Verdict.Failed() {
		_, excused := r.Excuses[o.Verdict]
		r.anyFailed, r.decided = true, r.decided || excused && r.firstDecides && !r.WantsBest
	}
	if r.matches(r.problem.Cases[index].Name) {
		class := o.Verdict.Class()
		r.lacksVerdict = r.lacksVerdict && !slices.Contains(r.Required, class)
		r.lacksMessage = r.lacksMessage && !strings.Contains(o.Feedback.Message, r.Message)
		r.decided = r.decided || r.forbids && !slices.Contains(r.Permitted, class) && (len(r.Excuses) == 0 || r.firstDecides)
	}
}
