package store

import (
	"encoding/json"
	"errors"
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

// Incomplete returns the submissions to a problem, or with "" to any, that have a verdict
// and cases still to run, oldest first.
func (s *Store) Incomplete(problem string) ([]Summary, error) {
	return all[Summary](s.read, "incomplete", problem)
}

// Complete replaces a result that has a Checkpoint by one with the same verdicts and more
// cases. It changes nothing, and returns false, where the attempt has no such result.
func (s *Store) Complete(work Work, result judge.Result) (completed bool, err error) {
	encoded, subscores, err := encodeResult(result)
	if err != nil {
		return false, err
	}
	return s.writeIfFound(func(t querier) error {
		if err := scan(t, "remove-checkpoint", []any{work.ID, work.Attempt}, new(int64)); err != nil {
			return err
		}
		return errors.Join(t.exec("set-result", work.ID, encoded), t.exec("set-score", work.ID, result.Score, result.MaxScore),
			t.exec("set-judgement-score", work.ID, result.Score, subscores))
	})
}

// Record stores the result of an attempt. It changes nothing, and returns false,
// where that attempt has a result already or a later one has begun.
func (s *Store) Record(work Work, result judge.Result) (recorded bool, err error) {
	return s.writeIfFound(func(t querier) error { return record(t, work, result) })
}

func (s *Store) writeIfFound(change func(querier) error) (found bool, err error) {
	err = s.write(change)
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

func encodeResult(result judge.Result) (whole, subscores string, err error) {
	if result.Verdict == "" {
		return "", "", errors.New("a result has no verdict")
	}
	encoded, err := json.Marshal(result)
	part, _ := json.Marshal(Subscores(result)) // it has just encoded as a part of the result
	return string(encoded), string(part), err
}

func record(t querier, work Work, result judge.Result) error {
	encoded, subscores, err := encodeResult(result)
	if err != nil {
		return err
	}
	var trial bool
	var rejudge int64
	err = scan(t, "set-verdict", []any{work.ID, work.Attempt, result.Verdict, result.Score, result.MaxScore}, &work.Problem, &trial, &rejudge)
	if err != nil {
		return err
	}
	replace := func() error {
		err := errors.Join(t.exec("set-result", work.ID, encoded),
			t.exec("set-judgement", work.ID, work.Attempt, now(), result.Verdict, result.Score, subscores))
		if err == nil && result.Checkpoint != nil {
			err = t.exec("add-checkpoint", work.ID, result.Checkpoint)
		}
		// A rejudge that fails takes no XP away.
		if err != nil || trial || Failed(result.Verdict) {
			return err
		}
		err = t.exec("clear-passes", work.ID)
		for _, part := range passedParts(result) {
			err = errors.Join(err, t.exec("add-pass", work.User, work.Problem, part, work.ID))
		}
		return err
	}
	if rejudge == 0 {
		return replace()
	}
	return recordChange(t, work, rejudge, replace)
}

// Failed reports whether a verdict is a fault of the judge, and says nothing of the program.
func Failed(verdict judge.Verdict) bool { return verdict == judge.JE || verdict == judge.SKIP }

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
	Admin         bool
	Problem, Part string
	Submission    int64
	// At is when it was sent, however long judging took.
	At time.Time
}

func (s *Solve) columns() []any {
	return []any{&s.User, &s.UserName, &s.Admin, &s.Problem, &s.Part, &s.Submission, (*millis)(&s.At)}
}

func (s *Store) Solves() ([]Solve, error) { return all[Solve](s.read, "solves") }

func (s *Store) SolvesOf(user int64, problem string) ([]Solve, error) {
	return all[Solve](s.read, "solves-of", user, problem)
}
