package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge"
)

// person is a submitter, with their results on every problem.
type person struct {
	name    string
	results []*judge.Result
}

// people groups results by submitter, in order of first appearance. Ada and ada are
// one person, unless some problem has work from both.
func people(results []judge.Result) []person {
	type entrant struct{ problem, folded string }
	spelling, distinct := map[entrant]string{}, map[string]bool{}
	nameOf := func(r *judge.Result) string { return cmp.Or(r.Submitter, r.Submission) }
	all := make([]*judge.Result, len(results))
	for i := range results {
		all[i] = &results[i]
		name := nameOf(all[i])
		e := entrant{results[i].Problem, strings.ToLower(name)}
		if other, ok := spelling[e]; ok && other != name {
			distinct[e.folded] = true
		}
		spelling[e] = name
	}
	keyOf := func(r *judge.Result) string {
		if folded := strings.ToLower(nameOf(r)); !distinct[folded] {
			return folded
		}
		return nameOf(r)
	}
	return each.Map(each.Group(all, keyOf), func(own []*judge.Result) person { return person{nameOf(own[0]), own} })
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

// bestScore is the best of a person's scores on a problem. The parts of a puzzle
// may come from different programs, so there each part's best counts.
func bestScore(results []*judge.Result, slug string) *float64 {
	var best *float64
	parts := map[string]float64{}
	for _, r := range results {
		if r.Problem != slug || r.Score == nil {
			continue
		}
		if best == nil || *r.Score > *best {
			best = r.Score
		}
		for _, part := range r.Parts {
			parts[part.Name] = max(parts[part.Name], part.Score)
		}
	}
	sum := 0.0
	for _, score := range parts {
		sum += score
	}
	// Each part's score is rounded, so their sum may be slightly above the total.
	if best != nil && sum > *best+0.01*float64(len(parts)) {
		return &sum
	}
	return best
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
	for column := range table[0] {
		width, pad := widest(table, func(cells []string) string { return cells[column] }), padLeft
		if column == nameColumn {
			pad = padRight
		}
		for _, cells := range table {
			cells[column] = pad(cells[column], width)
		}
	}
	fmt.Fprintf(w, "%s\n\n  %s\n", s.Bold("Standings"), s.Dim(strings.Join(table[0], "  ")))
	for _, cells := range table[1:] {
		fmt.Fprintf(w, "  %s\n", strings.Join(cells, "  "))
	}
	fmt.Fprintln(w)
}
