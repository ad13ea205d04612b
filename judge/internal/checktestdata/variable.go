package checktestdata

import (
	"math/big"
	"strconv"
)

// variable holds the values of one name.
type variable struct {
	// values is keyed by keyOf the indexes, of which there may be none.
	values map[any]value
	// counts says how often each value occurs, once INARRAY has asked.
	counts map[any]int
	memory int
}

// tupleKey keeps the key of several values, or of a long number, apart from a string.
type tupleKey string

// keyOf returns a map key that equal values share, such as 1 and 1.0.
func keyOf(values ...value) any {
	if len(values) == 0 {
		return nil
	}
	var key []byte
	for _, v := range values {
		if x, ok := v.(*big.Rat); ok && x.IsInt() {
			v = fromInt(x.Num())
		}
		switch v := v.(type) {
		case int64:
			if len(values) == 1 {
				return v
			}
			key = strconv.AppendInt(key, v, 16)
		case string:
			if len(values) == 1 {
				return v
			}
			key = append(append(strconv.AppendInt(key, int64(len(v)), 16), '"'), v...)
		case *big.Int:
			key = v.Append(key, 16)
		case *big.Rat:
			key = v.Denom().Append(append(v.Num().Append(key, 16), '/'), 16)
		}
		if key = append(key, ','); len(key) > maxToken {
			failf("the values of an index or a tuple take more than the limit of %d MiB", maxToken>>20)
		}
	}
	return tupleKey(key)
}

// sizeOf estimates the bytes that a value or key takes in a variable, with its
// share of the maps and room for a copy as a key of counts.
func sizeOf(v any) int {
	if key, ok := v.(tupleKey); ok {
		v = string(key)
	}
	return 48 + bitLen(v)/2
}

func (r *run) reserve(bytes int) {
	if r.memory += bytes; r.memory > maxMemory {
		failf("the variables take more than the limit of %d MiB", maxMemory>>20)
	}
}

func (r *run) set(slot int, index any, v value) {
	to := &r.variables[slot]
	if to.values == nil {
		to.values = map[any]value{}
	}
	growth := sizeOf(v) + sizeOf(index)
	if old, ok := to.values[index]; ok {
		growth = sizeOf(v) - sizeOf(old)
		to.count(old, -1)
	}
	r.reserve(growth)
	to.values[index], to.memory = v, to.memory+growth
	to.count(v, 1)
}

func (v *variable) count(item value, change int) {
	if v.counts != nil {
		key := keyOf(item)
		if v.counts[key] += change; v.counts[key] == 0 {
			delete(v.counts, key)
		}
	}
}

func (r *run) unset(slot int) {
	r.memory -= r.variables[slot].memory
	r.variables[slot] = variable{}
}

func (v *variable) contains(item value) bool {
	if v.counts == nil {
		v.counts = map[any]int{}
		for _, held := range v.values {
			v.count(held, 1)
		}
	}
	return v.counts[keyOf(item)] > 0
}

// unique reports whether the variables have the same indexes, and a different tuple at each.
func (r *run) unique(slots []int) bool {
	first := r.variables[slots[0]].values
	for _, slot := range slots {
		if len(r.variables[slot].values) != len(first) {
			return false
		}
	}
	defer func(before int) { r.memory = before }(r.memory)
	seen, tuple := make(map[any]bool, len(first)), make([]value, len(slots))
	for index := range first {
		r.checkContext()
		for i, slot := range slots {
			if tuple[i] = r.variables[slot].values[index]; tuple[i] == nil {
				return false
			}
		}
		key := keyOf(tuple...)
		if r.reserve(sizeOf(key)); seen[key] {
			return false
		}
		seen[key] = true
	}
	return true
}
