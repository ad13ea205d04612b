package contest

import (
	"cmp"
	"encoding/json"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/internal/lazy"
)

// An entry is an object in a file of a CLICS contest package. Other systems write these
// files, so keys that gavel has no use for are passed over.
type entry map[string]scalar

// scalar is a value as it was typed, or empty for a list or an object.
type scalar string

func (s *scalar) UnmarshalYAML(node *yaml.Node) error {
	*s = scalar(node.Value)
	return nil
}

func (s *scalar) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(s))
	} else if !strings.ContainsRune("[{n", rune(data[0])) {
		*s = scalar(data)
	}
	return nil
}

// get returns the first of the keys that has a value. Older files have - for _.
func (e entry) get(keys ...string) setting {
	for _, key := range keys {
		for _, key := range []string{key, strings.ReplaceAll(key, "_", "-")} {
			if value := tidy(string(e[key])); value != "" {
				return setting{key, value}
			}
		}
	}
	return setting{key: keys[0]}
}

// dataFile returns the path of the YAML or JSON file of that name in a folder, or "".
func dataFile(dir, name string) string {
	for _, extension := range []string{".yaml", ".yml", ".json"} {
		if path := filepath.Join(dir, name+extension); files.Exists(path) {
			return path
		}
	}
	return ""
}

// decode fills the first of the targets that has the file's shape.
func (l *loader) decode(file string, targets ...any) bool {
	text, ok := l.readText(file, maxFileSize)
	if !ok {
		return false
	}
	unmarshal := yaml.Unmarshal
	if filepath.Ext(file) == ".json" {
		unmarshal = json.Unmarshal
	}
	var first error
	for _, target := range targets {
		err := unmarshal(text, target)
		if err == nil {
			return true
		}
		first = cmp.Or(first, err)
	}
	l.fail(file, "the format is that of a CLICS contest package", "%.300v", first)
	return false
}

func (l *loader) readFolder() {
	dir, file := l.Path, dataFile(l.Path, "contest")
	var settings entry
	read := l.decode(file, &settings)
	absolute, _ := filepath.Abs(dir)
	if l.ID = filepath.Base(absolute); !inContests(dir) {
		l.ID = Identifier(cmp.Or(settings.get("id", "short_name").value, "contest"))
	}
	if read {
		l.Title = settings.get("name", "formal_name").value
		penalty := settings.get("penalty_time")
		if _, err := strconv.Atoi(penalty.value); err == nil {
			penalty.value += "m"
		}
		l.setTimes(file, settings.get("start_time"), settings.get("duration"),
			settings.get("scoreboard_freeze_duration", "scoreboard_freeze_length"), penalty)
		// The oldest files say when the freeze begins.
		if begins, err := ParseDuration(settings.get("scoreboard_freeze").value); err == nil && l.Freeze == 0 {
			l.Freeze = min(max(0, l.Duration-begins), l.Duration)
		}
		switch kind := settings.get("scoreboard_type"); kind.value {
		case "", "pass-fail":
		case "score":
			l.Scoring = Points
		default:
			l.fail(file, "it is pass-fail or score", "unknown %s %.80q", kind.key, kind.value)
		}
	}
	if problems := cmp.Or(dataFile(dir, "problems"), dataFile(dir, "problemset")); problems != "" || read {
		l.readProblems(cmp.Or(problems, file))
	}
	if teams := filepath.Join(dir, "teams.csv"); files.Exists(teams) {
		l.readTeamsCSV(teams)
	} else {
		l.readTeams()
	}
	l.Open = len(l.Teams) == 0
}

var rgbPattern = lazy.Regexp(`^#?([[:xdigit:]]{3}){1,2}$`)

