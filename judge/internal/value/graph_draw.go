package value

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/gavel/gavel/judge/problem"
)

// The trees that a graph is built on, in the order in which the largest cases take them.
const (
	pathTree = iota
	starTree
	randomTree
	caterpillarTree
	binaryTree
	broomTree
	deepTree
	treeShapes
)

// parent returns that of a node of a tree with n nodes, which comes before it.
func parent(shape, node, n int, r *rng) int {
	switch shape {
	case starTree:
		return 0
	case randomTree:
		return r.below(node)
	case caterpillarTree:
		return (node - 1) &^ 1
	case binaryTree:
		return (node - 1) / 2
	case broomTree:
		return min(node-1, n/2)
	case deepTree:
		return node - 1 - r.below(min(node, 5))
	}
	return node - 1
}

func (k *graphKind) drawer(b *builder) drawFunc {
	fill := k.edge.filler(b, 2)
	return func() (Value, error) {
		m, err := k.length.draw(b, 0, math.MaxInt64)
		if err = cmp.Or(err, b.spend(m*(1+len(k.edge.places)))); err != nil {
			return nil, err
		}
		d := &graphDraw{Graph: *k.Graph, rng: b.rng, n: int(min(k.nodes, 2*int64(m))), m: m, shape: b.shape(treeShapes)}
		// Where each edge must lead one way, the order of the numbers is what makes it so.
		ordered := k.narrowEnds && k.Directed
		if d.bothWays = bothWays(k.Graph) && !ordered; !d.draw() {
			return nil, errNoChoice
		}
		numbers := k.numbers(d.n, !ordered && !b.rng.oneIn(3), d.shape == pathTree || b.rng.oneIn(2), b.rng)
		if !b.rng.oneIn(3) {
			shuffle(b.rng, d.pairs)
		}
		width, turned := len(k.edge.places), !k.Directed && !b.rng.oneIn(3)
		edges, places := make([]Value, m), make([]Value, m*width)
		for i, p := range d.pairs {
			edge := places[i*width : (i+1)*width : (i+1)*width]
			if edge[0], edge[1] = numbers[p[0]], numbers[p[1]]; turned && b.rng.oneIn(2) {
				edge[0], edge[1] = edge[1], edge[0]
			}
			if edges[i] = edge; !k.orient(edge) || fill(edge) != nil {
				return nil, errNoChoice
			}
		}
		if k.sorted {
			slices.SortStableFunc(edges, compare)
		}
		if k.narrowEnds && k.check(edges) != nil {
			return nil, errNoChoice
		}
		return edges, nil
	}
}

// numbers returns what n of the nodes are called, spread from the first to the last.
// Programs search from the first, so a path is deepest where that stays its root.
func (k *graphKind) numbers(n int, shuffled, keepRoot bool, r *rng) []Value {
	numbers := make([]Value, n)
	for i := range numbers {
		numbers[i] = k.First + ifElse(i == n-1, k.nodes-1, int64(i)*(k.nodes/int64(n)))
	}
	if shuffled {
		shuffle(r, numbers[ifElse(keepRoot, min(n, 1), 0):])
	}
	return numbers
}

// graphDraw is the state of drawing m edges between n nodes. Unless bothWays, each leads
// from the lower number to the higher, so they close no directed cycle.
type graphDraw struct {
	problem.Graph
	*rng
	n, m, shape int
	bothWays    bool
	pairs       []pair
	// seen is nil where edges may repeat.
	seen map[pair]bool
}

func (d *graphDraw) add(u, v int) {
	p := pair{int32(u), int32(v)}
	key := ifElse(d.bothWays || u < v, p, pair{p[1], p[0]})
	if len(d.pairs) == d.m || u == v && !d.Loops || d.seen[key] {
		return
	} else if d.seen != nil {
		d.seen[key] = true
	}
	d.pairs = append(d.pairs, key)
}

// draw lays a tree, and adds edges that keep its character: short ones to a path, hubs to
// a star, a clique to a broom, and any to the rest. It reports whether there is room for all.
func (d *graphDraw) draw() bool {
	room := int64(d.n)*int64(d.n-1)/ifElse[int64](d.bothWays, 1, 2) + ifElse(d.Loops, int64(d.n), 0)
	if int64(d.m) > room && (!d.Parallel || room == 0) {
		return false
	} else if d.pairs = make([]pair, 0, d.m); !d.Parallel && d.Shape != TreeGraph {
		d.seen = make(map[pair]bool, d.m)
	}
	// Without a tree, a graph that may be in pieces often is.
	onTree := isConnected(&d.Graph) || d.shape != randomTree && (d.shape <= starTree || d.oneIn(2))
	for node, mixed := 1, d.bothWays && d.shape != pathTree && d.oneIn(2); onTree && node < d.n; node++ {
		if above := parent(d.shape, node, d.n, d.rng); mixed && d.oneIn(2) {
			d.add(node, above)
		} else {
			d.add(above, node)
		}
	}
	if d.bothWays && d.shape == pathTree && d.n > 0 {
		d.add(d.n-1, 0)
	}
	if len(d.pairs) < d.m && (d.shape <= starTree || d.shape == broomTree) {
		for p := range d.allPairs() {
			if d.add(p[0], p[1]); len(d.pairs) == d.m {
				break
			}
		}
	} else if d.seen != nil && int64(d.m) > room/2 {
		all := slices.Collect(d.allPairs())
		shuffle(d.rng, all)
		for _, p := range all {
			d.add(p[0], p[1])
		}
	}
	for len(d.pairs) < d.m {
		u, v := d.below(d.n), d.below(d.n)
		if rare := d.below(32); rare == 0 && d.Loops {
			v = u
		} else if rare == 1 && d.Parallel && len(d.pairs) > 0 {
			again := pick(d.rng, d.pairs...)
			u, v = int(again[0]), int(again[1])
		}
		d.add(u, v)
	}
	return true
}

// allPairs yields every edge that there could be, in the order that suits the shape.
func (d *graphDraw) allPairs() iter.Seq[[2]int] {
	return func(yield func([2]int) bool) {
		for outer := range d.n {
			for inner := range ifElse(d.shape == broomTree, outer+1, d.n-outer) {
				u, v := inner, inner+(outer+1)%d.n
				if d.shape == starTree {
					u, v = outer, outer+inner
				} else if d.shape == broomTree {
					v = outer
				} else if v >= d.n {
					continue
				}
				if !yield([2]int{u, v}) || d.bothWays && u != v && !yield([2]int{v, u}) {
					return
				}
			}
		}
	}
}
