package board

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/gavel/gavel/cmd/internal/clics"
	"github.com/gavel/gavel/cmd/internal/store"
	"github.com/gavel/gavel/internal/human"
)

// feedPause is the least time between two updates for open feeds, however many there are.
// An update reads every attempt.
const feedPause = 500 * time.Millisecond

// feed is a contest's event feed. It is brought up to date only when someone reads it.
type feed struct {
	mu      sync.Mutex
	log     *clics.Log
	updated time.Time
	freshness
}

// freshness says when a reading gets out of date.
type freshness struct {
	changed <-chan struct{}
	// until allows for what signals no change: the clock, and edits to problems.
	until time.Time
}

func (f freshness) holds() bool {
	select {
	case <-f.changed:
		return false
	default:
		return time.Now().Before(f.until)
	}
}

// readFeed calls read with a contest's log, which is out of date by at most maxAge.
func (api *clicsAPI) readFeed(id string, maxAge time.Duration, read func(*clics.Log)) (freshness, error) {
	asked := time.Now()
	if !slices.Contains(api.contestIDs(), id) {
		return freshness{}, errNoObject
	}
	entry, _ := api.feeds.LoadOrStore(id, new(feed))
	f := entry.(*feed)
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.holds() && asked.Sub(f.updated) >= maxAge {
		if err := api.update(id, f); err != nil {
			return freshness{}, err
		}
	}
	read(f.log)
	return f.freshness, nil
}

func (api *clicsAPI) update(id string, f *feed) error {
	if f.log == nil {
		saved, err := api.store.Feed(id)
		if err != nil {
			return err
		}
		f.log = clics.NewLog(saved)
	}
	s, changed, err := api.snapshot(id)
	if err == nil {
		err = f.log.Update(s, func(events []store.FeedEvent) error { return api.store.AddToFeed(id, events) })
	}
	if err != nil {
		return err
	}
	f.updated, f.freshness = s.Now, freshness{changed, s.Now.Add(heartbeat)}
	if next := s.NextState(); !next.IsZero() && next.Before(f.until) {
		f.until = next
	}
	return nil
}

// streamFeed ends with the end of the updates, or when the client's rights change.
func (api *clicsAPI) streamFeed(r *request) error {
	stream, err := strconv.ParseBool(cmp.Or(r.FormValue("stream"), "true"))
	if err != nil {
		return refuse(http.StatusBadRequest, `"stream" must be true or false`)
	}
	id, viewer := r.PathValue("id"), r.clicsViewer()
	var page clics.Page
	var badToken error
	fresh, err := api.readFeed(id, 0, func(log *clics.Log) {
		page.Next, badToken = log.Place(r.FormValue("since_token"))
		page = log.Page(viewer, page.Next)
	})
	if err != nil {
		return err
	} else if badToken != nil {
		return refuse(http.StatusBadRequest, "%v", badToken)
	}
	r.w.Header().Set("Content-Type", "application/x-ndjson")
	r.w.Header().Set("X-Accel-Buffering", "no") // or nginx holds events back
	r.w.WriteHeader(http.StatusOK)
	control := http.NewResponseController(r.w)
	for written := time.Now(); ; {
		control.SetWriteDeadline(time.Now().Add(writeTimeout))
		if !page.Empty() {
			err, written = page.Write(r.w), time.Now()
		} else if time.Since(written) >= heartbeat {
			_, err = fmt.Fprintln(r.w)
			written = time.Now()
		}
		if err != nil || control.Flush() != nil || !stream || page.Last || r.Method == http.MethodHead {
			return nil
		}
		if !api.pause(r, feedPause, nil) || !api.pause(r, min(time.Until(fresh.until), heartbeat-time.Since(written)), fresh.changed) {
			return nil
		}
		if r.viewer.User = (store.User{}); api.identify(r) != nil || api.admit(r) != nil || r.clicsViewer() != viewer {
			return nil
		}
		if fresh, err = api.readFeed(id, feedPause, func(log *clics.Log) { page = log.Page(viewer, page.Next) }); err != nil {
			return err
		}
	}
}

// pause reports false if the client has left, or the board is stopping.
func (api *clicsAPI) pause(r *request, length time.Duration, wake <-chan struct{}) bool {
	select {
	case <-r.Context().Done():
		return false
	case <-api.stopping:
		return false
	case <-wake:
	case <-time.After(length):
	}
	return true
}

// downloadFeed gives the file that the ICPC Resolver takes. It thaws nothing on the board.
func downloadFeed(r *request, s clics.Snapshot) error {
	if s.Now.Before(s.End()) {
		return refuse(http.StatusConflict, "the contest has not ended: until then its feed is at %s/contests/%s/event-feed", clicsRoot, s.ID)
	} else if waiting := s.Unjudged(); waiting > 0 {
		return refuse(http.StatusConflict, "the judge has %s left to do: try again when they are done", human.Count(waiting, "submission"))
	}
	r.w.Header().Set("Content-Type", "application/x-ndjson")
	r.w.Header().Set("Content-Disposition", `attachment; filename="event-feed.ndjson"`)
	r.w.WriteHeader(http.StatusOK)
	return s.Final().Write(r.w)
}
