package search_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/reference/search"
)

const (
	states = 9
	never  = 1 << 20
)

// matrix holds the cost of each step, or never.
type matrix [states][states]int

func randomMatrix(r *rand.Rand, cost func() int, allowed func(from, to int) bool) (m matrix) {
	for from := range m {
		for to := range m {
			m[from][to] = never
			if allowed(from, to) && r.IntN(3) == 0 {
				m[from][to] = cost()
			}
		}
	}
	return m
}

// graph reuses one slice for all neighbours, as the documentation allows.
func (m matrix) graph(starts ...int) search.Graph[int] {
	var reused []int
	return search.Graph[int]{
		Starts: starts,
		Goal:   func(s int) bool { return s >= states-2 },
		Neighbours: func(from int) []int {
			reused = reused[:0]
			for to, cost := range m[from] {
				if cost != never {
					reused = append(reused, to)
				}
			}
			return reused
		},
	}
}

// closure is the algorithm of Floyd and Warshall.
func (m matrix) closure() matrix {
	for via := range m {
		m[via][via] = 0
		for from := range m {
			for to := range m {
				m[from][to] = min(m[from][to], m[from][via]+m[via][to])
			}
		}
	}
	return m
}

func TestAgreesWithFloydWarshall(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for round := range 2000 {
		weighted, guided := round&1 != 0, round&2 != 0
		cost := func() int { return 1 }
		if weighted {
			cost = func() int { return r.IntN(10) }
		}
		m := randomMatrix(r, cost, func(_, _ int) bool { return true })
		best := m.closure()
		toGoal := func(s int) int { return min(best[s][states-2], best[s][states-1]) }
		a, b := r.IntN(states), r.IntN(states)
		g := m.graph(a, b)
		if weighted {
			g.Cost = func(from, to int) int { return m[from][to] }
		}
		if guided {
			// Exact for some states and zero for the rest: never too high, but not consistent.
			exact := r.Uint32()
			g.Heuristic = func(s int) int { return int(exact>>s&1) * toGoal(s) }
		}

		path, found := search.Shortest(g)
		want := min(toGoal(a), toGoal(b))
		if found != (want < never) || found && path.Distance != want {
			t.Fatalf("round %d: Shortest = %v, %v, want a distance of %d", round, path, found, want)
		}
		if found {
			length := 0
			for i, s := range path.States[1:] {
				length += m[path.States[i]][s]
			}
			if length != want || !slices.Contains(g.Starts, path.States[0]) || !g.Goal(path.States[len(path.States)-1]) {
				t.Fatalf("round %d: %v is no path of length %d from %v", round, path.States, want, g.Starts)
			}
		}

		wantReached := map[int]int{}
		for s := range states {
			if d := min(best[a][s], best[b][s]); d < never {
				wantReached[s] = d
			}
		}
		var order []int
		for _, distance := range search.Reachable(g) {
			order = append(order, distance)
		}
		reached := maps.Collect(search.Reachable(g))
		if !maps.Equal(reached, wantReached) || len(order) != len(reached) || !slices.IsSorted(order) {
			t.Fatalf("round %d: Reachable = %v in the order %v, want %v", round, reached, order, wantReached)
		}
	}
}

func TestCountPathsAgreesWithEnumeration(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for round := range 500 {
		m := randomMatrix(r, func() int { return 1 }, func(from, to int) bool { return from < to })
		g := m.graph(0, 1, 0)
		want := 0
		for open := []int{0, 1}; len(open) > 0; open = open[1:] {
			if g.Goal(open[0]) {
				want++
			} else {
				open = append(open, g.Neighbours(open[0])...)
			}
		}
		if got, err := search.CountPaths(g); got != want || err != nil {
			t.Fatalf("round %d: CountPaths = %d, %v, want %d", round, got, err, want)
		}
	}
}

func TestCountPathsRefuses(t *testing.T) {
	for want, neighbours := range map[string]func(int) []int{
		"is on a cycle":     func(n int) []int { return []int{(n + 1) % 5} },
		"than an int holds": func(n int) []int { return []int{n + 1, n + 1} },
	} {
		_, err := search.CountPaths(search.Graph[int]{
			Starts: []int{0}, Neighbours: neighbours, Goal: func(n int) bool { return n == 63 },
		})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestHeuristicNarrowsTheSearch(t *testing.T) {
	type point struct{ x, y int }
	expanded := 0
	path, _ := search.Shortest(search.Graph[point]{
		Starts:    []point{{50, 50}},
		Goal:      func(p point) bool { return p == point{} },
		Heuristic: func(p point) int { return max(p.x, -p.x) + max(p.y, -p.y) },
		Neighbours: func(p point) []point {
			expanded++
			return []point{{p.x + 1, p.y}, {p.x - 1, p.y}, {p.x, p.y + 1}, {p.x, p.y - 1}}
		},
	})
	if path.Distance != 100 || expanded != 100 {
		t.Errorf("distance %d after expanding %d states, want 100 and 100", path.Distance, expanded)
	}
}

func TestNegativeCostPanics(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	search.Shortest(search.Graph[bool]{
		Starts:     []bool{false},
		Neighbours: func(bool) []bool { return []bool{true} },
		Cost:       func(_, _ bool) int { return -1 },
	})
}
