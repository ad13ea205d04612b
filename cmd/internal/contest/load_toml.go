package contest

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"github.com/gavel/gavel/internal/files"
	"github.com/gavel/gavel/internal/human"
)

const (
	// tomlFormat is the version of contests/ID.toml.
	tomlFormat = 1
	// maxTOMLSize is small because the parser is quadratic in the depth of tables.
	maxTOMLSize = 16 << 10
)

var tomlKeys = []string{"title", "start", "duration", "freeze", "scoring", "penalty", "problems", "teams", "format"}

func (l *loader) readTOML() {
	file := l.Path
	l.ID = strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	values, ok := l.parseTOML(file)
	if !ok {
		return
	}
	text := func(key, example string) setting {
		value, isText := values[key].(string)
		if _, given := values[key]; given && (!isText || value == "" && key == "teams") {
			l.fail(file, fmt.Sprintf("write such as %s = %q", key, example), "%s must be some text in quotes", key)
			// The example stands in, so that the key is not also called missing.
			value = example
		}
		return setting{key, value}
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if !slices.Contains(tomlKeys, key) {
			l.fail(file, didYouMean(key, tomlKeys, "the keys are "+human.List(tomlKeys, "and")), "unknown key %.80q", key)
		}
	}
	l.Title = text("title", "Autumn Open").value
	if start, isTime := values["start"].(time.Time); isTime {
		values["start"] = tomlTime(start)
	}
	l.setTimes(file, text("start", "2026-11-05T18:00:00+01:00"), text("duration", "5h"), text("freeze", "1h"), text("penalty", "20m"))
	switch scoring := text("scoring", "icpc").value; Scoring(strings.ToLower(scoring)) {
	case "", ICPC:
	case Points:
		l.Scoring = Points
	default:
		l.fail(file, `it is "icpc" or "points"`, "unknown scoring %.80q", scoring)
	}

	listed, _ := values["problems"].([]any)
	if len(listed) == 0 {
		l.fail(file, `write such as problems = ["maze", "sum"]`, "problems must list at least one problem")
	}
	for _, slug := range listed {
		l.addProblem(file, Problem{ID: fmt.Sprint(slug)})
	}

	teams := text("teams", "teams.csv").value
	if l.Open = teams == ""; !l.Open {
		l.readTeamsCSV(besideOrAbove(file, teams))
	}
}

// parseTOML refuses a later format before its keys could be called unknown.
func (l *loader) parseTOML(file string) (values map[string]any, ok bool) {
	text, ok := l.readText(file, maxTOMLSize)
	if !ok {
		return nil, false
	}
	err := toml.Unmarshal(text, &values)
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		line := 1 + strings.Count(string(text[:min(max(0, syntax.Position.Start), len(text))]), "\n")
		l.fail(fmt.Sprintf("%s: line %d", file, line),
			`the file must be TOML, with plain spaces, straight quotes and LF or CRLF, as in duration = "5h"`, "%.200s", syntax.Message)
	} else if err != nil {
		l.fail(file, "", "%v", err)
	} else if format, given := values["format"]; given && format != int64(tomlFormat) {
		l.fail(file, "a later format needs a newer gavel", "format = %#v, but this gavel reads format %d", format, tomlFormat)
	} else {
		return values, true
	}
	return nil, false
}

// tomlTime writes a time as it was typed. The parser marks one without an offset by its zone's name.
func tomlTime(t time.Time) string {
	switch t.Location().String() {
	case "datetime-local", "date-local":
		return t.Format("2006-01-02T15:04:05")
	case "time-local":
		return t.Format(time.TimeOnly)
	}
	return t.Format(time.RFC3339Nano)
}

// besideOrAbove finds a file that a contest's file names: beside it, or else in the workspace.
func besideOrAbove(file, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	beside, above := filepath.Join(filepath.Dir(file), name), filepath.Join(filepath.Dir(file), "..", name)
	if !files.Exists(beside) && files.Exists(above) {
		return above
	}
	return beside
}
