package fleet

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/gavel/gavel/cmd/internal/board/queue"
)

func newWaitHistogram() prometheus.Histogram {
	return prometheus.NewHistogram(prometheus.HistogramOpts{
		Name:    "gavel_fleet_wait_seconds",
		Help:    "Time from a task's turn until a worker started it.",
		Buckets: []float64{.005, .02, .05, .15, .5, 2, 5, 20, 60, 300},
	})
}

// Collectors returns the fleet's metrics. They are public, so none names a host.
func (d *Dispatcher) Collectors() []prometheus.Collector {
	gauge := func(name, help string, value func(queue.FleetStatus) int) prometheus.Collector {
		return prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(value(d.Status())) })
	}
	overWorkers := func(value func(queue.Worker) int) func(queue.FleetStatus) int {
		return func(status queue.FleetStatus) (sum int) {
			for _, w := range status.Workers {
				if !w.Incompatible && !w.Leaving {
					sum += value(w)
				}
			}
			return sum
		}
	}
	return []prometheus.Collector{
		d.waiting,
		gauge("gavel_fleet_connected", "1 while the board can reach the broker.", func(s queue.FleetStatus) int {
			if s.Connected {
				return 1
			}
			return 0
		}),
		gauge("gavel_fleet_queued", "Tasks that have had their turn and wait for a worker.", func(s queue.FleetStatus) int { return s.Queued }),
		gauge("gavel_fleet_workers", "Workers that take jobs.", overWorkers(func(queue.Worker) int { return 1 })),
		gauge("gavel_fleet_seats", "Jobs that those workers can hold.", overWorkers(func(w queue.Worker) int { return w.Seats })),
		gauge("gavel_fleet_busy", "Jobs that they hold.", overWorkers(func(w queue.Worker) int { return w.Busy })),
	}
}
