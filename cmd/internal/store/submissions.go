package store

import (
	"cmp"
	"errors"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/gavel/gavel/judge"
)

// Draft is a submission as it is sent.
type Draft struct {
	User                            int64
	Problem, Language, Part, Source string
	// RequestKey, where set, makes it safe to send the draft again.
	RequestKey string
	// Debounce takes a draft that equals the user's last submission for a double click,
	// if that one is very recent or is still waiting for its result.
	Debounce bool
	// Trial is set for a problem that is not open yet. A trial solves nothing.
	Trial bool
	// Received is when it came, however long it then waits for the disk. The default is now.
	Received time.Time
}

const debounceTime = 10 * time.Second

// Outcome is a result in brief.
type Outcome struct {
	// Verdict is empty until the attempt has been judged.
	Verdict judge.Verdict `json:"verdict,omitempty"`
	// Score is nil for a fault of the judge, and while it waits for the remaining cases.
	Score *float64 `json:"score"`
	// Parts names those that it solved, for a puzzle in parts.
	Parts []string `json:"solved_parts,omitempty"`
}

func (o *Outcome) columns() []any { return []any{&o.Verdict, &o.Score, fromJSON{&o.Parts}} }

// OutcomeOf returns a result in brief.
func OutcomeOf(r judge.Result) Outcome {
	parts := slices.DeleteFunc(passedParts(r), func(part string) bool { return part == "" })
	return Outcome{r.Verdict, r.Score, slices.Sorted(slices.Values(parts))}
}

// Stands reports whether a later outcome says the same, but for a score that was still open.
func (o Outcome) Stands(later Outcome) bool {
	o.Score = cmp.Or(o.Score, later.Score)
	return reflect.DeepEqual(o, later)
}

// Partial reports whether it solved some parts and failed others.
func (o Outcome) Partial() bool {
	return len(o.Parts) > 0 && o.Verdict != "" && o.Verdict != judge.AC && !Failed(o.Verdict)
}

// Summary is what a list shows of a submission.
type Summary struct {
	ID                      int64
	User                    int64
	UserName                string
	Problem, Language, Part string
	Created                 time.Time
	// Attempt counts from 1, and goes up with each rejudge.
	Attempt  int
	Trial    bool
	MaxScore float64
	Outcome
}

func (s *Summary) columns() []any {
	return append([]any{&s.ID, &s.User, &s.UserName, &s.Problem, &s.Language, &s.Part,
		(*millis)(&s.Created), &s.Attempt, &s.Trial, &s.MaxScore}, s.Outcome.columns()...)
}

// Submission is all that is stored of one.
type Submission struct {
	Summary
	Source string
	// Result is nil until the attempt has been judged. Nothing in it is hidden.
	Result *judge.Result
	// Checkpoint is set while the result has cases still to run.
	Checkpoint []byte
}

func (s *Submission) columns() []any {
	return append(s.Summary.columns(), &s.Source, fromJSON{&s.Result}, &s.Checkpoint)
}

// Submit stores a draft and returns the work of judging it. For a draft that the
// user has sent before, by its RequestKey or Debounce, it stores nothing, and returns
// the earlier submission's ID with an Attempt of 0.
func (s *Store) Submit(d Draft) (work Work, err error) {
	received := cmp.Or(d.Received, time.Now()).UnixMilli()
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
		if d.Debounce {
			err := scan(t, "repeated-submission", []any{d.User, now() - debounceTime.Milliseconds(), d.Problem, d.Language, d.Part, d.Source}, &work.ID)
			if !errors.Is(err, ErrNotFound) {
				return err
			}
		}
		if work, err = one[Work](t, "add-submission", d.User, d.Problem, d.Language, d.Part, received, d.RequestKey, d.Trial); err != nil {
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
	// Name is a part of the user's name.
	Name string
	// Except lists problems to leave out.
	Except []string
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
	return all[Summary](s.read, query, f.User, f.Problem, f.Verdict, cmp.Or(f.Before, math.MaxInt64), toJSON(f.Except), limit, NameKey(f.Name))
}
