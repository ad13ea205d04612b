package fleet

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/gavel/gavel/cmd/internal/board/queue"
)

const (
	// absence is the silence after which a worker counts as gone.
	absence = 4 * heartbeat
	// jobsPerSeat keeps a job ready for each seat, and leaves the rest to the board's
	// fairness between users.
	jobsPerSeat = 2
)

// roster is what the board knows of its workers, and of where its tasks are.
type roster struct {
	mu      sync.Mutex
	workers map[string]heardOf
	// offered has every language that a worker has had.
	offered map[string]bool
	// tasks counts those of each crew; under "" are those that no crew can take.
	tasks map[string]int
}

type heardOf struct {
	hello
	crew string
	at   time.Time
}

func newRoster() *roster {
	return &roster{workers: map[string]heardOf{}, offered: map[string]bool{}, tasks: map[string]int{}}
}

// hear says whether the worker is new.
func (r *roster) hear(h hello) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	_, known := r.workers[h.ID]
	r.workers[h.ID] = heardOf{h, h.crew(), time.Now()}
	for _, language := range h.Languages {
		r.offered[language] = r.offered[language] || h.Protocol == protocol
	}
	return !known
}

// seats counts, by crew, those of the workers that take jobs in all the languages.
func (r *roster) seats(languages ...string) map[string]int {
	seats := map[string]int{}
	for id, w := range r.workers {
		lacks := func(language string) bool { return !slices.Contains(w.Languages, language) }
		if time.Since(w.at) > absence {
			delete(r.workers, id)
		} else if w.Protocol == protocol && !w.Leaving && !slices.ContainsFunc(languages, lacks) {
			seats[w.crew] += w.Seats
		}
	}
	return seats
}

// offers says yes while there is no worker at all: submissions wait for one.
func (r *roster) offers(language string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.offered[language] || len(r.seats()) == 0
}

func (r *roster) accepts(language string, inFlight int) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	// A task that has yet to be given to a crew may go to any.
	unassigned := inFlight
	for _, tasks := range r.tasks {
		unassigned -= tasks
	}
	room := 0
	for crew, seats := range r.seats(language) {
		room += max(0, jobsPerSeat*seats-r.tasks[crew])
	}
	return room > max(0, unassigned)
}

// assignment is a task's place in the count. The zero value has none.
type assignment struct {
	crew    string
	counted bool
}

// assign leaves a task with its crew while that has workers, and otherwise moves it
// to the least busy one that has the languages, if there is any.
func (r *roster) assign(a *assignment, languages []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	seats := r.seats(languages...)
	if seats[a.crew] > 0 {
		return
	}
	if a.counted {
		r.tasks[a.crew]--
	}
	*a = assignment{counted: true}
	for crew := range seats {
		if a.crew == "" || (r.tasks[crew]+1)*seats[a.crew] < (r.tasks[a.crew]+1)*seats[crew] {
			a.crew = crew
		}
	}
	r.tasks[a.crew]++
}

func (r *roster) release(a *assignment) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if a.counted {
		r.tasks[a.crew]--
	}
}

func (r *roster) list() []queue.Worker {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.seats()
	var list []queue.Worker
	for _, w := range r.workers {
		list = append(list, queue.Worker{
			ID: w.ID, Host: w.Host, Version: w.Version, Sandbox: w.Sandbox, Languages: w.Languages,
			Seats: w.Seats, Busy: w.Busy, Judged: w.Judged, Leaving: w.Leaving, Incompatible: w.Protocol != protocol,
		})
	}
	slices.SortFunc(list, func(a, b queue.Worker) int { return cmp.Or(cmp.Compare(a.Host, b.Host), cmp.Compare(a.ID, b.ID)) })
	return list
}
