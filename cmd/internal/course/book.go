package course

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge"
)

// Work is a submission to one problem.
type Work struct {
	// Index is the caller's own. Name is what messages call it.
	Index           int
	Name, Submitter string
	// Login says that Submitter is a login or an address, if the roster has it as one.
	Login bool
	// Layout and ID are those of a judge.Origin, and so is Late. Time is zero where it is not known.
	Layout, ID string
	Time       time.Time
	Late       bool
	// Score is nil where it was not judged. Parts are those of a puzzle.
	Score *float64
	Parts []judge.Subscore
	// Account is its user's on a board. Empty says that it is no submission, but only that
	// account's claim to a student.
	Account int64
	Empty   bool
	// Group is set by NewBook where the roster has Submitter as a group in Moodle.
	Group bool
}

// Rules say how scores become marks.
type Rules struct {
	// Title is the problem's, and MaxScore its points, or 0 where those have no bound.
	Title    string
	MaxScore float64
	// Column is the roster's column for the marks, if not the usual one.
	Column string
	// OutOf is the full mark. 0 takes it from the roster, or else MaxScore.
	OutOf float64
	// Missing is the mark of a student without a submission, or nil for none.
	Missing *float64
	// Due is zero where there is no deadline. Times without a zone are in its zone.
	Due  time.Time
	Late Penalty
}

// Book has every student's mark on one problem.
type Book struct {
	// Rules has Column and OutOf filled in.
	Rules
	// Marks is in the order of the roster.
	Marks     []*Mark
	Unmatched []Unmatched
	// Warnings are about the book as a whole.
	Warnings []string

	roster *Roster
	// column is absent where it has to be added.
	column int
}

// Unmatched is a submission that gave no mark.
type Unmatched struct {
	*Work
	Reason string
}

// Mark is what one student gets.
type Mark struct {
	*Student
	// Works are the student's submissions, and Counted is the one that gave the mark, or else the first.
	Works   []*Work
	Counted *Work
	// Score is in the problem's points, and Value is the mark. Either may be nil.
	Score, Value *float64
	Lateness
	// Note says what a teacher may want to check.
	Note string

	// inDoubt says that an unmatched submission may be the student's.
	inDoubt bool
}

// Remark has the lateness and the note.
func (m *Mark) Remark() string {
	if m.Days == 0 {
		return m.Note
	}
	late := human.Count(m.Days, "day") + " late"
	if m.Percent > 0 {
		late += ", " + Decimal(m.Percent) + "% off"
	}
	return strings.TrimSuffix(late+"; "+m.Note, "; ")
}

// Absent names the students to whom no submission could belong.
func (b *Book) Absent() []string {
	names := []string{}
	for _, m := range b.Marks {
		if m.Counted == nil && !m.inDoubt {
			names = append(names, m.Name)
		}
	}
	return names
}

// NewBook marks the submissions. Without a roster, each submitter is a student.
func NewBook(roster *Roster, works []Work, rules Rules) (*Book, error) {
	b := &Book{Rules: rules, roster: roster, column: absent}
	if roster == nil {
		b.matchSubmitters(works)
	} else {
		b.Warnings = slices.Clone(roster.Warnings)
		for _, s := range roster.Students {
			b.Marks = append(b.Marks, &Mark{Student: s})
		}
		b.match(works)
		if err := b.chooseColumn(); err != nil {
			return nil, err
		}
	}
	if b.OutOf = cmp.Or(b.OutOf, b.MaxScore); b.Missing != nil && b.OutOf > 0 && *b.Missing > b.OutOf {
		return nil, fmt.Errorf("the mark for missing work, %s, is above the full mark, %s", Decimal(*b.Missing), Decimal(b.OutOf))
	}
	b.Unmatched = slices.DeleteFunc(b.Unmatched, func(u Unmatched) bool { return u.Empty })
	slices.SortStableFunc(b.Unmatched, func(a, b Unmatched) int { return a.Index - b.Index })
	untimed := 0
	for _, m := range b.Marks {
		if err := b.mark(m); err != nil {
			return nil, err
		}
		if m.Counted != nil && !m.timed() && m.Counted.Layout != Canvas {
			untimed++
		}
	}
	switch {
	case untimed > 0 && b.Due.IsZero() && b.Late.Percent > 0:
		return nil, errors.New("a late penalty needs a deadline, except with Canvas's zip")
	case untimed > 0 && !b.Due.IsZero():
		b.Warnings = append(b.Warnings, fmt.Sprintf("%s with no known time counted as on time; a roster's column Submitted can give the times", human.Count(untimed, "submission")))
	}
	return b, nil
}

