// Package export writes a problem as an ICPC package. It works from the model alone.
//
// The whole package is planned before any of it is written. What would change a verdict
// or a score is refused, and what would only be missed is left out with a warning.
package export

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/internal/blob"
	"github.com/gavel/gavel/judge/internal/flow"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/suite"
)

// The versions of the format.
const (
	Legacy = "legacy"
	Newest = "2025-09"
)

// The hints for what only the other version can say.
const (
	useLegacy = "export with --version " + Legacy
	useNewest = "export with --version " + Newest
)

// exporter plans one package.
type exporter struct {
	ctx      context.Context
	p        *spec.Problem
	preparer *suite.Preparer
	suite    *suite.Suite
	legacy   bool

	submissions []*submission
	validators  []validator
	check       outputCheck
	contents    map[*suite.Case]content
	// data holds sample, unless that is empty, and secret.
	data, sample, secret *folder
	// commonFlags are the output validator's, where a legacy package has the same for all.
	commonFlags string

	files    map[string]blob.Blob
	refusals []error
	warnings []string
}

// Write writes the package as a zip, or else nothing. The submissions are the problem's own.
func Write(ctx context.Context, env *runner.Env, p *spec.Problem, own []spec.Submission, version string, to io.Writer) error {
	if version = cmp.Or(version, Newest); version != Legacy && version != Newest {
		return &spec.Fault{What: fmt.Sprintf("unknown version %q", version), Hint: "use " + Legacy + " or " + Newest}
	}
	e := &exporter{ctx: ctx, p: p, legacy: version == Legacy, files: map[string]blob.Blob{}}
	if e.refuseFeatures(); p.Task.Kind == spec.Calls {
		return errors.Join(e.refusals...)
	}
	// Only a verbose run keeps the log of an interaction that passes.
	request := flow.Request{Prepare: suite.Options{Verbose: p.Interactive}}
	var err error
	if e.preparer, e.suite, err = flow.Prepare(ctx, env, p, request); err != nil {
		return errors.Join(append(e.refusals, err)...)
	}
	defer e.preparer.Close()
	e.p = e.suite.Problem
	for _, step := range []func() error{
		func() error { return e.readSubmissions(own) },
		e.addInputValidators, e.addOutputValidator, e.addGrader, e.addIncludes,
		e.addData, e.addSubmissions, e.addStatement, e.addMetadata,
	} {
		if err := step(); err != nil {
			return errors.Join(append(e.refusals, err)...)
		}
	}
	if e.refusals != nil {
		return errors.Join(e.refusals...)
	}
	for _, warning := range e.warnings {
		env.Warn("%s: %s", p.Slug, warning)
	}
	return e.writeZip(to)
}

// refuse records what the package cannot do without, and cannot say.
func (e *exporter) refuse(hint, format string, args ...any) {
	fault := &spec.Fault{Where: e.p.File, What: "cannot export " + fmt.Sprintf(format, args...), Hint: hint}
	if !slices.ContainsFunc(e.refusals, func(other error) bool { return other.Error() == fault.Error() }) {
		e.refusals = append(e.refusals, fault)
	}
}

func (e *exporter) warn(format string, args ...any) {
	e.warnings = append(e.warnings, fmt.Sprintf(format, args...))
}

// some lists a few names in quotes, and counts the rest.
func some(names []string) string {
	const shown = 5
	names = each.Distinct(names)
	quoted := each.Map(names[:min(shown, len(names))], func(name string) string { return fmt.Sprintf("%.100q", name) })
	if len(names) > shown {
		quoted = append(quoted, fmt.Sprint(len(names)-shown, " more"))
	}
	return human.List(quoted, "and")
}

// either returns the first in a legacy package, and otherwise the second.
func (e *exporter) either(legacy, newest string) string {
	if e.legacy {
		return legacy
	}
	return newest
}

func (e *exporter) addText(name, text string) { e.files[name] = blob.Of([]byte(text)) }

func (e *exporter) addYAML(name string, settings any) {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(settings); err != nil {
		panic(err) // they are plain data
	}
	e.addText(name, text.String())
}

// writeZip gives the same bytes for the same files, whenever and wherever it runs.
func (e *exporter) writeZip(to io.Writer) error {
	archive := zip.NewWriter(to)
	for _, name := range slices.Sorted(maps.Keys(e.files)) {
		header, mode := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}, fs.FileMode(0o644)
		if base := path.Base(name); base == "build" || base == "run" || path.Ext(name) == ".sh" {
			mode = 0o755
		}
		header.SetMode(mode)
		entry, err := archive.CreateHeader(header)
		if err = cmp.Or(err, e.ctx.Err()); err != nil {
			return err
		}
		if err := e.files[name].Read(func(content *io.SectionReader) error {
			_, err := io.Copy(entry, content)
			return err
		}); err != nil {
			return err
		}
	}
	return archive.Close()
}
