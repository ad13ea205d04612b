package course

import (
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/lazy"
)

// A role is what a column of a roster holds.
type role int

const (
	unknown role = iota
	fullName
	firstName
	lastName
	login
	number
	email
	extension
	submitted
)

// headings has those of each role, squashed.
var headings = map[role]string{
	fullName: "name names fullname student students studentname displayname sortablename participant " +
		"vollstandigername nom nomcomplet nombre nombrecompleto nome nomecompleto naam volledigenaam",
	firstName: "firstname first givenname forename vorname prenom voornaam",
	lastName:  "lastname last surname familyname nachname nomdefamille apellido apellidos cognome sobrenome achternaam",
	login: "login logins loginid loginname sisloginid user username userid netid account handle github githubusername " +
		"benutzername anmeldename identifiant usuario",
	number:    "id identifier sid studentid idnumber sisuserid studentnumber studentno matrikelnummer matrikelnr matricule matricula",
	email:     "email emails mail emailaddress studentemail emailadresse mailadresse emailadres courriel adressedecourriel correo correoelectronico",
	extension: "extension extensions",
	submitted: "submitted submittedat submissiontime lastmodifiedsubmission",
}

const (
	groupHeadings = "group gruppe groupe grupo gruppo groep"
	// summaries head the rows that a spreadsheet has about the whole class.
	summaries = "total totals grandtotal sum average averages classaverage mean median minimum maximum pointspossible maxpoints " +
		"summe gesamt durchschnitt mittelwert moyenne totale promedio totaal gemiddelde"
)

func isAmong(cell, list string) bool {
	return slices.Contains(strings.Fields(list), squash(cell))
}

func roleOf(heading string) role {
	const longest = 100 // a cell that is tried as a heading may be an essay
	if len(heading) > longest {
		return unknown
	}
	heading = squash(heading)
	for role, list := range headings {
		if heading != "" && strings.Contains(" "+list+" ", " "+heading+" ") {
			return role
		}
	}
	return unknown
}

func (r role) identifies() bool { return r >= fullName && r <= email }

var address = lazy.Regexp(`^[^@\s,;]+@[^@\s,;]+\.[^@\s,;]+$`)

func isAddress(cell string) bool { return address().MatchString(cell) }

// findHeader returns the index of the row of headings, which may stand below a title, and how
// many of them it knows. A list that starts with a student has none.
func findHeader(rows []row) (header, known int) {
	const maxTitleRows = 20
	header = absent
	for i, r := range rows[:min(len(rows), maxTitleRows)] {
		if slices.ContainsFunc(r.cells, isAddress) && known == 0 && i+1 < len(rows) && slices.ContainsFunc(rows[i+1].cells, isAddress) {
			return i - 1, 1 // headings in a language that is not known here, if any
		}
		count := 0
		for _, cell := range r.cells {
			if roleOf(cell).identifies() {
				count++
			}
		}
		if count > known {
			header, known = i, count
		}
	}
	return header, known
}
