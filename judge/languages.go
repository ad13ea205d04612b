package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/admit"
	"github.com/gavel/gavel/judge/internal/sandbox"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/toolchain"
	"github.com/gavel/gavel/judge/problem"
)

// Language is a row of the language table.
type Language struct {
	ID, Name   string
	Extensions []string
	// Functions says that it has a driver for function-style problems.
	Functions bool

	row *toolchain.Language
}

// Offered returns an error that says why the language cannot express the problem's
// functions, class or types, or else nil.
func (l Language) Offered(p *Problem) error {
	if l.row == nil {
		return nil
	}
	return l.row.Offers(p.spec.Task.Signature)
}

// Languages returns the language table of a workspace, installed or not.
func Languages(workspace string) ([]Language, error) {
	table, err := toolchain.LoadTable(workspace)
	if err != nil {
		return nil, err
	}
	return each.Map(table.Languages(), func(row *toolchain.Language) Language {
		return Language{ID: row.ID, Name: row.Name, Extensions: slices.Clone(row.Extensions), Functions: row.HasDriver(), row: row}
	}), nil
}

// Starter returns the code that a contestant starts from, under its usual name.
func Starter(workspace string, p *Problem, language string) (File, error) {
	table, err := toolchain.LoadTable(workspace)
	if err != nil {
		return File{}, err
	}
	row, err := admit.Language(table, language)
	if err != nil {
		return File{}, err
	}
	return row.Starter(p.spec)
}

// Toolchain says whether a language can be used on this machine.
type Toolchain struct {
	Installed bool
	Version   string
	// Hint says what to install.
	Hint string
}

// Toolchain looks for the language's programs.
func (j *Judge) Toolchain(ctx context.Context, language string) Toolchain {
	version, err := j.env.Builder.Find(ctx, language)
	if missing, ok := errors.AsType[*toolchain.MissingError](err); ok {
		return Toolchain{Hint: missing.Hint}
	} else if err != nil {
		return Toolchain{Hint: err.Error()}
	}
	return Toolchain{Installed: true, Version: version}
}

// SelfTest grades a tiny program in the language, and fails unless it gets AC.
func (j *Judge) SelfTest(ctx context.Context, language string) error {
	row, err := admit.Language(j.env.Languages, language)
	if err != nil {
		return err
	}
	source, output := row.SelfTest()
	test := newProblem(&spec.Problem{
		Problem: problem.Problem{Limits: problem.Limits{Time: 10 * time.Second, Memory: 256 << 20, Output: 1 << 20}},
		Cases:   []spec.Case{{Expect: &spec.Answer{Text: output}}},
	})
	test.spec.Complete()
	job := Job{Problem: test, Submission: Submission{Language: language, Files: source.Files}}
	results, err := j.Grade(ctx, []Job{job}, GradeOptions{NoCache: true})
	if err != nil {
		return err
	}
	if result := results[0]; result.Verdict != AC {
		return fmt.Errorf("%s: %s", result.Verdict, cmp.Or(result.Message, result.Cases[0].Message))
	}
	return nil
}

// SandboxLevel says whether a level works on this machine, and how to get it.
type SandboxLevel struct {
	Name      string
	Available bool
	Reason    string
	Hint      string
}

// SandboxLevels tries every level, strongest first.
func SandboxLevels() []SandboxLevel {
	return each.Map(sandbox.Survey(), func(a sandbox.Availability) SandboxLevel {
		return SandboxLevel{Name: string(a.Level), Available: a.Available, Reason: a.Reason, Hint: a.Hint}
	})
}

// Example returns a solution to the problem that gavel new writes in the style "stdio",
// "function", "class", "files" or "subtasks". It reports whether the language has one.
func (l Language) Example(style string) (File, bool) {
	if (style == "function" || style == "class") && !l.Functions {
		return File{}, false
	}
	return toolchain.Example(style, l.ID, l.Extensions)
}
