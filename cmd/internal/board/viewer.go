package board

import (
	"net/http"

	"github.com/gavel/gavel/cmd/internal/board/catalog"
	"github.com/gavel/gavel/cmd/internal/redact"
	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/judge"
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
	catalog *catalog.Catalog
	private bool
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

func (v Viewer) result(r judge.Result) judge.Result {
	if v.SeesHidden() {
		return r
	}
	return redact.Result(r)
}

func (v Viewer) caseResult(c judge.CaseResult) judge.CaseResult {
	if v.SeesHidden() {
		return c
	}
	return redact.Case(c)
}
