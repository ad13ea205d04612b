package problem

import "strings"

// Type is the type of a parameter or result as problem.toml spells it, without
// spaces: one of the constants, or one such as "list<T>", "map<K,V>", "T?" or the
// name of a Record.
type Type string

// The simplest types.
const (
	Int    Type = "int"  // 32 bits
	Long   Type = "long" // 64 bits
	Float  Type = "float"
	Bool   Type = "bool"
	String Type = "string"
	Grid   Type = "grid" // strings of equal length
)

// Elem returns the type of the elements of a list or grid, and "" for any
// other type.
func (t Type) Elem() Type {
	if t == Grid {
		return String
	}
	if inner, ok := strings.CutPrefix(string(t), "list<"); ok && strings.HasSuffix(inner, ">") {
		return Type(strings.TrimSuffix(inner, ">"))
	}
	return ""
}

// Value is a value of some Type: an int64 for Int and Long, a float64, a bool,
// a string, or a []Value for a list or grid.
type Value = any

// Param declares one value of the input. Nil and empty constraints bind nothing.
type Param struct {
	Name string
	Type Type
	// Range binds a number, or the innermost numbers of a list.
	Range *Span
	// Len binds a string or the outermost list, and ItemLen what a list holds.
	Len, ItemLen *Span
	Rows, Cols   *Span
	// Alphabet lists every allowed character, with ranges such as a-z written out.
	Alphabet string
	// Once lists the characters that stand exactly once in a grid.
	Once             string
	Distinct, Sorted bool
	// Permutation makes a list hold each integer from the lower end of Range, or
	// else from 1, once, as far as its length goes.
	Permutation bool `json:",omitempty"`
	// Pattern is a regular expression in RE2 syntax that each whole string matches.
	Pattern string `json:",omitempty"`
	// Some lists sets of characters, written like Alphabet. The value holds at least one of each.
	Some *[]string `json:",omitempty"`
	// Graph makes a list the edges of a graph.
	Graph *Graph `json:",omitempty"`
	// Fields has the constraints of each place of the outermost tuple or record, which
	// take the place of those above. Its Name, if any, is what later places call it.
	Fields *[]Param `json:",omitempty"`
}

// Graph describes a list of edges. The first two places of an edge are its ends.
type Graph struct {
	// Nodes is how many there are, and First the number of the first.
	Nodes Bound
	First int64
	// Shape is "tree", "connected", "dag" or "any". Directions do not count for being
	// connected, and the edges of a directed tree lead away from its root.
	Shape                     string
	Directed, Loops, Parallel bool
}

// Repeat describes an input of many tests: their count on the first line, and then
// the parameters of each.
type Repeat struct {
	Count Span
	Sums  []Sum
}

// Sum binds the total of some number over all the tests of an input.
type Sum struct {
	Of  Bound
	Max int64
}

// Span is an inclusive interval.
type Span struct {
	Lo, Hi Bound
}

// Bound is one end of a Span: the value of the earlier parameter that Param
// names, or that of Expr, or else Float for the range of a float and Int for
// everything else.
type Bound struct {
	Param string
	Int   int64
	Float float64
	// Expr is arithmetic on earlier parameters, such as "min(2*n, len(s) - 1)".
	Expr string `json:",omitempty"`
}