func (l *loader) readProblems(file string) {
	var listed []entry
	var older struct{ Problems, Problemset []entry }
	if !l.decode(file, &listed, &older) {
		return
	}
	if listed = slices.Concat(listed, older.Problems, older.Problemset); len(listed) == 0 {
		l.fail(file, "list them in problems.yaml, each with an id and a label", "there are no problems")
	}
	ordinal := func(e entry) int {
		n, _ := strconv.Atoi(e.get("ordinal").value)
		return n
	}
	slices.SortStableFunc(listed, func(a, b entry) int { return cmp.Compare(ordinal(a), ordinal(b)) })
	for _, e := range listed {
		p := Problem{ID: e.get("id", "short_name").value, Label: e.get("label", "letter").value}
		if rgb := e.get("rgb").value; rgbPattern().MatchString(rgb) {
			p.Color = "#" + strings.TrimPrefix(rgb, "#")
		}
		if score, _ := strconv.ParseFloat(e.get("max_score").value, 64); score > 0 && !math.IsInf(score, 0) {
			p.MaxScore = score
		}
		if filepath.Base(l.Path) != "cases" || inContests(l.Path) {
			p.Path = packagePath(l.Path, p.ID)
		}
		l.addProblem(file, p)
	}
}

// packagePath returns where a contest's folder has the problem, or "".
func packagePath(dir, id string) string {
	if id != filepath.Base(id) || strings.HasPrefix(id, ".") {
		return ""
	}
	for _, parent := range []string{dir, filepath.Join(dir, "problems"), filepath.Join(dir, "problems", id)} {
		path := filepath.Join(parent, id)
		if dataFile(path, "problem") != "" || files.Exists(filepath.Join(path, "problem.toml")) {
			return path
		} else if files.Exists(path + ".zip") {
			return path + ".zip"
		}
	}
	return ""
}

var trailingNumber = lazy.Regexp(`(?:^|\D)0*(\d+)$`)

// readTeams reads the teams and their accounts. Without accounts, a team is the user of its name.
func (l *loader) readTeams() {
	_, teams := l.readList("teams", "id", "", "", "name")
	for _, e := range teams {
		id := e.get("id", "label", "icpc_id", "name").value
		l.addTeam(Team{ID: Identifier(id), Name: cmp.Or(e.get("display_name", "name").value, id), Hidden: e.get("hidden").value == "true"})
	}
	file, accounts := l.readList("accounts", "type", "name", "username", "password")
	for _, e := range accounts {
		user, id := e.get("username", "id").value, e.get("team_id").value
		if kind := e.get("type").value; user == "" || kind != "team" && (kind != "" || id == "") {
			continue
		}
		// Where no team is named, as in accounts.tsv, team-007 is the account of team 7.
		if number := trailingNumber().FindStringSubmatch(user); id == "" && number != nil {
			id = number[1]
		}
		id = Identifier(cmp.Or(id, user))
		if _, known := l.teamPlaces[id]; !known && teams != nil {
			l.fail(file, "team_id is the id of one of the teams", "the account %.80q is of the unknown team %q", user, id)
			continue
		}
		l.addUser(file, l.addTeam(Team{ID: id, Name: cmp.Or(e.get("name").value, user)}), user)
		if password := string(e["password"]); password != "" {
			l.Accounts = append(l.Accounts, Account{user, password})
		}
	}
	if accounts == nil {
		for i, team := range l.Teams {
			l.addUser(l.Path, i, team.Name)
		}
	}
}

// readList reads the folder's file of that name, if it has one. The oldest format has a
// line with its version, and then those columns between tabs.
func (l *loader) readList(name string, columns ...string) (file string, list []entry) {
	if file = dataFile(l.Path, name); file != "" {
		l.decode(file, &list)
		return file, list
	}
	if file = filepath.Join(l.Path, name+".tsv"); !files.Exists(file) {
		return file, nil
	}
	text, _ := l.readText(file, maxFileSize)
	for i, line := range strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' }) {
		cells, e := strings.Split(line, "\t"), entry{}
		if i == 0 || tidy(line) == "" {
			continue
		} else if len(cells) < len(columns) {
			l.fail(file, "", "row %d has fewer than %d columns between tabs", i+1, len(columns))
			continue
		}
		for j, key := range columns {
			e[key] = scalar(cells[j])
		}
		list = append(list, e)
	}
	return file, list
}
