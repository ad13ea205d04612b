package fleet

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/gavel/gavel/cmd/internal/board/queue"
	"github.com/gavel/gavel/internal/each"
)

var waitHistogram = prometheus.HistogramOpts{
	Name:    "gavel_fleet_wait_seconds",
	Help:    "Time from a task's turn until a worker started it.",
	Buckets: []float64{.005, .02, .05, .15, .5, 2, 5, 20, 60, 300},
}

// Collectors returns the fleet's metrics. They are public, so none names a host.
func (d *Dispatcher) Collectors() []prometheus.Collector {
	gauge := func(name, help string, value func() int) prometheus.Collector {
		return prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(value()) })
	}
	sum := func(value func(queue.Worker) int) func() int {
		return func() int {
			return each.Sum(each.Filter(d.registry.list(), func(w queue.Worker) bool { return !w.Incompatible && !w.Leaving }), value)
		}
	}
	return []prometheus.Collector{
		d.waiting,
		gauge("gavel_fleet_connected", "1 while the board can store jobs at the broker.", func() int {
			if d.Status().Trouble == "" {
				return 1
			}
			return 0
		}),
		gauge("gavel_fleet_queued", "Tasks that have had their turn and wait for a worker.", func() int { return d.Status().Queued }),
		gauge("gavel_fleet_workers", "Workers that take jobs.", sum(func(queue.Worker) int { return 1 })),
		gauge("gavel_fleet_seats", "Jobs that those workers can hold.", sum(func(w queue.Worker) int { return w.Slots })),
		gauge("gavel_fleet_busy", "Jobs that they hold.", sum(func(w queue.Worker) int { return w.Busy })),
	}
}
