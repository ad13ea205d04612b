package fleet

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/gavel/gavel/cmd/internal/board/queue"
	"github.com/gavel/gavel/judge"
)

const (
	// workerTimeout is the silence after which a worker counts as gone.
	workerTimeout = 4 * heartbeat
	// jobsPerSlot keeps a job ready for each slot, and leaves the rest to the board's
	// fairness between users.
	jobsPerSlot = 2
)

// registry is what the board knows of its workers, and of where its tasks are.
type registry struct {
	mu      sync.Mutex
	workers map[string]knownWorker
	// offered has every language that a worker has had.
	offered map[string]bool
	// tasks counts the tasks of each priority and group. Under "" are those that no group can take.
	tasks map[judge.Priority]map[string]int
}

type knownWorker struct {
	hello
	groups   map[judge.Priority]string
	lastSeen time.Time
}

func newRegistry() *registry {
	r := &registry{workers: map[string]knownWorker{}, offered: map[string]bool{}, tasks: map[judge.Priority]map[string]int{}}
	for priority := range priorities {
		r.tasks[priority] = map[string]int{}
	}
	return r
}

// update records a hello, and says whether the worker is new.
func (r *registry) update(h hello) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	_, known := r.workers[h.ID]
	groups := map[judge.Priority]string{}
	for priority := range priorities {
		groups[priority] = h.group(priority)
	}
	r.workers[h.ID] = knownWorker{h, groups, time.Now()}
	for _, language := range h.Languages {
		r.offered[language] = r.offered[language] || h.Protocol == protocol
	}
	return !known
}

// slots counts, by group, the slots of the workers that have all the languages and
// take jobs. It also forgets workers that have timed out.
func (r *registry) slots(priority judge.Priority, languages ...string) map[string]int {
	slots := map[string]int{}
	for id, w := range r.workers {
		lacks := func(language string) bool { return !slices.Contains(w.Languages, language) }
		if time.Since(w.lastSeen) > workerTimeout {
			delete(r.workers, id)
		} else if w.Protocol == protocol && !w.Leaving && !slices.ContainsFunc(languages, lacks) {
			slots[w.groups[priority]] += w.Slots
		}
	}
	return slots
}

// offers says yes while there is no worker at all: submissions wait for one.
func (r *registry) offers(language string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.offered[language] || len(r.slots(judge.Normal)) == 0
}

func (r *registry) accepts(language string, priority judge.Priority, inFlight int) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	// A task that has yet to be given to a group may go to any.
	unassigned := inFlight
	for _, tasks := range r.tasks[priority] {
		unassigned -= tasks
	}
	room := 0
	for group, slots := range r.slots(priority, language) {
		room += max(0, jobsPerSlot*slots-r.tasks[priority][group])
	}
	return room > max(0, unassigned)
}

// assignment is the group that a task is counted under. The zero value is not counted.
type assignment struct {
	group string
	// counts are those of its priority, once it is counted.
	counts map[string]int
}

// assign leaves a task with its group while that has workers, and otherwise moves it
// to the least busy one that has the languages, if there is any.
func (r *registry) assign(a *assignment, priority judge.Priority, languages []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	slots := r.slots(priority, languages...)
	if slots[a.group] > 0 {
		return
	}
	if a.counts != nil {
		a.counts[a.group]--
	}
	*a = assignment{counts: r.tasks[priority]}
	for group := range slots {
		if a.group == "" || (a.counts[group]+1)*slots[a.group] < (a.counts[a.group]+1)*slots[group] {
			a.group = group
		}
	}
	a.counts[a.group]++
}

func (r *registry) release(a *assignment) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if a.counts != nil {
		a.counts[a.group]--
	}
}

func (r *registry) list() []queue.Worker {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.slots(judge.Normal)
	var list []queue.Worker
	for _, w := range r.workers {
		list = append(list, queue.Worker{
			ID: w.ID, Host: w.Host, Version: w.Version, Sandbox: w.Sandbox, Languages: w.Languages, Toolchains: w.Toolchains,
			Slots: w.Slots, Busy: w.Busy, Judged: w.Judged, Leaving: w.Leaving, Incompatible: w.Protocol != protocol,
		})
	}
	slices.SortFunc(list, func(a, b queue.Worker) int { return cmp.Or(cmp.Compare(a.Host, b.Host), cmp.Compare(a.ID, b.ID)) })
	return list
}
