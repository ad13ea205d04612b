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
}

// Span is an inclusive interval.
type Span struct {
	Lo, Hi Bound
}

// Bound is one end of a Span: the value of the earlier parameter that Param
// names, or else Float for the range of a float and Int for everything else.
type Bound struct {
	Param string
	Int   int64
	Float float64
}
