package judge

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/flow"
	"github.com/gavel/gavel/judge/internal/format"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/suite"
	"github.com/gavel/gavel/judge/internal/timelimit"
	"github.com/gavel/gavel/judge/problem"
)

// Problem is a loaded problem. It may be graded from many goroutines at once. Its
// Limits may be changed while it is not being graded.
type Problem struct {
	*problem.Problem

	spec *spec.Problem
}

// Find returns the paths of the problems under the workspace's cases folder, in
// the order of their names. It loads none of them.
func Find(workspace string) ([]string, error) { return format.Find(filepath.Join(workspace, "cases")) }

// Load reads the problem at path: its folder or its problem.toml, or a package of the
// ICPC, Polygon or the Library Checker as a folder or a zip. A zip is unpacked into the default cache folder, where it
// stays for as long as the Problem is reachable. For a problem.toml
// the error lists every mistake that it found.
func Load(path string) (*Problem, error) {
	loaded, err := format.Load(path)
	if err != nil {
		return nil, err
	}
	return newProblem(loaded), nil
}

func newProblem(loaded *spec.Problem) *Problem {
	return &Problem{Problem: &loaded.Problem, spec: loaded}
}

// Dir returns the problem's folder.
func (p *Problem) Dir() string { return p.spec.Dir }

// StatementDir returns the folder from which the statement names its pictures.
func (p *Problem) StatementDir() string { return p.spec.StatementDir }

// Attachments lists the files that contestants may download, by their paths below Dir.
func (p *Problem) Attachments() []string { return slices.Clone(p.spec.Attachments) }

// Cases returns the problem's cases in order.
func (p *Problem) Cases() []problem.Case {
	return each.Map(p.spec.Cases, func(c spec.Case) problem.Case { return c.Case })
}

// Notes returns lines for whoever reads a report: where the time limit comes from, and
// what in the problem gavel does not run.
func (p *Problem) Notes() (notes []string) {
	if note := timelimit.Note(p.spec); note != "" {
		notes = append(notes, note)
	}
	for _, item := range p.spec.NotRun {
		notes = append(notes, "not run: "+item)
	}
	return notes
}

// WithTimeLimit returns a copy of the problem with another CPU time for each case.
func (p *Problem) WithTimeLimit(limit time.Duration) *Problem {
	return newProblem(timelimit.With(p.spec, limit))
}

// DeriveTimeLimit returns the problem itself if it has a time limit. An ICPC package
// may have none, and then Limits.Time is 0: the copy that is returned has the limit
// that the format derives from the package's own submissions, and the arithmetic in
// its Notes. Grade and Verify do this themselves where it has not been done.
func (j *Judge) DeriveTimeLimit(ctx context.Context, p *Problem) (*Problem, error) {
	timed, err := timelimit.Resolve(ctx, j.env, p.spec, false)
	if err != nil {
		return nil, err
	} else if timed == p.spec {
		return p, nil
	}
	return newProblem(timed), nil
}

// ReferenceChanged says that the reference has been edited since it made the stored answers.
func (j *Judge) ReferenceChanged(p *Problem) bool { return suite.ReferenceChanged(j.env, p.spec) }

// Sample is a case that contestants may see. Each text is clipped at 64 KiB.
type Sample struct {
	problem.Case
	// Input is shown to people; Raw is the same input as Try takes it.
	Input  []Field
	Raw    string
	Answer string
	// Args and Files are what a program gets besides its input.
	Args  []string
	Files []File
	// OutputFile, where set, is the file that must hold the answer, and Exit the exit
	// code, or -1 for any but 0.
	OutputFile string
	Exit       int
}

// Samples returns the problem's samples. Those whose Case.Sample is false are only to be
// read, as the log of an interaction is, and cannot be run.
func (j *Judge) Samples(ctx context.Context, p *Problem) ([]Sample, error) {
	samples, err := flow.Samples(ctx, j.env, p.spec)
	return each.Map(samples, func(s flow.Sample) Sample {
		return Sample{
			Case: s.Case, Input: each.Map(s.Input, fieldOf), Raw: s.Raw, Answer: s.Answer,
			Args: s.Args, Files: s.Files, OutputFile: s.OutputFile, Exit: s.Exit,
		}
	}), err
}
