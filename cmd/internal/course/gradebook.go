package course

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/internal/lazy"
)

// assignmentID ends the heading of an assignment in Canvas.
var assignmentID = lazy.Regexp(` \(\d+\)$`)

// chooseColumn finds the column for the marks, and what the course system has for its full mark.
func (b *Book) chooseColumn() error {
	r := b.roster
	if r.System == Moodle && b.Column == "" {
		if r.grade == absent || r.column("Scale") != absent {
			return human.WithHint(errors.New("the worksheet has no grade in points"), "in the assignment's settings, set the type of grade to Point, and download it again")
		}
		b.Column = r.heading(r.grade)
	}
	b.Column = cmp.Or(strings.TrimSpace(b.Column), b.Title)
	var titles, fitting []string
	for column := range r.roles {
		heading := r.heading(column)
		title := heading
		if r.System == Canvas {
			title = assignmentID().ReplaceAllString(heading, "")
		}
		if titles = append(titles, title); strings.EqualFold(heading, b.Column) || strings.EqualFold(title, b.Column) {
			b.column, fitting = column, append(fitting, fmt.Sprintf("%q", heading))
		}
	}
	switch {
	case len(fitting) > 1:
		return human.WithHint(fmt.Errorf("the marks could go in the column %s", human.List(fitting, "or")), "name one of them in full")
	case b.column == absent && r.System != Plain:
		warning := fmt.Sprintf("the roster has no column %q, so Canvas will offer to make a new assignment", b.Column)
		if r.System == Moodle {
			warning = fmt.Sprintf("the worksheet has no column %q, and Moodle will not read it", b.Column)
		}
		if near, ok := human.Nearest(b.Column, titles[1:]); ok {
			warning += fmt.Sprintf("; did you mean the column %q?", near)
		}
		b.Warnings = append(b.Warnings, warning)
		return nil
	case b.column == absent:
		return nil
	}
	b.Column = r.heading(b.column)
	return b.checkColumn()
}

func (b *Book) checkColumn() error {
	r, possible := b.roster, ""
	if r.points != absent {
		possible = r.rows[r.points].cell(b.column)
	} else if b.column == r.grade {
		possible = r.rows[r.Students[0].row].cell(r.maximum)
	}
	if r.roles[b.column] != unknown || strings.HasPrefix(possible, "(") || // (read only)
		r.System == Canvas && b.column <= r.column("Section") || r.System == Moodle && b.column != r.grade {
		return human.WithHint(fmt.Errorf("the column %q is not one for marks", b.Column), "name another column")
	}
	switch full := parseNumber(possible); {
	case b.OutOf == 0 && full == 0 && (possible != "" || r.System == Moodle):
		return human.WithHint(fmt.Errorf("the column %q is out of %q, which is no full mark", b.Column, possible), "say what the marks are out of")
	case b.OutOf == 0 && b.MaxScore > 0:
		b.OutOf = full
	case full > 0 && b.OutOf > full && r.System == Moodle:
		return fmt.Errorf("the marks are out of %s, but Moodle would skip any above its maximum grade, %s", Decimal(b.OutOf), Decimal(full))
	case full > 0 && b.OutOf > 0 && b.OutOf != full:
		b.Warnings = append(b.Warnings, fmt.Sprintf("the marks are out of %s, but the column %q is out of %s", Decimal(b.OutOf), b.Column, Decimal(full)))
	}
	return nil
}

// cell returns the mark that the roster has for a student.
func (b *Book) cell(s *Student) string {
	if b.roster == nil {
		return ""
	}
	return strings.Trim(b.roster.rows[s.row].cell(b.column), "-")
}

// Gradebook returns the roster's file with the marks of its books in it. Other cells stay as they
// are spelled. Only what would keep Canvas or Moodle from importing the file is changed.
func (r *Roster) Gradebook(books ...*Book) ([]byte, error) {
	s, comma := r.clone(max(r.header, 0), r.width()), r.hasDecimalCommas()
	number := func(x float64) string {
		if comma {
			return strings.Replace(Decimal(x), ".", ",", 1)
		}
		return Decimal(x)
	}
	width := r.width()
	for i, b := range books {
		if j := slices.IndexFunc(books[:i], func(other *Book) bool { return strings.EqualFold(other.Column, b.Column) }); j >= 0 {
			return nil, human.WithHint(fmt.Errorf("%s and %s would share the column %q", books[j].Title, b.Title, b.Column), "mark one problem at a time")
		}
		column := b.column
		if column == absent {
			column, width = width, width+1
			if s = s.clone(max(r.header, 0), width); r.header != absent {
				s.rows[r.header].set(column, strings.TrimLeft(b.Column, `=+-@" `)) // no formula
			}
			if r.points != absent && b.OutOf > 0 {
				s.rows[r.points].set(column, number(b.OutOf))
			}
		}
		for _, m := range b.Marks {
			if m.Value != nil {
				s.rows[m.row].set(column, number(*m.Value))
			}
		}
	}
	if r.System != Plain {
		return r.forImport(s), nil
	}
	if r.width() == 1 { // it had no separator
		s.separator = ','
	}
	text := s.format(r.lineEnd)
	if r.byteOrderMark == utf16LEMark || r.byteOrderMark == utf16BEMark {
		return unicode.UTF16(r.byteOrderMark == utf16LEMark, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
	}
	return []byte(r.byteOrderMark + text), nil
}

// forImport undoes what a spreadsheet or a teacher may have done to a course system's file:
// both importers want UTF-8 and the headings first, and only Canvas's detects semicolons.
func (r *Roster) forImport(s sheet) []byte {
	if s.separator != ';' || r.System == Moodle {
		s.separator = ','
	}
	heading := s.rows[r.header]
	s.rows = append([]row{heading}, slices.DeleteFunc(s.rows[r.header+1:], func(row row) bool {
		return r.isFiller(row) || row.cell(0) == heading.cell(0) && row.cell(1) == heading.cell(1)
	})...)
	// Canvas would take our own columns, and any without a heading, for new assignments.
	for column := len(heading.cells) - 1; column >= 0 && r.System == Canvas; column-- {
		if heading.cells[column] == "" || column < len(r.roles) && r.roles[column] >= extension {
			for i := range s.rows {
				row := &s.rows[i]
				row.cells, row.raw = slices.Delete(row.cells, column, column+1), slices.Delete(row.raw, column, column+1)
			}
		}
	}
	if r.byteOrderMark == "" {
		return []byte(s.format(r.lineEnd))
	}
	// Canvas reads the mark as text, which a quotation mark must not follow.
	s.rows[0].set(0, s.rows[0].cells[0])
	return []byte(utf8Mark + s.format(r.lineEnd))
}

var fraction = lazy.Regexp(`^-?\d+([.,])\d\d?$`)

// hasDecimalCommas goes by the first fraction in the file, or else by its separator.
func (r *Roster) hasDecimalCommas() bool {
	for _, row := range r.rows[r.header+1:] {
		for _, cell := range row.cells {
			if m := fraction().FindStringSubmatch(cell); m != nil {
				return m[1] == ","
			}
		}
	}
	return r.separator == ';' && r.width() > 1 && r.System != Moodle
}
