package icpc

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/spec"
)

// Expectation says whether a submission got what it should.
type Expectation struct {
	Met bool
	// Remark is the rule that was broken, or else something worth knowing, or empty.
	Remark string
}

// ExpectsCompileError says that of the submission at a path below submissions.
func ExpectsCompileError(name string) bool { return folderOf(name) == compileError }

var (
	expectedTag = regexp.MustCompile(`@EXPECTED_RESULTS@:(.*)`)
	tagVerdicts = map[string]verdicts{
		"CORRECT": {spec.AC}, "ACCEPTED": {spec.AC}, "WRONG-ANSWER": {spec.WA}, "NO-OUTPUT": {spec.WA},
		"TIMELIMIT": {spec.TLE}, "TIME-LIMIT-EXCEEDED": {spec.TLE}, "OUTPUT-LIMIT": {spec.OLE},
		"RUN-ERROR": {spec.RE, spec.MLE}, "RUN-TIME-ERROR": {spec.RE, spec.MLE}, "COMPILER-ERROR": {spec.CE},
	}
)

// Tagged returns the verdicts that a source lists after DOMjudge's @EXPECTED_RESULTS@.
func Tagged(files []spec.File) (listed []spec.Verdict) {
	for _, file := range files {
		list := strings.NewReplacer(",", " ", "_", "-").Replace(submatch(expectedTag, string(file.Data)))
		for _, name := range strings.Fields(list) {
			listed = append(listed, tagVerdicts[strings.ToUpper(name)]...)
		}
	}
	return listed
}

func folderOf(name string) string {
	folder, _, _ := strings.Cut(name, "/")
	return standardFolder(folder)
}

// Expect judges the runs of a submission that compiled. Its name is its path below
// submissions, or empty for one that is not the package's, which should get AC.
func Expect(p *spec.Problem, name string, runs []Run, total Total) Expectation {
	pkg, folder := p.Package, folderOf(name)
	rules := rulesFor(pkg, name)
	if name == "" {
		folder, rules = spec.Accepted, []spec.Rule{folderRules[spec.Accepted]}
	}
	switch {
	case folder == compileError:
		return Expectation{Remark: "it should not compile"}
	case folder == spec.PartiallyAccepted:
		if remark := notPartial(pkg, runs, total); remark != "" {
			return Expectation{Remark: remark}
		}
	case !slices.ContainsFunc(rules, binds):
		return Expectation{Met: true, Remark: "its folder names no verdict, so any will do"}
	}
	e := Expectation{Met: true}
	if name != "" && folder == spec.Accepted && pkg.Legacy && pkg.Scoring.Scored && total.Max > 0 && !total.Best && allSelected(runs) {
		e.Remark = "it is accepted, but does not get the best score"
	}
	for _, rule := range rules {
		remark := broken(p, rule, runs, total)
		legacyFolder := pkg.Legacy && rule.Cases == "" && rule.Score == nil && rule.Message == "" && !strings.Contains(rule.Submissions, "/")
		switch {
		case remark == "":
		case legacyFolder && overallFits(pkg, folder, total):
			e.Remark = remark + "; the overall verdict is right, which is all that the reference tool asks"
		case legacyFolder && spec.FolderVerdicts[folder] == spec.TLE && total.Verdict == spec.OLE:
			e.Remark = "stopped at the output limit, where the reference tool lets a program print until its time is up"
		case name == "":
			return Expectation{}
		default:
			return Expectation{Remark: remark}
		}
	}
	return e
}

func allSelected(runs []Run) bool {
	return !slices.ContainsFunc(runs, func(r Run) bool { return r.Verdict == "" })
}

func binds(r spec.Rule) bool {
	return r.Permitted != nil || r.Required != nil || r.Score != nil || r.Message != ""
}

// overallFits is the test that legacy packages were made to pass.
func overallFits(pkg *spec.Package, folder string, total Total) bool {
	if folder == spec.Accepted {
		return total.Verdict == spec.AC && (total.Best || !pkg.Scoring.Scored)
	}
	return coarse(total.Verdict) == coarse(spec.FolderVerdicts[folder])
}

func notPartial(pkg *spec.Package, runs []Run, total Total) string {
	switch {
	case !pkg.Scoring.Scored:
		return "a pass-fail problem has no partial scores"
	case !allSelected(runs):
		return ""
	case total.Best:
		return "it should not get the best score"
	case pkg.Scoring.Graded && total.Verdict != spec.AC:
		return fmt.Sprintf("the package's grader should accept it, but gives %s", total.Verdict)
	case !pkg.Scoring.Graded && total.Score == 0:
		return "it should get some points"
	}
	return ""
}

// broken says how the runs break a rule, or returns "". What a rule requires may
// lie in the cases that were not run.
func broken(p *spec.Problem, rule spec.Rule, runs []Run, total Total) string {
	matches, where := matcher(rule.Cases), "some case"
	if rule.Cases != "" {
		where += " of " + rule.Cases
	}
	required, said, complete := rule.Required == nil, rule.Message == "", true
	for i, run := range runs {
		switch {
		case !matches(p.Cases[i].Name):
		case run.Verdict == "" || run.Verdict == spec.SKIP:
			complete = false
		case rule.Permitted != nil && !slices.Contains(rule.Permitted, coarse(run.Verdict)):
			return fmt.Sprintf("%s is %s, where %s permits only %s", p.Cases[i].Name, run.Verdict, rule.Submissions, either(rule.Permitted))
		default:
			required = required || slices.Contains(rule.Required, coarse(run.Verdict))
			said = said || strings.Contains(run.Message, rule.Message)
		}
	}
	// In the legacy format the first failure ends judging, and so must be the right one.
	stopped := p.Package.Legacy && slices.ContainsFunc(runs, func(r Run) bool { return r.Verdict == spec.SKIP })
	switch {
	case !required && (complete || stopped):
		return fmt.Sprintf("%s requires %s on %s", rule.Submissions, either(rule.Required), where)
	case !said && complete:
		return fmt.Sprintf("%s requires the message %q on %s", rule.Submissions, rule.Message, where)
	case rule.Score == nil || !allSelected(runs):
		return ""
	}
	return wrongScore(rule, total)
}

func wrongScore(rule spec.Rule, total Total) string {
	low, high := rule.Score[0], rule.Score[1]
	wanted := fmt.Sprint(low)
	if high != low {
		wanted += fmt.Sprint(" to ", high)
	}
	grades := []GroupGrade{total.GroupGrade}
	if rule.Cases != "" {
		// A glob that matches a folder matches all below it too, but binds only the folder's score.
		matches, depth := matcher(rule.Cases), strings.Count(rule.Cases, "/")
		grades = slices.DeleteFunc(slices.Clone(total.Groups), func(g GroupGrade) bool { return !matches(g.Name) || strings.Count(g.Name, "/") > depth })
	}
	for _, g := range grades {
		if g.Score < low-slack(low) || g.Score > high+slack(high) {
			return fmt.Sprintf("%s scores %v, where %s requires %s", cmp.Or(g.Name, "it"), g.Score, rule.Submissions, wanted)
		}
	}
	return ""
}

func either(list verdicts) string {
	names := make([]string, len(list))
	for i, verdict := range list {
		names[i] = string(verdict)
	}
	return strings.Join(names, " or ")
}
