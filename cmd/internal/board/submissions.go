package board

import (
	"cmp"
	"maps"
	"net/http"
	"slices"

	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/judge"
)

// submission is a submission as one user may see it at one moment.
type submission struct {
	store.Submission
	// Status is "queued", "running" or "done".
	Status string
	// Settled is the result so far, from when its verdict is known until it is done.
	Settled *judge.Result
	// Changes are those that rejudges made to it.
	Changes []change
	// judged holds the cases judged so far, by their place.
	judged map[int]judge.CaseResult
	// changed is closed when there is more to see. It may be nil.
	changed <-chan struct{}
}

// submission returns one that the viewer may see.
func (b *Board) submission(viewer Viewer, id int64) (submission, error) {
	progress, changed := b.queue.Watch(id)
	stored, err := b.store.Submission(id)
	if err != nil || !viewer.seesSubmission(stored.User, stored.Problem) && !viewer.seesTeammates(stored.Summary) {
		return submission{}, cmp.Or(ifNotFound(err, nil), errNoSubmission)
	}
	sub := submission{Submission: stored, Status: "queued", changed: changed}
	current := progress.Attempt == stored.Attempt
	switch {
	case stored.Result != nil && current && !progress.Settled:
		// The queue holds it until the standings are updated, and only then is its verdict out.
		sub.Status, sub.Result, sub.judged = "running", nil, progress.Cases
	case stored.Result != nil:
		sub.Status, sub.Result = "done", new(viewer.result(stored.Problem, *stored.Result))
		// The remaining cases of a problem that is gone will not run, and a contest may hide them all.
		if current && b.catalog.Lookup(stored.Problem) != nil && (!viewer.limited(stored.Problem) || slices.ContainsFunc(sub.Result.Cases, notRun)) {
			sub.Status, sub.Result, sub.Settled, sub.judged = "running", nil, sub.Result, progress.Cases
		}
	case current && progress.Running:
		sub.Status, sub.judged = "running", progress.Cases
	}
	sub.judged, sub.Outcome = viewer.progress(sub.Problem, sub.judged), viewer.outcome(sub.Problem, sub.Outcome)
	if sub.Settled != nil {
		judged := maps.Collect(slices.All(sub.Settled.Cases))
		maps.DeleteFunc(judged, func(_ int, c judge.CaseResult) bool { return notRun(c) })
		maps.Copy(judged, sub.judged)
		sub.judged = judged
	}
	if sub.Attempt == 1 {
		return sub, nil
	}
	changes, err := b.store.ChangesTo(id)
	sub.Changes, _ = b.changes(viewer, changes)
	return sub, err
}

func notRun(c judge.CaseResult) bool { return c.Verdict == judge.SKIP }

// verdict is empty until it is settled.
func (s submission) verdict() judge.Verdict { return valueOf(cmp.Or(s.Result, s.Settled)).Verdict }

// listing is a page of submissions.
type listing struct {
	Rows []store.Summary
	// Next is the value of "before" that gives the next page, or 0. Older is its address.
	Next     int64
	Older    string
	WithUser bool
}

// submissions returns a page of those that the filter selects and the viewer may see.
func (b *Board) submissions(r *request, filter store.Filter) (list listing, err error) {
	if filter.Before, err = r.number("before"); err != nil {
		return list, err
	}
	if list.Rows, err = b.store.Submissions(r.viewer.narrow(filter), pageSize+1); len(list.Rows) > pageSize {
		list.Rows, list.Next = list.Rows[:pageSize], list.Rows[pageSize-1].ID
		list.Older = r.withNumber("before", list.Next)
	}
	for i, row := range list.Rows {
		list.Rows[i].Outcome = r.viewer.outcome(row.Problem, row.Outcome)
	}
	return list, err
}

// readFilter reads the problem and the verdict that a list of submissions is narrowed to.
func readFilter(r *request) (store.Filter, error) {
	filter := store.Filter{Problem: r.FormValue("problem"), Verdict: judge.Verdict(r.FormValue("verdict"))}
	return filter, checkVerdict(filter.Verdict)
}

func checkVerdict(verdict judge.Verdict) error {
	if verdict != "" && !slices.Contains(verdicts, verdict) {
		return refuse(http.StatusBadRequest, "%.40q is no verdict: they are written like AC, WA and JE", verdict)
	}
	return nil
}
