package value

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/problem"
)

// Value is plain data of some Shape.
type Value = problem.Value

// A kind is one node of a type with its constraints. The methods that read a value
// hold it to the type alone, and the others take only values that were read or drawn.
type kind interface {
	read(source) (Value, error)
	stdin() stdinForm

	// check holds a value to the constraints. Coverage is recorded on the way, by
	// the limits and alphabets that it uses.
	check(Value) error

	// drawer makes the choices that hold for a whole parameter. Random cases depend
	// on the order of every choice: see DrawVersion.
	drawer(*builder) drawFunc

	// size counts the values inside one whose lengths are all chosen by choose.
	size(choose chooser) float64

	// extents lists the lengths that a value has, the outermost first.
	extents() []extent
	// mapLeaves returns v with each leaf replaced by what change gives for it.
	mapLeaves(v Value, change func(leaf) any) Value
	// repair brings v back within the constraints, as far as it can.
	repair(v Value) Value
}

// A source reads JSON, TOML or a driver's result. It knows only shapes, and names
// the type in its errors.
type source interface {
	scalar(*Type) (Value, error)
	// null takes a null, if that is what comes.
	null(*Type) bool
	// list leaves it to item to read each value, and to place its error.
	list(t *Type, item func(i int, from source) (Value, error)) ([]Value, error)
}

// A tableSource has tables. A driver writes lists in their place.
type tableSource interface {
	table(t *Type, member func(key string, from source) error) error
}

// scalar has the methods for a kind with nothing inside it.
type scalar struct{ Type }

func (k *scalar) read(from source) (Value, error) { return from.scalar(&k.Type) }
func (k *scalar) stdin() stdinForm                { return stdinForm{parse: k.parseWord} }
func (*scalar) size(chooser) float64              { return 0 }
func (*scalar) extents() []extent                 { return nil }
func (*scalar) repair(v Value) Value              { return v }

// An enumerable kind numbers its values, so that distinct ones can always be drawn.
type enumerable interface {
	numbers() (lo, hi int64)
	numbered(n int64) Value
}

// A sequence is a kind whose values can be reversed, rotated and sliced.
type sequence interface {
	rearranged(Value, *rng) Value
}

// A reshaper is a kind with changes of its own for a stress run: reshaped gives a
// similar value, and flattened one that is no larger and easier to cut.
type reshaper interface {
	reshaped(Value, *rng) Value
	flattened(v Value, try int, r *rng) Value
}

// A leaf is one of the smallest parts of a value: a number, a bool or a rune.
type leaf struct {
	kind  leafKind
	value any
}

type leafKind interface {
	// simpler returns leaves that are simpler than v, the simplest first. It may
	// stop after n.
	simpler(v any, n int) []any
	// nudge returns a leaf near v, which may not be valid.
	nudge(v any, r *rng) any
}

func leavesOf(k kind, v Value) (leaves []leaf) {
	k.mapLeaves(v, func(l leaf) any {
		leaves = append(leaves, l)
		return l.value
	})
	return leaves
}

// editLeaves is mapLeaves with the position of each leaf.
func editLeaves(k kind, v Value, change func(at int, l leaf) any) Value {
	at := -1
	return k.mapLeaves(v, func(l leaf) any {
		at++
		return change(at, l)
	})
}

// countLeaves is the size of a value.
func countLeaves(v Value) int {
	switch v := v.(type) {
	case nil:
		return 0
	case string:
		return utf8.RuneCountInString(v)
	case []Value:
		n := 0
		for _, item := range v {
			n += countLeaves(item)
		}
		return n
	}
	return 1
}

// compare orders two values of one type, with null first.
func compare(a, b Value) int {
	if a == nil || b == nil {
		return ifElse(a == nil, 0, 1) - ifElse(b == nil, 0, 1)
	}
	switch a := a.(type) {
	case BigInt:
		return a.compare(b.(BigInt))
	case *Function:
		return a.index - b.(*Function).index
	case int64:
		return cmp.Compare(a, b.(int64))
	case float64:
		return cmp.Compare(a, b.(float64))
	case string:
		return strings.Compare(a, b.(string))
	case bool:
		return ifElse(a, 1, 0) - ifElse(b.(bool), 1, 0)
	}
	return slices.CompareFunc(a.([]Value), b.([]Value), compare)
}

// Compare is the order of the elements of a set, and of the keys of a map.
func Compare(a, b Value) int { return compare(a, b) }

// mapItems returns a list with each item replaced by what change gives for it.
func mapItems(list Value, change func(Value) Value) []Value {
	items := slices.Clone(list.([]Value))
	for i, item := range items {
		items[i] = change(item)
	}
	return items
}

// convertItems makes a list of what convert gives. An error names the item.
func convertItems[T any](from []T, convert func(T) (Value, error)) (Value, error) {
	items := make([]Value, len(from))
	for i := range from {
		var err error
		if items[i], err = convert(from[i]); err != nil {
			return nil, atIndex(i, err)
		}
	}
	return items, nil
}

func ifElse[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}
