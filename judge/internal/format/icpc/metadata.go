package icpc

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/judge/internal/spec"
)

// metadata is problem.yaml in every version.
type metadata struct {
	Version        string `yaml:"problem_format_version"`
	Type           words
	Validation     words
	ValidatorFlags words `yaml:"validator_flags"`
	Name           variants
	Keywords       words
	Languages      words
	Embargo        date `yaml:"embargo_until"`
	Constants      map[string]variants
	Limits         limits
	// Drafts between the versions call grading scoring.
	Grading, Scoring struct{ Objective string }
	Others           otherKeys `yaml:",inline"`
}

type limits struct {
	Time        *float64 `yaml:"time_limit"`
	Resolution  *float64 `yaml:"time_resolution"`
	Multiplier  *float64 `yaml:"time_multiplier"`
	Margin      *float64 `yaml:"time_safety_margin"`
	Multipliers struct {
		Multiplier *float64 `yaml:"ac_to_time_limit"`
		Margin     *float64 `yaml:"time_limit_to_tle"`
	} `yaml:"time_multipliers"`
	Memory, Output, Code *float64
	ValidationTime       *float64  `yaml:"validation_time"`
	ValidationMemory     *float64  `yaml:"validation_memory"`
	Passes               *float64  `yaml:"validation_passes"`
	Others               otherKeys `yaml:",inline"`
}

// variants is a map of strings, or one string, which has the key "value".
type variants map[string]string

func (v *variants) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*v = variants{"value": node.Value}
		return nil
	}
	return node.Decode((*map[string]string)(v))
}

func (l *loader) loadMetadata() error {
	m := &l.meta
	if err := l.decode(MetadataFile, m); err != nil {
		return err
	}
	l.warnUnknown(MetadataFile, m.Others, "uuid version credits author source source_url license rights_owner allow_file_writing")
	l.warnUnknown(MetadataFile, m.Limits.Others, "compilation_time compilation_memory validation_output")
	switch m.Version {
	case "", "legacy", "legacy-icpc":
		l.pkg.Legacy = true
	case "2025-09", "2025-09-draft", "2023-07", "2023-07-draft", "draft":
	default:
		return l.Fault(MetadataFile, "gavel reads legacy and 2025-09", "unknown problem_format_version %q", m.Version)
	}
	if err := l.readTypes(); err != nil {
		return err
	}
	l.problem.Tags, l.problem.Date = m.Keywords, time.Time(m.Embargo)
	if !slices.Contains(m.Languages, "all") {
		for _, code := range m.Languages {
			if id := languageID(code); !slices.Contains(l.pkg.Languages, id) {
				l.pkg.Languages = append(l.pkg.Languages, id)
			}
		}
	}
	l.constants = map[string]string{}
	for name, values := range m.Constants {
		if _, ok := values["value"]; !ok {
			return l.Fault(MetadataFile, "", "the constant %s has no value", name)
		}
		l.constants[name] = values["value"]
		for variant, value := range values {
			l.constants[name+"."+variant] = value
		}
	}
	return nil
}

func (l *loader) readTypes() error {
	const known = "pass-fail scoring interactive multi-pass submit-answer default custom score"
	l.types = map[string]bool{}
	for _, word := range slices.Concat(l.meta.Type, l.meta.Validation) {
		if !slices.Contains(strings.Fields(known), word) {
			return l.Fault(MetadataFile, "the words are: "+known, "unknown word %q in type or validation", word)
		}
		l.types[word] = true
	}
	objective := cmp.Or(l.meta.Grading.Objective, l.meta.Scoring.Objective, "max")
	switch {
	case l.types["submit-answer"] && (l.types["interactive"] || l.types["multi-pass"]):
		return l.Fault(MetadataFile, "keep one of them", "a submit-answer problem runs no program, so it is neither interactive nor multi-pass")
	case l.types["scoring"] && l.types["pass-fail"]:
		return l.Fault(MetadataFile, "keep one of them", "type is both pass-fail and scoring")
	case objective != "max" && objective != "min":
		return l.Fault(MetadataFile, "it is min or max", "unknown objective %q", objective)
	}
	l.problem.Interactive, l.pkg.AnswerFiles = l.types["interactive"], l.types["submit-answer"]
	l.pkg.Scoring = Scoring{Scored: l.types["scoring"], Minimize: objective == "min", ByValidator: l.types["score"]}
	return nil
}

func seconds(s float64) time.Duration { return time.Duration(s*1e6+0.5) * time.Microsecond }

// maxLimit keeps every limit, in its unit, far from overflow.
const maxLimit = 1e6

func (l *loader) loadLimits() (err error) {
	limit := func(key string, value *float64, usual float64) float64 {
		if value == nil {
			return usual
		}
		if !(*value >= 0.001 && *value <= maxLimit) {
			err = l.Fault(MetadataFile, "", "limits: %s is %v, not between 0.001 and %.0f", key, *value, maxLimit)
		}
		return *value
	}
	m := l.meta.Limits
	l.problem.Limits.Time = seconds(limit("time_limit", m.Time, 0))
	l.problem.Limits.Memory = int64(limit("memory", m.Memory, 2048) * (1 << 20))
	l.problem.Limits.Output = int64(limit("output", m.Output, 8) * (1 << 20))
	l.pkg.CodeLimit = int64(limit("code", m.Code, 0) * (1 << 10))
	l.pkg.ValidationTime = seconds(limit("validation_time", m.ValidationTime, 60))
	l.pkg.ValidationMemory = int64(limit("validation_memory", m.ValidationMemory, 2048) * (1 << 20))
	if l.types["multi-pass"] {
		l.pkg.Passes = max(1, int(limit("validation_passes", m.Passes, 2)))
	}
	multiplier, margin := 2.0, 1.5
	if l.pkg.Legacy {
		multiplier, margin = 5, 2
	}
	l.problem.Timing = spec.Timing{
		Steps: []time.Duration{seconds(limit("time_resolution", m.Resolution, 1))},
		// To the legacy format the margin is advice.
		Strict:     !l.pkg.Legacy,
		Multiplier: limit("the time multiplier", cmp.Or(m.Multipliers.Multiplier, m.Multiplier), multiplier),
		Margin:     limit("the time safety margin", cmp.Or(m.Multipliers.Margin, m.Margin), margin),
	}
	if err != nil || m.Time != nil {
		return err
	}
	return l.loadTimeLimitFile()
}

var iniTimeLimit = lazy.Regexp(`(?m)^\s*timelimit\s*=\s*['"]?([^'"\s]*)`)

// loadTimeLimitFile reads the limit from where DOMjudge keeps it.
func (l *loader) loadTimeLimitFile() error {
	for _, name := range []string{".timelimit", "domjudge-problem.ini"} {
		value, err := l.Text(name)
		if err != nil {
			return err
		}
		if name != ".timelimit" {
			value = submatch(iniTimeLimit(), value)
		}
		if value = strings.TrimSpace(value); value == "" {
			continue
		}
		limit, err := strconv.ParseFloat(value, 64)
		if err != nil || !(limit >= 0.001 && limit <= maxLimit) {
			return l.Fault(name, "write it in seconds, such as 2 or 0.5", "%.40q is not a time limit", value)
		}
		l.problem.Limits.Time, l.problem.Timing.Origin = seconds(limit), "from "+name
		break
	}
	return nil
}

func submatch(pattern *regexp.Regexp, text string) string {
	if match := pattern.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}
