package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/cmd/internal/course"
	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge"
)

// person is a submitter, with their results on every problem.
type person struct {
	name    string
	results []*judge.Result
	// indexes says where each of those is.
	indexes []int
}

// people groups results by submitter, in order of first appearance. Ada and ada are
// one person, unless some problem has work from both.
func people(results []judge.Result) []person {
	type entrant struct{ problem, folded string }
	spelling, distinct := map[entrant]string{}, map[string]bool{}
	nameOf := func(r *judge.Result) string { return cmp.Or(r.Submitter, r.Submission) }
	for i := range results {
		name := nameOf(&results[i])
		e := entrant{results[i].Problem, strings.ToLower(name)}
		if other, ok := spelling[e]; ok && other != name {
			distinct[e.folded] = true
		}
		spelling[e] = name
	}
	var all []person
	index := map[string]int{}
	for i := range results {
		name := nameOf(&results[i])
		key := strings.ToLower(name)
		if distinct[key] {
			key = name
		}
		if _, ok := index[key]; !ok {
			index[key] = len(all)
			all = append(all, person{name: name})
		}
		p := &all[index[key]]
		p.results, p.indexes = append(p.results, &results[i]), append(p.indexes, i)
	}
	return all
}

type standing struct {
	Rank int
	Name string
	// Scores has an element for each problem: nil where nothing was scored.
	Scores []*float64
	Total  float64
}

// rank returns the standings, best first, or nil where nobody took part in more
// than one problem.
func rank(r *Report) []standing {
	entered := each.Filter(r.Results, func(r judge.Result) bool { return r.Submitter != "" && r.Folder == "" && OutcomeOf(&r) != NotGraded })
	var rows []standing
	several := false
	for _, p := range people(entered) {
		several = several || p.results[0].Problem != p.results[len(p.results)-1].Problem
		row := standing{Name: p.name}
		for _, problem := range r.Problems {
			score := bestScore(p.results, problem.Slug)
			if row.Scores = append(row.Scores, score); score != nil {
				row.Total += *score
			}
		}
		row.Total = math.Round(row.Total*100) / 100 // so that totals that look equal tie
		rows = append(rows, row)
	}
	if !several {
		return nil
	}
	slices.SortStableFunc(rows, func(a, b standing) int {
		return cmp.Or(cmp.Compare(b.Total, a.Total), strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)))
	})
	for i := range rows {
		if rows[i].Rank = i + 1; i > 0 && rows[i].Total == rows[i-1].Total {
			rows[i].Rank = rows[i-1].Rank
		}
	}
	return rows
}

func bestScore(results []*judge.Result, slug string) *float64 {
	var best course.Best
	for _, r := range results {
		if r.Problem == slug && r.Score != nil {
			best.Add(*r.Score, r.Parts)
		}
	}
	return best.Score()
}

func scoreOrDash(score *float64) string {
	if score == nil {
		return "-"
	}
	return decimal(*score, 2)
}

// standings writes a row for each submitter and a column for each problem, then a
// blank line; or nothing, where rank finds no standings.
func standings(w io.Writer, s Style, r *Report) {
	rows := rank(r)
	if rows == nil {
		return
	}
	const nameColumn, maxNameWidth = 1, 32
	table := [][]string{{"#", "submitter"}}
	for _, p := range r.Problems {
		table[0] = append(table[0], clip(SafeLine(p.Slug), maxNameWidth))
	}
	table[0] = append(table[0], "total")
	for _, row := range rows {
		cells := []string{strconv.Itoa(row.Rank), clip(SafeLine(row.Name), maxNameWidth)}
		table = append(table, append(cells, each.Map(append(row.Scores, &row.Total), scoreOrDash)...))
	}
	fmt.Fprintf(w, "%s\n\n", s.Bold("Standings"))
	writeTable(w, s, table, nameColumn)
	fmt.Fprintln(w)
}

// writeTable aligns the cells under the first row, to the right except in the given columns.
func writeTable(w io.Writer, s Style, table [][]string, leftAligned ...int) {
	for column := range table[0] {
		width, pad := widest(table, func(cells []string) string { return cells[column] }), padLeft
		if slices.Contains(leftAligned, column) {
			pad = padRight
		}
		for _, cells := range table {
			cells[column] = pad(cells[column], width)
		}
	}
	for i, cells := range table {
		line := strings.TrimRight(strings.Join(cells, "  "), " ")
		if i == 0 {
			line = s.Dim(line)
		}
		fmt.Fprintf(w, "  %s\n", line)
	}
}
