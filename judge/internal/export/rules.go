package export

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/spec"
)

// rule is a map of submissions.yaml.
type rule struct {
	Language  string    `yaml:"language,omitempty"`
	Entry     string    `yaml:"entrypoint,omitempty"`
	Permitted []string  `yaml:"permitted,omitempty,flow"`
	Required  []string  `yaml:"required,omitempty,flow"`
	Score     []float64 `yaml:"score,omitempty,flow"`
	Message   string    `yaml:"message,omitempty"`
	Timed     *bool     `yaml:"use_for_time_limit,omitempty"`
	// Cases has a rule for each glob of cases.
	Cases map[string]*rule `yaml:",inline"`
}

var (
	failures   = []spec.Verdict{spec.WA, spec.TLE, spec.RE}
	anyVerdict = append([]spec.Verdict{spec.AC}, failures...)
)

// classes returns the format's names for the verdicts.
func classes(verdicts []spec.Verdict) []string {
	return each.Distinct(each.Map(verdicts, func(v spec.Verdict) string { return strings.Replace(string(v.Class()), "RE", "RTE", 1) }))
}

// addRules writes submissions.yaml. The format's rule for a folder binds every case, and a
// problem's may bind only the first that fails, so each submission has its own instead.
func (e *exporter) addRules() {
	file := map[string]*rule{}
	for _, s := range e.submissions {
		own := &rule{}
		for _, r := range s.rules {
			if s.folder != spec.Accepted || r.Submissions != spec.Accepted || !r.AcceptsAll() || r.Score != nil {
				e.apply(own, r)
			}
		}
		if len(s.Files) == 1 {
			own.Entry = "" // the file may have another name by now
		}
		if s.Language == "python2" || s.Language == "perl" {
			own.Language = s.Language // its extension says another
		}
		if s.folder != spec.Accepted {
			file[fileName(s.folder)] = &rule{Permitted: classes(anyVerdict), Required: classes(anyVerdict)}
		}
		if !reflect.ValueOf(*own).IsZero() {
			file[s.path] = own
		}
	}
	if len(file) > 0 {
		e.addYAML("submissions/submissions.yaml", file)
	}
}

// on returns the rule for a glob of cases.
func (r *rule) on(glob string) *rule {
	if glob == "" {
		return r
	} else if r.Cases == nil {
		r.Cases = map[string]*rule{}
	}
	r.Cases[glob] = cmp.Or(r.Cases[glob], &rule{})
	return r.Cases[glob]
}

// apply adds what one of the problem's rules asks.
func (e *exporter) apply(to *rule, r spec.Rule) {
	for _, f := range e.secret.all() {
		if f.origin == nil || r.Groups[f.origin.Name] == nil {
			continue
		}
		// A failure may lie in another part, in other cases of the group, or in one that it needs.
		switch wanted := r.Groups[f.origin.Name]; {
		case slices.Equal(wanted, []spec.Verdict{spec.AC}):
			*to.on(f.path) = rule{Permitted: classes(wanted), Timed: new(false)}
		case !slices.Contains(wanted, spec.AC) && f.needs == nil && e.p.Parts == nil && len(f.members) == len(f.origin.Members):
			*to.on(f.path) = rule{Required: classes(wanted), Timed: new(false)}
		}
	}
	to = to.on(e.globOf(r.Cases))
	switch {
	case r.Overall == spec.AC:
		r.Permitted = []spec.Verdict{spec.AC}
	case r.Overall == spec.OLE:
		// Some judges let a program print until its time is up.
		r.Required = failures
	case r.Overall != "":
		r.Required = []spec.Verdict{r.Overall}
	}
	if r.Excuses != nil && r.Required != nil {
		r.Permitted = nil // a legacy package was held to its overall verdict alone
	}
	if permitted := classes(r.Permitted); to.Permitted == nil {
		to.Permitted = permitted
	} else if permitted != nil {
		to.Permitted = each.Filter(to.Permitted, func(v string) bool { return slices.Contains(permitted, v) })
	}
	if required := classes(r.Required); required != nil && (to.Required == nil || len(required) < len(to.Required)) {
		to.Required = required
	}
	if r.Score != nil {
		to.Score = r.Score[:]
	}
	to.Message, to.Entry = cmp.Or(r.Message, to.Message), cmp.Or(r.Entry, to.Entry)
	to.Language = cmp.Or(languageCode(r.Language), to.Language)
	if r.Bound == "" && (slices.Equal(r.Required, []spec.Verdict{spec.TLE}) || r.Permitted != nil && !slices.Contains(r.Permitted, spec.TLE)) {
		to.Timed = new(false)
	}
}

// globOf returns a glob for the same cases under their names in the package.
func (e *exporter) globOf(glob string) string {
	matches := spec.Matcher(glob)
	if glob == "" || !slices.ContainsFunc(e.data.tests(), func(t *test) bool { return matches(t.Name) != matches(t.path) }) {
		return glob
	}
	tests := each.Filter(e.data.tests(), func(t *test) bool { return matches(t.Name) })
	return "{" + strings.Join(each.Map(tests, func(t *test) string { return t.path }), ",") + "}"
}
