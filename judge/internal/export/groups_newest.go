package export

import (
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/score"
	"github.com/gavel/gavel/judge/internal/spec"
)

// addNewestGroups writes each test_group.yaml, and each case's own settings.
func (e *exporter) addNewestGroups() {
	configured := []*folder{e.sample, e.secret}
	if e.scored() {
		e.fitToNewest()
		configured = append(configured, e.secret.folders()...)
	}
	e.setPaths(e.data)
	for _, f := range e.data.all() {
		settings, tests := map[string]any{}, each.Filter(f.members, func(m member) bool { return m.folder == nil })
		args := each.Map(tests, func(m member) map[string]any { return e.newestArgs(m.test) })
		if slices.Contains(configured, f) && f.folders() == nil && !slices.ContainsFunc(args, func(a map[string]any) bool { return !reflect.DeepEqual(a, args[0]) }) {
			maps.Copy(settings, args[0])
		}
		for i, t := range tests {
			maps.DeleteFunc(args[i], func(key string, _ any) bool { return settings[key] != nil })
			for key, text := range map[string]string{"description": t.Spec.Note, "hint": t.Spec.Hint} {
				if text != "" {
					args[i][key] = strings.TrimSpace(text)
				}
			}
			if len(args[i]) > 0 {
				e.addYAML("data/"+t.path+".yaml", args[i])
			}
		}
		if e.scored() && f != e.sample && slices.Contains(configured, f) {
			maps.Copy(settings, e.newestGrading(f))
		}
		if len(settings) > 0 {
			e.addYAML("data/"+f.path+"/test_group.yaml", settings)
		}
	}
}

// newestArgs returns the arguments of the submission and of the validators.
func (e *exporter) newestArgs(t *test) map[string]any {
	settings := map[string]any{}
	input, shared := e.sharedInputArgs(t)
	for key, args := range map[string][]string{"args": t.Settings.Args, "input_validator_args": input, "output_validator_args": e.outputArgs(t)} {
		if len(args) > 0 {
			settings[key] = args
		}
	}
	if !shared {
		byName := map[string][]string{}
		for _, v := range e.validators {
			if v.args != nil {
				byName[v.name] = append([]string{}, v.args(t)...)
			}
		}
		settings["input_validator_args"] = byName
	}
	return settings
}

// fitToNewest leaves secret with either cases of one worth, or groups of such cases that
// need only earlier groups which are all or nothing.
func (e *exporter) fitToNewest() {
	e.refuseLegacyScoring()
	if root := &e.data.grading; root.Break && !e.sample.grading.Uncounted && len(e.sample.members) > 0 {
		e.secret.needs = append(e.secret.needs, e.sample)
	}
	groups := e.secret.folders()
	if groups == nil {
		if groups = e.splitByWorth(e.secret); len(groups) == 1 {
			return
		}
	}
	var ordered []member
	placed := map[*folder][]*folder{e.sample: {e.sample}}
	gates := map[*folder]*folder{}
	var place func(g *folder)
	// gate returns a group that passes where all of g does.
	gate := func(g *folder) *folder {
		if place(g); g == e.sample || g.grading.Aggregation == spec.PassFail {
			return g
		} else if gates[g] == nil {
			copies := each.Map(g.tests(), func(t *test) *test { return &test{Case: t.Case, part: t.part, limits: t.limits} })
			gates[g] = &folder{name: g.name + " passed", grading: spec.Grading{Aggregation: spec.PassFail}, needs: g.needs, members: asMembers(copies)}
			ordered = append(ordered, member{folder: gates[g]})
		}
		return gates[g]
	}
	place = func(g *folder) {
		if placed[g] == nil {
			g.needs = each.Map(g.needs, gate)
			placed[g] = e.splitByWorth(g)
			ordered = append(ordered, each.Map(placed[g], func(f *folder) member { return member{folder: f} })...)
		}
	}
	for _, g := range groups {
		place(g)
	}
	e.secret.members = ordered
}

// splitByWorth returns a group for the cases of each weight, since a group has one for all.
func (e *exporter) splitByWorth(g *folder) []*folder {
	if rules := &g.grading; rules.Aggregation == spec.Min && !e.check.givesScores && !e.check.givesCredit {
		rules.Aggregation, rules.Points = spec.PassFail, e.points(g)
	}
	byWorth := each.Group(g.tests(), func(t *test) float64 { return t.worth })
	if len(byWorth) < 2 {
		return []*folder{g}
	}
	return each.Map(byWorth, func(tests []*test) *folder {
		return &folder{name: g.name, origin: g.origin, part: g.part, grading: g.grading, needs: g.needs, members: asMembers(tests)}
	})
}

// refuseLegacyScoring names what only the graders of a legacy package can do.
func (e *exporter) refuseLegacyScoring() {
	refuse := func(f *folder, what string) { e.refuse(useLegacy, "%s: in a %s package %s", f.title(), Newest, what) }
	if e.p.Scoring.Minimize {
		refuse(e.data, "the highest score is the best")
	}
	if counted := len(e.sample.members) > 0 && !e.sample.grading.Uncounted; counted && (e.points(e.sample) != 0 || e.data.grading.Aggregation == spec.Min) {
		refuse(e.sample, "the samples have no score")
	}
	for _, f := range e.data.all() {
		rules, groups := &f.grading, len(f.folders())
		switch top := f == e.data || f == e.sample; {
		case rules.ByGrader:
			refuse(f, "no program of the problem's adds up scores")
		case rules.Aggregation == spec.Mean || rules.Aggregation == spec.Max:
			refuse(f, "a score is a sum, a minimum, or all or nothing")
		case rules.Reject != 0:
			refuse(f, "a case that fails scores 0")
		case rules.CaseScores == spec.AnyScore && e.check.givesScores:
			refuse(e.data, "a case may score no more than its share of the group")
		case top:
		case rules.Break && rules.Aggregation == spec.Sum && len(f.members) > 1:
			refuse(f, "a sum does not stop at the first failure")
		case groups > 0 && (f != e.secret || groups < len(f.members)):
			refuse(f, "secret holds either cases or groups, and a group only cases")
		}
	}
}

func (e *exporter) newestGrading(f *folder) map[string]any {
	points := e.points(f)
	settings := map[string]any{"score_aggregation": f.grading.Aggregation, "max_score": int64(math.Round(points))}
	if f.grading.Aggregation == "" {
		settings["score_aggregation"] = spec.Sum
	}
	if f.grading.CaseScores == spec.BoundedScore && f.grading.Ceiling == nil {
		settings["max_score"] = "unbounded"
	} else if math.Abs(points-math.Round(points)) > score.Slack(points) && f.folders() == nil {
		e.refuse("give it whole points, or "+useLegacy, "%s: in a %s package points are whole, and here cases that score together are worth %.6g", f.title(), Newest, points)
	}
	if len(f.needs) > 0 {
		settings["require_pass"] = each.Map(f.needs, func(needed *folder) string { return needed.path })
	}
	return settings
}
