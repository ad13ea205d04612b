package export

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/human"
)

// metadata is problem.yaml, with the keys of both versions.
type metadata struct {
	Version    string         `yaml:"problem_format_version"`
	Name       string         `yaml:"name"`
	UUID       string         `yaml:"uuid"`
	Type       any            `yaml:"type"`
	Validation string         `yaml:"validation,omitempty"`
	Flags      string         `yaml:"validator_flags,omitempty"`
	Grading    map[string]any `yaml:"grading,omitempty"`
	Keywords   any            `yaml:"keywords,omitempty"`
	Embargo    time.Time      `yaml:"embargo_until,omitempty"`
	Languages  []string       `yaml:"languages,omitempty,flow"`
	Limits     map[string]any `yaml:"limits"`
}

func (e *exporter) addMetadata() error {
	p := e.p
	m := metadata{Version: e.either(Legacy, Newest), Name: e.title(), UUID: uuidOf(p.Slug + "\n" + e.title()), Limits: e.limits()}
	if e.legacy {
		e.describeLegacy(&m)
	} else {
		e.describeNewest(&m)
	}
	e.addYAML("problem.yaml", m)
	if factors := p.Limits.TimeFactor; len(factors) > 0 {
		e.warn("time_factor is left out, since a package has one time limit: %s will get %s too; --time-limit gives another",
			human.List(slices.Sorted(maps.Keys(factors)), "and"), human.Seconds(p.Limits.Time))
	}
	for _, item := range p.NotRun {
		e.warn("left out: %s", item)
	}
	return nil
}

func (e *exporter) title() string {
	return strings.Join(strings.Fields(cmp.Or(e.p.Title, e.p.Slug)), " ")
}

// uuidOf gives a problem the same UUID at every export, so that a judge can update it.
func uuidOf(name string) string {
	b := sha256.Sum256([]byte("gavel problem " + name))
	b[6], b[8] = b[6]&0x0f|0x80, b[8]&0x3f|0x80 // version 8, the one for a scheme of one's own
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:16])
}

// limits are rounded up to the format's units.
func (e *exporter) limits() map[string]any {
	limits := map[string]any{}
	set := func(key string, amount, unit int64) {
		if amount > 0 {
			limits[key] = (amount + unit - 1) / unit
		}
	}
	set("memory", e.p.Limits.Memory, 1<<20)
	set("output", e.p.Limits.Output, 1<<20)
	set("code", e.p.Admission.CodeLimit, 1<<10)
	for _, checker := range e.p.Task.Programs() {
		set("validation_time", int64(checker.MinTime), int64(time.Second))
		set("validation_memory", checker.MinMemory, 1<<20)
	}
	return limits
}

func (e *exporter) describeLegacy(m *metadata) {
	p := e.p
	m.Type, m.Validation, m.Flags = "pass-fail", "default", e.commonFlags
	if e.check.custom() {
		m.Validation = "custom"
	}
	if p.Interactive {
		m.Validation += " interactive"
	}
	if e.scored() {
		m.Type, m.Grading = "scoring", map[string]any{"show_test_data_groups": true}
		if e.check.givesCredit || e.check.givesScores {
			m.Validation += " score"
		}
		if p.Scoring.Minimize {
			m.Grading["objective"] = "min"
		}
	}
	if len(p.Tags) > 0 {
		m.Keywords = strings.Join(each.Map(p.Tags, func(tag string) string { return strings.Join(strings.Fields(tag), "-") }), " ")
	}
	m.Limits["time_multiplier"], m.Limits["time_safety_margin"] = p.Timing.Multiplier, p.Timing.Margin
	// The version has no key for it. This is where DOMjudge and gavel look.
	e.addText(".timelimit", number(p.Limits.Time.Seconds())+"\n")
}

func (e *exporter) describeNewest(m *metadata) {
	p, types := e.p, []string{"pass-fail"}
	if e.scored() {
		types[0] = "scoring"
	}
	if p.Interactive {
		types = append(types, "interactive")
	}
	if p.Task.Passes > 0 {
		types, m.Limits["validation_passes"] = append(types, "multi-pass"), max(2, p.Task.Passes)
	}
	if p.Admission.AnswerFiles {
		types = append(types, "submit-answer")
	} else if p.Languages != nil {
		m.Languages = each.Distinct(each.Filter(each.Map(p.Languages, languageCode), func(code string) bool { return code != "" }))
		if len(m.Languages) == 0 {
			e.refuse("", "languages: the format knows none of %s", some(p.Languages))
		}
	}
	if m.Type = types; len(types) == 1 {
		m.Type = types[0]
	}
	if len(p.Tags) > 0 {
		m.Keywords = p.Tags
	}
	if !p.Date.IsZero() {
		m.Embargo = p.Date.UTC().Truncate(time.Second)
	}
	m.Limits["time_limit"] = p.Limits.Time.Seconds()
	m.Limits["time_multipliers"] = map[string]float64{"ac_to_time_limit": max(1, p.Timing.Multiplier), "time_limit_to_tle": max(1, p.Timing.Margin)}
	// The limit must be a multiple of it.
	resolution := time.Second
	for p.Limits.Time%resolution != 0 {
		resolution /= 10
	}
	if resolution != time.Second {
		m.Limits["time_resolution"] = plain(resolution.Seconds())
	}
}

func number(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

// plain is a number with no exponent, which some readers of YAML would take for text.
func plain(x float64) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: number(x)} }