func (b *Book) mark(m *Mark) (err error) {
	if !b.Due.IsZero() || b.Late.Percent > 0 {
		if m.Lateness, err = b.roster.deadline(m.Student, b.Due); err != nil {
			return err
		}
	}
	m.Works = slices.DeleteFunc(m.Works, func(w *Work) bool { return w.Empty })
	b.takeBest(m)
	if m.Score != nil && b.MaxScore == 0 && b.OutOf > 0 {
		return fmt.Errorf("the score of %s has no maximum, so it cannot be marked out of %s", b.Title, Decimal(b.OutOf))
	}
	var notes []string
	switch names := namesOf(m.Works); {
	case m.inDoubt:
		notes = append(notes, "an unmatched submission may be theirs")
	case m.Counted == nil:
		m.Value, notes = b.Missing, append(notes, "no submission")
	case m.Score == nil:
		notes = append(notes, "not graded")
	case len(names) > 1:
		notes = append(notes, "the best of "+human.List(names, "and"))
	}
	if m.Counted != nil && m.Counted.Late && m.Extended && !m.timed() {
		notes = append(notes, "late by Canvas, but taken to be within the extension")
	}
	// Nothing but a new score replaces a mark, and nothing replaces an excuse.
	if old := b.cell(m.Student); old != "" && (m.Score == nil || strings.EqualFold(old, "EX") || old == "N/A" && b.roster.System == Canvas) {
		m.Value, notes = nil, append(notes, "the roster's "+old+" stays")
	}
	m.Note = strings.Join(notes, "; ")
	return nil
}

// takeBest finds the moment at which the student's work so far gave the highest mark. The
// parts of a puzzle may come from different programs.
func (b *Book) takeBest(m *Mark) {
	own, best := m.Lateness, Best{}
	slices.SortStableFunc(m.Works, func(x, y *Work) int { return b.lateness(x, own).Days - b.lateness(y, own).Days })
	for _, w := range m.Works {
		late := b.lateness(w, own)
		if m.Counted == nil {
			m.Counted, m.Lateness = w, late
		}
		if w.Score == nil {
			continue
		}
		best.Add(*w.Score, w.Parts)
		score := *best.Score()
		if value := round(b.scale(score) * (100 - late.Percent) / 100); m.Value == nil || value > *m.Value || value == *m.Value && score > *m.Score {
			m.Counted, m.Lateness, m.Score, m.Value = w, late, &score, &value
		}
	}
}

// scale gives the mark before any penalty. Only full points give the full mark.
func (b *Book) scale(score float64) float64 {
	if b.MaxScore == 0 {
		return score
	}
	mark := round(min(score/b.MaxScore, 1) * b.OutOf)
	if mark == b.OutOf && score < b.MaxScore {
		return round(mark - 0.01)
	}
	return mark
}

// Arithmetic shows a student how their mark came about, or nothing where they have none.
func (b *Book) Arithmetic(m *Mark) []string {
	if m.Score == nil || m.Value == nil {
		return nil
	}
	before, of := b.scale(*m.Score), ""
	lines := []string{"Score  " + Decimal(*m.Score) + " points"}
	if b.OutOf > 0 {
		of = " of " + Decimal(b.OutOf)
	}
	if b.OutOf != b.MaxScore {
		lines[0] = fmt.Sprintf("Score  %s / %s × %s = %s", Decimal(*m.Score), Decimal(b.MaxScore), Decimal(b.OutOf), Decimal(before))
	}
	if text := m.explain(b.Late); text != "" {
		lines = append(lines, "Time   "+text)
	}
	if m.Percent == 0 {
		return append(lines, "Mark   "+Decimal(*m.Value)+of)
	}
	return append(lines, fmt.Sprintf("Mark   %s × (100%% - %s%%) = %s%s", Decimal(before), Decimal(m.Percent), Decimal(*m.Value), of))
}

// round keeps two decimals. The first step takes off the error of binary fractions, so
// that a half goes up.
func round(x float64) float64 { return math.Round(math.Round(x*1e8)/1e6) / 100 }

// Decimal shows a mark.
func Decimal(x float64) string { return strconv.FormatFloat(round(x), 'f', -1, 64) }

// ParseMark reads a number that is not negative, with a decimal point or comma.
func ParseMark(text string) (float64, error) {
	n, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(text), ",", ".", 1), 64)
	if err != nil || !(n >= 0 && n <= 1e6) || round(n) != n {
		return 0, errors.New("must be a number such as 10 or 7.5, with at most two decimals")
	}
	return n, nil
}
