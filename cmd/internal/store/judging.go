package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge"
)

// Work is one attempt at judging a submission.
type Work struct {
	ID, User          int64
	Problem, Language string
	Attempt           int
}

func (w *Work) columns() []any { return []any{&w.ID, &w.User, &w.Problem, &w.Language, &w.Attempt} }

// Unfinished returns the work that has no result, oldest first.
func (s *Store) Unfinished() ([]Work, error) { return all[Work](s.read, "unfinished") }

// Selection names submissions to rejudge: those that match every field that is set.
type Selection struct {
	ID      int64
	Problem string
	Verdict judge.Verdict
}

// Rejudge starts a new attempt for each selected submission, and returns them
// oldest first. What a submission has solved stands until its new result comes.
func (s *Store) Rejudge(selection Selection) (work []Work, err error) {
	err = s.write(func(t querier) error {
		work, err = all[Work](t, "rejudge", selection.ID, selection.Problem, selection.Verdict)
		return err
	})
	slices.SortFunc(work, func(a, b Work) int { return cmp.Compare(a.ID, b.ID) })
	return work, err
}

// Record stores the result of an attempt. It changes nothing, and returns false,
// where that attempt has a result already or a later one has begun.
func (s *Store) Record(work Work, result judge.Result) (recorded bool, err error) {
	if result.Verdict == "" {
		return false, errors.New("a result has no verdict")
	}
	encoded, err := json.Marshal(result)
	if err != nil {
		return false, err
	}
	err = s.write(func(t querier) error {
		var user int64
		var problem string
		err := scan(t, "set-verdict", []any{work.ID, work.Attempt, result.Verdict, result.Score, result.MaxScore}, &user, &problem)
		if err != nil {
			return err
		}
		if err := t.exec("set-result", work.ID, string(encoded)); err != nil {
			return err
		}
		if result.Verdict == judge.JE || result.Verdict == judge.SKIP {
			return nil // a rejudge that fails takes no XP away
		}
		err = t.exec("clear-passes", work.ID)
		for _, part := range passedParts(result) {
			err = errors.Join(err, t.exec("add-pass", user, problem, part, work.ID))
		}
		return err
	})
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

func passedParts(result judge.Result) []string {
	if len(result.Parts) == 0 && result.Verdict == judge.AC {
		return []string{""}
	}
	passed := each.Filter(result.Parts, func(part judge.Subscore) bool { return part.Verdict == judge.AC })
	return each.Map(passed, func(part judge.Subscore) string { return part.Name })
}

// Solve is a user's first submission to get a part right. Part is empty for a
// problem without parts.
type Solve struct {
	User          int64
	UserName      string
	Problem, Part string
	Submission    int64
	// At is when it was sent, however long judging took.
	At time.Time
}

func (s *Solve) columns() []any {
	return []any{&s.User, &s.UserName, &s.Problem, &s.Part, &s.Submission, (*millis)(&s.At)}
}

func (s *Store) Solves() ([]Solve, error) { return all[Solve](s.read, "solves") }

func (s *Store) SolvesOf(user int64, problem string) ([]Solve, error) {
	return all[Solve](s.read, "solves-of", user, problem)
}
