package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/cmd/internal/report"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge"
)

// watcher is grade --watch. An event from the file system only triggers a rescan.
// Comparing the files with what was last graded decides what is graded again, so
// it does not matter how an editor saves.
type watcher struct {
	*grader
	// named has the folder of PROBLEM, if that was given.
	named []string
	tree  *fileWatch
	judge *judge.Judge
	// languages is the stamp of languages.toml when the judge was opened.
	languages string
	loaded    map[string]loadedProblem
	limited   map[*judge.Problem]*judge.Problem

	// wanted is the jobs of the last scan, and round is set while they are graded.
	wanted []job
	round  *round
	graded map[jobName]gradedJob
	// protected says that the outputs have been checked against the inputs.
	protected bool
	// lastError is kept so that the same error is not shown at every save.
	lastError string
}

type loadedProblem struct {
	*judge.Problem
	stamp string
}

type jobName struct{ problem, submission string }

type gradedJob struct {
	job    job
	result judge.Result
}

// round is one call of Grade. Once done is closed, report or err is set.
type round struct {
	jobs   []job
	cancel func()
	done   chan struct{}
	report *report.Report
	err    error
}

func nameOf(job job) jobName { return jobName{job.Problem.Slug, job.Submission.Name} }

func sameJob(a, b job) bool {
	return a.Problem == b.Problem && reflect.DeepEqual(a.Submission, b.Submission) && reflect.DeepEqual(a.origin, b.origin)
}

func (g *grader) watchAndGrade(ctx context.Context) (err error) {
	w := &watcher{grader: g, loaded: map[string]loadedProblem{}, limited: map[*judge.Problem]*judge.Problem{}}
	if len(g.problem) > 0 {
		path, err := problemPath(g.problem[0])
		if err != nil {
			return err
		}
		w.named = []string{problemDir(path)}
	}
	if w.tree, err = newFileWatch(g.out.file, g.feedback, os.Getenv("GAVEL_CACHE")); err != nil {
		return err
	}
	defer w.tree.close()
	w.languages = w.tree.stamp(languagesFile)
	if w.judge, err = w.open(w.named); err != nil {
		return err
	}
	defer func() {
		w.stopRound()
		w.judge.Close()
	}()
	for err = w.rescan(ctx); err == nil; {
		var done <-chan struct{}
		if w.round != nil {
			done = w.round.done
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-w.tree.changes:
			err = w.rescan(ctx)
		case <-done:
			err = w.endRound(ctx)
		}
	}
	return err
}

// rescan starts a round if anything has changed, in place of one that is under way.
func (w *watcher) rescan(ctx context.Context) error {
	began := time.Now()
	if err := w.tree.watch(w.roots()); err != nil {
		return err
	}
	jobs, err := w.read(ctx)
	if err != nil {
		w.stopRound()
		if ctx.Err() == nil {
			w.fail(err)
		}
		return ctx.Err()
	}
	// Only at first, since a report that has been written could be taken for an input.
	if !w.protected {
		if err := w.protect(problemsOf(jobs), jobs); err != nil {
			return err
		}
		w.protected = true
	}
	if slices.EqualFunc(jobs, w.wanted, sameJob) {
		return nil
	}
	w.stopRound()
	changed := slices.DeleteFunc(slices.Clone(jobs), func(job job) bool {
		return sameJob(job, w.graded[nameOf(job)].job)
	})
	if w.wanted != nil || w.lastError != "" {
		w.announce(changed)
	}
	w.wanted, w.lastError = jobs, ""
	w.startRound(ctx, changed, began)
	return nil
}

const languagesFile = workspace + "/languages.toml"

// roots lists the files and folders in which a change may matter.
func (w *watcher) roots() []string {
	roots := append([]string{languagesFile, filepath.Join(workspace, "reference")}, w.paths...)
	if len(w.problem) == 0 {
		return append(roots, filepath.Join(workspace, "cases"), filepath.Join(workspace, "submissions"))
	}
	dir := w.named[0]
	if len(w.paths) == 0 {
		roots = append(roots, filepath.Join(workspace, "submissions", slugOf(dir)))
	}
	return append(roots, dir)
}

