package polygon

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/spec"
)

type verdicts = []spec.Verdict

const doNotRun = "do_not_run"

// rules has what each tag asks, under the name of its folder in reports. As in Polygon,
// no test may fail in another way than the tag names.
var rules = map[string]spec.Rule{
	spec.Accepted:                     {Permitted: verdicts{spec.AC}, Bound: spec.InTime},
	"wrong_answer":                    {Permitted: verdicts{spec.AC, spec.WA}, Required: verdicts{spec.WA}},
	"presentation_error":              {Permitted: verdicts{spec.AC, spec.WA}, Required: verdicts{spec.WA}},
	"time_limit_exceeded":             {Permitted: verdicts{spec.AC, spec.TLE}, Required: verdicts{spec.TLE}, Bound: spec.TooSlow},
	"memory_limit_exceeded":           {Permitted: verdicts{spec.AC, spec.RE}, Overall: spec.MLE},
	"time_limit_exceeded_or_accepted": {Permitted: verdicts{spec.AC, spec.TLE}},
	"time_limit_exceeded_or_memory_limit_exceeded": {
		Permitted: verdicts{spec.AC, spec.TLE, spec.RE}, Required: verdicts{spec.TLE, spec.RE}, Bound: spec.MayBeTooSlow,
	},
	"runtime_error": {Permitted: verdicts{spec.AC, spec.RE}, Required: verdicts{spec.RE}},
	"rejected":      {Required: verdicts{spec.WA, spec.TLE, spec.RE}},
	"failed":        {Required: verdicts{spec.WA, spec.TLE, spec.RE}},
	doNotRun:        {},
}

func folderOf(tag string) string {
	if tag == "main" {
		return spec.Accepted
	}
	return strings.NewReplacer("-", "_", "/", "_").Replace(cmp.Or(tag, "untagged"))
}

func (l *loader) loadSolutions() error {
	p := l.problem
	p.Expectations.Lenient = true
	for _, folder := range slices.Sorted(maps.Keys(rules)) {
		rule := rules[folder]
		rule.Submissions = folder
		p.Expectations.Rules = append(p.Expectations.Rules, rule)
	}
	var own []spec.Submission
	for _, s := range l.xml.Solutions {
		name := folderOf(s.Tag) + "/" + s.Source.Path.base()
		submission := spec.Submission{Name: name, Submitter: name, Folder: folderOf(s.Tag)}
		if _, known := rules[submission.Folder]; !known {
			l.warn("%s has the unknown tag %q, so any verdict will do", s.Source.Path, s.Tag)
		}
		if submission.Folder == doNotRun {
			submission.NotGraded = "it is tagged do-not-run"
			own = append(own, submission)
			continue
		}
		program, err := l.program(s.Source, "a solution")
		if err != nil {
			return err
		}
		if s.Tag == "main" {
			p.Reference = &program
		}
		submission.Files, submission.Language = program.Files, program.Language
		p.Expectations.Rules = append(p.Expectations.Rules, spec.Rule{Submissions: name, Entry: program.Entry})
		l.addExtraTags(s, name)
		own = append(own, submission)
	}
	slices.SortStableFunc(own, func(a, b spec.Submission) int { return strings.Compare(a.Folder, b.Folder) })
	p.SubmissionsDir, p.Submissions = filepath.Join(l.Root, "solutions"), func() ([]spec.Submission, error) { return slices.Clone(own), nil }
	unanswered := slices.IndexFunc(p.Cases, func(c spec.Case) bool { return c.Expect == nil })
	if p.Reference == nil && unanswered >= 0 && !p.Task.NoAnswer {
		return l.fault("tag a solution as main, or download a full package", "test %s has no answer, and there is no main solution to give one", number(unanswered))
	}
	return nil
}

// addExtraTags binds a solution on the tests of a group, or of the testset.
func (l *loader) addExtraTags(s solution, name string) {
	for _, extra := range s.ExtraTags {
		if extra.Testset != "" && extra.Testset != l.tests.Name {
			continue
		}
		var names []string
		for i, t := range l.tests.Tests {
			if extra.Group == "" || t.Group == extra.Group {
				names = append(names, number(i))
			}
		}
		rule, known := rules[folderOf(extra.Tag)]
		if !known || names == nil {
			l.warn("%s: the extra tag %q for the group %q names no verdict, or no test", name, extra.Tag, extra.Group)
			continue
		}
		if rule.Overall != "" {
			rule.Required = verdicts{rule.Overall.Class()}
		}
		l.problem.Expectations.Rules = append(l.problem.Expectations.Rules,
			spec.Rule{Submissions: name, Cases: casePrefix + "{" + strings.Join(names, ",") + "}", Permitted: rule.Permitted, Required: rule.Required})
	}
}
