package clics

import (
	"fmt"
	"strconv"
	"time"

	"github.com/gavel/gavel/cmd/internal/contest"
	"github.com/gavel/gavel/judge"
)

// moment is a TIME, in milliseconds since 1970. The zero value is null.
type moment int64

func momentOf(t time.Time) moment { return moment(t.UnixMilli()) }

func (m moment) MarshalJSON() ([]byte, error) {
	if m == 0 {
		return []byte("null"), nil
	}
	return time.UnixMilli(int64(m)).UTC().AppendFormat(nil, `"2006-01-02T15:04:05.000Z"`), nil
}

// span is a RELTIME.
type span time.Duration

func (s span) MarshalText() ([]byte, error) {
	d := time.Duration(s)
	return fmt.Appendf(nil, "%s.%03d", contest.Clock(d), d.Abs().Milliseconds()%1000), nil
}

// score is a number that may be left out. Unlike a pointer, it can be compared.
type score struct {
	value float64
	set   bool
}

func (s score) MarshalJSON() ([]byte, error) {
	return strconv.AppendFloat(nil, s.value, 'f', -1, 64), nil
}

// archive is a list of files that has the zip at this address, or is empty. The
// address is made of identifiers, so it needs no escapes.
type archive string

func (a archive) MarshalJSON() ([]byte, error) {
	if a == "" {
		return []byte("[]"), nil
	}
	return []byte(`[{"href":"` + a + `","filename":"files.zip","mime":"application/zip"}]`), nil
}

var scoreboardTypes = map[contest.Scoring]string{contest.ICPC: "pass-fail", contest.Points: "score"}

type contestObject struct {
	ID             string `json:"id"`
	Name           string `json:"name"`
	FormalName     string `json:"formal_name"`
	StartTime      moment `json:"start_time"`
	Duration       span   `json:"duration"`
	Freeze         span   `json:"scoreboard_freeze_duration,omitzero"`
	ScoreboardType string `json:"scoreboard_type"`
	Penalty        *span  `json:"penalty_time,omitzero"`
}

type judgementType struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Penalty bool   `json:"penalty"`
	Solved  bool   `json:"solved"`
}

var judgementTypes = []judgementType{
	{ID: "AC", Name: "Accepted", Solved: true},
	{ID: "WA", Name: "Wrong Answer", Penalty: true},
	{ID: "TLE", Name: "Time Limit Exceeded", Penalty: true},
	{ID: "MLE", Name: "Memory Limit Exceeded", Penalty: true},
	{ID: "OLE", Name: "Output Limit Exceeded", Penalty: true},
	{ID: "RTE", Name: "Run-Time Error", Penalty: true},
	{ID: "CE", Name: "Compile Error"},
	{ID: "JE", Name: "Judging Error"},
}

// These have the names that CLICS gives where they are not gavel's.
var (
	verdictIDs  = map[judge.Verdict]judge.Verdict{judge.RE: "RTE", judge.SKIP: "JE"}
	languageIDs = map[string]string{"python": "python3"}
)

type language struct {
	ID                 string   `json:"id"`
	Name               string   `json:"name"`
	EntryPointRequired bool     `json:"entry_point_required"`
	Extensions         []string `json:"extensions"`
}

type problem struct {
	ID          string  `json:"id"`
	Label       string  `json:"label"`
	Name        string  `json:"name"`
	Ordinal     int     `json:"ordinal"`
	RGB         string  `json:"rgb,omitzero"`
	TimeLimit   float64 `json:"time_limit,omitzero"`
	MemoryLimit int64   `json:"memory_limit,omitzero"`
	Cases       int     `json:"test_data_count"`
	MaxScore    score   `json:"max_score,omitzero"`
}

type team struct {
	ID     string    `json:"id"`
	Name   string    `json:"name"`
	Label  string    `json:"label"`
	Groups [0]string `json:"group_ids"`
	Hidden bool      `json:"hidden"`
}

// unused stands for the objects of a collection that is always empty, and that tools ask for.
type unused struct {
	ID string `json:"id"`
}

type state struct {
	Started      moment `json:"started"`
	Frozen       moment `json:"frozen"`
	Ended        moment `json:"ended"`
	Thawed       moment `json:"thawed"`
	Finalized    moment `json:"finalized"`
	EndOfUpdates moment `json:"end_of_updates"`
}

type submission struct {
	ID          string  `json:"id"`
	Language    string  `json:"language_id"`
	Problem     string  `json:"problem_id"`
	Team        string  `json:"team_id"`
	Time        moment  `json:"time"`
	ContestTime span    `json:"contest_time"`
	EntryPoint  *string `json:"entry_point"`
	Files       archive `json:"files"`
}

type judgement struct {
	ID               string        `json:"id"`
	Submission       string        `json:"submission_id"`
	Type             judge.Verdict `json:"judgement_type_id"`
	Score            score         `json:"score,omitzero"`
	Current          bool          `json:"current"`
	StartTime        moment        `json:"start_time"`
	StartContestTime span          `json:"start_contest_time"`
	EndTime          moment        `json:"end_time"`
	EndContestTime   span          `json:"end_contest_time"`
}

type clarification struct {
	ID   string `json:"id"`
	From string `json:"from_team_id,omitzero"`
	// The schema of 2026-01 has To, and its text has ToTeams.
	To          string   `json:"to_team_id,omitzero"`
	ToTeams     []string `json:"to_team_ids,omitzero"`
	ReplyTo     string   `json:"reply_to_id,omitzero"`
	Problem     string   `json:"problem_id,omitzero"`
	Text        string   `json:"text"`
	Time        moment   `json:"time"`
	ContestTime span     `json:"contest_time"`
}

type award struct {
	ID       string   `json:"id"`
	Citation string   `json:"citation"`
	Teams    []string `json:"team_ids"`
}

// Account is the client's own.
type Account struct {
	ID       string `json:"id"`
	Username string `json:"username"`
	// Type is null for a user who only watches.
	Type *string `json:"type"`
	Team string  `json:"team_id,omitzero"`
}

type endpoint struct {
	name   string
	object any
}

// endpoints are those of the feed. An object refers only to those of earlier ones.
var endpoints = []endpoint{
	{"contest", contestObject{}}, {"judgement-types", judgementType{}}, {"languages", language{}}, {"problems", problem{}},
	{"groups", unused{}}, {"organizations", unused{}}, {"teams", team{}}, {"state", state{}},
	{"submissions", submission{}}, {"judgements", judgement{}}, {"clarifications", clarification{}}, {"awards", award{}},
}
