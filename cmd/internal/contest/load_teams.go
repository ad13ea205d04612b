package contest

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/gavel/gavel/cmd/internal/course"
	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/internal/each"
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
		teamColumn, userColumns = columns(rows[header], teamHeadings)[0], columns(rows[header], userHeadings)
		rows = slices.DeleteFunc(rows[header:], isHeader)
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

var (
	teamHeadings = []string{"team", "teams", "teamname"}
	userHeadings = []string{"user", "users", "username", "login", "member"}
)

func isHeader(r course.Row) bool {
	return columns(r, teamHeadings) != nil && columns(r, userHeadings) != nil
}

// columns finds headings, also as in "Team name" and "user 2".
func columns(r course.Row, headings []string) (found []int) {
	for i, cell := range r.Cells {
		if slices.Contains(headings, strings.TrimRight(strings.NewReplacer(" ", "", "_", "").Replace(strings.ToLower(cell)), "123456789")) {
			found = append(found, i)
		}
	}
	return found
}
