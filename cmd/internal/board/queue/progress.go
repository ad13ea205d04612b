package queue

import (
	"maps"

	"github.com/gavel/gavel/judge"
)

type Progress struct {
	Attempt int
	Running bool
	// Settled says that the stored result has had its effect, and other cases are still to run.
	Settled bool
	// Cases holds the cases judged so far, by their place in the result.
	Cases map[int]judge.CaseResult
}

type progress struct {
	Progress
	ticket
	// repeats counts the times that it was put back.
	repeats int
	// changed is made when someone watches, and closed at the next change.
	changed chan struct{}
}

func (p *progress) signal() {
	if p.changed != nil {
		close(p.changed)
		p.changed = nil
	}
}

// Watch returns a submission's progress, and a channel that is closed when that
// changes or the result is in the store. The channel is nil for a submission that
// the queue does not hold. Call Watch before reading the store, so as to miss nothing.
func (q *Queue) Watch(id int64) (Progress, <-chan struct{}) {
	q.mu.Lock()
	defer q.mu.Unlock()
	p := q.live[id]
	if p == nil {
		return Progress{}, nil
	}
	if p.changed == nil {
		p.changed = make(chan struct{})
	}
	snapshot := p.Progress
	snapshot.Cases = maps.Clone(p.Cases)
	return snapshot, p.changed
}

func (q *Queue) note(p *progress, event judge.Event) {
	if event.Kind != judge.Started && event.Kind != judge.CaseJudged {
		return
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	p.Running = true
	if event.Case != nil {
		if p.Cases == nil {
			p.Cases = map[int]judge.CaseResult{}
		}
		p.Cases[event.CaseIndex] = *event.Case
	}
	p.signal()
}

// putBack returns an attempt to the front of its lane, unless another has replaced it.
func (q *Queue) putBack(id int64, p *progress) {
	q.update(func() {
		if q.live[id] == p {
			p.repeats++
			p.Running, p.Cases = p.Settled, nil
			q.lanes[p.priority].add(&p.ticket, true)
		}
		p.signal()
	})
}

func (q *Queue) forget(id int64, p *progress) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.live[id] == p {
		delete(q.live, id)
	}
	p.signal()
}
