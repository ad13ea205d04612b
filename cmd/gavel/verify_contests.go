package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/gavel/gavel/cmd/internal/contest"
	"github.com/gavel/gavel/cmd/internal/report"
	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge"
)

// soundContests are those whose files have no mistake.
type soundContests []*contest.Contest

// loadWithContests is loadProblems where an argument may also be a contest, which stands
// for its problems. With none it takes every contest too.
func loadWithContests(args []string) (problems []*judge.Problem, sound soundContests, err error) {
	var paths, named []string
	for _, arg := range args {
		if !isSlug(arg) && files.Exists(arg) && contest.Is(arg) {
			paths = append(paths, arg)
		} else {
			named = append(named, arg)
		}
	}
	if len(args) == 0 {
		if paths, err = contest.Find(workspace); err != nil {
			return nil, nil, err
		} else if len(paths) > 0 {
			named = slugs()
		}
	}
	var faults []error
	for _, path := range paths {
		c, err := contest.Load(path, slugs())
		if err != nil {
			faults = append(faults, usageError(err.Error()))
		} else {
			sound = append(sound, c)
		}
		for _, p := range c.Problems {
			if p.Path != "" || slices.Contains(slugs(), p.ID) {
				named = append(named, cmp.Or(p.Path, p.ID))
			}
		}
	}
	if len(named) > 0 || len(paths) == 0 {
		problems, err = loadProblems(named)
	}
	return problems, sound, errors.Join(append(faults, err)...)
}

// after adds to a text report how each contest was understood.
func (sound soundContests) after(text func(io.Writer, report.Style)) func(io.Writer, report.Style) {
	return func(w io.Writer, s report.Style) {
		text(w, s)
		for _, c := range sound {
			teams := human.Count(len(c.Teams), "team")
			if c.Open {
				teams = "open to all"
			}
			fmt.Fprintf(w, "\n%s\n  starts %s, lasts %s, frozen for the last %s\n  %s, %s, %s scoring\n", s.Good("the contest "+c.ID+" is in order"),
				c.Start.Format(time.RFC3339), contest.Clock(c.Duration), contest.Clock(c.Freeze), human.Count(len(c.Problems), "problem"), teams, c.Scoring)
		}
	}
}
