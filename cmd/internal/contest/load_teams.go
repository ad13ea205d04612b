package contest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/gavel/gavel/cmd/internal/course"
	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/lazy"
)

// tidy makes names equal that look equal.
func tidy(name string) string { return strings.Join(strings.Fields(norm.NFC.String(name)), " ") }

// addTeam returns the place of the team with that ID, which it adds if it is new.
func (l *loader) addTeam(team Team) int {
	if l.teamPlaces == nil {
		l.teamPlaces, l.teamsOfUsers = map[string]int{}, map[string]int{}
	}
	place, known := l.teamPlaces[team.ID]
	if !known {
		place = len(l.Teams)
		l.Teams, l.teamPlaces[team.ID] = append(l.Teams, team), place
	}
	return place
}

func (l *loader) addUser(where string, team int, user string) {
	key := store.NameKey(user)
	if other, known := l.teamsOfUsers[key]; !known {
		l.teamsOfUsers[key], l.Teams[team].Users = team, append(l.Teams[team].Users, user)
	} else if other != team {
		l.fail(where, "a user takes part in one team", "the user %.80q is in two teams, %.80q and %.80q", user, l.Teams[other].Name, l.Teams[team].Name)
	}
}

// readTeamsCSV reads rows of a team and one or more users. A header may put them in any columns.
func (l *loader) readTeamsCSV(file string) {
	data, ok := l.readFile(file, maxFileSize)
	if !ok {
		return
	}
	rows, err := course.ReadRows(data)
	if err != nil {
		l.fail(file, "", "%v", err)
		return
	}
	teamColumn, userColumns := 0, []int(nil)
	if header := slices.IndexFunc(rows, isHeader); header >= 0 {
		teamColumn, userColumns = columns(rows[header], teamHeading())[0], columns(rows[header], userHeading())
		headings := rows[header].Cells
		rows = slices.DeleteFunc(rows[header:], func(r course.Row) bool { return slices.EqualFunc(r.Cells, headings, strings.EqualFold) })
	}
	for _, row := range rows {
		where := fmt.Sprintf("%s: line %d", file, row.Line)
		var name string
		var users []string
		for i, cell := range each.Map(row.Cells, tidy) {
			if i == teamColumn {
				name = cell
			} else if cell != "" && (userColumns == nil || slices.Contains(userColumns, i)) {
				users = append(users, cell)
			}
		}
		if name == "" || users == nil {
			l.fail(where, "each row has a team and one of its users, as in: Red Pandas,ann", "the row lacks its team or its user")
			continue
		}
		team := l.addTeam(Team{ID: Identifier(store.NameKey(name)), Name: name})
		for _, user := range users {
			l.addUser(where, team, user)
		}
	}
	if len(rows) == 0 {
		l.fail(file, "without a list of teams, anyone may take part alone", "there are no teams")
	}
}

// Only users' columns may be numbered, since "team1,user1" is a team.
var (
	teamHeading = lazy.Regexp(`(?i)^team(s|[ _]?name)?$`)
	userHeading = lazy.Regexp(`(?i)^(user([ _]?name)?|login|member)s?[ _]?\d*$`)
)

func isHeader(r course.Row) bool {
	return columns(r, teamHeading()) != nil && columns(r, userHeading()) != nil
}

func columns(r course.Row, heading *regexp.Regexp) (found []int) {
	for i, cell := range r.Cells {
		if heading.MatchString(cell) {
			found = append(found, i)
		}
	}
	return found
}
