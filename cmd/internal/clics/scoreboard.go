package clics

import (
	"time"

	"github.com/gavel/gavel/cmd/internal/contest"
)

type scoreboard struct {
	Time        moment `json:"time"`
	ContestTime span   `json:"contest_time"`
	State       state  `json:"state"`
	Rows        []row  `json:"rows"`
}

type row struct {
	Rank  int    `json:"rank"`
	Team  string `json:"team_id"`
	Score struct {
		Solved    *int  `json:"num_solved,omitzero"`
		TotalTime *span `json:"total_time,omitzero"`
		Score     score `json:"score,omitzero"`
		Time      *span `json:"time"`
	} `json:"score"`
	Problems []cell `json:"problems"`
}

type cell struct {
	Problem string `json:"problem_id"`
	Judged  int    `json:"num_judged"`
	Pending int    `json:"num_pending"`
	Solved  *bool  `json:"solved,omitzero"`
	Score   score  `json:"score,omitzero"`
	Time    *span  `json:"time,omitzero"`
}

func minutes(n int) *span { return new(span(time.Duration(n) * time.Minute)) }

// Scoreboard returns the standings that the viewer may see.
func (s Snapshot) Scoreboard(v Viewer) any {
	board := scoreboard{Time: momentOf(s.Now), ContestTime: span(s.Now.Sub(s.Start)), State: s.state(), Rows: []row{}}
	rules := s.Rules
	if board.State.Started == 0 && !v.Jury {
		rules.Problems = nil
	}
	var ids []string
	for _, p := range rules.Problems {
		ids = append(ids, contest.Identifier(p.ID))
	}
	points := rules.Scoring == contest.Points
	for _, r := range contest.Scoreboard(s.Attempts, rules, contest.AsOf{At: contest.End, Frozen: !v.Jury && s.hidesResults()}).Rows {
		out := row{Rank: r.Rank, Team: r.TeamID, Problems: make([]cell, len(ids))}
		if points {
			out.Score.Score = score{r.Score, true}
		} else {
			out.Score.Solved, out.Score.TotalTime = &r.Solved, minutes(r.Penalty)
		}
		for i, c := range r.Problems {
			o := &out.Problems[i]
			*o = cell{Problem: ids[i], Judged: c.Attempts, Pending: c.Pending, Solved: &c.Solved}
			if points {
				o.Solved, o.Score = nil, score{c.Score, true}
			}
			if c.Minute != nil {
				if o.Time = minutes(*c.Minute); out.Score.Time == nil || *o.Time > *out.Score.Time {
					out.Score.Time = o.Time
				}
			}
		}
		board.Rows = append(board.Rows, out)
	}
	return board
}
