package export

import (
	"slices"

	"github.com/gavel/gavel/judge/internal/spec"
)

// feature is something that a problem or its cases may ask for, and a package cannot.
type feature struct {
	name, why string
	// inNewest says that only the legacy version lacks it.
	inNewest  bool
	ofProblem func(*spec.Problem) bool
	ofCase    func(*spec.Case) bool
}

var features = []feature{
	{name: "functions or a class", why: "a submission is a whole program that reads stdin",
		ofProblem: func(p *spec.Problem) bool { return p.Task.Kind == spec.Calls }},
	{name: "forbid", why: "no judge need look at the source",
		ofProblem: func(p *spec.Problem) bool { return len(p.Admission.Forbidden) > 0 }},
	{name: "entry", why: "a submission starts in the file called main",
		ofProblem: func(p *spec.Problem) bool { return p.Admission.Provided[""].Entry != "" }},
	{name: "output_file", why: "only stdout is checked",
		ofCase: func(c *spec.Case) bool { return c.Settings.OutputFile != "" }},
	{name: "exit", why: "any exit code but 0 is a run-time error",
		ofCase: func(c *spec.Case) bool { return c.Settings.Exit != 0 }},
	{name: "prompts", why: "the check does not get the source, which helps to tell them",
		ofCase: func(c *spec.Case) bool { return c.Settings.Check.Prompts }},

	{name: "languages", why: "every language is allowed", inNewest: true,
		ofProblem: func(p *spec.Problem) bool { return p.Languages != nil && !p.Admission.AnswerFiles }},
	{name: "an output-only problem", why: "a submission is a program", inNewest: true,
		ofProblem: func(p *spec.Problem) bool { return p.Admission.AnswerFiles }},
	{name: "a multi-pass problem", why: "a submission runs once on each case", inNewest: true,
		ofProblem: func(p *spec.Problem) bool { return p.Task.Passes > 0 }},
	{name: "input_as", why: "a run gets no files", inNewest: true,
		ofProblem: func(p *spec.Problem) bool { return len(p.Task.InputAs) > 0 }},
	{name: "files", why: "a run gets no files", inNewest: true,
		ofCase: func(c *spec.Case) bool { return len(c.Files) > 0 }},
	{name: "argv", why: "a run gets no arguments", inNewest: true,
		ofCase: func(c *spec.Case) bool { return len(c.Settings.Args) > 0 }},
}

// refuseFeatures needs no case to be made.
func (e *exporter) refuseFeatures() {
	for _, f := range features {
		hint, where := "", "an ICPC package"
		if f.inNewest {
			hint, where = useNewest, "a legacy package"
		}
		var cases []string
		for c := range slices.Values(e.p.Cases) {
			if f.ofCase != nil && f.ofCase(&c) {
				cases = append(cases, c.Name)
			}
		}
		switch {
		case f.inNewest && !e.legacy:
		case cases != nil:
			e.refuse(hint, "%s, which is set for %s: in %s %s", f.name, some(cases), where, f.why)
		case f.ofProblem != nil && f.ofProblem(e.p):
			e.refuse(hint, "%s: in %s %s", f.name, where, f.why)
		}
	}
}
