package board

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/gavel/gavel/cmd/internal/board/contests"
)

const (
	// pace is how often a stream looks for changes. Each keeps its own rhythm, so a thousand
	// pages are not all written to at one moment, ahead of every other request.
	pace = 400 * time.Millisecond
	// replayPace is how often the recorded field moves on for one who takes a contest alone.
	replayPace = 5 * time.Second
)

// contestStream keeps an open page of a contest up to date. Its query says what the page
// shows: overview, or the scoreboard in the version since.
type contestStream struct {
	*Board
	r *request
	// shown sums up what the page's live parts were made of, and version is its scoreboard's.
	shown, version string
	virtual        *scoreTable
	virtualFor     string
}

func (b *Board) streamContest(r *request, _ *contests.Contest) error {
	s := contestStream{Board: b, r: r, version: r.FormValue("since")}
	control := r.startEvents()
	user, beat := r.viewer.User, time.Now()
	for wait := rand.N(pace); ; wait = pace {
		c := b.contests.Lookup(r.contest.ID)
		control.SetWriteDeadline(time.Now().Add(writeTimeout))
		due := time.Since(beat) >= heartbeat
		if due {
			beat = time.Now()
			fmt.Fprint(r.w, ":\n\n")
		}
		if due || c != r.contest {
			// The stream must not outlast a session, or an admin's rights.
			if err := b.identify(r); err != nil || c == nil || r.viewer.ID != user.ID || r.viewer.Admin != user.Admin {
				return err
			}
			r.contest = c
		}
		if err := s.update(c); err != nil || control.Flush() != nil {
			return err
		}
		select {
		case <-time.After(wait):
		case <-r.Context().Done():
			return nil
		case <-b.stopping:
			return nil
		}
	}
}

func (s *contestStream) update(c *contests.Contest) error {
	if err := s.updateParts(c); err != nil || !s.r.Form.Has("since") {
		return err
	}
	table, err := s.table(c)
	if err != nil {
		return err
	}
	if update := table.since(s.version); update != nil {
		s.r.w.Write(update)
		s.version = table.Version()
	}
	return nil
}

func (s *contestStream) table(c *contests.Contest) (_ *scoreTable, err error) {
	if !s.r.Form.Has("virtual") {
		return s.scoreTable(s.r.viewer, c, s.r.wantsPublic())
	}
	if state := fmt.Sprint(c.Changes(s.r.viewer.User), time.Now().Truncate(replayPace)); state != s.virtualFor {
		s.virtual, err = s.virtualTable(s.r.viewer, c, s.virtual)
		s.virtualFor = state
	}
	return s.virtual, err
}

// updateParts sends the page's live parts, if anything in them has changed for this viewer.
func (s *contestStream) updateParts(c *contests.Contest) (err error) {
	v, overview := s.r.viewer, s.r.Form.Has("overview")
	shown := fmt.Sprint(c.Title, c.Start.UnixNano(), c.Duration, c.Freeze, c.Phase(), c.Frozen(), c.RunningFor(v.ID),
		v.teamIn(c), len(v.clarifications(c)), s.alerts(v))
	if overview {
		shown += fmt.Sprint(c.Changes(v.User), v.problemsOf(c))
	}
	if shown == s.shown {
		return nil
	}
	s.shown = shown
	f := frame{User: v, CSRF: s.r.csrfToken(), Contest: newContestBar(v, c), Alerts: s.alerts(v)}
	if overview {
		if f.Page, err = s.overview(v, c); err != nil {
			return err
		}
	}
	var html strings.Builder
	if err = s.pages["contest.html"].ExecuteTemplate(&html, "live", f); err == nil {
		sendEvent(s.r.w, "parts", html.String())
	}
	return err
}

// wantsPublic says that a scoreboard is to be as everyone sees it, whoever asks.
func (r *request) wantsPublic() bool {
	return r.URL.Query().Has("public") || r.URL.Query().Has("projector")
}
