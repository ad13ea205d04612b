package value

import (
	"fmt"
	"slices"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/problem"
)

// The shapes of a problem.Graph.
const (
	AnyGraph       = "any"
	TreeGraph      = "tree"
	ConnectedGraph = "connected"
	AcyclicGraph   = "dag"
)

// graphKind is a list of edges.
type graphKind struct {
	*listKind
	*problem.Graph
	edge  *tupleKind
	nodes int64
	// narrowEnds says that the ends have ranges of their own, as for u < v.
	narrowEnds bool
	coverage   *paramCoverage
}

// holdsEdges reports whether a value of the type can be a graph.
func (t *Type) holdsEdges() bool {
	if !t.isList() {
		return false
	}
	edge := &t.args[0]
	return edge.isList() && edge.args[0].isInteger() ||
		(edge.is(TupleShape) || edge.is(RecordShape)) && len(edge.args) >= 2 && edge.args[0].isInteger() && edge.args[1].isInteger()
}

// edgeType takes an edge that is a list, which has one length, for a tuple.
func edgeType(t Type, p *problem.Param) Type {
	edge := t.args[0]
	if !edge.isList() {
		return edge
	}
	return Type{def: tupleType, args: slices.Repeat(edge.args, int(p.ItemLen.Lo.Int))}
}

func bindGraph(t Type, s site) kind {
	k := &graphKind{listKind: newList(t, s, edgeType(t, &s.Param)), Graph: s.Graph, nodes: s.value(s.Graph.Nodes), coverage: s.coverage.of(s.Param)}
	k.sorted, k.edge = s.Sorted, k.elem.(interface{ tuple() *tupleKind }).tuple()
	k.narrowEnds = s.Fields != nil && ((*s.Fields)[0].Range != nil || (*s.Fields)[1].Range != nil)
	fewest, most := edgeCounts(k.Graph, between(k.nodes, k.nodes)).longs()
	if s.Len == nil && s.window == nil {
		k.length.drawLo, k.length.drawHi = fewest, fewest+defaultLength
	}
	k.length.drawLo, k.length.drawHi = max(k.length.drawLo, fewest), min(k.length.drawHi, most)
	k.checkFeatures(nil)
	return k
}

func isConnected(g *problem.Graph) bool { return g.Shape == TreeGraph || g.Shape == ConnectedGraph }

// bothWays reports whether u→v and v→u may both be edges.
func bothWays(g *problem.Graph) bool {
	return g.Directed && g.Shape != TreeGraph && g.Shape != AcyclicGraph
}

// edgeCounts returns how many edges a graph may have.
func edgeCounts(g *problem.Graph, nodes interval) interval {
	if nodes = nodes.and(interval{ifElse(isConnected(g), 1.0, 0), unbounded}); nodes.empty() {
		return interval{1, 0}
	}
	most := times(nodes.hi, nodes.hi-1)/ifElse(bothWays(g), 1.0, 2) + ifElse(g.Loops, nodes.hi, 0)
	if g.Shape == TreeGraph {
		most = nodes.hi - 1
	} else if g.Parallel && most > 0 {
		most = unbounded
	}
	return interval{ifElse(isConnected(g), nodes.lo-1, 0), most}.widened()
}

func ends(edge Value) (u, v int64) { return edge.([]Value)[0].(int64), edge.([]Value)[1].(int64) }

// pair is an edge between nodes that are numbered from 0.
type pair [2]int32

// key is the same for parallel edges.
func (k *graphKind) key(p pair) pair { return ifElse(k.Directed || p[0] < p[1], p, pair{p[1], p[0]}) }

// pairs numbers the nodes below count. Where most have no edge it leaves those out.
func (k *graphKind) pairs(edges []Value) (pairs []pair, count int) {
	var last int64
	for _, edge := range edges {
		u, v := ends(edge)
		last = max(last, u-k.First, v-k.First)
	}
	sparse, numbers := last > 2*int64(len(edges)), map[int64]int32{}
	number := func(node int64) int32 {
		if !sparse {
			return int32(node - k.First)
		} else if _, ok := numbers[node]; !ok {
			numbers[node] = int32(len(numbers))
		}
		return numbers[node]
	}
	pairs = make([]pair, len(edges))
	for i, edge := range edges {
		u, v := ends(edge)
		pairs[i] = pair{number(u), number(v)}
	}
	return pairs, ifElse(sparse, len(numbers), int(last)+1)
}

// components is a disjoint-set forest. A root holds minus the size of its set.
type components []int32

func newComponents(n int) components { return slices.Repeat(components{-1}, n) }

