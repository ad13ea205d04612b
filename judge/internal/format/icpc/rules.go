package icpc

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gavel/gavel/judge/internal/spec"
)

const rulesFile = "submissions/submissions.yaml"

type verdicts = []spec.Verdict

// folderRules is what each folder asks of its submissions in 2025-09. Those for
// memory and output are gavel's own, in the format's four verdicts.
var folderRules = map[string]spec.Rule{
	spec.Accepted:           {Permitted: verdicts{spec.AC}},
	"rejected":              {Required: verdicts{spec.RE, spec.TLE, spec.WA}},
	"wrong_answer":          {Permitted: verdicts{spec.AC, spec.WA}, Required: verdicts{spec.WA}},
	"time_limit_exceeded":   {Permitted: verdicts{spec.AC, spec.TLE}, Required: verdicts{spec.TLE}},
	"run_time_error":        {Permitted: verdicts{spec.AC, spec.RE}, Required: verdicts{spec.RE}},
	"brute_force":           {Permitted: verdicts{spec.AC, spec.RE, spec.TLE}, Required: verdicts{spec.RE, spec.TLE}},
	spec.PartiallyAccepted:  {},
	compileError:            {},
	"memory_limit_exceeded": {Required: verdicts{spec.RE}},
	"output_limit_exceeded": {Required: verdicts{spec.WA}},
}

// legacyPermitted has the folders that allow more in the legacy format.
var legacyPermitted = map[string]verdicts{
	"time_limit_exceeded": {spec.AC, spec.WA, spec.TLE},
	"run_time_error":      nil,
}

const compileError = "compile_error"

// folderAliases has the names that real packages use for the folders.
var folderAliases = map[string]string{
	"runtime_error": "run_time_error", "run_time_exception": "run_time_error", "runtime_exception": "run_time_error",
	"time_limit": "time_limit_exceeded", "timelimit": "time_limit_exceeded", "too_slow": "time_limit_exceeded",
	"memory_limit": "memory_limit_exceeded", "output_limit": "output_limit_exceeded",
	"no_output": "wrong_answer", "correct": spec.Accepted,
	"compiler_error": compileError, "compilation_error": compileError,
}

func standardFolder(name string) string {
	name = strings.ReplaceAll(strings.ToLower(name), "-", "_")
	return cmp.Or(folderAliases[name], name)
}

// ruleKeys is a map of submissions.yaml. Others has a map of the same kind for
// each glob of cases.
type ruleKeys struct {
	Language, Entrypoint string
	Permitted, Required  words
	Score                words
	Message              string
	Timed                string    `yaml:"use_for_time_limit"`
	Others               otherKeys `yaml:",inline"`
}

func (l *loader) loadRules() error {
	var file map[string]ruleKeys
	if err := l.decode(rulesFile, &file); err != nil {
		return err
	}
	folders, err := l.List(submissionsDir)
	if err != nil {
		return err
	}
	bases := map[string]Rule{}
	for _, folder := range folders {
		name := path.Base(folder)
		if rule, ok := folderRules[standardFolder(name)]; ok {
			if permitted, ok := legacyPermitted[standardFolder(name)]; ok && l.pkg.Legacy {
				rule.Permitted = permitted
			}
			rule.Submissions = name
			bases[name] = Rule{Rule: rule}
		}
	}
	// A folder's bare name changes its rule, where any other glob adds one.
	for _, glob := range slices.Sorted(maps.Keys(file)) {
		rule := bases[glob]
		delete(bases, glob)
		rule.Submissions = glob
		if err := l.addRule(rule, file[glob]); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(bases)) {
		l.pkg.Rules = append(l.pkg.Rules, bases[name])
	}
	return nil
}

func (l *loader) addRule(rule Rule, keys ruleKeys) error {
	if what := applyKeys(&rule, keys); what != "" {
		return l.Fault(rulesFile, "", "%s: %s", strings.TrimSpace(rule.Submissions+" "+rule.Cases), what)
	}
	l.pkg.Rules = append(l.pkg.Rules, rule)
	for _, glob := range slices.Sorted(maps.Keys(keys.Others)) {
		node := keys.Others[glob]
		if glob == "authors" || glob == "model_solution" {
			continue
		}
		if node.Kind != yaml.MappingNode && node.Kind != yaml.AliasNode || rule.Cases != "" {
			l.warnUnknown(rulesFile, otherKeys{glob: node}, "")
			continue
		}
		matches := spec.Matcher(glob)
		if !slices.ContainsFunc(l.problem.Cases, func(c spec.Case) bool { return matches(c.Name) }) {
			return l.Fault(rulesFile, `name cases or groups as "secret/small" or "secret/*-hard"`, "%s: %q matches no case", rule.Submissions, glob)
		}
		var below ruleKeys
		if err := l.yamlFault(rulesFile, node.Decode(&below)); err != nil {
			return err
		}
		if err := l.addRule(Rule{Rule: spec.Rule{Submissions: rule.Submissions, Cases: glob}}, below); err != nil {
			return err
		}
	}
	return nil
}

// applyKeys sets what the keys give, or says what is wrong with them.
func applyKeys(rule *Rule, keys ruleKeys) (wrong string) {
	parse := func(names words, usual verdicts) verdicts {
		if len(names) == 0 {
			return usual
		}
		var list verdicts
		for _, name := range names {
			verdict, ok := spec.Classes[name]
			if !ok {
				wrong = name + " is not one of AC, WA, TLE and RTE"
			}
			list = append(list, verdict)
		}
		return list
	}
	rule.Language, rule.Entry, rule.Message = languageID(keys.Language), keys.Entrypoint, keys.Message
	rule.Permitted, rule.Required = parse(keys.Permitted, rule.Permitted), parse(keys.Required, rule.Required)
	if n := len(keys.Score); n > 0 {
		low, lowOK := spec.ParseScore(keys.Score[0])
		high, highOK := spec.ParseScore(keys.Score[n-1])
		if rule.Score = &[2]float64{low, high}; !lowOK || !highOK || n > 2 {
			return "score is neither a number nor a list of two"
		}
	}
	switch keys.Timed {
	case "", "true":
	case "false":
		rule.Untimed = true
	case "lower":
		if rule.Permitted == nil {
			rule.Permitted = verdicts{spec.AC, spec.WA, spec.RE}
		}
		rule.Permitted = slices.DeleteFunc(slices.Clone(rule.Permitted), func(v spec.Verdict) bool { return v == spec.TLE })
	case "upper":
		rule.Required = verdicts{spec.TLE}
	default:
		return "use_for_time_limit is not one of true, false, lower and upper"
	}
	return wrong
}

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
