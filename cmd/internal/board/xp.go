package board

import (
	"context"
	"time"

	"github.com/gavel/gavel/cmd/internal/board/standings"
	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/judge"
)

// storePoll is how soon the board sees what gavel user has done.
const storePoll = 250 * time.Millisecond

// shares returns the parts that count towards XP.
func (b *Board) shares() (shares []standings.Share) {
	for _, entry := range b.catalog.Released() {
		if b.newViewer().seesSolves(entry.Slug) {
			shares = append(shares, entry.Shares()...)
		}
	}
	return shares
}

// ranking returns a part's solves, earliest first.
func (b *Board) ranking(v Viewer, part standings.Part) []store.Solve {
	if !v.seesSolves(part.Problem) {
		return nil
	}
	return b.standings.Ranking(part)
}

// recorded brings standings, metrics and the log up to date with a new result.
func (b *Board) recorded(sub store.Summary, result judge.Result, took time.Duration) {
	if store.Failed(result.Verdict) || b.newViewer().seesSolves(sub.Problem) {
		b.metrics.results.WithLabelValues(string(result.Verdict)).Inc()
		b.metrics.judging.Observe(took.Seconds())
	} else {
		b.metrics.results.WithLabelValues("withheld").Inc()
	}
	log := b.log.With("submission", sub.ID, "attempt", sub.Attempt, "user", sub.UserName, "problem", sub.Problem, "verdict", result.Verdict)
	if store.Failed(result.Verdict) {
		log.Error("could not judge", "error", result.Message)
	} else {
		log.Info("judged", "took", took.Round(time.Millisecond))
	}
	b.noteResult(sub)
}

// noteResult brings scoreboards, XP and ranks up to date with a submission's stored result.
func (b *Board) noteResult(sub store.Summary) {
	b.noteAttempt(sub.ID)
	b.updating.Lock()
	defer b.updating.Unlock()
	solves, err := b.store.SolvesOf(sub.User, sub.Problem)
	if err != nil {
		b.log.Error("cannot update the standings", "submission", sub.ID, "error", err)
		return
	}
	b.standings.Set(sub.User, sub.Problem, solves)
}

// catchUp reads the standings, the teams and the problems' settings again, if the store has a new revision.
func (b *Board) catchUp() error {
	if err := b.contests.CatchUp(); err != nil {
		return err
	}
	b.updating.Lock()
	defer b.updating.Unlock()
	revision, err := b.store.Revision()
	if err != nil || revision == b.revision {
		return err
	}
	solves, err := b.store.Solves()
	if err != nil {
		return err
	}
	settings, err := b.store.Settings()
	if err != nil {
		return err
	}
	b.standings.Reset(solves)
	b.catalog.SetSettings(settings)
	b.revision = revision
	return nil
}

func (b *Board) followStore(ctx context.Context) {
	for failing := false; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(storePoll):
		}
		err := b.catchUp()
		if err != nil && !failing {
			b.log.Error("cannot update the standings", "error", err)
		}
		failing = err != nil
	}
}
