package clics

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gavel/gavel/cmd/internal/contest"
)

func standingsOf(t *testing.T, feed string) contest.Standings {
	t.Helper()
	r, err := Read(strings.NewReader(feed))
	if err != nil {
		t.Fatal(err)
	}
	return contest.Scoreboard(r.Attempts, r.Rules, contest.AsOf{At: contest.End, Frozen: r.Frozen})
}

func brief(s contest.Standings) string {
	var rows []string
	for _, row := range s.Rows {
		text := fmt.Sprintf("%s %v %d", row.Team, row.Score, row.Penalty)
		for _, cell := range row.Problems {
			text += fmt.Sprintf(" %s%d+%d", cell.Label, cell.Attempts, cell.Pending)
		}
		rows = append(rows, text)
	}
	return strings.Join(rows, ", ")
}

// In this feed Red has a PE at minute 5 and an AC at minute 10.
const baseFeed = `{"type":"state","data":{}}
{"type":"contest","id":"c","data":{"id":"c","start_time":"2026-01-01T10:00:00+01","duration":"05:00:00.000","penalty_time":"0:07:00"}}
{"type":"judgement-types","id":null,"data":[{"id":"AC","solved":true},{"id":"PE","penalty":true},{"id":"JE","penalty":true}]}
{"type":"problems","id":"a","data":{"id":"a","label":"A","ordinal":2}}
{"type":"teams","id":"1","data":{"id":"1","name":"Red","group_ids":["g"]}}

{"type":"submissions","id":"2","data":{"id":"2","team_id":"1","problem_id":"a","contest_time":"0:10:00"}}
{"type":"submissions","id":"1","data":{"id":"1","team_id":"1","problem_id":"a","contest_time":"0:05:00"}}
{"type":"judgements","id":"1","data":{"id":"1","submission_id":"1","judgement_type_id":"PE","score":30,"start_time":"2026-01-01T10:05:00+01"}}
{"type":"judgements","id":"2","data":{"id":"2","submission_id":"2","judgement_type_id":"AC","score":20}}
{"type":"commentary","id":"1","data":{"id":"1","time":5}}
`

func TestDialects(t *testing.T) {
	const base, withoutPE = "Red 1 17 A2+0", "Red 1 10 A1+0"
	for more, want := range map[string]string{
		``: base,
		// 2020-03
		`{"type":"submissions","id":"2","op":"delete","data":{"id":"1"}}`:                                              withoutPE,
		`{"type":"contests","id":9,"op":"update","data":{"duration":"5:00:00","penalty_time":0}}`:                      "Red 1 10 A2+0",
		`{"type":"groups","id":"9","op":"create","data":{"id":"g","hidden":true}}`:                                     "",
		`{"type":"judgements","op":"create","data":{"id":3,"submission_id":1,"judgement_type_id":"AC","valid":false}}`: base,
		// 2021-11
		`{"contest_id":"c","endpoint":"submissions","id":"1","data":null}`: withoutPE,
		`{"type":"teams","id":"1","data":{"id":"1","hidden":true}}`:        "",
		// 2022-07 and 2023-06
		`{"type":"judgements","id":"2","data":null}`:                                                                               "Red 0 0 A1+1",
		`{"type":"judgements","id":null,"data":[]}`:                                                                                "Red 0 0 A0+2",
		`{"type":"teams","data":[{"id":"2","name":"x","display_name":"Blue"}]}`:                                                    "Blue 0 0 A0+0",
		`{"type":"problems","id":"b","data":{"id":"b","label":"B","ordinal":1}}`:                                                   "Red 1 17 B0+0 A2+0",
		`{"type":"judgement-types","id":"PE","data":{"id":"PE","penalty":false}}`:                                                  withoutPE,
		`{"type":"judgement-types","id":"PE","data":{"id":"PE","solved":true}}`:                                                    "Red 1 5 A1+0",
		`{"type":"contest","data":{"duration":"5:00:00","scoreboard_type":"score"}}`:                                               "Red 30 0 A2+0",
		`{"type":"contest","data":{"duration":"0:10:00"}}`:                                                                         "Red 0 0 A1+0",
		`{"type":"judgements","data":{"id":"3","submission_id":"1","judgement_type_id":"AC"}}`:                                     "Red 1 5 A1+0",
		`{"type":"judgements","data":{"id":"3","submission_id":"1","judgement_type_id":"JE"}}`:                                     "Red 1 10 A1+1",
		`{"type":"judgements","data":{"id":"3","submission_id":"1","judgement_type_id":null}}`:                                     base,
		`{"type":"judgements","data":{"id":"0","submission_id":"1","judgement_type_id":"AC","start_time":"2026-01-01T09:04:00Z"}}`: base,
		`{"type":"submissions","data":{"id":"2","team_id":"1","problem_id":"a","time":"2026-01-01T09:20:30Z"}}`:                    "Red 1 27 A2+0",
		// 2026-01
		`{"type":"judgements","data":{"id":"2","submission_id":"2","judgement_type_id":"AC","current":false}}`: "Red 0 0 A1+1",
		`{"type":"judgements","data":{"id":"1","submission_id":"1","simplified_judgement_type_id":"AC"}}`:      "Red 1 5 A1+0",
		`{"type":"submissions","data":{"id":"1","team_id":null,"problem_id":"a","contest_time":"0:05:00"}}`:    withoutPE,
		`{"type":"contest","data":{"duration":"5:00:00","main_scoreboard_group_id":"g"}}`:                      "Red 1 30 A2+0",
		`{"type":"contest","data":{"duration":"5:00:00","main_scoreboard_group_id":"h"}}`:                      "",
		"[{\n\"type\":\"submissions\",\n\"id\":\"1\"\n}]":                                                      withoutPE,
	} {
		if got := brief(standingsOf(t, "\ufeff"+strings.ReplaceAll(baseFeed+more, "\n", "\r\n"))); got != want {
			t.Errorf("%s\ngot %q, want %q", more, got, want)
		}
	}
}

func TestBadFeeds(t *testing.T) {
	for more, want := range map[string]string{
		`{"type":"teams","data":{"id"`:                "line 12 is not JSON",
		"\n<contest>":                                 "line 13 is not JSON",
		`{"rows":[]}`:                                 `line 12: this is no event`,
		`{"type":"teams","data":{"name":"x"}}`:        `line 12: one of the teams has no "id"`,
		`{"type":"teams","data":{"hidden":"no"}}`:     "line 12: hidden cannot be a JSON string",
		`{"type":"contest","data":null}`:              `no event of the type "contest"`,
		`{"type":"contest","data":{"duration":"5"}}`:  `line 12: the contest's duration: "5" is not`,
		`{"type":"judgement-types","id":"PE"}`:        `line 9: the feed has no judgement type "PE"`,
		`{"type":"submissions","data":{"id":"late"}}`: `line 12: the time of the submission "late"`,
	} {
		if _, err := Read(strings.NewReader(baseFeed + more)); err == nil || !strings.Contains(strings.ToLower(err.Error()), strings.ToLower(want)) {
			t.Errorf("%s: got %v, want %s", more, err, want)
		}
	}
}
