// Package each has the one operation on slices that package slices lacks.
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
