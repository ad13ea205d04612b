package queue

import (
	"slices"
	"time"
)

// rejudgeLane is no user's ID.
const rejudgeLane = -1

// A ticket is a place in a lane.
type ticket struct {
	lane     int64
	language string
	since    time.Time
	run      func()
}

type lane struct {
	waiting  []*ticket
	inFlight int
	// turn is when the lane came or was last served, by the count in lanes.turns.
	turn int64
}

// lanes decides whose task is next. It does no locking.
type lanes struct {
	byID              map[int64]*lane
	turns             int64
	waiting, inFlight int
}

// add puts a ticket at the end of its lane, or with urgent at the front.
func (ls *lanes) add(t *ticket, urgent bool) {
	l := ls.byID[t.lane]
	if l == nil {
		l = &lane{}
		ls.byID[t.lane] = l
		ls.sendBack(l)
	}
	at := len(l.waiting)
	if urgent {
		at = 0
	}
	l.waiting = slices.Insert(l.waiting, at, t)
	ls.waiting++
}

func (ls *lanes) sendBack(l *lane) {
	ls.turns++
	l.turn = ls.turns
}

// take returns the next ticket in a language that is accepted, or nil.
func (ls *lanes) take(accepts func(language string) bool) *ticket {
	var best *lane
	var at int
	for _, l := range ls.byID {
		if best != nil && (l.inFlight > best.inFlight || l.inFlight == best.inFlight && l.turn > best.turn) {
			continue
		}
		if i := slices.IndexFunc(l.waiting, func(t *ticket) bool { return accepts(t.language) }); i >= 0 {
			best, at = l, i
		}
	}
	if best == nil {
		return nil
	}
	t := best.waiting[at]
	// Close the gap from the front, which is near, where the end may be far.
	copy(best.waiting[1:], best.waiting[:at])
	best.waiting[0] = nil
	best.waiting = best.waiting[1:]
	best.inFlight++
	ls.inFlight++
	ls.waiting--
	ls.sendBack(best)
	return t
}

// finish notes that a ticket that was taken has been served.
func (ls *lanes) finish(t *ticket) {
	l := ls.byID[t.lane]
	l.inFlight--
	ls.inFlight--
	ls.sendBack(l)
	if l.inFlight == 0 && len(l.waiting) == 0 {
		delete(ls.byID, t.lane)
	}
}
