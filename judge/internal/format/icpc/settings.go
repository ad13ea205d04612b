package icpc

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/spec"
)

// The names of a group's settings, in 2025-09 and before.
const (
	groupFile    = "test_group.yaml"
	oldGroupFile = "testdata.yaml"
)

// inherited holds the keys that pass from a group to all below it. Decoding a file
// into a copy overrides just those that the file has.
type inherited struct {
	Args        words
	InputArgs   programArgs `yaml:"input_validator_args"`
	InputFlags  programArgs `yaml:"input_validator_flags"`
	OutputArgs  programArgs `yaml:"output_validator_args"`
	OutputFlags programArgs `yaml:"output_validator_flags"`

	OnReject    string `yaml:"on_reject"`
	Grading     string
	GraderFlags words  `yaml:"grader_flags"`
	AcceptScore string `yaml:"accept_score"`
	RejectScore string `yaml:"reject_score"`
	Range       words
}

// settings is the YAML file of a group or a case, in every version.
type settings struct {
	inherited `yaml:",inline"`
	// file is the nearest one that was read, to name in a fault.
	file string

	MaxScore    string `yaml:"max_score"`
	Aggregation string `yaml:"score_aggregation"`
	RequirePass words  `yaml:"require_pass"`
	// Scoring has those three as drafts of 2025-09 spell them.
	Scoring struct {
		Score, Aggregation string
		RequirePass        words `yaml:"require_pass"`
	}
	StaticScore string `yaml:"static_validation_score"`
	Description string
	Others      otherKeys `yaml:",inline"`
}

// readSettings reads a file over what the parent passes on. The name may be empty.
func (l *loader) readSettings(name string, parent settings) (settings, error) {
	s := settings{inherited: parent.inherited, file: cmp.Or(name, parent.file)}
	if name == "" {
		return s, nil
	}
	err := l.decode(name, &s)
	l.warnUnknown(name, s.Others, "hint full_feedback static_validator_args input_visualizer_args output_visualizer_args")
	// Packages for drafts of 2025-09 may still score the old way.
	if s.OnReject+s.Grading+s.AcceptScore != "" || s.Range != nil || s.GraderFlags != nil {
		l.pkg.Scoring.Graded = true
	}
	return s, err
}

// newCase returns a case that has the settings, and neither input nor answer.
func (l *loader) newCase(s settings) (spec.Case, error) {
	c := spec.Case{Input: spec.Input{Binary: true}, Expect: &spec.Answer{}, Settings: spec.Settings{Args: s.Args}}
	for _, validator := range l.problem.Validators {
		c.ValidatorArgs = append(c.ValidatorArgs, slices.Concat(s.InputFlags.of(validator.Path), s.InputArgs.of(validator.Path), s.Args))
	}
	argsOf := func(validator spec.Program) []string {
		return slices.Concat(l.meta.ValidatorFlags, s.OutputFlags.of(validator.Path), s.OutputArgs.of(validator.Path))
	}
	if c.Settings.CheckerArgs = each.Map(l.outputValidators, argsOf); len(l.outputValidators) > 0 {
		return c, nil
	}
	args := argsOf(spec.Program{})
	flags, err := parseFlags(args, l.pkg.Legacy)
	if c.Settings.Check = flags.Check(); err == nil {
		return c, nil
	}
	where := MetadataFile
	if len(args) > len(l.meta.ValidatorFlags) {
		where = s.file
	}
	return c, l.Fault(where, "the flags are case_sensitive, space_change_sensitive, and float_tolerance, float_absolute_tolerance or float_relative_tolerance with a value", "%v", err)
}

// readCase reads the case with a name below the package, all but its answer.
func (l *loader) readCase(name string, parent settings) (c spec.Case, err error) {
	s, err := l.readSettings(l.First(name+".yaml"), parent)
	if err != nil {
		return c, err
	}
	if c, err = l.newCase(s); err != nil {
		return c, err
	}
	c.Name, c.Note = belowData(name), s.Description
	dir := name + ".files"
	if c.Input.File, err = l.File(name + ".in"); err != nil || !l.IsDir(dir) {
		return c, err
	}
	files, err := l.Walk(dir)
	for _, file := range files {
		real, err := l.File(file)
		if err != nil {
			return c, err
		}
		c.Files = append(c.Files, spec.CaseFile{Name: strings.TrimPrefix(file, dir+"/"), Path: real})
	}
	return c, err
}

