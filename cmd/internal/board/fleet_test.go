package board

import (
	"sync/atomic"
	"testing"

	"github.com/gavel/gavel/cmd/internal/board/queue"
)

// reportedFleet judges on this machine, and reports the status that a test sets.
type reportedFleet struct {
	queue.Backend
	status atomic.Pointer[queue.FleetStatus]
}

func (f *reportedFleet) Status() queue.FleetStatus { return *f.status.Load() }

func TestAdminSeesTheStateOfTheFleet(t *testing.T) {
	fleet := &reportedFleet{}
	admin := newSite(t, func(o *Options) { fleet.Backend, o.Backend = o.Backend, fleet }).user("root", true)
	workers := []queue.Worker{
		{Host: "old", Toolchains: map[string]string{"c": "12.2.0", "python": "3.11.2"}},
		{Host: "first-release"},
		{Host: "<new>", Toolchains: map[string]string{"c": "14.2.0", "python": "3.11.2"}},
	}
	fleet.status.Store(&queue.FleetStatus{Workers: workers[:2]})
	admin.get("/admin").expect(200).lacks("different versions", "No job can", "one more broker")
	admin.get("/healthz").expect(200)

	fleet.status.Store(&queue.FleetStatus{Workers: workers, AtRisk: true})
	admin.get("/admin").expect(200, "different versions of C,", "<b>12.2.0</b> on old", "<b>14.2.0</b> on &lt;new&gt;", "one more broker").lacks("3.11.2")

	fleet.status.Store(&queue.FleetStatus{Trouble: "no broker leads the stream"})
	admin.get("/admin").expect(200, "No broker leads the stream")
	admin.get("/healthz").expect(503).lacks("leads")
}
