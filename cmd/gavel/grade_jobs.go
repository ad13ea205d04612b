package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/cmd/internal/report"
	"github.com/gavel/gavel/judge"
)

// batch is what a command line asks to have graded.
type batch struct {
	jobs []judge.Job
	// idle names the problems that have no submissions.
	idle []string
}

// checkArgs looks for the mistakes that people make in PROBLEM and PATH.
func (g *grader) checkArgs() error {
	if len(g.paths) == 1 && !isSlug(g.problem[0]) && !isProblem(g.problem[0]) && isSlug(g.paths[0]) && exists(g.problem[0]) {
		return usagef("gavel grade "+g.paths[0]+" "+g.problem[0], "PROBLEM comes before PATH")
	}
	if _, err := problemPaths(g.problem); err != nil {
		return err
	}
	if g.one && len(g.paths) == 0 {
		return usagef("gavel grade PROBLEM FOLDER --one", "--one needs a PATH")
	}
	for _, path := range g.paths {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			return usagef(g.missingPathHint(path), "%s: there is no such file or folder", path)
		}
	}
	return nil
}

// explainLoad is for a zip of submissions that was given in place of PROBLEM.
func (g *grader) explainLoad(err error) error {
	if len(g.problem) == 1 && len(g.paths) == 0 && strings.EqualFold(filepath.Ext(g.problem[0]), ".zip") {
		return fmt.Errorf("%w\n  hint: if it holds submissions, name the problem first: gavel grade %s %s", err, likelySlug(g.problem[0]), g.problem[0])
	}
	return err
}

func (g *grader) missingPathHint(path string) string {
	if isSlug(path) {
		return "grade takes one PROBLEM, or none for all of them"
	}
	own := filepath.Join(workspace, "submissions", filepath.Base(g.problem[0]))
	deeper, _ := filepath.Glob(filepath.Join(own, "*", path))
	for _, candidate := range append([]string{filepath.Join(own, path)}, deeper...) {
		if exists(candidate) {
			return "did you mean " + candidate + "?"
		}
	}
	entries, _ := os.ReadDir(filepath.Dir(path))
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if name := nearest(filepath.Base(path), names); name != "" {
		return "did you mean " + filepath.Join(filepath.Dir(path), name) + "?"
	}
	if len(g.dirs) > 0 && !filepath.IsAbs(path) {
		return "with -C, a path starts from that folder"
	}
	return ""
}

// collect reads the submissions. Among all the problems of a workspace, one that
// has none, or lacks the part that was asked for, is passed over.
func (g *grader) collect(problems []*judge.Problem) (batch, error) {
	var b batch
	hasPart := func(p *judge.Problem) bool { return slices.Contains(p.Parts, g.options.Part) }
	byPart := slices.ContainsFunc(problems, hasPart)
	for _, p := range problems {
		if byPart && !hasPart(p) {
			continue
		}
		submissions, err := judge.Collect(p, g.paths, judge.CollectOptions{Workspace: workspace, One: g.one})
		if err != nil {
			return batch{}, err
		}
		if len(submissions) == 0 {
			b.idle = append(b.idle, p.Slug)
		}
		for _, s := range submissions {
			b.jobs = append(b.jobs, judge.Job{Problem: p, Submission: s})
		}
	}
	switch {
	case len(b.jobs) > 0:
		return b, nil
	case len(b.idle) == 1:
		slug, name := b.idle[0], b.idle[0]
		if len(g.problem) > 0 {
			name = g.problem[0]
		}
		return batch{}, usagef("put some in submissions/"+slug+"/, or name one: gavel grade "+name+" PATH", "%s has no submissions", slug)
	}
	return batch{}, usagef("put some in submissions/<slug>/, or name one: gavel grade PROBLEM PATH", "no problem has any submissions")
}

// timedProblem is a problem as it was loaded, and with the time limit in force.
type timedProblem struct{ loaded, timed *judge.Problem }

// withTimeLimits returns the jobs under --time-limit, or for a package that states
// no limit, under the one that follows from its own submissions.
func (g *grader) withTimeLimits(ctx context.Context, j *judge.Judge, jobs []judge.Job) ([]judge.Job, error) {
	jobs = slices.Clone(jobs)
	for i, job := range jobs {
		p := job.Problem
		if g.timed[p.Slug].loaded != p {
			timed, err := g.withTimeLimit(ctx, j, p)
			if err != nil {
				return nil, err
			}
			g.timed[p.Slug] = timedProblem{p, timed}
		}
		jobs[i].Problem = g.timed[p.Slug].timed
	}
	return jobs, nil
}

func (g *grader) withTimeLimit(ctx context.Context, j *judge.Judge, p *judge.Problem) (*judge.Problem, error) {
	switch {
	case g.timeLimit != 0:
		return p.WithTimeLimit(time.Duration(g.timeLimit)), nil
	case p.Limits.Time != 0:
		return p, nil
	}
	defer g.screen.Hide()
	g.screen.Status(p.Slug + ": timing the package's submissions")
	return j.DeriveTimeLimit(ctx, p)
}

// problemsOf lists the problems of jobs that are in order of problem.
func problemsOf(jobs []judge.Job) []*judge.Problem {
	var problems []*judge.Problem
	for i, job := range jobs {
		if i == 0 || job.Problem != jobs[i-1].Problem {
			problems = append(problems, job.Problem)
		}
	}
	return problems
}

func describe(problems []*judge.Problem) []report.Problem {
	described := make([]report.Problem, len(problems))
	for i, p := range problems {
		described[i] = report.Problem{Problem: p.Problem, Cases: p.Cases(), Notes: p.Notes()}
	}
	return described
}
