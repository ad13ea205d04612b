package main

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/cmd/internal/report"
	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge"
)

// checkArgs looks for the mistakes that people make in PROBLEM and PATH.
func (g *grader) checkArgs() error {
	if len(g.paths) == 1 && !isSlug(g.problem[0]) && !isProblem(g.problem[0]) && isSlug(g.paths[0]) && files.Exists(g.problem[0]) {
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

// explainLoad adds a hint where a zip of submissions was given in place of PROBLEM.
func (g *grader) explainLoad(err error) error {
	if len(g.problem) == 1 && len(g.paths) == 0 && strings.EqualFold(filepath.Ext(g.problem[0]), ".zip") {
		return human.WithHint(err, "if it holds submissions, name the problem first: gavel grade "+likelySlug(g.problem[0])+" "+g.problem[0])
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
		if files.Exists(candidate) {
			return "did you mean " + candidate + "?"
		}
	}
	entries, _ := os.ReadDir(filepath.Dir(path))
	if name, ok := human.Nearest(filepath.Base(path), each.Map(entries, fs.DirEntry.Name)); ok {
		return "did you mean " + filepath.Join(filepath.Dir(path), name) + "?"
	}
	if len(g.dirs) > 0 && !filepath.IsAbs(path) {
		return "with -C, a path starts from that folder"
	}
	return ""
}

// collect reads the submissions, and also returns the slugs of the problems that have
// none. Problems without the part that --part names are skipped.
func (g *grader) collect(problems []*judge.Problem) (jobs []judge.Job, empty []string, err error) {
	hasPart := func(p *judge.Problem) bool { return slices.Contains(p.Parts, g.options.Part) }
	byPart := slices.ContainsFunc(problems, hasPart)
	for _, p := range problems {
		if byPart && !hasPart(p) {
			continue
		}
		submissions, err := judge.Collect(p, g.paths, judge.CollectOptions{Workspace: workspace, One: g.one})
		if err != nil {
			return nil, nil, err
		}
		if len(submissions) == 0 {
			empty = append(empty, p.Slug)
		}
		for _, s := range submissions {
			jobs = append(jobs, judge.Job{Problem: p, Submission: s})
		}
	}
	switch {
	case len(jobs) > 0:
		return jobs, empty, nil
	case len(empty) == 1:
		slug, name := empty[0], empty[0]
		if len(g.problem) > 0 {
			name = g.problem[0]
		}
		return nil, nil, usagef("put some in submissions/"+slug+"/, or name one: gavel grade "+name+" PATH", "%s has no submissions", slug)
	}
	return nil, nil, usagef("put some in submissions/<slug>/, or name one: gavel grade PROBLEM PATH", "no problem has any submissions")
}

// applyLimits gives each job its problem under the limits in force. limited keeps
// those, by the problem as it was loaded, since deriving a limit is slow.
func (g *grader) applyLimits(ctx context.Context, j *judge.Judge, jobs []judge.Job, limited map[*judge.Problem]*judge.Problem) (err error) {
	for i, job := range jobs {
		if limited[job.Problem] == nil {
			if limited[job.Problem], err = g.withLimits(ctx, j, job.Problem); err != nil {
				return err
			}
		}
		jobs[i].Problem = limited[job.Problem]
	}
	return nil
}

// withLimits applies --time-limit, or for a package that states no limit, derives
// one from its own submissions.
func (g *grader) withLimits(ctx context.Context, j *judge.Judge, p *judge.Problem) (*judge.Problem, error) {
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
	return slices.Compact(each.Map(jobs, func(job judge.Job) *judge.Problem { return job.Problem }))
}

func describe(problems []*judge.Problem) []report.Problem {
	return each.Map(problems, func(p *judge.Problem) report.Problem {
		return report.Problem{Problem: p.Problem, Cases: p.Cases(), Notes: p.Notes()}
	})
}
