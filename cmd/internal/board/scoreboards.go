package board

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"html/template"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gavel/gavel/cmd/internal/board/contests"
	"github.com/gavel/gavel/cmd/internal/contest"
)

// A scoreboard is computed once for all its readers. Its cost grows with the attempts,
// and so does the time for which it may lag behind them.
const (
	lagPerAttempt = 10 * time.Microsecond
	maxLag        = 200 * time.Millisecond
)

// scoreboard keeps the standings that one audience sees.
type scoreboard struct {
	mu     sync.Mutex
	latest *scoreTable
	// latest was made of these, at that time.
	contest *contests.Contest
	record  *contest.Record
	started bool
	made    time.Time
}

type scoreboardKey struct {
	contest string
	public  bool
}

// scoreTable is standings as they are sent. Each piece knows the version in which it last
// changed, so an open page gets only what is new to it.
type scoreTable struct {
	contest.Standings
	rules contest.Rules
	// series tells this table and those before it from all others.
	series      string
	version     int
	head, order piece
	cells       map[string]piece
	// body is all the rows, json the API's answer, and step the changes since the last version.
	step func() []byte
	body func() (template.HTML, error)
	json func() ([]byte, error)
}

type piece struct {
	HTML    template.HTML
	json    []byte
	version int
	// source is what it was made of.
	source any
}

// scoreRow is what the template of a row takes.
type scoreRow struct {
	contest.Row
	Scoring contest.Scoring
}

// Version is what a page gives to get the changes since.
func (t *scoreTable) Version() string { return fmt.Sprint(t.series, ".", t.version) }

func (t *scoreTable) Head() template.HTML { return t.head.HTML }

func (t *scoreTable) Body() (template.HTML, error) { return t.body() }

// Cells returns a team's row, less its rank.
func (t *scoreTable) Cells(team string) template.HTML { return t.cells[team].HTML }

// scoreTable returns the standings that the viewer may see, or the public ones.
func (b *Board) scoreTable(v Viewer, c *contests.Contest, public bool) (*scoreTable, error) {
	public = public || !v.seesThroughFreeze()
	shared, _ := b.scoreboards.LoadOrStore(scoreboardKey{c.ID, public}, new(scoreboard))
	s := shared.(*scoreboard)
	s.mu.Lock()
	defer s.mu.Unlock()
	started, frozen := c.Started(), public && c.Frozen()
	same := s.contest == c && s.started == started && s.latest.Frozen == frozen
	if same && time.Since(s.made) < min(lagPerAttempt*time.Duration(len(s.record.Attempts)), maxLag) {
		return s.latest, nil
	}
	record := c.Record()
	if same && record == s.record {
		return s.latest, nil
	}
	rules := record.Rules
	if public && !started {
		rules.Problems = nil
	}
	standings := contest.Scoreboard(record.Attempts, rules, contest.AsOf{At: contest.End, Frozen: public && record.Thawed.IsZero()})
	standings.Frozen = frozen
	table, err := b.nextTable(s.latest, standings)
	if err == nil {
		table.rules = record.Rules
		s.latest, s.contest, s.record, s.started, s.made = table, c, record, started, time.Now()
	}
	return table, err
}

// virtualTable returns the standings of a viewer who takes the contest alone.
func (b *Board) virtualTable(v Viewer, c *contests.Contest, last *scoreTable) (*scoreTable, error) {
	standings, err := b.contests.Virtual(c, v.User)
	if err != nil {
		return nil, err
	}
	return b.nextTable(last, standings)
}

// nextTable renders what differs from the last table, which may be nil. The version goes
// up only if something does: a hidden result shows not even as an empty update.
func (b *Board) nextTable(last *scoreTable, standings contest.Standings) (_ *scoreTable, err error) {
	if last == nil {
		last = &scoreTable{series: rand.Text()[:8]}
	}
	t := &scoreTable{Standings: standings, series: last.series, version: last.version, cells: make(map[string]piece, len(standings.Rows))}
	renew := func(old piece, source any, name string) piece {
		if err != nil || reflect.DeepEqual(old.source, source) {
			return old
		}
		t.version = last.version + 1
		p, sent := piece{version: t.version, source: source}, source
		if name != "" {
			p.HTML, err = b.renderPiece(name, source)
			sent = p.HTML
		}
		p.json = compactJSON(sent)
		return p
	}
	order := make([][2]any, len(standings.Rows))
	for i, row := range standings.Rows {
		order[i], row.Rank = [2]any{row.TeamID, row.Rank}, 0
		t.cells[row.TeamID] = renew(last.cells[row.TeamID], scoreRow{row, standings.Scoring}, "score-cells")
	}
	t.head = renew(last.head, contest.Standings{Scoring: standings.Scoring, Problems: standings.Problems}, "score-head")
	t.order = renew(last.order, order, "")
	t.body = sync.OnceValues(func() (template.HTML, error) { return b.renderPiece("score-body", t) })
	t.step = sync.OnceValue(func() []byte { return t.changes(t.version - 1) })
	t.json = sync.OnceValues(func() ([]byte, error) { return json.Marshal(standings) })
	return t, err
}

func (b *Board) renderPiece(name string, data any) (template.HTML, error) {
	var html strings.Builder
	err := b.pages["scoreboard.html"].ExecuteTemplate(&html, name, data)
	return template.HTML(html.String()), err
}

// compactJSON encodes text and numbers, which cannot fail, and leaves markup unescaped.
func compactJSON(value any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.Encode(value)
	return bytes.TrimSpace(text.Bytes())
}

// since returns what a page with that version lacks, as JSON, or nil if it has all.
func (t *scoreTable) since(version string) []byte {
	series, number, _ := strings.Cut(version, ".")
	has, _ := strconv.Atoi(number)
	switch {
	case series != t.series:
		return t.changes(0)
	case has >= t.version:
		return nil
	case has == t.version-1:
		return t.step()
	}
	return t.changes(has)
}

func (t *scoreTable) changes(has int) []byte {
	update := fmt.Appendf(nil, `{"version":%q,"head":%s,"rows":[`, t.Version(), t.head.json)
	for _, row := range t.Rows {
		if cells := t.cells[row.TeamID]; cells.version > has {
			update = fmt.Appendf(update, "[%s,%s],", compactJSON(row.TeamID), cells.json)
		}
	}
	update = append(bytes.TrimSuffix(update, []byte(",")), ']')
	if t.order.version > has {
		update = fmt.Appendf(update, `,"order":%s`, t.order.json)
	}
	return append(update, '}')
}
