package board

import (
	"slices"
	"time"

	"github.com/gavel/gavel/cmd/internal/board/contests"
	"github.com/gavel/gavel/cmd/internal/contest"
	"github.com/gavel/gavel/internal/each"
)

// contestRecord returns all that has happened in a contest, with nothing hidden, or nil.
// The channel is closed when there may be more.
func (b *Board) contestRecord(id string) (*contest.Record, <-chan struct{}) {
	changed := b.contests.Changed()
	if c := b.contests.Lookup(id); c != nil {
		return c.Record(), changed
	}
	return nil, changed
}

func (b *Board) contestIDs() []string {
	return each.Map(b.contests.All(), func(c *contests.Contest) string { return c.ID })
}

// noteAttempt brings scoreboards up to date with a submission. After a failure, followStore does.
func (b *Board) noteAttempt(id int64) {
	if err := b.contests.Update(id); err != nil {
		b.log.Error("cannot update the scoreboards", "submission", id, "error", err)
	}
}

// ranksByScore reports whether a problem is in a contest that is scored by points.
func (b *Board) ranksByScore(slug string) bool {
	return slices.ContainsFunc(b.contests.With(slug), func(c *contests.Contest) bool { return c.Scoring == contest.Points })
}

// inContest wraps the handler of a route whose address names a contest.
func inContest(handle func(*request, *contests.Contest) error) func(*request) error {
	return func(r *request) (err error) {
		if r.contest, err = r.viewer.contest(r.PathValue("id")); err != nil {
			return err
		}
		return handle(r, r.contest)
	}
}

const maxNews = 3

// contestBar heads each page of a contest, and those of its problems while it runs.
type contestBar struct {
	*contests.Contest
	// Team has no ID for one who takes no part.
	Team contests.Team
	// Virtual is when the viewer began it alone, if they did.
	Virtual time.Time
	// Now is the board's time, and Until what the clock counts down to, if anything.
	Now, Until time.Time
	// News holds the jury's latest messages for the viewer, unless the contest is over.
	News []clarification
}

// Alone reports whether the viewer is taking the contest alone at present.
func (bar contestBar) Alone() bool { return bar.Ended() && !bar.Until.IsZero() }

// Left is the time on the clock.
func (bar contestBar) Left() time.Duration { return bar.Until.Sub(bar.Now) }

func newContestBar(v Viewer, c *contests.Contest) *contestBar {
	if c == nil {
		return nil
	}
	bar := &contestBar{Contest: c, Team: v.teamIn(c), Virtual: c.VirtualStart(v.ID), Now: time.Now()}
	for _, until := range []time.Time{bar.Virtual.Add(c.Duration), c.End(), c.Start} {
		if until.After(bar.Now) {
			bar.Until = until
		}
	}
	for _, m := range slices.Backward(v.clarifications(c)) {
		if m.From == "" && len(bar.News) < maxNews && !v.Admin && !c.Final() {
			bar.News = append(bar.News, showClarification(c, m, nil))
		}
	}
	return bar
}

// alert is what an admin must attend to in a contest.
type alert struct {
	Address, Title string
	// Failed counts submissions that the judge failed on, and Unanswered questions.
	Failed, Unanswered int
}

func (b *Board) alerts(v Viewer) (alerts []alert) {
	if !v.Admin {
		return nil
	}
	for _, c := range b.contests.All() {
		a := alert{Address: c.Address(), Title: c.Title, Failed: c.Failed()}
		if !c.Final() {
			a.Unanswered = len(unanswered(c))
		}
		if a.Failed+a.Unanswered > 0 {
			alerts = append(alerts, a)
		}
	}
	return alerts
}
