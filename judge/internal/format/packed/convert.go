package packed

import (
	"encoding/json"
	"fmt"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

// Encode takes a problem whose programs have their Files and Language, and whose cases
// name pieces in Input.File, Expect and Files.
func Encode(p *spec.Problem, inline map[string][]byte) ([]byte, error) {
	task, scoring := p.Task, p.Scoring
	m := manifest{
		Format: Version, About: p.Problem, Dir: p.Dir, File: p.File, Cases: each.Map(p.Cases, encodeCase), SharedCases: p.SharedCases,
		InputAs: task.InputAs, PartPatterns: task.PartPatterns, CountStderr: task.CountStderr, CheckWritten: task.CheckWritten, NoAnswer: task.NoAnswer, Passes: task.Passes,
		AnswerFiles: p.Admission.AnswerFiles, CodeLimit: p.Admission.CodeLimit, Prefer: p.Admission.Prefer, Provided: map[string]provided{},
		Dialects: each.Map(p.Admission.Dialects, func(d spec.Dialect) dialect { return dialect(d) }),
		Root:     encodeGroup(&scoring.Root), Scored: scoring.Scored, Whole: scoring.Whole, Minimize: scoring.Minimize, Best: scoring.Best, Grader: encodeProgram(scoring.Grader),
		Rules: each.Map(p.Expectations.Rules, func(r spec.Rule) rule { return rule(r) }), Lenient: p.Expectations.Lenient, Tagged: p.Expectations.Tagged,
		Forbidden: p.Admission.Forbidden, Weights: scoring.Weights, Inline: inline,
	}
	m.About.Statement = ""
	for _, c := range task.Programs() {
		m.Checkers = append(m.Checkers, checker{encodeProgram(&c.Program), c.Protocol, c.MinTime, c.MinMemory, c.Scale, c.KeepMessage})
	}
	for language, files := range p.Admission.Provided {
		m.Provided[language] = provided(files)
	}
	return json.Marshal(m)
}

func encodeCase(c spec.Case) packedCase {
	return packedCase{
		Case: c.Case, Input: c.Input.File, Answer: c.Expect.File, Parts: c.Expect.Parts,
		Args: c.Settings.Args, CheckerArgs: c.Settings.CheckerArgs, AnswerName: c.Settings.AnswerName, Check: check(c.Settings.Check),
		OwnCheck: c.Settings.OwnCheck, OutputFile: c.Settings.OutputFile, Exit: c.Settings.Exit, Scale: c.Settings.Scale, Hint: c.Hint,
		Files: each.Map(c.Files, encodeFile), Display: each.Map(c.Display, encodeFile), Call: call(c.Settings.Call),
	}
}

func encodeFile(f spec.CaseFile) caseFile { return caseFile{f.Name, f.Path} }

func (f caseFile) decode() spec.CaseFile { return spec.CaseFile{Name: f.Name, Path: f.Path} }

func encodeProgram(p *spec.Program) *program {
	if p == nil {
		return nil
	}
	return &program{p.Path, p.Language, p.Entry, p.Args, p.Files}
}

func encodeGroup(g *spec.Group) *group {
	if g == nil {
		return nil
	}
	return &group{g.Name, each.Map(g.Members, func(m spec.Member) member { return member{m.Case, encodeGroup(m.Group)} }), grading(g.Grading)}
}

// Decode is the reverse of Encode, for every format that has been released.
func Decode(data []byte) (p *spec.Problem, inline map[string][]byte, err error) {
	var head struct {
		Format int
		Inline map[string][]byte
	}
	switch err = json.Unmarshal(data, &head); {
	case head.Format == 1:
		p, err = decodeFormat1(data)
	case head.Format == Version:
		p, err = decode(data)
	case err == nil:
		err = fmt.Errorf("the problem was packed in format %d, and this gavel reads formats up to %d", head.Format, Version)
	}
	if err != nil {
		return nil, nil, err
	}
	// The inputs have been checked, so only a signature needs the parameters.
	if p.Complete(); p.Function != nil {
		if p.Functions == nil {
			p.Functions = []problem.Signature{{Name: p.Function.Name, Params: p.Params, Returns: p.Function.Returns}}
		}
		if p.Task.Signature, err = value.NewSignature(&p.Problem); err == nil {
			p.Inputs = p.Task.Signature.Inputs
		}
	}
	return p, head.Inline, err
}

func decode(data []byte) (*spec.Problem, error) {
	var m manifest
	if err := json.Unmarshal(data, &m); err != nil {
		return nil, err
	}
	p := &spec.Problem{
		Problem: m.About, Dir: m.Dir, File: m.File, Cases: each.Map(m.Cases, packedCase.decode), SharedCases: m.SharedCases,
		Task: spec.Task{
			InputAs: m.InputAs, PartPatterns: m.PartPatterns, CountStderr: m.CountStderr, CheckWritten: m.CheckWritten, NoAnswer: m.NoAnswer, Passes: m.Passes,
			Checkers: each.Map(m.Checkers, func(c checker) spec.Checker {
				return spec.Checker{Program: *c.Program.decode(), Protocol: c.Protocol, MinTime: c.MinTime, MinMemory: c.MinMemory, Scale: c.Scale, KeepMessage: c.KeepMessage}
			}),
		},
		Admission: spec.Admission{
			AnswerFiles: m.AnswerFiles, CodeLimit: m.CodeLimit, Prefer: m.Prefer, Forbidden: m.Forbidden, Provided: map[string]spec.Provided{},
			Dialects: each.Map(m.Dialects, func(d dialect) spec.Dialect { return spec.Dialect(d) }),
		},
		Scoring:      spec.Scoring{Root: *m.Root.decode(), Scored: m.Scored, Weights: m.Weights, Whole: m.Whole, Minimize: m.Minimize, Best: m.Best, Grader: m.Grader.decode()},
		Expectations: spec.Expectations{Rules: each.Map(m.Rules, func(r rule) spec.Rule { return spec.Rule(r) }), Lenient: m.Lenient, Tagged: m.Tagged},
	}
	if p.Interactive {
		p.Task.Interactor, p.Task.Checkers = &p.Task.Checkers[0], p.Task.Checkers[1:]
	}
	for language, files := range m.Provided {
		p.Admission.Provided[language] = spec.Provided(files)
	}
	return p, nil
}

func (c packedCase) decode() spec.Case {
	return spec.Case{
		Case: c.Case, Hint: c.Hint, Input: spec.Input{File: c.Input, Binary: true}, Expect: &spec.Answer{File: c.Answer, Parts: c.Parts},
		Settings: spec.Settings{
			Args: c.Args, CheckerArgs: c.CheckerArgs, AnswerName: c.AnswerName, Check: spec.Check(c.Check),
			OwnCheck: c.OwnCheck, OutputFile: c.OutputFile, Exit: c.Exit, Scale: c.Scale, Call: spec.CallSettings(c.Call),
		},
		Files: each.Map(c.Files, caseFile.decode), Display: each.Map(c.Display, caseFile.decode),
	}
}

func (p *program) decode() *spec.Program {
	if p == nil {
		return nil
	}
	return &spec.Program{Path: p.Path, Language: p.Language, Entry: p.Entry, Args: p.Args, Files: p.Files}
}

func (g *group) decode() *spec.Group {
	if g == nil {
		return nil
	}
	members := each.Map(g.Members, func(m member) spec.Member { return spec.Member{Case: m.Case, Group: m.Group.decode()} })
	return &spec.Group{Name: g.Name, Members: members, Grading: spec.Grading(g.Grading)}
}
