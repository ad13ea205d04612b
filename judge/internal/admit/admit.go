// Package admit makes a solution of a submission, or says why it runs no case.
package admit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/internal/lazy"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/toolchain"
)

const (
	maxSourceFiles = 1000
	maxSourceBytes = 16 << 20
)

// Refusal is the verdict of a submission that runs no case.
type Refusal struct {
	Verdict spec.Verdict
	Reason  string
}

func (r *Refusal) Error() string { return r.Reason }

// RefusalFor says whose fault it is that a submission could not be built.
func RefusalFor(err error) *Refusal {
	if refused, ok := errors.AsType[*Refusal](err); ok {
		return refused
	}
	if failed, ok := errors.AsType[*toolchain.CompileError](err); ok {
		return &Refusal{spec.CE, failed.Message}
	}
	if _, ok := errors.AsType[*toolchain.MissingError](err); ok {
		return &Refusal{spec.SKIP, err.Error()}
	}
	return &Refusal{spec.JE, err.Error()}
}

// Solution returns the submission ready to be built. Part is for one that names none.
// There is a solution even with an error, wherever the language is known.
func Solution(ctx context.Context, env *runner.Env, p *spec.Problem, s spec.Submission, part string) (*runner.Solution, error) {
	if s.NotGraded != "" {
		return nil, &Refusal{spec.SKIP, s.NotGraded}
	}
	if p.Admission.AnswerFiles {
		solution := env.NewSolution(toolchain.Request{Source: toolchain.Source{Language: "text"}}, p.Limits)
		solution.Answers = append([]spec.File{}, s.Files...)
		return solution, nil
	}
	source := toolchain.Source{Files: s.Files}
	for _, rule := range p.Expectations.For(s) {
		source.Language, source.Entry = cmp.Or(rule.Language, source.Language), cmp.Or(rule.Entry, source.Entry)
	}
	language, err := languageOf(env.Languages, s, cmp.Or(source.Language, p.Admission.DialectOf(s.Files, s.Folder != "")))
	if err != nil {
		return nil, &Refusal{spec.SKIP, err.Error()}
	}
	source.Language = language.ID
	request := toolchain.Request{Source: env.Languages.WithProvided(source, p), Signature: p.Task.Signature, Prefer: p.Admission.Prefer}
	// An interaction's input is the interactor's secret, and a function has arguments instead.
	request.MayEmbed, request.InputAs = p.Task.ReadsInput(), p.Task.InputAs
	solution := env.NewSolution(request, p.Limits)
	if part = cmp.Or(s.Part, partNamedBy(p.Parts, s.Name), part); part != "" {
		if solution.Part = slices.Index(p.Parts, part); solution.Part < 0 {
			return solution, &Refusal{spec.SKIP, NoSuchPart(p, part).What}
		}
	}
	if reason := forbidden(p, language, s.Files); reason != "" {
		return solution, &Refusal{spec.CE, reason}
	}
	solution.BuildKey, err = env.Builder.Key(ctx, solution.Request)
	return solution, err
}

// languageOf takes the submission's word, then the problem's, then the extensions'.
func languageOf(table *toolchain.Table, s spec.Submission, implied string) (*toolchain.Language, error) {
	if s.Language != "" {
		return Language(table, s.Language)
	} else if implied == "" {
		return table.Detect(s.Files)
	} else if language, ok := table.Lookup(implied); ok {
		return language, nil
	}
	return nil, fmt.Errorf("it is in %s, and gavel has no such language", implied)
}

// Language finds a language by an ID that a user gave.
func Language(table *toolchain.Table, id string) (*toolchain.Language, error) {
	if language, ok := table.Lookup(id); ok {
		return language, nil
	}
	ids := each.Map(table.Languages(), func(l *toolchain.Language) string { return l.ID })
	return nil, &spec.Fault{What: fmt.Sprintf("unknown language %q", id), Hint: "use one of " + strings.Join(ids, ", ")}
}

// forbidden says why the problem does not take the source, or returns "".
func forbidden(p *spec.Problem, language *toolchain.Language, files []spec.File) string {
	size := each.Sum(files, func(f spec.File) int64 { return int64(len(f.Data)) })
	switch limit := min(cmp.Or(p.Admission.CodeLimit, maxSourceBytes), maxSourceBytes); {
	case len(files) > maxSourceFiles:
		return fmt.Sprintf("the submission has %d files, and the limit is %d", len(files), maxSourceFiles)
	case size > limit:
		return fmt.Sprintf("the submission takes %s, and the limit is %s", human.Bytes(size), human.Bytes(limit))
	case p.Languages != nil && !slices.Contains(p.Languages, language.ID):
		return "this problem may be solved only in " + strings.Join(p.Languages, ", ")
	}
	return forbiddenName(p.Admission, language, files)
}

var partInName = lazy.Regexp(`(?i)\.part[-_]?([^./]+)(?:\.[^./]+)?$`)

// partNamedBy returns the part that a name like astar.part1.ms selects, by the part's
// name or else its number.
func partNamedBy(parts []string, name string) string {
	match := partInName().FindStringSubmatch(name)
	if match == nil {
		return ""
	}
	if i := slices.IndexFunc(parts, func(part string) bool { return strings.EqualFold(part, match[1]) }); i >= 0 {
		return parts[i]
	}
	if number, err := strconv.Atoi(match[1]); err == nil && number >= 1 && number <= len(parts) {
		return parts[number-1]
	}
	return ""
}

// NoSuchPart is the mistake of asking for a part that the problem lacks.
func NoSuchPart(p *spec.Problem, name string) *spec.Fault {
	fault := &spec.Fault{Where: p.File, What: fmt.Sprintf("there is no part %q", name), Hint: "this problem is not a puzzle in parts"}
	if len(p.Parts) > 0 {
		fault.Hint = "the parts are " + strings.Join(p.Parts, ", ")
	}
	return fault
}
