package board

import (
	"net/http"
	"time"

	"github.com/gavel/gavel/cmd/internal/board/contests"
	"github.com/gavel/gavel/cmd/internal/contest"
)

type contestJSON struct {
	ID             string               `json:"id"`
	Title          string               `json:"title"`
	State          string               `json:"state"`
	Frozen         bool                 `json:"frozen"`
	Start          time.Time            `json:"start"`
	Freeze         time.Time            `json:"freeze_start,omitzero"`
	End            time.Time            `json:"end"`
	ExtraMinutes   int                  `json:"extra_minutes"`
	Scoring        contest.Scoring      `json:"scoring"`
	PenaltyMinutes int                  `json:"penalty_minutes"`
	Problems       []contestProblemJSON `json:"problems"`
	Team           string               `json:"team,omitempty"`
	VirtualStart   time.Time            `json:"virtual_start,omitzero"`
}

type contestProblemJSON struct {
	Label string `json:"label"`
	Slug  string `json:"slug,omitempty"`
	Title string `json:"title,omitempty"`
}

func describeContest(v Viewer, c *contests.Contest) contestJSON {
	described := contestJSON{
		ID: c.ID, Title: c.Title, State: c.Phase(), Frozen: c.Frozen(), Start: c.Start, End: c.End(), ExtraMinutes: c.ExtraMinutes(),
		Scoring: c.Scoring, PenaltyMinutes: int(c.Penalty / time.Minute), Problems: []contestProblemJSON{},
		Team: v.teamIn(c).Name, VirtualStart: c.VirtualStart(v.ID),
	}
	if c.Freeze > 0 {
		described.Freeze = c.FreezeStart()
	}
	for _, p := range v.problemsOf(c) {
		problem := contestProblemJSON{Label: p.Label}
		if p.Entry != nil {
			problem.Slug, problem.Title = p.Entry.Slug, p.Entry.Name()
		}
		described.Problems = append(described.Problems, problem)
	}
	return described
}

func (b *Board) listContests(r *request) error {
	list := []contestJSON{}
	for _, c := range b.contests.All() {
		list = append(list, describeContest(r.viewer, c))
	}
	return r.json(http.StatusOK, map[string]any{"contests": list})
}

func (b *Board) getContest(r *request, c *contests.Contest) error {
	return r.json(http.StatusOK, describeContest(r.viewer, c))
}

// answerChange gives the contest as it is after a change, unless that failed.
func (b *Board) answerChange(r *request, err error) error {
	if err != nil {
		return err
	}
	return inContest(b.getContest)(r)
}

func (b *Board) getScoreboard(r *request, c *contests.Contest) error {
	table, err := b.scoreTable(r.viewer, c, r.wantsPublic())
	if err != nil {
		return err
	}
	body, err := table.json()
	if err != nil {
		return err
	}
	return r.send(http.StatusOK, "application/json", body)
}

func (b *Board) postThaw(r *request, c *contests.Contest) error {
	return b.answerChange(r, b.contests.Thaw(c.ID, r.viewer.ID))
}

func (b *Board) postExtend(r *request, c *contests.Contest) error {
	var body struct {
		Minutes *int64 `json:"extra_minutes"`
	}
	if err := r.readJSON(&body); err != nil {
		return err
	}
	if body.Minutes == nil {
		return refuse(http.StatusBadRequest, `"extra_minutes" is missing`)
	}
	return b.answerChange(r, b.contests.Extend(c.ID, r.viewer.ID, *body.Minutes))
}

func (b *Board) postDisqualify(r *request, c *contests.Contest) error {
	var body struct {
		Team string `json:"team"`
		Undo bool   `json:"undo"`
	}
	if err := r.readJSON(&body); err != nil {
		return err
	}
	return b.answerChange(r, b.disqualify(r, c, body.Team, !body.Undo))
}

func (b *Board) postVirtual(r *request, c *contests.Contest) error {
	return b.answerChange(r, b.contests.SetVirtual(c.ID, r.viewer.ID, true))
}

func (b *Board) getVirtual(r *request, c *contests.Contest) error {
	standings, err := b.contests.Virtual(c, r.viewer.User)
	if err != nil {
		return err
	}
	return r.json(http.StatusOK, standings)
}

func (b *Board) listClarifications(r *request, c *contests.Contest) error {
	return r.json(http.StatusOK, map[string]any{"clarifications": clarificationsFor(r.viewer, c)})
}

func (b *Board) postClarification(r *request, c *contests.Contest) error {
	var body message
	if err := r.readJSON(&body); err != nil {
		return err
	}
	id, err := b.clarify(r, c, body)
	if err != nil {
		return err
	}
	return r.json(http.StatusCreated, map[string]int64{"id": id})
}
