package export

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/spec"
)

// addLegacyGroups writes each testdata.yaml.
func (e *exporter) addLegacyGroups() {
	if e.regrouped() {
		e.data.grading, e.sample.grading = spec.Grading{Points: e.points(e.secret)}, spec.Grading{Uncounted: true}
		e.secret.grading.Points = e.data.grading.Points
		for _, f := range e.secret.all() {
			e.regroup(f)
		}
	}
	for _, f := range e.data.all() {
		e.splitByFlags(f)
	}
	e.setPaths(e.data)
	// Some judges read only the flags in problem.yaml.
	if all := each.Distinct(each.Map(e.data.tests(), func(t *test) string { return e.flagsOf(t).output })); len(all) == 1 {
		e.commonFlags = all[0]
	}
	for _, f := range e.data.all() {
		settings := map[string]any{}
		if e.scored() {
			settings = e.legacyGrading(f)
		}
		if i := slices.IndexFunc(f.members, func(m member) bool { return m.folder == nil }); i >= 0 {
			flags := e.flagsOf(f.members[i].test)
			settings["input_validator_flags"], settings["output_validator_flags"] = flags.input, strings.TrimPrefix(flags.output, e.commonFlags)
			if e.scored() {
				settings["accept_score"] = plain(flags.worth)
			}
		}
		if len(settings) > 0 {
			e.addYAML(path.Join("data", f.path, "testdata.yaml"), settings)
		}
	}
}

// regrouped says that a legacy package has scores which were not written for its graders.
func (e *exporter) regrouped() bool {
	return e.legacy && e.scored() && e.p.Scoring.Root.Grading.CaseScores != spec.AnyScore
}

// points returns the most that a folder can score.
func (e *exporter) points(f *folder) float64 {
	if f.grading.Aggregation == spec.PassFail || e.check.givesScores || len(f.members) == 0 {
		return f.grading.Points
	}
	return f.grading.Aggregation.Of(each.Map(f.members, func(m member) float64 {
		if m.folder != nil {
			return e.points(m.folder)
		}
		return m.worth
	}))
}

// regroup puts a group in the terms of the default grader. That ignores the score of a
// rejected group, so one that can earn some of its points is accepted when it does.
func (e *exporter) regroup(f *folder) {
	rules := &f.grading
	rules.Points = e.points(f)
	if rules.Aggregation == spec.PassFail && f.folders() != nil {
		e.refuse(useNewest, "%s: in a legacy package a group of groups cannot be all or nothing", f.title())
	}
	if rules.AcceptIfAny = rules.Aggregation == spec.Sum; rules.Aggregation == spec.PassFail {
		rules.Aggregation, rules.Break = spec.Min, true
	}
	// It has no dependencies either, so a group takes in the cases that it needs.
	needed := asMembers(neededTests(f))
	if needed == nil {
		return
	}
	if rules.Aggregation != spec.Min {
		f.members = []member{{folder: &folder{name: f.name, grading: *rules, members: f.members}}}
	}
	f.members, f.grading = append(needed, f.members...), spec.Grading{Points: rules.Points, Aggregation: spec.Min, Break: true}
}

// neededTests returns copies of the tests that must pass for a folder to score, each worth
// as much as the folder.
func neededTests(f *folder) (needed []*test) {
	has, seen := map[int]bool{}, map[*folder]bool{}
	for _, t := range f.tests() {
		has[t.Index] = f.grading.Aggregation == spec.Min && !t.credit
	}
	var take func(*folder)
	take = func(from *folder) {
		if seen[from] {
			return
		}
		seen[from] = true
		for _, other := range from.needs {
			take(other)
		}
		for _, t := range from.tests() {
			if from != f && !has[t.Index] {
				has[t.Index], needed = true, append(needed, &test{Case: t.Case, part: t.part, limits: t.limits, worth: f.grading.Points})
			}
		}
	}
	take(f)
	return needed
}

// legacyFlags is what the tests of a folder have to share.
type legacyFlags struct {
	input, output string
	worth         float64
}

