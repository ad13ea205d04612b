package board

import (
	"net/http"
	"strconv"

	"github.com/gavel/gavel/cmd/internal/board/catalog"
	"github.com/gavel/gavel/cmd/internal/course"
	"github.com/gavel/gavel/cmd/internal/report"
	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/internal/each"
)

// userScores has a user's best score on each problem for which they have one.
type userScores struct {
	User    string             `json:"user"`
	Student string             `json:"student,omitempty"`
	ID      string             `json:"id,omitempty"`
	Scores  map[string]float64 `json:"scores"`
	// Pending counts the submissions that wait for a result, or that the judge failed on.
	Pending int `json:"pending"`
}

func (b *Board) scoresOn(entry *catalog.Entry) ([]store.Score, error) {
	return b.store.Scores(entry.Slug, len(entry.Parts) > 0)
}

func (b *Board) bestScores(problems []*catalog.Entry) ([]*userScores, error) {
	members, err := b.store.Members()
	if err != nil {
		return nil, err
	}
	rows, byUser := []*userScores{}, map[int64]*userScores{}
	for _, m := range members {
		byUser[m.ID] = &userScores{User: m.User, Student: m.Name, ID: m.CourseID, Scores: map[string]float64{}}
		rows = append(rows, byUser[m.ID])
	}
	for _, entry := range problems {
		scores, err := b.scoresOn(entry)
		if err != nil {
			return nil, err
		}
		bests := map[int64]course.Best{}
		for _, s := range scores {
			row, best := byUser[s.User], bests[s.User]
			if row != nil && s.Pending {
				row.Pending++
			}
			if row != nil && s.Score != nil {
				best.Add(*s.Score, s.Parts)
				bests[s.User], row.Scores[entry.Slug] = best, *best.Score()
			}
		}
	}
	return rows, nil
}

func (b *Board) getScores(r *request) error {
	rows, err := b.bestScores(b.catalog.Released())
	if err != nil {
		return err
	}
	return r.json(http.StatusOK, map[string]any{"users": rows})
}

func (b *Board) scoresFile(r *request) error {
	problems := b.catalog.Released()
	rows, err := b.bestScores(problems)
	if err != nil {
		return err
	}
	slugs := each.Map(problems, func(entry *catalog.Entry) string { return entry.Slug })
	table := [][]string{append(append([]string{"user", "student", "id"}, slugs...), "total", "pending")}
	for _, row := range rows {
		cells, total := []string{row.User, row.Student, row.ID}, 0.0
		for _, slug := range slugs {
			cell := ""
			if score, ok := row.Scores[slug]; ok {
				cell, total = decimal(score, 2), total+score
			}
			cells = append(cells, cell)
		}
		table = append(table, append(cells, decimal(total, 2), strconv.Itoa(row.Pending)))
	}
	return r.sendCSV("scores.csv", report.CSVTable(table, true))
}

func (r *request) sendCSV(name string, body []byte) error {
	r.w.Header().Set("Content-Disposition", "attachment; filename="+name)
	return r.send(http.StatusOK, "text/csv", body)
}
