package board

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// metrics are public, so no label names a problem or a user.
type metrics struct {
	handler          http.Handler
	requests         *prometheus.HistogramVec
	results          *prometheus.CounterVec
	waiting, judging prometheus.Histogram
}

func newMetrics(b *Board) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	registry.MustRegister(b.options.Collectors...)
	add := promauto.With(registry)
	gauge := func(name, help string, value func() int) {
		add.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(value()) })
	}
	gauge("gavel_queue_waiting", "Submissions and runs that wait for their turn.", func() int {
		waiting, _ := b.queue.Depth()
		return waiting
	})
	gauge("gavel_queue_in_flight", "Submissions and runs being judged.", func() int {
		_, inFlight := b.queue.Depth()
		return inFlight
	})
	gauge("gavel_queue_incomplete", "Submissions that have a verdict, and cases left for idle time.", func() int { return b.queue.Incomplete() })
	gauge("gavel_problems_open", "Problems that are released and load.", func() int { return len(b.catalog.Playable()) })
	gauge("gavel_problems_broken", "Problems that do not load, or cannot be judged.", func() (broken int) {
		for _, entry := range b.catalog.All() {
			if entry.Fault() != nil {
				broken++
			}
		}
		return broken
	})
	seconds := func(name, help string) prometheus.HistogramOpts {
		return prometheus.HistogramOpts{Name: name, Help: help, Buckets: []float64{.005, .02, .05, .15, .5, 2, 5, 20, 60, 300}}
	}
	m := &metrics{
		handler:  promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4}),
		requests: add.NewHistogramVec(seconds("gavel_http_request_seconds", "Time to answer a request."), []string{"route", "code"}),
		results:  add.NewCounterVec(prometheus.CounterOpts{Name: "gavel_results_total", Help: "Results recorded."}, []string{"verdict"}),
		waiting:  add.NewHistogram(seconds("gavel_queue_wait_seconds", "Time that a submission or run waited for its turn.")),
		judging:  add.NewHistogram(seconds("gavel_judging_seconds", "Time from a submission's turn to its result.")),
	}
	// A series that starts at its first JE would show no increase to alert on.
	for _, verdict := range verdicts {
		m.results.WithLabelValues(string(verdict))
	}
	return m
}