func (e *exporter) flagsOf(t *test) legacyFlags {
	join := func(args []string) string {
		if i := slices.IndexFunc(args, func(arg string) bool { return arg == "" || strings.ContainsFunc(arg, unicode.IsSpace) }); i >= 0 {
			e.refuse(useNewest, "the argument %q of a validator: in a legacy package spaces part them", args[i])
		}
		return strings.Join(args, " ")
	}
	input, shared := e.sharedInputArgs(t)
	if !shared {
		e.refuse(useNewest, "the input validators: in a legacy package all get the same arguments")
	}
	flags := legacyFlags{input: join(input), output: join(e.outputArgs(t))}
	if e.scored() {
		flags.worth = t.worth
	}
	return flags
}

// splitByFlags gives each stretch of tests with flags of its own a folder, which leaves
// the order, a sum and a minimum as they were.
func (e *exporter) splitByFlags(f *folder) {
	tests := each.Filter(f.members, func(m member) bool { return m.folder == nil })
	if len(each.Group(tests, func(m member) legacyFlags { return e.flagsOf(m.test) })) < 2 {
		return
	} else if f == e.sample {
		e.refuse(useNewest, "samples that are checked in different ways: in a legacy package they share their flags")
	}
	var members []member
	var stretches []*folder
	for i, m := range f.members {
		if m.folder != nil {
			members = append(members, m)
			continue
		}
		if i == 0 || f.members[i-1].folder != nil || e.flagsOf(f.members[i-1].test) != e.flagsOf(m.test) {
			stretches = append(stretches, &folder{name: "cases", grading: f.grading})
			members = append(members, member{folder: stretches[len(stretches)-1]})
		}
		last := stretches[len(stretches)-1]
		last.members = append(last.members, m)
	}
	f.members = members
	// The default grader passes on six decimals, and those must still add up to the whole.
	var exact, given float64
	for _, s := range stretches {
		if s.grading.Points = e.points(s); s.grading.Aggregation == spec.Sum && !e.check.givesScores {
			exact += s.grading.Points
			s.grading.Points = math.Round((exact-given)*1e6) / 1e6
			given += s.grading.Points
			for _, m := range s.members {
				m.worth = s.grading.Points / float64(len(s.members))
			}
		}
	}
}

// legacyGrading sets every key, since each would otherwise be inherited.
func (e *exporter) legacyGrading(f *folder) map[string]any {
	rules := &f.grading
	flags := []string{string(cmp.Or(rules.Aggregation, spec.Sum))}
	flags = append(flags, map[spec.VerdictRule]string{"": "first_error", spec.WorstError: "worst_error", spec.AlwaysAccept: "always_accept"}[rules.Verdict])
	if rules.AcceptIfAny {
		flags = append(flags, "accept_if_any_accepted")
	}
	if f == e.data && e.sample.grading.Uncounted {
		flags = append(flags, "ignore_sample")
	}
	low, high := "-inf", "+inf"
	switch best := e.p.Scoring.Best; {
	case e.regrouped() && (rules.Points > 0 || !e.check.givesScores):
		low, high = "0", number(math.Round(rules.Points*1e6)/1e6)
	case rules.Ceiling != nil:
		high = number(*rules.Ceiling)
		fallthrough
	default:
		if f == e.data && e.p.Scoring.Minimize && best != nil {
			low = number(*best)
		}
	}
	settings := map[string]any{
		"on_reject": map[bool]string{true: "break", false: "continue"}[rules.Break], "reject_score": plain(rules.Reject),
		"grading": "default", "grader_flags": strings.Join(flags, " "), "range": fmt.Sprint(low, " ", high),
	}
	if rules.ByGrader {
		settings["grading"], settings["grader_flags"] = "custom", strings.Join(rules.GraderArgs, " ")
	}
	return settings
}

func (e *exporter) addGrader() error {
	if !e.legacy || !e.scored() || e.p.Scoring.Grader == nil {
		return nil
	}
	grader, err := e.read(e.p.Scoring.Grader)
	e.addFiles("graders/grader", grader.Files)
	return err
}

// accepts is the default grader's verdict on a folder that has been regrouped.
func (f *folder) accepts(passes func(*test) bool) bool {
	accepted := each.Count(f.members, func(m member) bool {
		return m.folder == nil && passes(m.test) || m.folder != nil && m.folder.accepts(passes)
	})
	return accepted == len(f.members) || accepted > 0 && f.grading.AcceptIfAny
}