// read returns the jobs as they are now. A problem whose files have not changed
// is the same Problem as before.
func (w *watcher) read(ctx context.Context) ([]job, error) {
	if err := w.reopenJudge(); err != nil {
		return nil, err
	}
	paths, err := problemPaths(w.problem)
	if err != nil {
		return nil, err
	}
	shared := w.languages + w.tree.stamp(filepath.Join(workspace, "reference"))
	var problems []*judge.Problem
	for _, path := range paths {
		if stamp := shared + w.tree.stamp(problemDir(path)); w.loaded[path].Problem == nil || w.loaded[path].stamp != stamp {
			p, err := judge.Load(path)
			if err != nil {
				return nil, err
			}
			delete(w.limited, w.loaded[path].Problem)
			w.loaded[path] = loadedProblem{p, stamp}
		}
		problems = append(problems, w.loaded[path].Problem)
	}
	jobs, _, err := w.collect(problems)
	if err != nil {
		return nil, err
	}
	return jobs, w.applyLimits(ctx, w.judge, jobs, w.limited)
}

func (w *watcher) reopenJudge() error {
	stamp := w.tree.stamp(languagesFile)
	if stamp == w.languages {
		return nil
	}
	j, err := w.open(w.named)
	if err != nil {
		return err
	}
	w.stopRound()
	w.judge.Close()
	w.judge, w.languages = j, stamp
	return nil
}

func (w *watcher) startRound(ctx context.Context, jobs []job, began time.Time) {
	ctx, cancel := context.WithCancel(ctx)
	r := &round{jobs: jobs, cancel: cancel, done: make(chan struct{}), report: &report.Report{}}
	w.round = r
	for _, job := range jobs { // if it is changed back, its verdict must be shown again
		delete(w.graded, nameOf(job))
	}
	go func(j *judge.Judge) {
		defer close(r.done)
		if len(jobs) > 0 {
			r.report, r.err = w.grade(ctx, j, jobs, began)
		}
	}(w.judge)
}

func (w *watcher) stopRound() {
	if w.round != nil {
		w.round.cancel()
		<-w.round.done
		w.round = nil
	}
}

// endRound publishes the round's results together with the earlier ones that are still valid.
func (w *watcher) endRound(ctx context.Context) error {
	r := w.round
	w.stopRound()
	err := r.err
	if err == nil {
		err = w.publish(ctx, w.judge, w.wanted, w.merge(r))
	}
	switch {
	case ctx.Err() != nil, isClosedPipe(err):
		return err
	case err != nil:
		w.fail(err)
	default:
		w.printProgress("watching for changes; Ctrl-C stops")
	}
	return nil
}

func (w *watcher) merge(r *round) *report.Report {
	fresh := map[jobName]gradedJob{}
	for i, job := range r.jobs {
		fresh[nameOf(job)] = gradedJob{job, r.report.Results[i]}
	}
	all := w.newReport(w.judge, w.wanted)
	all.Elapsed = r.report.Elapsed
	for _, job := range w.wanted {
		name := nameOf(job)
		if _, ok := fresh[name]; !ok {
			fresh[name] = w.graded[name]
		}
		all.Results = append(all.Results, fresh[name].result)
	}
	w.graded = fresh
	return all
}

// fail shows an error and forgets the results, so that they are shown again when
// it is fixed.
func (w *watcher) fail(err error) {
	w.wanted, w.graded = nil, nil
	if err.Error() != w.lastError {
		w.lastError = err.Error()
		fmt.Fprintln(w.stderr)
		w.printError(err)
		w.printProgress("watching for changes; Ctrl-C stops")
	}
}

func (w *watcher) announce(changed []job) {
	what := human.Count(len(changed), "submission")
	switch len(changed) {
	case 0:
		what = "nothing new to grade"
	case 1:
		what = report.SafeLine(changed[0].Submission.Name)
	}
	line := "── " + time.Now().Format(time.TimeOnly) + " " + what + " "
	fmt.Fprintln(w.stderr)
	w.printProgress(line + strings.Repeat("─", max(2, w.styleOf(os.Stderr).Width-1-report.Width(line))))
}
