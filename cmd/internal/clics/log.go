package clics

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"slices"

	"github.com/gavel/gavel/cmd/internal/store"
)

// Log is a contest's event feed: every change of an object, in order. It is not safe for
// concurrent use.
//
// Tokens are random, so that they tell nothing of the events that a client may not see.
type Log struct {
	events []store.FeedEvent
	latest map[key]*version
	// places has the number of events up to each token.
	places map[string]int
}

// version is an object's last event. data and forJury, once known, spare encoding it again.
type version struct {
	first, place  int
	data, forJury any
}

// NewLog continues from the events that were saved.
func NewLog(saved []store.FeedEvent) *Log {
	l := &Log{latest: map[key]*version{}, places: map[string]int{}}
	l.append(saved)
	return l
}

func keyOf(e store.FeedEvent) key { return key{e.Type, e.Object} }

func (l *Log) append(events []store.FeedEvent) {
	for _, e := range events {
		v := &version{first: len(l.events), place: len(l.events)}
		if earlier := l.latest[keyOf(e)]; earlier != nil && l.events[earlier.place].Data != nil {
			v.first = earlier.first
		}
		l.events, l.latest[keyOf(e)], l.places[e.Token] = append(l.events, e), v, len(l.events)+1
	}
}

// Update adds the events that lead to a snapshot, once save has made them durable.
func (l *Log) Update(s Snapshot, save func([]store.FeedEvent) error) error {
	var changes []store.FeedEvent
	// kept marks the events whose objects stay, for at least the same audience.
	kept := make([]bool, len(l.events))
	var encoded []object
	for _, o := range s.objects() {
		var last store.FeedEvent
		v := l.latest[o.key]
		if v != nil {
			last = l.events[v.place]
			kept[v.place] = last.Audience == o.audience || last.Audience == juryOnly || o.audience == everyone
		}
		// The end of the updates is said again after a late change.
		st, _ := o.data.(state)
		repeat := st.EndOfUpdates != 0 && (changes != nil || l.removed(kept) != nil)
		if v != nil && !repeat && last.Audience == o.audience && same(o.data, v.data) && (o.forJury == nil && v.forJury == nil || same(o.forJury, v.forJury)) {
			continue
		}
		e := o.event()
		if repeat || e.Audience != last.Audience || !bytes.Equal(e.Data, last.Data) || !bytes.Equal(e.ForJury, last.ForJury) {
			changes = append(changes, e)
		}
		encoded = append(encoded, o)
	}
	changes = append(l.removed(kept), changes...)
	for i := range changes {
		changes[i].Token = rand.Text()[:16]
	}
	if len(changes) > 0 {
		if err := save(changes); err != nil {
			return err
		}
	}
	l.append(changes)
	for _, o := range encoded {
		l.latest[o.key].data, l.latest[o.key].forJury = o.data, o.forJury
	}
	return nil
}

// same may answer false for equal values.
func same(a, b any) bool { return a != nil && reflect.TypeOf(a).Comparable() && a == b }

// removed returns a deletion for each object that is not kept, those that refer to others first.
func (l *Log) removed(kept []bool) (deletions []store.FeedEvent) {
	for place, e := range slices.Backward(l.events) {
		if !kept[place] && e.Data != nil && l.latest[keyOf(e)].place == place {
			deletions = append(deletions, store.FeedEvent{Type: e.Type, Object: e.Object, Audience: e.Audience})
		}
	}
	slices.SortStableFunc(deletions, func(a, b store.FeedEvent) int { return cmp.Compare(placeOf(b.Type), placeOf(a.Type)) })
	return deletions
}

func (o object) event() store.FeedEvent {
	e := store.FeedEvent{Type: o.kind, Object: o.id, Audience: o.audience}
	// Objects hold only text, flags and finite numbers, so they can always be encoded.
	e.Data, _ = json.Marshal(o.data)
	if o.forJury != nil {
		e.ForJury, _ = json.Marshal(o.forJury)
	}
	return e
}

