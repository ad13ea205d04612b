package board

import (
	"fmt"
	"slices"
	"time"

	"github.com/gavel/gavel/cmd/internal/board/contests"
	"github.com/gavel/gavel/cmd/internal/contest"
	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/internal/each"
)

func (b *Board) contestsPage(r *request) error {
	page, err := pageOf(r, b.contests.All())
	if err != nil {
		return err
	}
	return b.page(r, "contests", "Contests", page)
}

// overview is the first page of a contest, for one viewer.
type overview struct {
	Problems []problemState
	// Attempts are those of the viewer's team, or those that they made alone, newest first.
	Attempts []ownAttempt
	// Clarifications are newest first, after those that wait for an answer.
	Clarifications []clarification
	// Draft is a message that was refused.
	Draft message
}

type problemState struct {
	contestProblem
	Own contest.Cell
}

type ownAttempt struct {
	ID      int64
	Problem string
	At      time.Duration
	store.Outcome
}

func (b *Board) overview(v Viewer, c *contests.Contest) (page overview, err error) {
	table, err := b.scoreTable(v, c, true)
	if err != nil {
		return page, err
	}
	team, start := v.teamIn(c), c.Start
	stored := c.AttemptsOf(&team)
	if alone := c.VirtualStart(v.ID); !alone.IsZero() {
		start = alone
		stored, err = b.contests.VirtualAttempts(c, v.ID)
	}
	var attempts []contest.Attempt
	for _, a := range stored {
		attempts = append(attempts, contests.Attempt(a, team.ID, start))
		if v.seesSubmission(v.ID, a.Problem) {
			outcome := v.outcome(a.Problem, store.Outcome{Verdict: a.Verdict, Score: a.Score})
			page.Attempts = append(page.Attempts, ownAttempt{a.ID, c.Label(a.Problem), a.Created.Sub(start), outcome})
		}
	}
	slices.Reverse(page.Attempts)
	rules := table.rules
	rules.Teams = []contest.Team{{ID: team.ID}}
	cells := contest.Scoreboard(attempts, rules, contest.AsOf{At: contest.End}).Rows[0].Problems
	for i, p := range v.problemsOf(c) {
		page.Problems = append(page.Problems, problemState{p, cells[i]})
	}
	messages := clarificationsFor(v, c)
	slices.Reverse(messages)
	page.Clarifications = append(each.Filter(messages, func(m clarification) bool { return m.Unanswered }),
		each.Filter(messages, func(m clarification) bool { return !m.Unanswered })...)
	return page, err
}

func (b *Board) contestPage(r *request, c *contests.Contest) error {
	return b.showContest(r, c, message{}, nil)
}

func (b *Board) showContest(r *request, c *contests.Contest, draft message, failure error) error {
	page, err := b.overview(r.viewer, c)
	if err != nil {
		return err
	}
	page.Draft = draft
	return b.render(r, "contest", c.Title, page, failure)
}

func (b *Board) clarificationForm(r *request, c *contests.Contest) (err error) {
	sent := message{Problem: r.PostFormValue("problem"), Text: r.PostFormValue("text"), ToAll: r.PostFormValue("to") == "all"}
	if sent.ReplyTo, err = r.number("reply_to"); err == nil {
		_, err = b.clarify(r, c, sent)
	}
	if err != nil {
		return b.showContest(r, c, sent, err)
	}
	return r.redirect(c.Address() + "#clarifications")
}

func (b *Board) virtualForm(r *request, c *contests.Contest) error {
	if err := b.contests.SetVirtual(c.ID, r.viewer.ID, r.PostFormValue("action") != "leave"); err != nil {
		return err
	}
	return r.redirect(c.Address())
}

func (b *Board) scoreboardPage(r *request, c *contests.Contest) (err error) {
	page := struct {
		Table *scoreTable
		// Own is the ID of the viewer's row.
		Own                        string
		Public, Projector, Virtual bool
	}{Own: r.viewer.teamIn(c).ID, Public: r.wantsPublic(), Projector: r.URL.Query().Has("projector"), Virtual: r.URL.Query().Has("virtual")}
	if page.Virtual {
		page.Own = contests.VirtualTeam
		page.Table, err = b.virtualTable(r.viewer, c, nil)
	} else {
		page.Table, err = b.scoreTable(r.viewer, c, page.Public)
	}
	if err != nil {
		return err
	}
	return b.page(r, "scoreboard", fmt.Sprint("Scoreboard: ", c.Title), page)
}
