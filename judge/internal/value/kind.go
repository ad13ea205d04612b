package value

import (
	"slices"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/problem"
)

// A kind is one node of a type with its constraints. The methods that read a value
// hold it to the type alone, and the others take only values that were read or drawn.
type kind interface {
	readJSON(*jsonReader) (problem.Value, error)
	fromTOML(v any) (problem.Value, error)
	// fromWire takes the first item of a result, and reads any that belong to it.
	fromWire(item any, r *wireReader) (problem.Value, error)
	stdin() stdinForm

	// check holds a value to the constraints. Coverage is recorded on the way, by
	// the limits and alphabets that it uses.
	check(problem.Value) error
	compare(a, b problem.Value) int

	// drawer makes the choices that hold for a whole parameter. Random cases depend
	// on the order of every choice: see DrawVersion.
	drawer(*builder) drawFunc
	// drawSize counts the values inside one whose lengths are all chosen by choose.
	drawSize(choose func(lo, hi int64) int64) float64

	// extents lists the lengths along which a value can be cut, the outermost first.
	extents() []extent
	// mapLeaves returns v with each leaf replaced by what change gives for it.
	mapLeaves(v problem.Value, change func(leaf) any) problem.Value
	// repair brings v back within the constraints, as far as it can.
	repair(v problem.Value) problem.Value
}

// scalar has the methods for a kind with nothing inside it.
type scalar struct{ Type }

func (scalar) drawSize(func(lo, hi int64) int64) float64 { return 0 }
func (scalar) extents() []extent                         { return nil }
func (scalar) repair(v problem.Value) problem.Value      { return v }

// An enumerable kind numbers its values, so that distinct ones can always be drawn.
type enumerable interface {
	numbers() (lo, hi int64)
	numbered(n int64) problem.Value
}

// A sequence is a kind whose values can be reversed, rotated and sliced.
type sequence interface {
	rearranged(problem.Value, *rng) problem.Value
}

// A reshaper is a kind with changes of its own for a stress run: reshaped gives a
// similar value, and flattened one that is no larger and easier to cut.
type reshaper interface {
	reshaped(problem.Value, *rng) problem.Value
	flattened(v problem.Value, try int, r *rng) problem.Value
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

func leavesOf(k kind, v problem.Value) (leaves []leaf) {
	k.mapLeaves(v, func(l leaf) any {
		leaves = append(leaves, l)
		return l.value
	})
	return leaves
}

// editLeaves is mapLeaves with the position of each leaf.
func editLeaves(k kind, v problem.Value, change func(at int, l leaf) any) problem.Value {
	at := -1
	return k.mapLeaves(v, func(l leaf) any {
		at++
		return change(at, l)
	})
}

// countLeaves is the size of a value.
func countLeaves(v problem.Value) int {
	switch v := v.(type) {
	case string:
		return utf8.RuneCountInString(v)
	case []problem.Value:
		n := 0
		for _, item := range v {
			n += countLeaves(item)
		}
		return n
	}
	return 1
}

// mapItems returns a list with each item replaced by what change gives for it.
func mapItems(list problem.Value, change func(problem.Value) problem.Value) []problem.Value {
	items := slices.Clone(list.([]problem.Value))
	for i, item := range items {
		items[i] = change(item)
	}
	return items
}

// convertItems makes a list of what convert gives. An error names the item.
func convertItems[T any](from []T, convert func(T) (problem.Value, error)) (problem.Value, error) {
	items := make([]problem.Value, len(from))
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

// as returns v where it is a T, and otherwise the error that bad gives for it.
func as[T any](v any, bad func(any) error) (problem.Value, error) {
	if _, ok := v.(T); !ok {
		return nil, bad(v)
	}
	return v, nil
}
