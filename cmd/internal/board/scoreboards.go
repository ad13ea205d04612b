package board

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/gavel/gavel/cmd/internal/board/contests"
	"github.com/gavel/gavel/cmd/internal/contest"
)

// A scoreboard is computed once for all its readers. Its cost grows with the attempts,
// and so does the time for which it may lag behind them.
const (
	lagPerAttempt = 10 * time.Microsecond
	maxLag        = 200 * time.Millisecond
)

// scoreboard keeps the standings that one audience sees.
type scoreboard struct {
	computing sync.Mutex
	latest    atomic.Pointer[computed]
}

type scoreboardKey struct {
	contest string
	public  bool
}

// computed is a table with what it was made of, and when that was last looked at.
type computed struct {
	table   *scoreTable
	of      scoreSource
	record  *contest.Record
	checked time.Time
}

// scoreSource is what a scoreboard never lags behind.
type scoreSource struct {
	contest         *contests.Contest
	started, frozen bool
}

func (c *computed) serves(of scoreSource) bool {
	return c != nil && c.of == of && time.Since(c.checked) < min(lagPerAttempt*time.Duration(len(c.record.Attempts)), maxLag)
}

// scoreTable returns the standings that the viewer may see, or the public ones.
func (b *Board) scoreTable(v Viewer, c *contests.Contest, public bool) (*scoreTable, error) {
	public = public || !v.seesThroughFreeze()
	shared, _ := b.scoreboards.LoadOrStore(scoreboardKey{c.ID, public}, new(scoreboard))
	s, of := shared.(*scoreboard), scoreSource{c, c.Started(), public && c.Frozen()}
	if last := s.latest.Load(); last.serves(of) {
		return last.table, nil
	}
	s.computing.Lock()
	defer s.computing.Unlock()
	last := valueOf(s.latest.Load())
	if last.serves(of) {
		return last.table, nil
	}
	// Other readers go on with the last table meanwhile.
	last.checked = time.Now()
	s.latest.Store(&last)
	record := c.Record()
	if last.of == of && last.record == record {
		return last.table, nil
	}
	rules := record.Rules
	if public && !of.started {
		rules.Problems = nil
	}
	standings := contest.Scoreboard(record.Attempts, rules, contest.AsOf{At: contest.End, Frozen: public && record.Thawed.IsZero()})
	standings.Frozen = of.frozen
	table, err := b.nextTable(last.table, standings)
	if err == nil {
		table.rules = record.Rules
		s.latest.Store(&computed{table, of, record, last.checked})
	}
	return table, err
}

// virtualTable returns the standings of a viewer who takes the contest alone.
func (b *Board) virtualTable(v Viewer, c *contests.Contest, last *scoreTable) (*scoreTable, error) {
	standings, err := b.contests.Virtual(c, v.User)
	if err != nil {
		return nil, err
	}
	return b.nextTable(last, standings)
}