func (c components) root(u int32) int32 {
	for c[u] >= 0 {
		u = c[u]
	}
	return u
}

// join reports whether the ends were apart.
func (c components) join(p pair) bool {
	u, v := c.root(p[0]), c.root(p[1])
	if c[u] > c[v] {
		u, v = v, u
	}
	if u != v {
		c[u], c[v] = c[u]+c[v], u
	}
	return u != v
}

func (k *graphKind) check(v Value) error {
	if err := k.listKind.check(v); err != nil {
		return err
	}
	edges := v.([]Value)
	if k.nodes < ifElse[int64](isConnected(k.Graph), 1, 0) {
		return fmt.Errorf("is a graph of %d nodes, which is too few", k.nodes)
	}
	for i := 0; k.narrowEnds && i < len(edges); i++ {
		if u, v := ends(edges[i]); min(u, v) < k.First || uint64(max(u, v)-k.First) >= uint64(k.nodes) {
			return k.fault(edges, i, "but the nodes are numbered from %d to %d", k.First, k.First+k.nodes-1)
		}
	}
	if isConnected(k.Graph) && int64(len(edges)) < k.nodes-1 {
		return fmt.Errorf("has %s, but it takes %d to connect %d nodes", human.Count(len(edges), "edge"), k.nodes-1, k.nodes)
	}
	pairs, count := k.pairs(edges)
	k.checkFeatures(pairs)
	if err := k.checkRepeats(edges, pairs); err != nil {
		return err
	}
	switch k.Shape {
	case AnyGraph:
		return nil
	case AcyclicGraph:
		if i := edgeOnCycle(pairs, count); i >= 0 {
			return k.fault(edges, i, "which closes a cycle, but the graph may have none")
		}
		return nil
	}
	return k.checkConnected(edges, pairs)
}

// fault says what an edge joins, and then what is wrong with that.
func (k *graphKind) fault(edges []Value, i int, format string, args ...any) error {
	u, v := ends(edges[i])
	return atIndex(i, fmt.Errorf(ifElse(k.Directed, "leads from %d to %d, ", "joins %d and %d, ")+format, append([]any{u, v}, args...)...))
}

// checkRepeats leaves the parallel edges of a tree to be found as a cycle.
func (k *graphKind) checkRepeats(edges []Value, pairs []pair) error {
	simple := !k.Parallel && k.Shape != TreeGraph
	seen := make(map[pair]int32, ifElse(simple, len(pairs), 0))
	for i, p := range pairs {
		if p[0] == p[1] && !k.Loops {
			return k.fault(edges, i, "but the ends of an edge must differ")
		} else if first, ok := seen[k.key(p)]; ok {
			return k.fault(edges, i, "as does %s[%d], but no edge may repeat", k.name, first)
		} else if simple {
			seen[k.key(p)] = int32(i)
		}
	}
	return nil
}

func (k *graphKind) checkConnected(edges []Value, pairs []pair) error {
	joined, isTree := newComponents(int(k.nodes)), k.Shape == TreeGraph
	into := make([]int, ifElse(isTree && k.Directed, k.nodes, 0))
	for i, p := range pairs {
		if !joined.join(p) && isTree {
			return k.fault(edges, i, "which closes a cycle, but the edges must form a tree")
		} else if len(into) == 0 {
			continue
		} else if into[p[1]] > 0 {
			return k.fault(edges, i, "where %s[%d] leads too, but in a directed tree only one edge leads to a node", k.name, into[p[1]]-1)
		}
		into[p[1]] = i + 1
	}
	if root := joined.root(0); int64(-joined[root]) < k.nodes {
		apart := int32(1)
		for joined.root(apart) == root {
			apart++
		}
		return fmt.Errorf("no path joins %d and %d, but the graph must be connected", k.First, k.First+int64(apart))
	}
	return nil
}

// edgeOnCycle returns the index of one, or -1.
func edgeOnCycle(pairs []pair, count int) int {
	// The edges out of a node are a linked list, by their index plus 1.
	first, next := make([]int32, count), make([]int32, len(pairs))
	for i, p := range slices.Backward(pairs) {
		first[p[0]], next[i] = int32(i+1), first[p[0]]
	}
	onPath := make([]bool, count)
	for start := range count {
		for path := []int32{int32(start)}; len(path) > 0; {
			u := path[len(path)-1]
			i := first[u] - 1
			if onPath[u] = i >= 0; i < 0 {
				path = path[:len(path)-1]
			} else if onPath[pairs[i][1]] {
				return int(i)
			} else {
				first[u], path = next[i], append(path, pairs[i][1])
			}
		}
	}
	return -1
}

