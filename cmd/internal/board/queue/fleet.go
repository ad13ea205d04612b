package queue

import (
	"maps"
	"time"
)

// Fleet is a Backend that judges on other machines.
type Fleet interface {
	Backend
	Status() FleetStatus
}

// FleetStatus is what an admin sees of a Fleet.
type FleetStatus struct {
	// Trouble, where set, says why no job can be queued.
	Trouble string
	// AtRisk says that the brokers are a cluster, and that losing one would stop judging.
	AtRisk  bool
	Workers []Worker
	// Queued counts the tasks in flight that no worker has started, and LongestWait
	// is the age of the oldest. LastWait is how long the last one to start had waited.
	Queued                int
	LongestWait, LastWait time.Duration
}

type Worker struct {
	ID, Host, Version, Sandbox string
	Languages                  []string
	// Toolchains has the version of each language, where the worker says.
	Toolchains          map[string]string
	Slots, Busy, Judged int
	// A worker that is Leaving or Incompatible gets no jobs.
	Leaving, Incompatible bool
}

// DifferingToolchains returns, for each language that workers have in several versions,
// the hosts of each version.
func (s FleetStatus) DifferingToolchains() map[string]map[string][]string {
	hosts := map[string]map[string][]string{}
	for _, w := range s.Workers {
		for language, version := range w.Toolchains {
			if hosts[language] == nil {
				hosts[language] = map[string][]string{}
			}
			hosts[language][version] = append(hosts[language][version], w.Host)
		}
	}
	maps.DeleteFunc(hosts, func(_ string, versions map[string][]string) bool { return len(versions) == 1 })
	return hosts
}
