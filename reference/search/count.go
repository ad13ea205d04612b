package search

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// CountPaths returns how many paths lead from a start to a goal. A path ends at the
// first goal that it meets, and a neighbour listed twice is two steps. Each state
// is expanded once, and Cost and Heuristic are ignored.
//
// It is an error to meet a cycle, or more paths than an int holds.
func CountPaths[S comparable](g Graph[S]) (int, error) {
	c := counter[S]{graph: g, paths: map[S]int{}}
	var starts []S
	seen := map[S]bool{}
	for _, start := range g.Starts {
		if !seen[start] {
			seen[start] = true
			starts = append(starts, start)
		}
	}
	return c.sum(starts)
}

// underWay stands for the count of a state that is on the path being followed.
const underWay = -1

type counter[S comparable] struct {
	graph Graph[S]
	paths map[S]int
}

func (c counter[S]) sum(states []S) (int, error) {
	total := 0
	for _, state := range states {
		n, err := c.from(state)
		if err != nil {
			return 0, err
		}
		if n > math.MaxInt-total {
			return 0, errors.New("search: more paths than an int holds")
		}
		total += n
	}
	return total, nil
}

func (c counter[S]) from(state S) (int, error) {
	switch n, known := c.paths[state]; {
	case n == underWay:
		return 0, fmt.Errorf("search: cannot count paths: %v is on a cycle", state)
	case known:
		return n, nil
	case c.graph.isGoal(state):
		return 1, nil
	}
	c.paths[state] = underWay
	n, err := c.sum(slices.Clone(c.graph.Neighbours(state)))
	c.paths[state] = n
	return n, err
}
