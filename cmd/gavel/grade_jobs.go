package main

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/cmd/internal/report"
	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/judge"
)

// job is a submission to grade, and where it was found.
type job struct {
	judge.Job
	origin judge.Origin
	upload *judge.Upload
}

// collect reads the submissions, and also returns the slugs of the problems that have
// none. Problems without the part that --part names are skipped.
func (g *grader) collect(problems []*judge.Problem) (jobs []job, empty []string, err error) {
	hasPart := func(p *judge.Problem) bool { return slices.Contains(p.Parts, g.options.Part) }
	byPart := slices.ContainsFunc(problems, hasPart)
	for _, p := range problems {
		if byPart && !hasPart(p) {
			continue
		}
		upload, err := judge.CollectUpload(p, g.paths, g.reading)
		if err != nil {
			return nil, nil, err
		}
		if len(upload.Submissions) == 0 {
			empty = append(empty, p.Slug)
		}
		for i, s := range upload.Submissions {
			jobs = append(jobs, job{judge.Job{Problem: p, Submission: s}, upload.Origins[i], &upload})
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

// protect refuses, before any work, an output that would replace a file that is read or
// that could not be made from these jobs.
func (g *grader) protect(problems []*judge.Problem, jobs []job) error {
	if g.out.format.value == "gradescope" && len(jobs) > 1 {
		return usagef("for one program in several files, add --one", "--format gradescope takes one submission, but there are %d", len(jobs))
	}
	in, names := inputsOf(g.problem, problems...), g.outline(jobs)
	for i, job := range jobs {
		names.Results = append(names.Results, judge.Result{Problem: job.Problem.Slug, Submission: job.Submission.Name,
			Submitter: job.Submission.Submitter, Folder: job.Submission.Folder})
		if i == 0 || job.upload != jobs[i-1].upload {
			in = in.with(job.upload.Paths...)
		}
	}
	if err := g.marking.mark(names, g.options.Part); err != nil {
		return err
	}
	if g.marking.rosterFile != "" {
		in = in.with(g.marking.rosterFile)
	}
	feedback := []string{g.feedback}
	if g.feedback != "" && !g.feedbackIsZip() {
		feedback = report.FeedbackTargets(g.feedback, names)
	}
	return cmp.Or(g.out.protect(in), in.protect("--feedback", "text", feedback...), in.protect("--gradebook", "csv", g.marking.gradebook))
}

// applyLimits gives each job its problem under the limits in force. limited keeps
// those, by the problem as it was loaded, since deriving a limit is slow.
func (g *grader) applyLimits(ctx context.Context, j *judge.Judge, jobs []job, limited map[*judge.Problem]*judge.Problem) (err error) {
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

// withLimits applies the flags, and for a package that then has no time limit,
// derives one from its own submissions.
func (g *grader) withLimits(ctx context.Context, j *judge.Judge, p *judge.Problem) (*judge.Problem, error) {
	if p = g.limits.apply(p); p.Limits.Time != 0 {
		return p, nil
	}
	defer g.screen.Hide()
	g.screen.Status(p.Slug + ": timing the package's submissions")
	return j.DeriveTimeLimit(ctx, p)
}

// problemsOf lists the problems of jobs that are in order of problem.
func problemsOf(jobs []job) []*judge.Problem {
	return slices.Compact(each.Map(jobs, func(j job) *judge.Problem { return j.Problem }))
}

// newReport returns a report on the jobs, as yet without results.
func (g *grader) newReport(j *judge.Judge, jobs []job) *report.Report {
	r := g.outline(jobs)
	r.Sandbox, r.Reveal = j.Sandbox(), g.reveal
	return r
}

// outline is what a report has before there is a judge.
func (g *grader) outline(jobs []job) *report.Report {
	r := &report.Report{}
	uploaded := !g.reading.One && slices.ContainsFunc(g.paths, func(path string) bool { return files.IsDir(path) || isZip(path) })
	for i, job := range jobs {
		if p := job.Problem; i == 0 || p != jobs[i-1].Problem {
			r.Problems = append(r.Problems, report.Problem{Problem: p.Problem, Cases: p.Cases(), Notes: p.Notes(), Upload: job.upload, Uploaded: uploaded})
		}
		r.Origins, r.Sources = append(r.Origins, job.origin), append(r.Sources, job.Submission.Files)
	}
	return r
}

func isZip(path string) bool { return strings.EqualFold(filepath.Ext(path), ".zip") }
