package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"time"

	"github.com/gavel/gavel/judge"
)

// Draft is a submission as it is sent.
type Draft struct {
	User                            int64
	Problem, Language, Part, Source string
	// RequestKey, where set, makes it safe to send the draft again.
	RequestKey string
}

// Summary is what a list shows of a submission.
type Summary struct {
	ID                      int64
	User                    int64
	UserName                string
	Problem, Language, Part string
	Created                 time.Time
	// Attempt counts from 1, and goes up with each rejudge.
	Attempt int
	// Verdict is empty until the attempt has been judged.
	Verdict  judge.Verdict
	Score    *float64
	MaxScore float64
}

func (s *Summary) columns() []any {
	return []any{&s.ID, &s.User, &s.UserName, &s.Problem, &s.Language, &s.Part,
		(*millis)(&s.Created), &s.Attempt, &s.Verdict, &s.Score, &s.MaxScore}
}

// Submission is all that is stored of one.
type Submission struct {
	Summary
	Source string
	// Result is nil until the attempt has been judged. Nothing in it is hidden.
	Result *judge.Result
}

func (s *Submission) columns() []any {
	return append(s.Summary.columns(), &s.Source, fromJSON{&s.Result})
}

// Submit stores a draft and returns the work of judging it. For a draft that the
// user has sent before under the same RequestKey it stores nothing, and returns
// the earlier submission's ID with an Attempt of 0.
func (s *Store) Submit(d Draft) (work Work, err error) {
	err = s.write(func(t querier) error {
		if d.RequestKey != "" {
			var same bool
			err := scan(t, "submission-by-request", []any{d.User, d.RequestKey, d.Problem, d.Language, d.Part, d.Source}, &work.ID, &same)
			if err == nil && !same {
				return Refusal("that Idempotency-Key came with another submission before")
			}
			if !errors.Is(err, ErrNotFound) {
				return err
			}
		}
		if work, err = one[Work](t, "add-submission", d.User, d.Problem, d.Language, d.Part, now(), d.RequestKey); err != nil {
			return err
		}
		return t.exec("add-source", work.ID, d.Source)
	})
	return work, err
}

func (s *Store) Submission(id int64) (Submission, error) {
	return one[Submission](s.read, "submission", id)
}

// Filter selects submissions. A zero field selects all.
type Filter struct {
	User    int64
	Problem string
	Verdict judge.Verdict
	// Among, unless nil, lists the only problems to show.
	Among []string
	// Before is an ID above those wanted: the last of the previous page.
	Before int64
}

// Submissions returns up to limit submissions, newest first.
func (s *Store) Submissions(f Filter, limit int) ([]Summary, error) {
	query := "list"
	switch {
	case f.User != 0:
		query = "list-by-user"
	case f.Verdict != "":
		query = "list-by-verdict"
	case f.Problem != "":
		query = "list-by-problem"
	}
	among, _ := json.Marshal(f.Among) // strings always encode
	return all[Summary](s.read, query, f.User, f.Problem, f.Verdict, cmp.Or(f.Before, math.MaxInt64), string(among), limit)
}
