package report

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"strconv"
	"strings"

	"github.com/gavel/gavel/cmd/internal/contest"
	"github.com/gavel/gavel/internal/human"
)

var (
	//go:embed scoreboard.tmpl
	scoreboardTemplate string
	//go:embed scoreboard.css
	scoreboardStyle string
)

// Scoreboard is the report of gavel scoreboard.
type Scoreboard struct {
	Format int    `json:"format"`
	Title  string `json:"title"`
	contest.Standings
	// At is the moment that was asked for, if one was.
	At string `json:"-"`
}

// Write writes it as text, json, csv or html.
func (b *Scoreboard) Write(w io.Writer, format string, s Style) error {
	switch format {
	case "json":
		return WriteJSON(w, b)
	case "csv":
		b.writeCSV(w)
	case "html":
		return b.writeHTML(w)
	default:
		b.writeText(w, s)
	}
	return nil
}

// Summary says what is shown.
func (b *Scoreboard) Summary() string {
	words := []string{human.Count(len(b.Rows), "team"), human.Count(len(b.Problems), "problem")}
	if b.At != "" {
		words = append(words, "at "+b.At)
	}
	if b.Frozen {
		words = append(words, "frozen")
	}
	return strings.Join(words, " · ")
}

// Legend explains the cells.
func (b *Scoreboard) Legend() string {
	if b.Scoring == contest.Points {
		return "* first to solve · ?2 two pending"
	}
	return "3/75 solved in 3 attempts at minute 75 · * first to solve · -2 two rejected · ?2 two pending"
}

// scoreCell is a cell in words, with its kind: solved, first, pending, tried or none.
type scoreCell struct{ Text, Kind string }

// Headings names the columns after the team's.
func (b *Scoreboard) Headings() []string {
	headings := []string{"Solved", "Penalty"}
	if b.Scoring == contest.Points {
		headings = []string{"Score"}
	}
	for _, p := range b.Problems {
		headings = append(headings, SafeLine(p.Label))
	}
	return headings
}

// Cells returns what stands under Headings.
func (b *Scoreboard) Cells(row contest.Row) []scoreCell {
	points := b.Scoring == contest.Points
	cells := []scoreCell{{Text: strconv.Itoa(row.Solved)}, {Text: strconv.Itoa(row.Penalty)}}
	if points {
		cells = []scoreCell{{Text: decimal(row.Score, 2)}}
	}
	for _, c := range row.Problems {
		var cell scoreCell
		switch {
		case c.Attempts == 0:
		case points:
			cell = scoreCell{decimal(c.Score, 2), "tried"}
		case c.Solved:
			cell.Text = fmt.Sprintf("%d/%d", c.Attempts, *c.Minute)
		default:
			cell = scoreCell{strconv.Itoa(-c.Attempts), "tried"}
		}
		if c.Pending > 0 {
			cell = scoreCell{fmt.Sprintf("%s?%d", cell.Text, c.Pending), "pending"}
		}
		if c.First {
			cell = scoreCell{"*" + cell.Text, "first"}
		} else if c.Solved {
			cell.Kind = "solved"
		}
		cells = append(cells, cell)
	}
	return cells
}

// writeText leaves out the problems where a terminal has no room for them.
func (b *Scoreboard) writeText(w io.Writer, s Style) {
	const minTeam, maxTeam = 16, 48
	var heading []scoreCell
	for _, text := range b.Headings() {
		heading = append(heading, scoreCell{text, "heading"})
	}
	lines, widths := [][]scoreCell{heading}, make([]int, len(heading))
	for _, row := range b.Rows {
		lines = append(lines, b.Cells(row))
	}
	for _, cells := range lines {
		for i, cell := range cells {
			widths[i] = max(widths[i], Width(cell.Text))
		}
	}
	rankWidth := len(strconv.Itoa(len(b.Rows)))
	teamWidth := min(max(4, widest(b.Rows, func(row contest.Row) string { return row.Team })), maxTeam)
	room := func() int {
		left := s.Width - rankWidth - 2
		for _, width := range widths {
			left -= width + 2
		}
		return left
	}
	legend := b.Legend()
	if s.Width > 0 {
		if room() < min(minTeam, teamWidth) {
			widths, legend = widths[:len(widths)-len(b.Problems)], "To see the problems, widen the terminal or add | less -S"
		}
		teamWidth = max(4, min(teamWidth, room()))
	}
	paints := map[string]func(string) string{"heading": s.Dim, "first": s.Good, "solved": s.Good, "pending": s.Warn, "tried": s.Bad}
	fmt.Fprintf(w, "%s   %s\n\n", s.Bold(SafeLine(b.Title)), s.Dim(b.Summary()))
	for i, cells := range lines {
		line := s.Dim(padLeft("#", rankWidth) + "  " + padRight("Team", teamWidth))
		if i > 0 {
			line = fmt.Sprintf("%*d  %s", rankWidth, b.Rows[i-1].Rank, padRight(clip(SafeLine(b.Rows[i-1].Team), teamWidth), teamWidth))
		}
		for j, width := range widths {
			text := padLeft(cmp.Or(cells[j].Text, "."), width)
			if paint := paints[cells[j].Kind]; paint != nil {
				text = paint(text)
			}
			line += "  " + text
		}
		fmt.Fprintln(w, line)
	}
	fmt.Fprintf(w, "\n%s\n", s.Dim(legend))
}

func (b *Scoreboard) writeCSV(w io.Writer) {
	fmt.Fprint(w, "rank,team_id,team,solved,penalty,score")
	for _, p := range b.Problems {
		for _, column := range []string{"attempts", "pending", "minute", "score"} {
			fmt.Fprint(w, ",", csvText(p.Label+"_"+column))
		}
	}
	for _, row := range b.Rows {
		fmt.Fprintf(w, "\n%d,%s,%s,%d,%d,%s", row.Rank, csvText(row.TeamID), csvText(row.Team), row.Solved, row.Penalty, decimal(row.Score, 6))
		for _, c := range row.Problems {
			minute := ""
			if c.Minute != nil {
				minute = strconv.Itoa(*c.Minute)
			}
			fmt.Fprintf(w, ",%d,%d,%s,%s", c.Attempts, c.Pending, minute, decimal(c.Score, 6))
		}
	}
	fmt.Fprintln(w)
}

func (b *Scoreboard) writeHTML(w io.Writer) error {
	page, err := template.New("page").Funcs(templateFuncs).Parse(scoreboardTemplate)
	if err != nil {
		return err
	}
	style := htmlStyle + scoreboardStyle
	return page.Execute(w, struct {
		*Scoreboard
		Style  template.CSS
		Policy string
	}{b, template.CSS(style), "default-src 'none'; style-src " + sourceHash(style)})
}
