package board

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/gavel/gavel/judge"
)

const (
	// heartbeat keeps proxies from closing a stream that waits in a long queue.
	heartbeat = 15 * time.Second
	// enqueueWait is the wait for a submission that is stored and about to be queued.
	enqueueWait = 20 * time.Millisecond
)

type caseEvent struct {
	Index int `json:"index"`
	judge.CaseResult
}

// eventStream tells a client what is new about one submission.
type eventStream struct {
	w       http.ResponseWriter
	attempt int
	status  string
	verdict judge.Verdict
	sent    map[int]bool
}

func (b *Board) streamEvents(r *request) error {
	stream := eventStream{w: r.w}
	var control *http.ResponseController
	for {
		sub, err := b.submission(r.viewer, r.pathID())
		if err != nil {
			return err
		}
		if control == nil {
			control = r.startEvents()
		}
		control.SetWriteDeadline(time.Now().Add(writeTimeout))
		stream.update(sub)
		if control.Flush() != nil || sub.Result != nil {
			return nil
		}
		pause := heartbeat
		if sub.changed == nil {
			pause = enqueueWait
		}
		select {
		case <-sub.changed:
		case <-time.After(pause):
			fmt.Fprint(r.w, ":\n\n")
		case <-r.Context().Done():
			return nil
		case <-b.stopping:
			return nil
		}
	}
}

func (s *eventStream) update(sub submission) {
	if sub.Attempt != s.attempt || sub.Status == "queued" && s.status == "running" {
		s.attempt, s.status, s.verdict, s.sent = sub.Attempt, "", "", map[int]bool{}
	}
	cases := sub.judged
	if sub.Result != nil {
		cases = maps.Collect(slices.All(sub.Result.Cases))
	} else if sub.Status != s.status {
		s.status = sub.Status
		sendEvent(s.w, "status", map[string]string{"status": sub.Status})
	}
	for _, i := range slices.Sorted(maps.Keys(cases)) {
		if !s.sent[i] {
			s.sent[i] = true
			sendEvent(s.w, "case", caseEvent{i, cases[i]})
		}
	}
	if sub.Settled != nil && s.verdict == "" {
		s.verdict = sub.verdict()
		sendEvent(s.w, "verdict", map[string]judge.Verdict{"verdict": s.verdict})
	}
	if sub.Result != nil {
		sendEvent(s.w, "done", submissionJSON{submissionHead: head(sub.Summary), Status: sub.Status, Verdict: sub.verdict(), Result: sub.Result})
	}
}

func (r *request) startEvents() *http.ResponseController {
	r.w.Header().Set("Content-Type", "text/event-stream")
	r.w.Header().Set("X-Accel-Buffering", "no") // or nginx holds events back
	r.w.WriteHeader(http.StatusOK)
	return http.NewResponseController(r.w)
}

// sendEvent leaves a failure to write for the flush to find. JSON has no line breaks, so
// no text in an event can end it.
func sendEvent(w http.ResponseWriter, name string, data any) {
	fmt.Fprintf(w, "event: %s\ndata: ", name)
	json.NewEncoder(w).Encode(data)
	fmt.Fprint(w, "\n")
}
