package packed

import (
	"encoding/json"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/spec"
)

// Encode takes a problem whose programs have their Files and Language, and whose cases
// name pieces in Input.File, Expect and Files.
func Encode(p *spec.Problem, inline map[string][]byte) ([]byte, error) {
	task, scoring := p.Task, p.Scoring
	m := manifest{
		Format: Version, About: p.Problem, Dir: p.Dir, File: p.File, Cases: each.Map(p.Cases, encodeCase), SharedCases: p.SharedCases,
		InputAs: task.InputAs, PartPatterns: task.PartPatterns, CountStderr: task.CountStderr, CheckWritten: task.CheckWritten, NoAnswer: task.NoAnswer, Passes: task.Passes,
		CodeLimit: p.Admission.CodeLimit, Prefer: p.Admission.Prefer, Provided: map[string]provided{},
		Dialects: each.Map(p.Admission.Dialects, func(d spec.Dialect) dialect { return dialect(d) }),
		Root:     encodeGroup(&scoring.Root), Scored: scoring.Scored, Whole: scoring.Whole, Minimize: scoring.Minimize, Best: scoring.Best, Grader: encodeProgram(scoring.Grader),
		Rules: each.Map(p.Expectations.Rules, func(r spec.Rule) rule { return rule(r) }), Lenient: p.Expectations.Lenient, Tagged: p.Expectations.Tagged,
		Inline: inline,
	}
	m.About.Statement = ""
	for _, c := range task.Programs() {
		m.Checkers = append(m.Checkers, checker{encodeProgram(&c.Program), c.Protocol, c.MinTime, c.MinMemory, c.KeepMessage})
	}
	for language, files := range p.Admission.Provided {
		m.Provided[language] = provided{each.Map(files.Files, encodeFile), files.HasEntry}
	}
	return json.Marshal(m)
}

func encodeCase(c spec.Case) packedCase {
	return packedCase{
		Case: c.Case, Input: c.Input.File, Answer: c.Expect.File, Parts: c.Expect.Parts,
		Args: c.Settings.Args, CheckerArgs: c.Settings.CheckerArgs, Check: check(c.Settings.Check),
		Files: each.Map(c.Files, func(f spec.CaseFile) caseFile { return caseFile(f) }),
	}
}

func encodeFile(f spec.File) file { return file(f) }

func encodeProgram(p *spec.Program) *program {
	if p == nil {
		return nil
	}
	return &program{p.Path, p.Language, p.Entry, p.Args, each.Map(p.Files, encodeFile)}
}

func encodeGroup(g *spec.Group) *group {
	if g == nil {
		return nil
	}
	return &group{g.Name, each.Map(g.Members, func(m spec.Member) member { return member{m.Case, encodeGroup(m.Group)} }), grading(g.Grading)}
}
