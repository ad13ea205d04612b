package board

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/gavel/gavel/cmd/internal/board/contests"
	"github.com/gavel/gavel/cmd/internal/contest"
	"github.com/gavel/gavel/internal/each"
)

// juryPage is where an admin runs a contest.
func (b *Board) juryPage(r *request, c *contests.Contest) error {
	page := struct {
		Faults   []contests.Fault
		Problems []contestProblem
		Teams    []contest.Team
		// Pending counts the attempts that have no result yet, or JE.
		Attempts, Pending int
	}{Problems: r.viewer.problemsOf(c)}
	page.Faults = each.Filter(b.contests.Faults(), func(f contests.Fault) bool { return f.ID == c.ID })
	record := c.Record()
	page.Teams, page.Attempts, page.Pending = record.Teams, len(record.Attempts), countPending(record)
	return b.page(r, "jury", "Manage "+c.Title, page)
}

func countPending(record *contest.Record) int {
	return each.Count(record.Attempts, func(a contest.Attempt) bool { return a.Outcome == contest.Pending })
}

// juryForm does to a contest what the button that was pressed says.
func (b *Board) juryForm(r *request, c *contests.Contest) error {
	page, text := "/admin"+c.Address(), ""
	var err error
	switch action := r.PostFormValue("action"); action {
	case "extend":
		minutes, notNumber := strconv.ParseInt(strings.TrimSpace(r.PostFormValue("minutes")), 10, 64)
		if notNumber != nil {
			return refuse(http.StatusBadRequest, "the extra time must be a whole number of minutes")
		}
		text, err = "The extra time is saved, and every open page has the new end.", b.contests.Extend(c.ID, r.viewer.ID, minutes)
	case "disqualify":
		text, err = "The team is off the scoreboard.", b.disqualify(r, c, r.PostFormValue("team"), true)
	case "reinstate":
		text, err = "The team is back on the scoreboard.", b.disqualify(r, c, r.PostFormValue("team"), false)
	case "thaw":
		page, text, err = c.Address()+"/scoreboard", "The scoreboard is thawed: all results are public.", b.contests.Thaw(c.ID, r.viewer.ID)
	default:
		err = refuse(http.StatusBadRequest, "the form names no action: reload its page and try again")
	}
	if err != nil {
		return err
	}
	return b.done(r, page, "", "%s", text)
}

func (b *Board) disqualify(r *request, c *contests.Contest, name string, disqualified bool) error {
	team, err := findTeam(c, name)
	if err != nil {
		return err
	}
	return b.contests.Disqualify(c.ID, r.viewer.ID, team.ID, disqualified)
}

// thawPage has the frozen scoreboard with every step to the final one. Playing them
// publishes nothing.
func (b *Board) thawPage(r *request, c *contests.Contest) error {
	if !c.Ended() {
		return contests.ErrNotEnded
	}
	record := c.Record()
	frozen, steps := contest.Thaw(record.Attempts, record.Rules)
	table, err := b.nextTable(nil, frozen)
	if err != nil {
		return err
	}
	return b.page(r, "thaw", "Thaw: "+c.Title, struct {
		Table   *scoreTable
		Steps   []contest.Step
		Pending int
	}{table, steps, countPending(record)})
}
