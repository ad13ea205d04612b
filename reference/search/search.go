package search

import (
	"iter"
	"slices"
)

// Graph describes what to search. Starts and Neighbours are required.
type Graph[S comparable] struct {
	// Starts are all at distance 0. A repeated one counts once.
	Starts []S
	// Neighbours returns the states that are one step from a state. The search
	// never changes the slice, and is done with it before the next call.
	Neighbours func(S) []S
	// Goal says whether a path ends at a state. Nil means that none does.
	Goal func(S) bool
	// Cost is the length of a step. Nil means 1. A negative cost panics.
	Cost func(from, to S) int
	// Heuristic estimates the distance from a state to the nearest goal. Paths are
	// shortest as long as it is never negative and never too high.
	Heuristic func(S) int
}

// Path is a way from a start to a goal.
type Path[S comparable] struct {
	// States includes both ends.
	States []S
	// Distance is the sum of the steps' costs.
	Distance int
}

// Shortest returns a shortest path from any start to any goal, or false where there
// is none. In an infinite graph it returns only if a goal can be reached.
func Shortest[S comparable](g Graph[S]) (Path[S], bool) {
	w := newWalk(g)
	for at := range w.nearestFirst {
		if g.isGoal(w.nodes[at].state) {
			return w.pathTo(at), true
		}
	}
	return Path[S]{}, false
}

// Reachable yields each state that can be reached, once, with its distance, nearest
// first. It ignores Goal and Heuristic, and explores only as far as it is read.
func Reachable[S comparable](g Graph[S]) iter.Seq2[S, int] {
	g.Heuristic = nil
	return func(yield func(S, int) bool) {
		w := newWalk(g)
		for at := range w.nearestFirst {
			if !yield(w.nodes[at].state, w.nodes[at].distance) {
				return
			}
		}
	}
}

func (g Graph[S]) isGoal(state S) bool { return g.Goal != nil && g.Goal(state) }

func (g Graph[S]) cost(from, to S) int {
	if g.Cost == nil {
		return 1
	}
	cost := g.Cost(from, to)
	if cost < 0 {
		panic("search: a step has a negative cost")
	}
	return cost
}

// noParent is the parent of a start.
const noParent = -1

// node is the best way yet known to a state.
type node[S comparable] struct {
	state            S
	parent, distance int
}

// walk is one search under way. The three algorithms differ only in its frontier.
type walk[S comparable] struct {
	graph    Graph[S]
	nodes    []node[S]
	index    map[S]int
	frontier frontier
}

func newWalk[S comparable](g Graph[S]) *walk[S] {
	w := &walk[S]{graph: g, index: map[S]int{}, frontier: &queue{}}
	if g.Cost != nil || g.Heuristic != nil {
		w.frontier = &priorityQueue{}
	}
	for _, start := range g.Starts {
		w.offer(node[S]{start, noParent, 0})
	}
	return w
}

// offer puts a state on the frontier unless a way as short is known. That may reopen
// a state, which keeps A* right under a heuristic that is not consistent.
func (w *walk[S]) offer(n node[S]) {
	at, known := w.index[n.state]
	switch {
	case !known:
		at = len(w.nodes)
		w.index[n.state] = at
		w.nodes = append(w.nodes, n)
	case n.distance < w.nodes[at].distance:
		w.nodes[at] = n
	default:
		return
	}
	e := entry{node: at, distance: n.distance, estimate: n.distance}
	if w.graph.Heuristic != nil {
		e.estimate += w.graph.Heuristic(n.state)
	}
	w.frontier.add(e)
}

// nearestFirst yields the index of each node just before it is expanded.
func (w *walk[S]) nearestFirst(yield func(int) bool) {
	for w.frontier.Len() > 0 {
		e := w.frontier.take()
		n := w.nodes[e.node]
		if e.distance > n.distance {
			continue // a shorter way was found while this one waited
		}
		if !yield(e.node) {
			return
		}
		for _, next := range w.graph.Neighbours(n.state) {
			w.offer(node[S]{next, e.node, n.distance + w.graph.cost(n.state, next)})
		}
	}
}

func (w *walk[S]) pathTo(end int) Path[S] {
	path := Path[S]{Distance: w.nodes[end].distance}
	for at := end; at != noParent; at = w.nodes[at].parent {
		path.States = append(path.States, w.nodes[at].state)
	}
	slices.Reverse(path.States)
	return path
}