var graderFlags = strings.Fields("worst_error no_errors first_error always_accept sum avg min max ignore_sample accept_if_any_accepted")

// configureGrader fills in a group by the legacy format.
func (l *loader) configureGrader(g *Group, s settings) (err error) {
	number := func(key, value string) float64 {
		x, parseErr := strconv.ParseFloat(value, 64)
		if parseErr != nil || math.IsNaN(x) || key != "range" && math.IsInf(x, 0) {
			err = l.Fault(s.file, "", "%s: %q is not a number", key, value)
		}
		return x
	}
	bound := func(value string) *float64 {
		if x := number("range", value); !math.IsInf(x, 0) {
			return &x
		}
		return nil
	}
	g.Continue, g.CustomGrader, g.GraderFlags = s.OnReject == "continue", s.Grading == "custom", s.GraderFlags
	g.AcceptScore = number("accept_score", cmp.Or(s.AcceptScore, "1"))
	g.RejectScore = number("reject_score", cmp.Or(s.RejectScore, "0"))
	if len(s.Range) == 2 {
		g.Min, g.Max = bound(s.Range[0]), bound(s.Range[1])
	}
	unknown := slices.IndexFunc(g.GraderFlags, func(flag string) bool { return !slices.Contains(graderFlags, flag) })
	switch {
	case s.Range != nil && len(s.Range) != 2:
		return l.Fault(s.file, `write it as "range: 0 100"`, "range is not two numbers")
	case s.OnReject != "" && s.OnReject != "break" && !g.Continue:
		return l.Fault(s.file, "it is break or continue", "unknown on_reject %q", s.OnReject)
	case s.Grading != "" && s.Grading != "default" && !g.CustomGrader:
		return l.Fault(s.file, "it is default or custom", "unknown grading %q", s.Grading)
	case unknown >= 0 && !g.CustomGrader:
		// The reference grader passes over these, so packages have them.
		l.warn(s.file, "unknown grader flag %q is ignored", g.GraderFlags[unknown])
	case g.CustomGrader && err == nil && l.problem.Scoring.Grader == nil:
		var graders []spec.Program
		if graders, err = l.programsIn("graders", true); len(graders) > 0 {
			l.problem.Scoring.Grader = &graders[0]
		} else if err == nil {
			return l.Fault(s.file, "put it in graders/", "grading is custom, but the package has no grader")
		}
	}
	return err
}

// configureAggregation fills in secret or one of its groups by 2025-09.
func (l *loader) configureAggregation(g *Group, s settings) error {
	aggregation, highest := spec.PassFail, "unbounded"
	if g.Name == "secret" {
		aggregation, highest = spec.Sum, "100"
	}
	g.Aggregation = spec.Aggregation(cmp.Or(s.Aggregation, s.Scoring.Aggregation, string(aggregation)))
	g.RequirePass = slices.Concat(s.RequirePass, s.Scoring.RequirePass)
	if highest = cmp.Or(s.MaxScore, s.Scoring.Score, highest); highest != "unbounded" {
		x, err := strconv.ParseFloat(highest, 64)
		if err != nil || !(x >= 0) || math.IsInf(x, 0) {
			return l.Fault(s.file, "it is a number from 0 up, or unbounded", "max_score is %q", highest)
		}
		g.Max = &x
	}
	if s.StaticScore != "" {
		l.notRun("static validation of "+g.Name, "its points are not given")
		g.Withheld, _ = strconv.ParseFloat(s.StaticScore, 64)
		if !(g.Withheld > 0) || g.Max == nil || g.Withheld > *g.Max {
			g.Withheld = 0
		}
	}
	switch {
	case !slices.Contains([]spec.Aggregation{spec.PassFail, spec.Sum, spec.Min}, g.Aggregation):
		return l.Fault(s.file, "it is pass-fail, sum or min", "unknown score_aggregation %q", g.Aggregation)
	case g.Aggregation == spec.PassFail && g.Max == nil:
		return l.Fault(s.file, "add max_score", "a pass-fail group must say what it is worth")
	}
	for _, name := range g.RequirePass {
		if !slices.Contains(l.groupsDone, name) {
			return l.Fault(s.file, `name "sample" or a group such as "secret/small"`, "require_pass names %q, which is no earlier group", name)
		}
	}
	return nil
}