// checkFeatures records for coverage which of the allowed oddities a graph has.
func (k *graphKind) checkFeatures(pairs []pair) {
	if k.coverage == nil {
		return
	}
	seen, count, joins, loop := map[pair]bool{}, 0, int64(0), false
	for _, p := range pairs {
		seen[k.key(p)], count, loop = true, max(count, int(p[0])+1, int(p[1])+1), loop || p[0] == p[1]
	}
	joined := newComponents(count)
	for _, p := range pairs {
		joins += ifElse[int64](joined.join(p), 1, 0)
	}
	if k.Loops {
		k.coverage.goal("the graph may have a loop, but no case has one", loop)
	}
	if k.Parallel {
		k.coverage.goal("the graph may have parallel edges, but no case has any", len(seen) < len(pairs))
	}
	if !isConnected(k.Graph) {
		k.coverage.goal("the graph need not be connected, but in every case it is", pairs != nil && joins < k.nodes-1)
	}
}

// repair turns an edge whose ends are the wrong way round, before anything is clamped.
func (k *graphKind) repair(v Value) Value {
	return k.listKind.repair(mapItems(v, func(edge Value) Value {
		turned := slices.Clone(edge.([]Value))
		k.orient(turned)
		return turned
	}))
}

// orient swaps the ends if only then they are within their ranges, and reports whether they are.
func (k *graphKind) orient(edge []Value) bool {
	for range 2 {
		if !k.narrowEnds || k.edge.place(0, edge).check(edge[0]) == nil && k.edge.place(1, edge).check(edge[1]) == nil {
			return true
		}
		edge[0], edge[1] = edge[1], edge[0]
	}
	return false
}

// extents has a cut spare the edges that hold a connected graph together.
func (k *graphKind) extents() []extent {
	all := k.listKind.extents()
	if !isConnected(k.Graph) {
		return all
	}
	all[0].remove = func(v Value, from, to int) Value {
		edges := v.([]Value)
		pairs, count := k.pairs(edges)
		joined, kept := newComponents(count), slices.Clone(edges[:from])
		for _, p := range slices.Concat(pairs[:from], pairs[to:]) {
			joined.join(p)
		}
		for i := from; i < to; i++ {
			if joined.join(pairs[i]) {
				kept = append(kept, edges[i])
			}
		}
		return append(kept, edges[to:]...)
	}
	return all
}

// A nodeCut takes the nodes from up to to out of a graph, and closes the gap in the numbers.
type nodeCut struct {
	from, to int64
	// merged leads from a node that is taken out to the one that gets its edges.
	merged map[int64]int64
}

func (c nodeCut) takes(node int64) bool { return c.from <= node && node < c.to }

func (c nodeCut) root(node int64) int64 {
	for {
		next, ok := c.merged[node]
		if !ok {
			return node
		} else if after, ok := c.merged[next]; ok {
			c.merged[node] = after
		}
		node = next
	}
}

// contract merges each node into a neighbour, which keeps a tree a tree and a connected
// graph connected.
func (c *nodeCut) contract(edges []Value) {
	c.merged = make(map[int64]int64, min(int64(len(edges)), c.to-c.from))
	for _, edge := range edges {
		u, v := ends(edge)
		if u, v = c.root(u), c.root(v); u != v && c.takes(v) {
			c.merged[v] = u
		} else if u != v && c.takes(u) {
			c.merged[u] = v
		}
	}
}

// follow returns the new number of a node, and whether it has one.
func (c nodeCut) follow(node int64) (int64, bool) {
	node = c.root(node)
	return ifElse(node >= c.to, node-(c.to-c.from), node), !c.takes(node)
}

// without returns the edges that are left after a cut, less those that it makes loops or,
// where none may be, parallel.
func (k *graphKind) without(edges []Value, c nodeCut) []Value {
	kept, seen := []Value{}, map[[2]int64]bool{}
	for _, edge := range edges {
		oldU, oldV := ends(edge)
		u, hasU := c.follow(oldU)
		v, hasV := c.follow(oldV)
		key := ifElse(k.Directed || u < v, [2]int64{u, v}, [2]int64{v, u})
		if !hasU || !hasV || u == v && oldU != oldV || seen[key] {
			continue
		} else if !k.Parallel && k.Shape != TreeGraph {
			seen[key] = true
		}
		kept = append(kept, append([]Value{u, v}, edge.([]Value)[2:]...))
	}
	return kept
}
