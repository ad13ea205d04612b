package grade

import (
	"slices"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/score"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/suite"
)

// stopper is shown the outcomes in the problem's order, and says of each case whether it
// counts. That depends only on the cases before it, and so never on the order of the runs.
type stopper struct {
	problem *spec.Problem
	cases   []*suite.Case
	options Options

	// The cases of the problem before resume are left out, and after stopped all are.
	resume          int
	stopped, gaveUp bool
	timeouts        int
	// parts is nil under UntilEnd. A case counts if any of them or of the rules needs it.
	parts []*partNeeds
	rules []*ruleNeeds
}

// mayStopAt says whether a verdict can make other cases needless.
func (o Options) mayStopAt(v spec.Verdict) bool {
	return v == spec.JE || v == spec.TLE && (o.StopAtTLE || o.MaxTimeouts > 0) || v.Failed() && (o.FailFast || o.AnyFailure || o.Until != UntilEnd)
}

func (g *grading) newStopper(until Until) *stopper {
	options := g.options
	options.Until = until
	return newStopper(g.suite, g.submission, g.part(), options)
}

func newStopper(cases *suite.Suite, submission spec.Submission, onlyPart int, options Options) *stopper {
	p := cases.Problem
	s := &stopper{problem: p, cases: cases.Cases, options: options}
	if options.Until == UntilEnd {
		return s
	}
	s.rules = each.Map(p.Expectations.For(submission), func(rule spec.Rule) *ruleNeeds { return newRuleNeeds(p, rule) })
	strict := p.Scoring.Grader != nil || slices.ContainsFunc(s.rules, (*ruleNeeds).readsGroupVerdicts)
	until := options.Until.forProblem(p)
	if slices.ContainsFunc(s.rules, (*ruleNeeds).readsScores) {
		until = UntilScore
	}
	for part := range max(1, len(p.Parts)) {
		if onlyPart < 0 || onlyPart == part {
			s.parts = append(s.parts, newPartNeeds(cases, part, until, strict))
		}
	}
	return s
}

// forProblem resolves UntilSettled. A problem whose groups give only a verdict is pass-or-fail.
func (u Until) forProblem(p *spec.Problem) Until {
	switch {
	case u != UntilSettled:
		return u
	case !p.Scoring.Scored && len(p.Scoring.Root.Members) > 0:
		return UntilVerdict
	}
	return UntilScore
}

func (s *stopper) needs(i int) bool {
	index := s.cases[i].Index
	if s.stopped || index < s.resume {
		return false
	}
	needed := s.parts == nil || slices.ContainsFunc(s.parts, func(part *partNeeds) bool { return part.needs(index) }) ||
		slices.ContainsFunc(s.rules, func(rule *ruleNeeds) bool { return rule.needs(index) })
	if needed && s.options.MaxTimeouts > 0 && s.timeouts >= s.options.MaxTimeouts {
		s.stopped, s.gaveUp = true, true
	}
	return needed && !s.stopped
}

// see takes the outcome of a case that counts. One that has no verdict yet is taken to pass.
func (s *stopper) see(i int, o *runner.Outcome) {
	scoring, index := &s.problem.Scoring, s.cases[i].Index
	if s.timeouts++; o.Verdict != spec.TLE {
		s.timeouts = 0
	}
	switch {
	case o.Verdict == spec.JE || o.Verdict == spec.TLE && s.options.StopAtTLE:
		s.stopped = true
	case !o.Verdict.Failed():
	case s.options.AnyFailure || s.options.FailFast && !scoring.Whole:
		s.stopped = true
	case s.options.FailFast:
		// The score must stay true, so only the rest of a group that is lost is left out.
		s.resume = score.Irrelevant(&scoring.Root, index)
	}
	for _, part := range s.parts {
		part.see(index, o)
	}
	for _, rule := range s.rules {
		rule.see(index, o)
	}
}

// skips marks the cases that do not count. It also says whether MaxTimeouts left any out.
func (s *stopper) skips(cases []CaseResult) (skipped []bool, gaveUp bool) {
	skipped = make([]bool, len(cases))
	failed := s.options.AnyFailure && slices.ContainsFunc(cases, func(c CaseResult) bool { return c.Verdict.Failed() })
	for i := range cases {
		if skipped[i] = failed && cases[i].Verdict == "" || !s.needs(i); !skipped[i] {
			s.see(i, &cases[i].Outcome)
		}
	}
	return skipped, s.gaveUp
}
