package queue

import "time"

// Fleet is a Backend that judges on other machines.
type Fleet interface {
	Backend
	Status() FleetStatus
}

// FleetStatus is what an admin sees of a Fleet.
type FleetStatus struct {
	Connected bool
	Workers   []Worker
	// Queued counts the tasks in flight that no worker has started, and LongestWait
	// is the age of the oldest. LastWait is how long the last one to start had waited.
	Queued                int
	LongestWait, LastWait time.Duration
}

type Worker struct {
	ID, Host, Version, Sandbox string
	Languages                  []string
	Slots, Busy, Judged        int
	// A worker that is Leaving or Incompatible gets no jobs.
	Leaving, Incompatible bool
}
