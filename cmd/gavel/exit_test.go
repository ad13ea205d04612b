package main

import (
	"testing"

	"github.com/gavel/gavel/cmd/internal/report"
)

func TestExitCodeOfResults(t *testing.T) {
	for _, c := range []struct {
		tally       report.Tally
		own, byPath exitCode
	}{
		{report.Tally{report.Accepted: 1, report.FailedAsExpected: 1, report.NotGraded: 1}, 0, 0},
		{report.Tally{report.Accepted: 1, report.Failed: 1}, 1, 1},
		{report.Tally{report.Accepted: 1, report.Skipped: 1}, 0, 3},
		{report.Tally{report.Failed: 1, report.Skipped: 1}, 1, 3},
		{report.Tally{report.Failed: 1, report.JudgeError: 1}, 3, 3},
		{report.Tally{report.Skipped: 1}, 3, 3},
		{report.Tally{report.NotGraded: 1}, 3, 3},
	} {
		own, byPath := codeOf(errorOfResults(c.tally, false)), codeOf(errorOfResults(c.tally, true))
		if own != c.own || byPath != c.byPath {
			t.Errorf("%v: %d, and %d by path; want %d and %d", c.tally, own, byPath, c.own, c.byPath)
		}
	}
}
