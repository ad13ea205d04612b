package board

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"

	"github.com/gavel/gavel/cmd/internal/board/catalog"
	"github.com/gavel/gavel/cmd/internal/board/queue"
	"github.com/gavel/gavel/cmd/internal/board/standings"
	"github.com/gavel/gavel/cmd/internal/redact"
	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/judge"
)

const pageSize = 50

// What a user may not know of is refused in the same words as what does not exist.
var (
	errNoProblem    = refuse(http.StatusNotFound, "there is no such problem")
	errNoSubmission = refuse(http.StatusNotFound, "you have no such submission")
)

var errUnderRepair = refuse(http.StatusServiceUnavailable, "this problem is being repaired: try again later")

// problem returns a problem that is released and not broken.
func (b *Board) problem(slug string) (*catalog.Entry, error) {
	entry := b.catalog.Lookup(slug)
	if entry == nil || !entry.Released() {
		return nil, errNoProblem
	}
	if entry.Broken != nil {
		return nil, errUnderRepair
	}
	return entry, nil
}

// openProblems returns those that are released and not broken, newest first.
func (b *Board) openProblems() []*catalog.Entry {
	return slices.DeleteFunc(b.catalog.Released(), func(e *catalog.Entry) bool { return e.Broken != nil })
}

// problemWithSamples is problem, for the one that the address names.
func (b *Board) problemWithSamples(r *request) (*catalog.Entry, []judge.Sample, error) {
	entry, err := b.problem(r.PathValue("slug"))
	if err != nil {
		return nil, nil, err
	}
	samples, err := entry.Samples(r.Context())
	if err != nil && r.Context().Err() == nil {
		b.log.Error("cannot make the samples", "problem", entry.Slug, "error", err)
		err = errUnderRepair
	}
	return entry, samples, err
}

// shares returns the parts that count towards XP.
func (b *Board) shares() []standings.Share {
	var shares []standings.Share
	for _, entry := range b.catalog.Released() {
		shares = append(shares, standings.Shares(entry.Problem.Problem)...)
	}
	return shares
}

// submission is a submission as one user may see it at one moment.
type submission struct {
	store.Submission
	// Status is "queued", "running" or "done".
	Status string
	// judged holds the cases judged so far, by their place.
	judged map[int]judge.CaseResult
	// changed is closed when there is more to see. It may be nil.
	changed <-chan struct{}
}

// submission returns the one whose ID is given, to its owner or an admin.
func (b *Board) submission(r *request, idText string) (submission, error) {
	id, err := strconv.ParseInt(idText, 10, 64)
	if err != nil {
		return submission{}, errNoSubmission
	}
	progress, changed := b.queue.Watch(id)
	stored, err := b.store.Submission(id)
	if err != nil || !b.maySee(r.user, stored.Summary) {
		return submission{}, cmp.Or(ifNotFound(err, nil), errNoSubmission)
	}
	return asSeenBy(r.user, stored, progress, changed), nil
}

func (b *Board) maySee(user store.User, sub store.Summary) bool {
	entry := b.catalog.Lookup(sub.Problem)
	return user.Admin || user.ID == sub.User && entry != nil && entry.Released()
}

func asSeenBy(user store.User, stored store.Submission, progress queue.Progress, changed <-chan struct{}) submission {
	sub := submission{Submission: stored, Status: "queued", changed: changed}
	current := progress.Attempt == stored.Attempt
	switch {
	case stored.Result != nil && current:
		// The queue holds it until the standings are updated, and only then is it done.
		sub.Status, sub.Result, sub.judged = "running", nil, progress.Cases
	case stored.Result != nil:
		sub.Status, sub.Result = "done", new(resultFor(user, *stored.Result))
	case current && progress.Running:
		sub.Status, sub.judged = "running", progress.Cases
	}
	if !user.Admin {
		for i, c := range sub.judged {
			sub.judged[i] = redact.Case(c)
		}
	}
	return sub
}

func resultFor(user store.User, result judge.Result) judge.Result {
	if user.Admin {
		return result
	}
	return redact.Result(result)
}

type listing struct {
	Rows []store.Summary
	// Next is the value of "before" that gives the next page, or 0. Older is its address.
	Next     int64
	Older    string
	WithUser bool
}

// submissions returns a page of those that the filter selects and the user may see.
func (b *Board) submissions(r *request, filter store.Filter) (list listing, err error) {
	if filter.Before, err = r.number("before"); err != nil {
		return list, err
	}
	if !r.user.Admin {
		filter.User, filter.Among = r.user.ID, []string{}
		for _, entry := range b.catalog.Released() {
			filter.Among = append(filter.Among, entry.Slug)
		}
	}
	if list.Rows, err = b.store.Submissions(filter, pageSize+1); len(list.Rows) > pageSize {
		list.Rows, list.Next = list.Rows[:pageSize], list.Rows[pageSize-1].ID
		query := r.URL.Query()
		query.Set("before", strconv.FormatInt(list.Next, 10))
		list.Older = "?" + query.Encode()
	}
	return list, err
}

// filter reads the query parameters that narrow a list of submissions. Only an
// admin's choice of user counts.
func (b *Board) filter(r *request) (store.Filter, error) {
	filter := store.Filter{Problem: r.FormValue("problem"), Verdict: judge.Verdict(r.FormValue("verdict"))}
	if name := r.FormValue("user"); name != "" && r.user.Admin {
		user, err := b.store.UserByName(name)
		if ifNotFound(err, nil) != nil {
			return filter, err
		}
		filter.User = cmp.Or(user.ID, -1) // an unknown name selects nothing
	}
	return filter, checkVerdict(filter.Verdict)
}
