package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/cache"
	"github.com/gavel/gavel/judge/internal/toolchain"
)

const (
	maxSourceFiles = 1000
	maxSourceBytes = 16 << 20
)

// refusal is the verdict of a submission that runs no case.
type refusal struct {
	verdict Verdict
	reason  string
}

func (r *refusal) Error() string { return r.reason }

// refusalFor says whose fault it is that a submission could not be built.
func refusalFor(err error) *refusal {
	if refused, ok := errors.AsType[*refusal](err); ok {
		return refused
	}
	if failed, ok := errors.AsType[*toolchain.CompileError](err); ok {
		return &refusal{CE, failed.Message}
	}
	if _, ok := errors.AsType[*toolchain.MissingError](err); ok {
		return &refusal{SKIP, err.Error()}
	}
	return &refusal{JE, err.Error()}
}

// admit makes a submission a contestant, not yet built, and returns the key of its
// build. Part is for a submission that names none. The contestant is nil where
// there is no program in a known language.
func (e *examiner) admit(ctx context.Context, s Submission, part string) (*contestant, cache.Key, error) {
	if s.NotGraded != "" {
		return nil, "", &refusal{SKIP, s.NotGraded}
	}
	source, err := e.sourceOf(s)
	if source.Language == "" {
		return nil, "", err
	}
	c := e.newContestant(source)
	if err != nil {
		return c, "", err
	}
	if part = cmp.Or(s.Part, e.partNamedBy(s.Name), part); part != "" {
		if c.part = slices.Index(e.Parts, part); c.part < 0 {
			return c, "", &refusal{SKIP, noSuchPart(e.Problem, part).What}
		}
	}
	if err := checkSourceSize(s.Files); err != nil {
		return c, "", err
	}
	key, err := e.judge.builder.Key(ctx, c.request)
	return c, key, err
}

// sourceOf names the language even where it refuses the submission, if there is one.
func (e *examiner) sourceOf(s Submission) (toolchain.Source, error) {
	if e.Package != nil {
		return e.packageSource(s)
	}
	language, err := e.languageOf(s)
	if err != nil {
		return toolchain.Source{}, &refusal{SKIP, err.Error()}
	}
	return toolchain.Source{Language: language.ID, Files: s.Files}, nil
}

func (e *examiner) languageOf(s Submission) (*toolchain.Language, error) {
	if s.Language == "" {
		return e.judge.languages.Detect(s.Files)
	}
	return lookupLanguage(e.judge.languages, s.Language)
}

func checkSourceSize(files []File) error {
	if len(files) > maxSourceFiles {
		return &refusal{CE, fmt.Sprintf("the submission has %d files, and the limit is %d", len(files), maxSourceFiles)}
	}
	var size int64
	for _, file := range files {
		size += int64(len(file.Data))
	}
	if size > maxSourceBytes {
		return &refusal{CE, fmt.Sprintf("the submission takes %s, and the limit is %s", mebibytes(size), mebibytes(maxSourceBytes))}
	}
	return nil
}

var partInName = regexp.MustCompile(`(?i)\.part[-_]?([^./]+)(?:\.[^./]+)?$`)

// partNamedBy returns the part that a name like astar.part1.ms selects, by the part's
// name or else its number.
func (e *examiner) partNamedBy(name string) string {
	match := partInName.FindStringSubmatch(name)
	if match == nil {
		return ""
	}
	if i := slices.IndexFunc(e.Parts, func(part string) bool { return strings.EqualFold(part, match[1]) }); i >= 0 {
		return e.Parts[i]
	}
	if number, err := strconv.Atoi(match[1]); err == nil && number >= 1 && number <= len(e.Parts) {
		return e.Parts[number-1]
	}
	return ""
}

// build builds the contestant in a seat of the pool.
func (e *examiner) build(ctx context.Context, c *contestant) error {
	return e.judge.pool.Do(ctx, func(s *seat) (err error) {
		c.program, err = e.judge.builder.Build(ctx, s.slot, c.request)
		if err != nil && ctx.Err() == nil && refusalFor(err).verdict == JE {
			// A slot that has died starts again.
			c.program, err = e.judge.builder.Build(ctx, s.slot, c.request)
		}
		return err
	})
}
