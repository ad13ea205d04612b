package course

import (
	"slices"
	"strconv"
	"strings"
)

// detectCanvas goes by what Canvas's importer does: the student's columns come first, up to
// Section, and every later one is an assignment, whatever its title.
func (r *Roster) detectCanvas() bool {
	id, section := slices.Index(r.roles, number), r.column("Section")
	if first := squash(r.heading(0)); first != "student" && first != "lastname" || squash(r.heading(id)) != "id" || section < id {
		return false
	}
	r.points = slices.IndexFunc(r.rows, func(row row) bool { return squash(row.cell(0)) == "pointspossible" })
	if r.points == absent && r.column("SIS Login ID") == absent {
		return false
	}
	for column := section; column < len(r.roles); column++ {
		if r.roles[column].identifies() {
			r.roles[column] = unknown
		}
	}
	r.System = Canvas
	return true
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
	participant = pattern(`^(\D+)(\d+)$`)
	timeOfDay   = pattern(`\d[:h]\d\d|\d{4}\D+\d\d?\.\d\d$`)
)

// detectMoodle goes by the order of a worksheet's columns, since their headings are translated:
// the identifier, the name, ..., the grade, its maximum, ..., the times of the submission and the grade.
func (r *Roster) detectMoodle() {
	if r.header == absent || r.roles[0] == login || !r.all(0, participant().MatchString) {
		return
	}
	var times []int
	for column := range r.roles {
		if r.roles[column] != extension && r.all(column, func(cell string) bool { return cell == "-" || timeOfDay().MatchString(cell) }) &&
			strings.ContainsAny(r.heading(column), "(（") {
			times = append(times, column)
		}
	}
	r.grade, r.maximum = r.column("Grade"), r.column("Maximum grade")
	if len(times) < 2 && (squash(r.heading(0)) != "identifier" || r.grade == absent) {
		return
	}
	r.System, r.roles[0] = Moodle, unknown
	if len(times) < 2 {
		return
	}
	handedIn := times[len(times)-2]
	if r.roles[handedIn] = submitted; !slices.Contains(r.roles, fullName) && slices.Contains(r.roles, email) {
		r.roles[1] = fullName
	}
	// The state of a marking workflow may stand between the maximum and "Grade can be changed".
	for _, column := range []int{handedIn - 2, handedIn - 3} {
		if r.grade == absent && r.all(column, func(cell string) bool { return parseNumber(cell) > 0 }) {
			r.grade, r.maximum = column-1, column
		}
	}
}

// systemID returns the number that the system's zip has in its names.
func (r *Roster) systemID(row row) string {
	if r.System == Moodle {
		return participant().ReplaceAllString(row.cell(0), "$2")
	}
	return row.cell(slices.Index(r.roles, number))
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
