package board

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"html/template"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gavel/gavel/cmd/internal/contest"
)

// maxBehind is by how many versions a page may be behind before it gets all rows anew.
const maxBehind = 16

// scoreTable is standings as they are sent. Each piece knows the version in which it last
// changed, so an open page gets only what is new to it.
type scoreTable struct {
	contest.Standings
	rules contest.Rules
	// Within a series, no row is removed.
	series  string
	version int
	head    piece
	cells   map[string]piece
	// body is all the rows, and json the API's answer.
	body    func() (template.HTML, error)
	json    func() ([]byte, error)
	updates sync.Map // a version to the event with the changes since
}

type piece struct {
	html    template.HTML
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

func (t *scoreTable) Head() template.HTML { return t.head.html }

func (t *scoreTable) Body() (template.HTML, error) { return t.body() }

// Cells returns a team's row, less its rank.
func (t *scoreTable) Cells(team string) template.HTML { return t.cells[team].html }

// nextTable renders what differs from the last table, which may be nil. The version goes
// up only if something does: a hidden result shows not even as an empty update.
func (b *Board) nextTable(last *scoreTable, standings contest.Standings) (_ *scoreTable, err error) {
	if last == nil {
		last = new(scoreTable)
	}
	t := &scoreTable{Standings: standings, series: last.series, version: last.version, cells: make(map[string]piece, len(standings.Rows))}
	renew := func(p piece, name string, source any) piece {
		if err == nil && !reflect.DeepEqual(p.source, source) {
			t.version = last.version + 1
			p = piece{version: t.version, source: source}
			p.html, err = b.renderPiece(name, source)
		}
		return p
	}
	for _, row := range standings.Rows {
		row.Rank = 0
		t.cells[row.TeamID] = renew(last.cells[row.TeamID], "score-cells", scoreRow{row, standings.Scoring})
	}
	t.head = renew(last.head, "score-head", contest.Standings{Scoring: standings.Scoring, Problems: standings.Problems})
	if t.series == "" || slices.ContainsFunc(last.Rows, func(row contest.Row) bool { return t.Cells(row.TeamID) == "" }) {
		t.series = rand.Text()[:8]
	}
	t.body = sync.OnceValues(func() (template.HTML, error) { return b.renderPiece("score-body", t) })
	t.json = sync.OnceValues(func() ([]byte, error) { return json.Marshal(standings) })
	return t, err
}

func (b *Board) renderPiece(name string, data any) (template.HTML, error) {
	var html strings.Builder
	err := b.pages["scoreboard.html"].ExecuteTemplate(&html, name, data)
	return template.HTML(html.String()), err
}

// since returns the event with what a page of that version lacks, or nil if it has all.
func (t *scoreTable) since(version string) []byte {
	series, number, _ := strings.Cut(version, ".")
	has, _ := strconv.Atoi(number)
	if series != t.series || has < max(0, t.version-maxBehind) {
		has = 0
	} else if has >= t.version {
		return nil
	}
	event, made := t.updates.Load(has)
	if !made {
		event, _ = t.updates.LoadOrStore(has, t.changes(has))
	}
	return event.([]byte)
}

// changes gives the rows that changed with their places. The others keep their order.
func (t *scoreTable) changes(has int) []byte {
	type changedRow struct {
		Team  string        `json:"team"`
		Place int           `json:"place"`
		Cells template.HTML `json:"cells"`
	}
	update := struct {
		Version string        `json:"version"`
		Whole   bool          `json:"whole"`
		Head    template.HTML `json:"head,omitempty"`
		Rows    []changedRow  `json:"rows"`
	}{Version: t.Version(), Whole: has == 0, Rows: []changedRow{}}
	if t.head.version > has {
		update.Head = t.head.html
	}
	for place, row := range t.Rows {
		if cells := t.cells[row.TeamID]; cells.version > has {
			update.Rows = append(update.Rows, changedRow{row.TeamID, place, cells.html})
		}
	}
	event := bytes.NewBufferString("event: scoreboard\ndata: ")
	encoder := json.NewEncoder(event)
	encoder.SetEscapeHTML(false) // the templates have escaped all text, and this would double the size
	encoder.Encode(update)       // text and numbers always encode
	return append(event.Bytes(), '\n')
}
