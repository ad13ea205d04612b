package icpc

import (
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/spec"
)

// Rule is what a folder or submissions.yaml asks.
type Rule struct {
	spec.Rule
	// Untimed keeps the rule out of the time limit.
	Untimed bool
}

// expectations adds to the rules all that the format leaves unwritten.
func (pkg *Package) expectations() spec.Expectations {
	partial := spec.NeverPartial
	if pkg.Scoring.Scored && pkg.Scoring.Graded {
		partial = spec.GroupsAccept
	} else if pkg.Scoring.Scored {
		partial = spec.SomePoints
	}
	var rules []spec.Rule
	for _, written := range pkg.Rules {
		rule := written.Rule
		first, _, inFolder := strings.Cut(rule.Submissions, "/")
		folder, whole := standardFolder(first), !inFolder && rule.Cases == ""
		switch {
		case written.Untimed:
		case slices.Equal(rule.Required, verdicts{spec.TLE}):
			rule.Bound = spec.TooSlow
		case pkg.Legacy && folder != spec.Accepted:
		case rule.Permitted != nil && !slices.Contains(rule.Permitted, spec.TLE):
			rule.Bound = spec.InTime
		}
		if whole && folder == spec.PartiallyAccepted {
			rule.Partial = partial
		} else if whole && folder == compileError {
			rule.Overall = spec.CE
		}
		if rule.RequiredFirst = pkg.Legacy; pkg.Legacy && whole && rule.Score == nil && rule.Message == "" {
			rule.Excuses, rule.WantsBest = legacyExcuses(spec.FolderVerdicts[folder]), folder == spec.Accepted && pkg.Scoring.Scored
		}
		rules = append(rules, rule)
	}
	return spec.Expectations{Rules: rules, Lenient: true, Tagged: true}
}

// legacyExcuses is the test that legacy packages were made to pass.
func legacyExcuses(want spec.Verdict) map[spec.Verdict]string {
	excuses := map[spec.Verdict]string{}
	for _, got := range (verdicts{spec.AC, spec.WA, spec.TLE, spec.MLE, spec.OLE, spec.RE}) {
		if got.Class() == want.Class() {
			excuses[got] = "the overall verdict is right, which is all that the reference tool asks"
		}
	}
	if want == spec.TLE {
		excuses[spec.OLE] = "it was stopped at the output limit, where the reference tool lets a program print until its time is up"
	}
	return excuses
}
