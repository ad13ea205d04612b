package main

import (
	"errors"
	"io"
	"os"
	"time"

	"github.com/gavel/gavel/cmd/internal/course"
	"github.com/gavel/gavel/cmd/internal/report"
	"github.com/spf13/cobra"
)

// marking holds the flags of grade that turn scores into a course's marks.
type marking struct {
	rosterFile, gradebook string
	rules                 course.Rules
	roster                *course.Roster
}

func (m *marking) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&m.rosterFile, "roster", "", "mark the students in `FILE`: CSV from Canvas, Moodle or elsewhere")
	flags.StringVar(&m.gradebook, "gradebook", "", "write the roster with the marks to `FILE`, for import")
	flags.StringVar(&m.rules.Column, "column", "", "put the marks in the column `NAME`")
	flags.Func("out-of", "scale marks to `N` (default: the column's, or the problem's points)", func(text string) (err error) {
		if m.rules.OutOf, err = course.ParseMark(text); err == nil && m.rules.OutOf == 0 {
			return errors.New("must be above 0")
		}
		return err
	})
	flags.Func("missing", "give the mark `N` to students without a submission", func(text string) error {
		mark, err := course.ParseMark(text)
		m.rules.Missing = &mark
		return err
	})
	flags.Func("due", "the deadline's `TIME`, such as 2026-11-05T23:59+01:00", func(text string) (err error) {
		m.rules.Due, err = course.ParseTime(text, time.Local)
		return err
	})
	flags.Func("late", "take this `SHARE` off late marks: 10%, or 10%/day", func(text string) (err error) {
		m.rules.Late, err = course.ParsePenalty(text)
		return err
	})
}

func (m *marking) wanted() bool { return m.rosterFile != "" || m.rules != course.Rules{} }

// checkMarking checks the flags against each other, and reads the roster.
func (g *grader) checkMarking() (err error) {
	m := &g.marking
	switch {
	case m.rosterFile == "" && (m.gradebook != "" || m.rules.Column != "" || m.rules.Missing != nil):
		return usagef("export the gradebook or the grading worksheet as CSV, and add --roster FILE", "--gradebook, --column and --missing need a roster")
	case m.wanted() && g.watch:
		return usagef("leave out --watch; results are cached, so a second run is quick", "--watch cannot give marks")
	case m.wanted() && (g.options.FailFast || g.options.Case != "" || g.options.Group != ""):
		g.warnf("with --case or --fail-fast, marks come from only some of the cases")
	}
	if m.rosterFile == "" {
		return nil
	}
	if m.gradebook != "" {
		if err := checkWritable(m.gradebook); err != nil {
			return usagef("", "--gradebook %s: %v", m.gradebook, cause(err))
		}
		for _, other := range []string{g.out.file, g.feedback} {
			if other != "" && resolved(other) == resolved(m.gradebook) {
				return usagef("give each a file of its own", "--gradebook %s: another output goes there too", m.gradebook)
			}
		}
	}
	m.roster, err = readRoster(m.rosterFile)
	return err
}

func readRoster(path string) (*course.Roster, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, usagef("", "%s: %v", path, cause(err))
	}
	defer file.Close()
	roster, err := course.ReadRoster(file)
	if err != nil {
		return nil, usagef("", "%s: %v", path, cause(err))
	}
	return roster, nil
}

// mark gives the report its marks, if any are wanted. On results that have only names, it
// finds most mistakes before anything is graded.
func (m *marking) mark(r *report.Report, onlyPart string) error {
	if !m.wanted() {
		return nil
	}
	if m.rules.Column != "" && len(r.Problems) > 1 {
		return usagef("name one PROBLEM, or leave it out to use each problem's title", "--column names one column, but there are %d problems", len(r.Problems))
	}
	err := r.Mark(m.roster, m.rules, onlyPart != "")
	if err == nil && m.gradebook != "" {
		_, err = m.roster.Gradebook(r.Books()...)
	}
	switch {
	case err == nil:
		return nil
	case m.roster == nil:
		return usagef("", "%v", err)
	}
	return usagef("", "%s: %v", m.rosterFile, err)
}

func (m *marking) writeGradebook(r *report.Report) error {
	if m.gradebook == "" {
		return nil
	}
	return replaceFile(m.gradebook, func(w io.Writer) error {
		data, err := m.roster.Gradebook(r.Books()...)
		if err == nil {
			_, err = w.Write(data)
		}
		return err
	})
}
