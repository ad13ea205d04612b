package store

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge"
)

// Selection names submissions to rejudge: those that match every field that is set.
type Selection struct {
	ID      int64         `json:"submission,omitempty"`
	Problem string        `json:"problem,omitempty"`
	Verdict judge.Verdict `json:"verdict,omitempty"`
}

// SelectedProblems returns the problems that the selected submissions are for.
func (s *Store) SelectedProblems(selection Selection) (slugs []string, err error) {
	err = scan(s.read, "selected-problems", []any{selection.ID, selection.Problem, selection.Verdict}, fromJSON{&slugs})
	return slugs, err
}

type rejudgeData struct {
	Selection
	Count int `json:"count"`
}

// StartRejudge starts a new attempt for each selected submission to one of the problems,
// and returns the rejudge's ID and the attempts, oldest first. With no attempts the ID
// is 0. What a submission has solved stands until its new result comes.
func (s *Store) StartRejudge(admin int64, selection Selection, problems []string) (id int64, work []Work, err error) {
	err = s.write(func(t querier) error {
		work, err = all[Work](t, "start-attempts", selection.ID, selection.Problem, selection.Verdict, toJSON(problems))
		if err == nil {
			id, err = addRejudge(t, admin, selection, work)
		}
		return err
	})
	slices.SortFunc(work, func(a, b Work) int { return cmp.Compare(a.ID, b.ID) })
	return id, work, err
}

func addRejudge(t querier, admin int64, selection Selection, work []Work) (id int64, err error) {
	if len(work) == 0 {
		return 0, nil
	}
	if id, err = appendEvent(t, event{kind: "rejudge", user: admin, data: rejudgeData{selection, len(work)}}); err != nil {
		return 0, err
	}
	return id, t.exec("set-rejudge", id, toJSON(each.Map(work, func(w Work) int64 { return w.ID })))
}

// Selected returns the selected submissions to the problems that have a result, oldest first.
func (s *Store) Selected(selection Selection, problems []string) ([]Summary, error) {
	return all[Summary](s.read, "selected", selection.ID, selection.Problem, selection.Verdict, toJSON(problems))
}

// Rejudged is a submission as it was, with a new result that has not been recorded.
type Rejudged struct {
	Summary
	Result judge.Result
}

// After returns the new result in brief.
func (r Rejudged) After() Outcome { return OutcomeOf(r.Result) }

// Differs reports whether recording the new result would be a change.
func (r Rejudged) Differs() bool { return !r.Stands(r.After()) }

// ApplyRejudge records the results as one rejudge, all or none, and returns its ID. It
// leaves out a submission that has been rejudged since.
func (s *Store) ApplyRejudge(admin int64, selection Selection, results []Rejudged) (id int64, err error) {
	err = s.write(func(t querier) error {
		var work []Work
		byID := map[int64]judge.Result{}
		for _, r := range results {
			next, err := all[Work](t, "next-attempt", r.ID, r.Attempt)
			if err != nil {
				return err
			}
			work, byID[r.ID] = append(work, next...), r.Result
		}
		id, err = addRejudge(t, admin, selection, work)
		for i := 0; i < len(work) && err == nil; i++ {
			err = record(t, work[i], byID[work[i].ID])
		}
		return err
	})
	return id, err
}

// Rejudge is how far one has come.
type Rejudge struct {
	ID    int64     `json:"id"`
	At    time.Time `json:"started"`
	Admin string    `json:"admin"`
	rejudgeData
	// Pending does not count submissions that a later rejudge has taken over.
	Pending int `json:"pending"`
	Changed int `json:"changed"`
}

func (r *Rejudge) columns() []any {
	return []any{&r.ID, (*millis)(&r.At), &r.Admin, fromJSON{&r.rejudgeData}, &r.Pending, &r.Changed}
}

// Rejudge returns one by its ID.
func (s *Store) Rejudge(id int64) (Rejudge, error) { return one[Rejudge](s.read, "rejudge", id) }

// Rejudges returns every rejudge, newest first.
func (s *Store) Rejudges() ([]Rejudge, error) { return all[Rejudge](s.read, "rejudges") }

// Change is a result that a rejudge changed.
type Change struct {
	ID                        int64
	At                        time.Time
	Rejudge, Submission, User int64
	UserName, Problem         string
	changeData
}

type changeData struct {
	Before Outcome `json:"before"`
	After  Outcome `json:"after"`
	// Won and Lost name the parts that the user, counting all their submissions, has
	// solved only after the change and only before it.
	Won  []string `json:"won,omitempty"`
	Lost []string `json:"lost,omitempty"`
}

func (c *Change) columns() []any {
	return []any{&c.ID, (*millis)(&c.At), &c.Rejudge, &c.Submission, &c.User, &c.UserName, &c.Problem, fromJSON{&c.changeData}}
}

// ChangesBy returns what a rejudge has changed, by user.
func (s *Store) ChangesBy(rejudge int64) ([]Change, error) {
	return all[Change](s.read, "changes-by-rejudge", rejudge)
}

// ChangesTo returns the changes to a submission, oldest first.
func (s *Store) ChangesTo(submission int64) ([]Change, error) {
	return all[Change](s.read, "changes-to-submission", submission)
}

// UnreadChanges returns those that the user has not dismissed, oldest first.
func (s *Store) UnreadChanges(user User) ([]Change, error) {
	if user.unread == 0 {
		return nil, nil
	}
	return all[Change](s.read, "changes-for-user", user.ID, user.unread)
}

// DismissChanges marks a user's changes as read, up to the one with the ID last.
func (s *Store) DismissChanges(user, last int64) error { return s.exec("dismiss-changes", user, last) }

// snapshot is a submission's latest outcome, with the parts that its sender has solved.
type snapshot struct {
	Outcome
	solved []string
}

func (s *snapshot) columns() []any { return append(s.Outcome.columns(), fromJSON{&s.solved}) }

// recordChange calls replace, which replaces a submission's result, and appends an event
// if the new one differs.
func recordChange(t querier, work Work, rejudge int64, replace func() error) error {
	before, err := one[snapshot](t, "snapshot", work.ID)
	if errors.Is(err, ErrNotFound) {
		return replace() // the rejudge came before its first result
	} else if err != nil {
		return err
	}
	if err := replace(); err != nil {
		return err
	}
	after, err := one[snapshot](t, "snapshot", work.ID)
	if err != nil || before.Stands(after.Outcome) {
		return err
	}
	data := changeData{before.Outcome, after.Outcome, without(after.solved, before.solved), without(before.solved, after.solved)}
	id, err := appendEvent(t, event{kind: "change", user: work.User, submission: work.ID, cause: rejudge, data: data})
	if err != nil {
		return err
	}
	return t.exec("set-unread", work.User, id)
}

func without(parts, others []string) []string {
	return slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return slices.Contains(others, part) })
}
