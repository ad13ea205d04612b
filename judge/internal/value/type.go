package value

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/problem"
)

// maxListDepth keeps every recursion over a value shallow.
const maxListDepth = 16

// ParseType reads a type as problem.toml spells it. Spaces do not count.
func ParseType(s string) (Type, error) {
	t := problem.Type(strings.Join(strings.Fields(s), ""))
	inner := string(t)
	for depth := 0; strings.HasPrefix(inner, "list<") && strings.HasSuffix(inner, ">"); depth++ {
		if depth == maxListDepth {
			return Type{}, fmt.Errorf("lists nest more than %d deep", maxListDepth)
		}
		inner = inner[len("list<") : len(inner)-1]
	}
	switch problem.Type(inner) {
	case problem.Int, problem.Long, problem.Float, problem.Bool, problem.String, problem.Grid:
		return Type{t}, nil
	}
	return Type{}, fmt.Errorf("unknown type %s", Quote(s))
}

// IsList reports whether t is a list<T>. A grid is not.
func IsList(t problem.Type) bool { return t != problem.Grid && t.Elem() != "" }

// Leaf returns what is left of t with every list<> taken off.
func Leaf(t problem.Type) problem.Type {
	for IsList(t) {
		t = t.Elem()
	}
	return t
}

// compare orders two values of one type, lists by their elements in turn.
func compare(a, b problem.Value) int {
	switch a := a.(type) {
	case int64:
		return cmp.Compare(a, b.(int64))
	case float64:
		return cmp.Compare(a, b.(float64))
	case string:
		return cmp.Compare(a, b.(string))
	case []problem.Value:
		return slices.CompareFunc(a, b.([]problem.Value), compare)
	}
	switch {
	case a == b:
		return 0
	case a == true:
		return 1
	}
	return -1
}

// Quote quotes the start of a user's text for a message.
func Quote(s string) string {
	const most = 40
	count := 0
	for i := range s {
		if count++; count > most {
			return fmt.Sprintf("%q...", s[:i])
		}
	}
	return fmt.Sprintf("%q", s)
}

// placed is an error about a value somewhere inside a parameter. The place is
// built on the way out, so that good values cost nothing.
type placed struct {
	place string
	err   error
}

func (e *placed) Error() string { return e.place + ": " + e.err.Error() }

// within puts err inside the named place.
func within(place string, err error) error {
	if inner, ok := err.(*placed); ok {
		return &placed{place + inner.place, inner.err}
	}
	return &placed{place, err}
}

// AtIndex says that err is about element i of a list.
func AtIndex(i int, err error) error { return within(fmt.Sprintf("[%d]", i), err) }

// Named says that err is about the parameter or key of that name.
func Named(name string, err error) error { return within(name, err) }

// Article returns the type with "a" or "an" before it.
func Article(t problem.Type) string {
	if t == problem.Int {
		return "an int"
	}
	return "a " + string(t)
}
