package course

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/internal/lazy"
)

// detectCanvas goes by what Canvas's importer does: the student's columns come first, up to
// Section, and every later one is an assignment, whatever its title.
func (r *Roster) detectCanvas() error {
	id, section := r.column("ID"), r.column("Section")
	points := slices.IndexFunc(r.rows, func(row row) bool {
		return slices.ContainsFunc(row.cells, func(cell string) bool { return strings.EqualFold(cell, "Points Possible") })
	})
	if id == absent || section == absent || points == absent && r.column("SIS Login ID") == absent {
		return nil
	}
	if first := squash(r.heading(0)); !(first == "student" && id == 1 || first == "lastname" && id == 2) {
		return human.WithHint(errors.New("it does not start with the columns Student and ID, as Canvas demands"), "put the columns back in their order, or export it again")
	}
	for column := section; column < len(r.roles); column++ {
		if r.roles[column].identifies() {
			r.roles[column] = unknown
		}
	}
	r.System, r.id, r.points = Canvas, id, points
	return nil
}

// column finds a heading, without regard to case, accents and punctuation.
func (r *Roster) column(heading string) int {
	for column := range r.roles {
		if squash(r.heading(column)) == squash(heading) {
			return column
		}
	}
	return absent
}

var (
	// participant is the identifier of a worksheet's row. Its word is translated.
	participant = lazy.Regexp(`^\D+(\d+)$`)
	timeOfDay   = lazy.Regexp(`\d[:h]\d\d|\d{4}\D+\d\d?\.\d\d$`)
)

// detectMoodle goes by the order of a worksheet's columns, since their headings are translated:
// the identifier, the name, ..., the grade, its maximum, ..., the times of the submission and the grade.
func (r *Roster) detectMoodle() {
	if r.id = max(0, r.column("Identifier")); r.header == absent || r.roles[r.id] == login || !r.mostly(r.id, participant().MatchString) {
		return
	}
	var times []int
	for column := range r.roles {
		if r.roles[column] != extension && r.mostly(column, func(cell string) bool { return cell == "-" || timeOfDay().MatchString(cell) }) &&
			strings.ContainsAny(r.heading(column), "(（") {
			times = append(times, column)
		}
	}
	r.grade, r.maximum = r.column("Grade"), r.column("Maximum grade")
	if len(times) < 2 && (r.column("Identifier") == absent || r.grade == absent) {
		return
	}
	r.System, r.roles[r.id], r.override = Moodle, unknown, r.column("Due date")
	r.group = slices.IndexFunc(r.rows[r.header].cells, func(heading string) bool { return isAmong(heading, groupHeadings) })
	if len(times) < 2 || r.grade != absent && slices.Contains(r.roles, submitted) {
		return
	}
	handedIn := times[len(times)-2]
	if r.roles[handedIn] = submitted; !slices.Contains(r.roles, fullName) && slices.Contains(r.roles, email) {
		r.roles[1] = fullName
	}
	// The state of a marking workflow may stand between the maximum and "Grade can be changed".
	for _, column := range []int{handedIn - 2, handedIn - 3} {
		if r.grade == absent && r.mostly(column, func(cell string) bool { return parseNumber(cell) > 0 }) {
			r.grade, r.maximum = column-1, column
		}
	}
}

// parseNumber takes the last comma or point for the decimal one, as Canvas does. It gives 0
// for what is no number.
func parseNumber(cell string) float64 {
	if i := strings.LastIndexAny(cell, ",."); i >= 0 {
		cell = strings.NewReplacer(",", "", ".", "", " ", "", "\u00a0", "").Replace(cell[:i]) + "." + cell[i+1:]
	}
	if strings.Trim(cell, "0123456789.") != "" {
		return 0
	}
	n, _ := strconv.ParseFloat(cell, 64)
	return n
}
