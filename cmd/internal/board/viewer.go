package board

import (
	"net/http"
	"slices"

	"github.com/gavel/gavel/cmd/internal/board/catalog"
	"github.com/gavel/gavel/cmd/internal/board/contests"
	"github.com/gavel/gavel/cmd/internal/redact"
	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/problem"
)

// What a viewer may not know of is refused in the same words as what does not exist.
var (
	errNoProblem    = refuse(http.StatusNotFound, "there is no such problem")
	errNoSubmission = refuse(http.StatusNotFound, "you have no such submission")
)

var errUnderRepair = refuse(http.StatusServiceUnavailable, "this problem is being repaired: try again later")

// Viewer decides what one person may see, on pages, in the API and in events alike.
type Viewer struct {
	// User has an ID of 0 for a visitor who is not signed in.
	store.User
	catalog  *catalog.Catalog
	contests *contests.Set
	private  bool
}

// newViewer returns a visitor who is not signed in.
func (b *Board) newViewer() Viewer {
	return Viewer{catalog: b.catalog, contests: b.contests, private: b.options.Private}
}

// mayUse refuses a route that is not for the viewer.
func (v Viewer) mayUse(routeFor audience) error {
	switch {
	case v.ID == 0 && (routeFor >= users || routeFor == public && v.private):
		return refuse(http.StatusUnauthorized, "you are not signed in")
	case routeFor == admins && !v.Admin:
		return refuse(http.StatusForbidden, "this is for admins only")
	}
	return nil
}

// problem returns one that loads, and that is open or is previewed by an admin.
func (v Viewer) problem(slug string) (*catalog.Entry, error) {
	switch entry := v.catalog.Lookup(slug); {
	case entry == nil || entry.Problem == nil || entry.Upcoming() && !v.Admin:
		return nil, errNoProblem
	case entry.Broken != nil:
		return nil, errUnderRepair
	default:
		return entry, nil
	}
}

// seesSubmission lets senders see their own work, even if its problem is gone or broken.
// Only a problem that was given a later date takes it out of sight.
func (v Viewer) seesSubmission(sender int64, problem string) bool {
	entry := v.catalog.Lookup(problem)
	return v.Admin || v.ID == sender && (entry == nil || !entry.Upcoming())
}

// narrow restricts a filter to the submissions that seesSubmission allows.
func (v Viewer) narrow(filter store.Filter) store.Filter {
	if !v.Admin {
		filter.User, filter.Name = v.ID, ""
		for _, entry := range v.catalog.All() {
			if entry.Upcoming() {
				filter.Except = append(filter.Except, entry.Slug)
			}
		}
	}
	return filter
}

// SeesHidden reports whether the viewer sees hidden cases, exact figures and the causes of faults.
func (v Viewer) SeesHidden() bool { return v.Admin }

func (v Viewer) result(slug string, r judge.Result) judge.Result {
	switch limited, scores := v.limits(slug); {
	case v.SeesHidden():
		return r
	case limited:
		return redact.InContest(r, scores)
	}
	return redact.Result(r)
}

// progress returns what the viewer may see of the cases judged so far, which it changes.
func (v Viewer) progress(slug string, cases map[int]judge.CaseResult) map[int]judge.CaseResult {
	if v.limited(slug) {
		return nil
	}
	for i, c := range cases {
		if !v.SeesHidden() {
			cases[i] = redact.Case(c)
		}
	}
	return cases
}

func (v Viewer) outcome(slug string, o store.Outcome) store.Outcome {
	if limited, scores := v.limits(slug); limited && !scores {
		return store.Outcome{Verdict: o.Verdict}
	}
	return o
}

// cases returns those of a problem that the viewer may know of.
func (v Viewer) cases(entry *catalog.Entry) []problem.Case {
	limited := v.limited(entry.Slug)
	return slices.DeleteFunc(entry.Cases(), func(c problem.Case) bool { return limited && !c.Sample })
}

// hints returns a problem's difficulty and tags, which in a contest would help to solve it.
func (v Viewer) hints(entry *catalog.Entry) (difficulty string, tags []string) {
	if v.limited(entry.Slug) {
		return "", nil
	}
	return entry.Difficulty, entry.Tags
}
