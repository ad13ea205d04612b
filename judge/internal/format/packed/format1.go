package packed

import (
	"encoding/json"

	"github.com/gavel/gavel/judge/internal/format/icpc"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/problem"
)

// problem1 is a problem in format 1, which kept each loader's own terms.
type problem1 struct {
	problem.Problem
	Dir, File             string
	InputAs, PartPatterns []string
	Cases                 []struct {
		problem.Case
		Input, Expect struct {
			File  string
			Parts []string
		}
		Package struct {
			Flags             icpc.Flags
			CheckerArgs, Args []string
			Files             []caseFile
		}
	}
	Check struct {
		Kind                          spec.CheckKind
		IgnoreCase, CompareOutputFile bool
		Tolerance                     *float64
		Program                       *program
		Protocol                      spec.Protocol
	}
	Groups  []spec.Subtask
	Package *struct {
		icpc.Package
		Scoring struct {
			icpc.Scoring
			Grader *program
		}
	}
}

func decodeFormat1(data []byte) (*spec.Problem, error) {
	var m struct{ Problem problem1 }
	if err := json.Unmarshal(data, &m); err != nil {
		return nil, err
	}
	old := m.Problem
	p := &spec.Problem{Problem: old.Problem, Dir: old.Dir, File: old.File}
	for _, c := range old.Cases {
		how := spec.Check{Kind: old.Check.Kind, IgnoreCase: old.Check.IgnoreCase}
		if tolerance := old.Check.Tolerance; old.Package != nil {
			how = c.Package.Flags.Check()
		} else if tolerance != nil {
			how.Numeric, how.Absolute, how.Relative = true, *tolerance, *tolerance
		}
		p.Cases = append(p.Cases, packedCase{c.Case, c.Input.File, c.Expect.File, c.Expect.Parts, c.Package.Args, c.Package.CheckerArgs, c.Package.Files, check(how)}.decode())
	}
	var programs []spec.Program
	if old.Check.Program != nil {
		programs = append(programs, *old.Check.Program.decode())
	}
	if pkg := old.Package; pkg != nil {
		pkg.Package.Scoring, p.Scoring.Grader = pkg.Scoring.Scoring, pkg.Scoring.Grader.decode()
		// These folders went without a rule.
		for _, folder := range []string{spec.PartiallyAccepted, "compile_error", "compiler_error", "compilation_error"} {
			pkg.Rules = append(pkg.Rules, icpc.Rule{Rule: spec.Rule{Submissions: folder}})
		}
		// A custom input came with the groups of the cases whose place it took.
		if pkg.Fill(p, programs); len(p.Cases) == 1 && p.Cases[0].Name == "custom input" {
			p.Scoring = spec.Scoring{}
		}
		return p, nil
	}
	p.Scoring = spec.SumOf(old.Groups, p.Cases)
	p.Task = spec.Task{InputAs: old.InputAs, PartPatterns: old.PartPatterns, CheckWritten: old.Check.CompareOutputFile}
	for _, program := range programs {
		if checker := (spec.Checker{Program: program, Protocol: old.Check.Protocol}); p.Interactive {
			p.Task.Interactor, p.Task.NoAnswer = &checker, !p.Task.CheckWritten
		} else {
			p.Task.Checkers = append(p.Task.Checkers, checker)
		}
	}
	return p, nil
}
