package contest

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
)

// loadFrom makes a workspace of a txtar archive, and loads its one contest.
func loadFrom(t *testing.T, archive string) (*Contest, error) {
	t.Chdir(t.TempDir())
	for _, file := range txtar.Parse([]byte(archive)).Files {
		os.MkdirAll(filepath.Dir(file.Name), 0o755)
		if err := os.WriteFile(file.Name, file.Data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	paths, err := Find(".")
	if err != nil || len(paths) != 1 {
		t.Fatalf("found %q, %v", paths, err)
	}
	return Load(paths[0], []string{"maze", "sum"})
}

const autumn = `-- contests/autumn.toml --
title = "Autumn Open"
start = 2026-11-05T18:00:00+01:00
duration = "5h"
freeze = "1h"
problems = ["maze", "sum"]
teams = "teams.csv"
-- contests/teams.csv --
`

var autumnStart = time.Date(2026, 11, 5, 17, 0, 0, 0, time.UTC)

func TestTeamsAsPeopleSaveThem(t *testing.T) {
	want := Rules{Duration: 5 * time.Hour, Freeze: time.Hour, Penalty: 20 * time.Minute, Scoring: ICPC,
		Problems: []Problem{{ID: "maze", Label: "A"}, {ID: "sum", Label: "B"}},
		Teams:    []Team{{ID: Identifier("zoë, inc."), Name: "Zoë, Inc.", Users: []string{"ann", "bob"}}, {ID: "red", Name: "Red", Users: []string{"cat"}}}}
	for _, teams := range []string{
		"team,user\n\"Zoë, Inc.\",ann\nRed,cat\n\"Zoë, Inc.\",bob\n",
		"\"Zoë, Inc.\", ann, bob\nRed, cat,\nred,Cat\n",
		"\ufeffOur teams;;\r\n;;\r\nUser;Mail;Team name\r\nann;a@example.org;Zoë, Inc.\r\nbob;;Zoe\u0308,  Inc. \r\ncat;;Red\r\n",
		"Zoë, Inc.\tann\nZoë, Inc.\tbob\n\nRed\tcat\n",
	} {
		c, err := loadFrom(t, autumn+teams)
		if err != nil || c.ID != "autumn" || c.Open || !c.Start.Equal(autumnStart) || !reflect.DeepEqual(c.Rules, want) || c.TeamOf("BOB") != &c.Teams[0] {
			t.Errorf("%q: %+v, %v", teams, c, err)
		}
	}
}

func TestNumberedTeamsAreNoHeadings(t *testing.T) {
	for _, header := range []string{"", "team,user\n", "Team name,Member 1,Member 2\n"} {
		c, err := loadFrom(t, autumn+header+"Red,ann\nteam1,user1\nTeam 7,user7\n")
		if err != nil || len(c.Teams) != 3 || c.TeamOf("user7") != &c.Teams[2] {
			t.Errorf("%q: %+v, %v", header, c.Teams, err)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for _, test := range [][3]string{
		{`"maze"`, `"mase"`, "autumn.toml: unknown problem \"mase\"\n  hint: did you mean \"maze\"?"},
		{`"maze"`, `"sum"`, `"sum" is listed twice`},
		{`["maze", "sum"]`, `[]`, "at least one problem"},
		{"+01:00", "", "start: 2026-11-05T18:00:00 has no offset"},
		{"T18:00:00+01:00", "", "has no offset"},
		{"start", "#", "start is missing"},
		{`"1h"`, `"6h"`, "a freeze of 6h is longer than the contest, which lasts 5h"},
		{`"1h"`, `"-1h"`, "freeze: -1h is not between"},
		{`"5h"`, `300`, "duration must be some text in quotes"},
		{`"5h"`, `"300"`, `duration: "300" is not a length of time`},
		{`"5h"`, `5h`, "autumn.toml: line 3: "},
		{"freeze", "freez", "unknown key \"freez\"\n  hint: did you mean \"freeze\"?"},
		{"title", "format = 2\nnews", "this gavel reads format 1"},
		{"title", "scoring = \"ioi\"\ntitle", `unknown scoring "ioi"`},
		{`"teams.csv"`, `"none.csv"`, "contests/none.csv: no such file"},
		{"Blue,bob", "Blue,ANN", `teams.csv: line 2: the user "ANN" is in two teams, "Red" and "Blue"`},
		{"Blue,bob", "Blue", "line 2: the row lacks its team or its user"},
		{"Blue", "Bl\xe5", "teams.csv: line 2 is not UTF-8"},
		{"autumn.toml", "the autumn.toml", "the name of a contest"},
	} {
		c, err := loadFrom(t, strings.Replace(autumn+"Red,ann\nBlue,bob\n", test[0], test[1], 1))
		if err == nil || !strings.Contains(err.Error(), test[2]) || strings.Count(err.Error(), "contests/") != 1 || c.ID == "" {
			t.Errorf("%s for %s: got %v, want only %s", test[1], test[0], err, test[2])
		}
	}
}

func TestFoldersOfPackages(t *testing.T) {
	for archive, want := range map[string]string{`
-- contests/nordic/contest.yaml --
name: Nordic
start_time: 2026-11-05T18:00:00+01
duration: 5:00:00
scoreboard_freeze_duration: 1:00:00
penalty_time: 10
banner: [{href: x}]
-- contests/nordic/problems.yaml --
- {id: sum, label: Y, ordinal: 2}
- {id: hello, label: X, ordinal: 1, rgb: '#00f'}
-- contests/nordic/hello/problem.yaml --
-- contests/nordic/teams.json --
[{"id": 45, "name": "Red", "group_ids": ["1"], "display_name": null}, {"id": "j", "name": "Jury", "hidden": true}]
-- contests/nordic/accounts.yaml --
- {username: root, password: x, type: admin}
- {username: team45, password: 0123, type: team, team_id: 45}
`: `nordic Nordic {5h0m0s 1h0m0s 10m0s icpc [{hello X #00f 0 contests/nordic/hello} {sum Y  0 }] [{45 Red [team45] false} {j Jury [] true}]} false [{team45 0123}]`, `
-- contest.yaml --
name: Old
short-name: old
start-time: 2026-11-05 17:00:00Z
duration: 2:00:00
scoreboard-freeze-length: 0:30:00
-- problemset.yaml --
problems:
  - {letter: A, short-name: apl}
-- problems/apl/apl.zip --
-- teams.tsv --
teams	1
7	100	1	Hoos	Virginia
-- accounts.tsv --
accounts	1
team	Hoos	team-007	secret
`: `old Old {2h0m0s 30m0s 20m0s icpc [{apl A  0 problems/apl/apl.zip}] [{7 Hoos [team-007] false}]} false [{team-007 secret}]`, `
-- cases/contest.yaml --
start_time: '2026-11-05T17:00:00.000Z'
duration: '3:00:00.000'
penalty_time: '0:20:00'
scoreboard_type: score
problems: [{id: sum, max_score: 50}]
-- cases/sum/problem.yaml --
`: `contest contest {3h0m0s 0s 20m0s points [{sum A  50 }] []} true []`} {
		c, err := loadFrom(t, archive)
		if got := fmt.Sprint(c.ID, " ", c.Title, " ", c.Rules, c.Open, c.Accounts); err != nil || got != want || !c.Start.Equal(autumnStart) {
			t.Errorf("%v\ngot  %s\nwant %s", err, got, want)
		}
	}
}
