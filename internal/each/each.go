// Package each has the operations on slices that package slices lacks.
package each

// Map returns what convert makes of each item, and nil for nil.
func Map[From, To any](items []From, convert func(From) To) []To {
	if items == nil {
		return nil
	}
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Filter returns the items that pass the test, and nil where none does.
func Filter[T any](items []T, test func(T) bool) (kept []T) {
	for _, item := range items {
		if test(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func Count[T any](items []T, test func(T) bool) (n int) {
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}

func Sum[T any, N ~int | ~int64 | ~float64](items []T, number func(T) N) (sum N) {
	for _, item := range items {
		sum += number(item)
	}
	return sum
}

// Group puts together the items that have one key, in order of first appearance.
func Group[T any, Key comparable](items []T, keyOf func(T) Key) (groups [][]T) {
	index := map[Key]int{}
	for _, item := range items {
		key := keyOf(item)
		if i, ok := index[key]; ok {
			groups[i] = append(groups[i], item)
		} else {
			index[key], groups = len(groups), append(groups, []T{item})
		}
	}
	return groups
}

// Distinct returns the first of each of the items that are equal, in order.
func Distinct[T comparable](items []T) []T {
	return Map(Group(items, func(item T) T { return item }), func(equal []T) T { return equal[0] })
}
