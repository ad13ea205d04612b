// Package search finds and counts paths in a graph that is never built: a [Graph]
// is its start states and a function that lists a state's neighbours. A state is
// any comparable value, such as a square, a word or a whole board.
//
// [Shortest] takes its algorithm from the fields that are set:
//
//	neither Cost nor Heuristic   breadth-first search
//	Cost                         Dijkstra's algorithm
//	Heuristic                    A*
//
// [Reachable] lists states by distance, and [CountPaths] counts the ways to a goal
// in a graph without cycles.
//
// Results depend only on the order of Starts and of each state's neighbours, so a
// reference solver built on this package gives the same path every time.
package search
