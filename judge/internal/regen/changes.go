package regen

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/internal/clip"
	"github.com/gavel/gavel/judge/internal/runner"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/suite"
)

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
