package queue

import (
	"container/list"
	"time"

	"github.com/gavel/gavel/judge"
)

// These are no user's ID. The slow lane has the remaining cases of all that ran out of time.
const (
	rejudgeLane = -1
	slowLane    = -2
)

// A ticket is a task's place in a lane.
type ticket struct {
	priority          judge.Priority
	lane              int64
	language, problem string
	run               func(*judge.Problem)

	since time.Time
	// place is nil unless the ticket is waiting.
	place *list.Element
}

type lane struct {
	waiting  list.List
	inFlight int
	// turn is when the lane came or was last served, by the count in lanes.turns.
	turn int64
}

// lanes decides whose task of one priority is next. It does no locking.
type lanes struct {
	byID              map[int64]*lane
	turns             int64
	waiting, inFlight int
}

// add puts a ticket at the end of its lane, or with first at the front.
func (ls *lanes) add(t *ticket, first bool) {
	if ls.byID == nil {
		ls.byID = map[int64]*lane{}
	}
	l := ls.byID[t.lane]
	if l == nil {
		l = &lane{}
		ls.byID[t.lane] = l
		ls.sendBack(l)
	}
	t.since, t.place = time.Now(), l.waiting.PushBack(t)
	if first {
		l.waiting.MoveToFront(t.place)
	}
	ls.waiting++
}

// remove takes a ticket out of its lane, if it is still waiting.
func (ls *lanes) remove(t *ticket) {
	if t.place != nil {
		ls.byID[t.lane].waiting.Remove(t.place)
		t.place = nil
		ls.waiting--
	}
}

func (ls *lanes) sendBack(l *lane) {
	ls.turns++
	l.turn = ls.turns
}

// take returns the next ticket that can start, or nil. It drops idle lanes on its way.
func (ls *lanes) take(canStart func(*ticket) bool) (next *ticket) {
	var best *lane
	for id, l := range ls.byID {
		if l.inFlight == 0 && l.waiting.Len() == 0 {
			delete(ls.byID, id)
		}
		if best != nil && (l.inFlight > best.inFlight || l.inFlight == best.inFlight && l.turn > best.turn) {
			continue
		}
		for place := l.waiting.Front(); place != nil; place = place.Next() {
			if t := place.Value.(*ticket); canStart(t) {
				best, next = l, t
				break
			}
		}
	}
	if next != nil {
		ls.remove(next)
		ls.count(next, +1)
	}
	return next
}

// count notes that a ticket's task has started (+1) or ended (-1).
func (ls *lanes) count(t *ticket, change int) {
	l := ls.byID[t.lane]
	l.inFlight += change
	ls.inFlight += change
	ls.sendBack(l)
}