func (v Viewer) dataOf(e store.FeedEvent) json.RawMessage {
	if v.Jury && e.ForJury != nil {
		return e.ForJury
	}
	return e.Data
}

// visible reports whether the viewer may see an object as it is now.
func (l *Log) visible(v Viewer, k key) bool {
	last := l.latest[k]
	return last != nil && l.events[last.place].Data != nil && v.isIn(l.events[last.place].Audience)
}

// Object returns one that the viewer may see, or nil. A single one, such as the state, has no ID.
func (l *Log) Object(v Viewer, kind, id string) json.RawMessage {
	if !l.visible(v, key{kind, id}) {
		return nil
	}
	return v.dataOf(l.events[l.latest[key{kind, id}].place])
}

// Collection returns the objects of a type that the viewer may see, oldest first.
func (l *Log) Collection(v Viewer, kind string) []json.RawMessage {
	list := []json.RawMessage{}
	for place, e := range l.events {
		if e.Type == kind && l.latest[keyOf(e)].first == place && l.visible(v, keyOf(e)) {
			list = append(list, l.Object(v, kind, e.Object))
		}
	}
	return list
}

// ErrToken says that no event has a token.
var ErrToken = errors.New("since_token is not one of this feed's: read the feed from its start")

// Place returns the number of events up to a token. It is 0 for an empty one.
func (l *Log) Place(token string) (int, error) {
	place, known := l.places[token]
	if !known && token != "" {
		return 0, ErrToken
	}
	return place, nil
}

// notification is a line of the feed.
type notification struct {
	Type  string          `json:"type"`
	ID    *string         `json:"id"`
	Data  json.RawMessage `json:"data"`
	Token string          `json:"token,omitzero"`
}

// Page is a part of the feed, as one viewer gets it.
type Page struct {
	lines []notification
	// Next is where the next page starts. Last says that the updates have ended.
	Next int
	Last bool
}

// Page returns the events from a place on. The history of an object that was deleted, or
// that the viewer may no longer see, is left out.
func (l *Log) Page(v Viewer, from int) Page {
	p := Page{Next: len(l.events)}
	for place := from; place < len(l.events); place++ {
		e := l.events[place]
		switch {
		case !v.isIn(e.Audience):
		case e.Data == nil && from == 0:
		case e.Data != nil && (!l.visible(v, keyOf(e)) || place < l.latest[keyOf(e)].first):
		case endsUpdates(e) && place < len(l.events)-1:
		default:
			p.add(v, e)
		}
	}
	p.Last = len(l.events) > 0 && endsUpdates(l.events[len(l.events)-1])
	return p
}

func endsUpdates(e store.FeedEvent) bool {
	return e.Type == "state" && !bytes.Contains(e.Data, []byte(`"end_of_updates":null`))
}

func (p *Page) add(v Viewer, e store.FeedEvent) {
	line := notification{Type: e.Type, Data: v.dataOf(e), Token: e.Token}
	if !isSingle(e.Type) {
		line.ID = new(e.Object)
	}
	p.lines = append(p.lines, line)
}

// Empty reports whether the page has no event.
func (p Page) Empty() bool { return len(p.lines) == 0 }

// Write writes an event a line.
func (p Page) Write(w io.Writer) error {
	encoder := json.NewEncoder(w)
	for _, line := range p.lines {
		if err := encoder.Encode(line); err != nil {
			return err
		}
	}
	return nil
}

// Final returns the jury's whole feed as it would be after a thaw, which is what the
// ICPC Resolver takes. The contest must have ended, with nothing unjudged.
func (s Snapshot) Final() (p Page) {
	if record := *s.Record; record.Thawed.IsZero() {
		record.Thawed, s.Record = s.Now, &record
	}
	s.Now = s.Now.Add(settleTime)
	for _, o := range s.objects() {
		p.add(Viewer{Jury: true}, o.event())
	}
	return p
}
