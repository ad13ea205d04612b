package search

import "container/heap"

// entry is a node that waits to be expanded, with its distance when it was added.
type entry struct {
	node, distance, estimate int
}

// frontier hands out entries by rising estimate.
type frontier interface {
	Len() int
	add(entry)
	take() entry
}

// queue is the frontier where every step costs 1, so that entries arrive in order.
type queue []entry

func (q *queue) Len() int    { return len(*q) }
func (q *queue) add(e entry) { *q = append(*q, e) }

func (q *queue) take() entry {
	e := (*q)[0]
	*q = (*q)[1:]
	return e
}

// priorityQueue is the frontier for any costs. Push and Pop are for container/heap.
type priorityQueue []entry

func (q *priorityQueue) Len() int      { return len(*q) }
func (q *priorityQueue) add(e entry)   { heap.Push(q, e) }
func (q *priorityQueue) take() entry   { return heap.Pop(q).(entry) }
func (q *priorityQueue) Swap(i, j int) { (*q)[i], (*q)[j] = (*q)[j], (*q)[i] }
func (q *priorityQueue) Push(e any)    { *q = append(*q, e.(entry)) }

// Less breaks a tie towards the entry that has come further, which keeps A* from
// widening over every equally good path.
func (q *priorityQueue) Less(i, j int) bool {
	a, b := (*q)[i], (*q)[j]
	if a.estimate != b.estimate {
		return a.estimate < b.estimate
	}
	return a.distance > b.distance
}

func (q *priorityQueue) Pop() any {
	last := len(*q) - 1
	e := (*q)[last]
	*q = (*q)[:last]
	return e
}
