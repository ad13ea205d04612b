package regen

import (
	"context"
	"errors"
	"io/fs"
	"slices"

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
	old := map[string]*spec.Answer{}
	for i := range stored {
		old[stored[i].Case] = &stored[i].Answer
	}
	var changes []Change
	note := func(name string, was *spec.Answer, now *suite.Case) error {
		change, err := changeOf(ctx, preparer, name, was, now)
		if change.Kind != "" {
			changes = append(changes, change)
		}
		delete(old, name)
		return err
	}
	for _, c := range cases {
		if err := note(c.Name, old[c.Name], c); err != nil {
			return nil, err
		}
	}
	for _, left := range stored {
		if err := note(left.Case, old[left.Case], nil); err != nil {
			return nil, err
		}
	}
	return changes, nil
}

// changeOf has no Kind where the stored answer is the case's, or both are nil.
func changeOf(ctx context.Context, preparer *suite.Preparer, name string, was *spec.Answer, now *suite.Case) (Change, error) {
	if was == nil && now == nil {
		return Change{}, nil
	} else if was == nil {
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
