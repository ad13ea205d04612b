package clics

import (
	"encoding/json"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge"
)

// Viewer is a client. The zero value is the public.
type Viewer struct {
	Jury bool
	Team string
}

// An audience is everyone, the jury alone, or the jury and one team.
const (
	everyone = ""
	juryOnly = "jury"
)

func juryAnd(team string) string { return "team " + team }

func (v Viewer) isIn(audience string) bool {
	return audience == everyone || v.Jury || v.Team != "" && audience == juryAnd(v.Team)
}

// Information answers the API's root.
func Information() any {
	return map[string]any{
		// The text and the schema of 2026-01 both ask for this word.
		"version":     "draft",
		"version_url": "https://ccs-specs.icpc.io/2026-01/contest_api",
		"provider":    map[string]string{"name": "gavel", "version": judge.Version()},
	}
}

// Access lists the endpoints and their properties. Nobody may write.
func Access() any {
	var list []any
	for _, e := range slices.Concat(endpoints, []endpoint{{"scoreboard", scoreboard{}}, {"event-feed", notification{}}}) {
		list = append(list, map[string]any{"type": e.name, "properties": e.properties()})
	}
	return map[string]any{"capabilities": []string{}, "endpoints": list}
}

func (e endpoint) properties() (names []string) {
	for field := range reflect.TypeOf(e.object).Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		names = append(names, name)
	}
	return names
}

func placeOf(kind string) int {
	return slices.IndexFunc(endpoints, func(e endpoint) bool { return e.name == kind })
}

func isSingle(kind string) bool { return kind == "contest" || kind == "state" }

// IsCollection reports whether an endpoint has a list of objects.
func IsCollection(kind string) bool { return placeOf(kind) >= 0 && !isSingle(kind) }

// Filter keeps the objects whose references, such as team_id, are as a query says. An empty
// value stands for null.
func Filter(objects []json.RawMessage, query url.Values) []json.RawMessage {
	maps.DeleteFunc(query, func(property string, _ []string) bool { return !strings.HasSuffix(property, "_id") })
	if len(query) == 0 {
		return objects
	}
	return slices.DeleteFunc(objects, func(object json.RawMessage) bool {
		var properties map[string]any
		json.Unmarshal(object, &properties) // it is one of ours
		for property := range query {
			if id, _ := properties[property].(string); id != query.Get(property) {
				return true
			}
		}
		return false
	})
}
