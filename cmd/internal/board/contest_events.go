package board

import (
	"fmt"
	"strings"
	"time"

	"github.com/gavel/gavel/cmd/internal/board/contests"
)

const (
	// pace is the least time between two updates to a page. It is longer than maxLag, so a
	// second look after a change finds a scoreboard that has it.
	pace = maxLag + 50*time.Millisecond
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
	user, beat, lagging := r.viewer.User, time.Now(), true
	for {
		changed := b.contests.Changed()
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
		wait := s.untilNextMoment(c)
		if lagging {
			wait = 0
		}
		if !b.pause(r, pace, nil) || !b.pause(r, wait-pace, changed) {
			return nil
		}
		select {
		case <-changed:
			lagging = true
		default:
			lagging = false
		}
	}
}

// pause waits for the time or for a change, and reports whether the stream should go on.
func (b *Board) pause(r *request, d time.Duration, changed <-chan struct{}) bool {
	select {
	case <-changed:
	case <-time.After(d):
	case <-r.Context().Done():
		return false
	case <-b.stopping:
		return false
	}
	return true
}

// untilNextMoment returns how long the clock alone changes nothing.
func (s *contestStream) untilNextMoment(c *contests.Contest) time.Duration {
	wait := heartbeat
	if s.virtual != nil {
		wait = replayPace
	}
	for _, moment := range []time.Time{c.Start, c.FreezeStart(), c.End(), c.VirtualStart(s.r.viewer.ID).Add(c.Duration)} {
		if until := time.Until(moment); until > 0 {
			wait = min(wait, until)
		}
	}
	return wait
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
		fmt.Fprintf(s.r.w, "event: scoreboard\ndata: %s\n\n", update)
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
