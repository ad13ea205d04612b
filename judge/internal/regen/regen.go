// Package regen has the reference answer every case, and stores the answers.
package regen

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/clip"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/suite"
)

// Options adjust one call. Package judge documents them, and the next two types.
type Options struct {
	Check      bool
	OnProgress func(done, total int)
}

type Report struct {
	Cases              int
	Changes, Conflicts []Change
	Differs            bool
}

type Change struct{ Case, Kind, Old, New string }

// Run makes every input again, whatever is cached.
func Run(ctx context.Context, env *runner.Env, p *spec.Problem, options Options) (Report, error) {
	if p.Store != nil && !options.Check && slices.ContainsFunc(p.Cases, func(c spec.Case) bool { return isStored(p, &c) }) {
		if err := p.Store.CanSave(); err != nil {
			return Report{}, err
		}
	}
	preparer := suite.Open(env, p, suite.Options{NoCache: true})
	defer preparer.Close()
	cases, err := preparer.Inputs(ctx, p.Cases, nil)
	if err != nil {
		return Report{}, err
	}
	return Cases(ctx, preparer, cases, options)
}

// isStored reports whether a case's answer belongs with the stored ones.
func isStored(p *spec.Problem, c *spec.Case) bool { return c.Expect == nil && !p.Task.NoAnswer }

// Cases takes all the cases with their inputs, and leaves each with its expect, or else
// the reference's answer.
func Cases(ctx context.Context, preparer *suite.Preparer, cases []*suite.Case, options Options) (report Report, err error) {
	p, referenceHash := preparer.Problem, ""
	report.Cases = len(cases)
	if p.Reference == nil {
		err = preparer.Answers(ctx, cases)
	} else {
		referenceHash, report.Conflicts, err = solveAll(ctx, preparer, cases, options.OnProgress)
	}
	if err != nil || p.Store == nil {
		return report, err
	}
	toStore := slices.DeleteFunc(slices.Clone(cases), func(c *suite.Case) bool { return !isStored(p, c.Spec) })
	if report.Changes, err = changes(ctx, preparer, toStore); err != nil {
		return report, err
	}
	// Past this point the context is ignored, so that new answers always come with their report.
	if err := ctx.Err(); err != nil {
		return report, err
	}
	stored := make([]spec.StoredAnswer, len(toStore))
	for i, c := range toStore {
		stored[i] = spec.StoredAnswer{Case: c.Name, Answer: c.Answer.Stored()}
		stored[i].InputHash = c.InputHash()
	}
	report.Differs, err = p.Store.SaveAnswers(referenceHash, stored, !options.Check && len(report.Conflicts) == 0)
	return report, err
}

func solveAll(ctx context.Context, preparer *suite.Preparer, cases []*suite.Case, onProgress func(done, total int)) (referenceHash string, _ []Change, _ error) {
	ref, err := preparer.Reference(ctx)
	if err != nil {
		return "", nil, err
	}
	r, err := preparer.Runner(ctx)
	if err != nil {
		return "", nil, err
	}
	conflicts := make([]Change, len(cases))
	var mu sync.Mutex
	done := 0
	err = preparer.Each(ctx, len(cases), func(ctx context.Context, slots *runner.Slots, i int) (err error) {
		conflicts[i], err = solve(ctx, preparer, slots, r, ref, cases[i])
		mu.Lock()
		defer mu.Unlock()
		if done++; onProgress != nil {
			onProgress(done, len(cases))
		}
		return err
	})
	return ref.Program.Request.Hash(), slices.DeleteFunc(conflicts, func(c Change) bool { return c.Kind == "" }), err
}

// solve holds the reference's answer against the case's expect, where it has one.
func solve(ctx context.Context, preparer *suite.Preparer, slots *runner.Slots, r *runner.Runner, ref *runner.Reference, c *suite.Case) (conflict Change, err error) {
	if c.Spec.Expect == nil {
		c.Answer, err = preparer.Solve(ctx, slots, r, ref, c)
		return Change{}, err
	}
	if c.Answer, err = preparer.ReadAnswer(ctx, c.Spec.Expect); err != nil {
		return Change{}, err
	}
	solved, err := preparer.Solve(ctx, slots, r, ref, c)
	if err != nil || preparer.Problem.Task.NoAnswer {
		return Change{}, err
	}
	result, err := r.Check(ctx, slots, c.Case, solved)
	if err != nil || result.Accepted {
		return Change{}, err
	}
	return describe(r.Task, c.Name, "conflict", c.Answer, solved)
}

// changes holds the cases' answers against the stored ones.
func changes(ctx context.Context, preparer *suite.Preparer, cases []*suite.Case) ([]Change, error) {
	stored, err := preparer.Problem.Store.Answers()
	if err != nil {
		return nil, err
	}
	var names []string
	old, now := map[string]*spec.Answer{}, map[string]*suite.Case{}
	for _, c := range cases {
		now[c.Name], names = c, append(names, c.Name)
	}
	for _, s := range stored {
		old[s.Case], names = &s.Answer, append(names, s.Case)
	}
	var changes []Change
	for _, name := range each.Distinct(names) {
		if change, err := changeOf(ctx, preparer, name, old[name], now[name]); err != nil {
			return nil, err
		} else if change.Kind != "" {
			changes = append(changes, change)
		}
	}
	return changes, nil
}

// changeOf has no Kind where the stored answer is the case's.
func changeOf(ctx context.Context, preparer *suite.Preparer, name string, was *spec.Answer, now *suite.Case) (Change, error) {
	if was == nil {
		return describe(preparer.Task, name, "added", runner.Answer{}, now.Answer)
	}
	old, err := preparer.ReadAnswer(ctx, was)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return Change{}, err
	case now == nil:
		return describe(preparer.Task, name, "removed", old, runner.Answer{})
	case old.Text.Hash != now.Answer.Text.Hash || !slices.Equal(old.Parts, now.Answer.Parts):
		return describe(preparer.Task, name, "changed", old, now.Answer)
	case was.InputHash != now.InputHash():
		return describe(preparer.Task, name, "input changed", old, now.Answer)
	}
	return Change{}, nil
}

func describe(task runner.Task, name, kind string, old, now runner.Answer) (change Change, err error) {
	change = Change{Case: name, Kind: kind}
	if change.Old, err = task.ShowAnswer(old, runner.AllParts, clip.Brief); err != nil {
		return change, err
	}
	if change.New, err = task.ShowAnswer(now, runner.AllParts, clip.Brief); err != nil {
		return change, err
	}
	const shortAnswer = 200
	if change.Old != change.New && min(old.Text.Size, now.Text.Size) <= shortAnswer {
		return change, nil
	}
	// The starts may not show the difference.
	mismatch, err := runner.CompareText(spec.Check{Kind: spec.Exact}, now.Text, old.Text)
	if mismatch != nil && old.Text.Size > 0 && now.Text.Size > 0 {
		change.Old, change.New = mismatch.Expected, mismatch.Got
	}
	return change, err
}
