package check

import (
	"fmt"
	"hash/maphash"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

// Result is Value for a call, which may raise an error or be expected to.
func Result(c spec.Check, f *value.Function, got, want problem.Value) *Mismatch {
	if !value.IsError(got) && !value.IsError(want) {
		root := "result"
		if f.InPlace >= 0 {
			root = f.Params.Params()[f.InPlace].Name
		}
		return Value(c, f.Result, root, got, want)
	} else if value.IsError(got) && value.IsError(want) && got == want {
		return nil
	}
	describe := func(v problem.Value, raises, returns string) (words, shown string) {
		if raised, ok := v.(value.Raised); ok {
			return raises + " " + raised.String(), "raises " + raised.String()
		} else if f.Result.Shape().Kind == value.VoidShape {
			return returns, "null"
		}
		return returns + " " + brief(f.Result.Shape(), v, nil), showValue(f.Result, v, nil)
	}
	wantWords, expected := describe(want, "raise", "return")
	gotWords, shown := describe(got, "raised", "returned")
	return &Mismatch{Message: "should " + wantWords + ", but " + gotWords, Expected: expected, Got: shown}
}

// Value compares a function's result with the answer, and returns nil when it is
// right. Both are of the type t. A tolerance applies to floats alone. Root is what
// a message calls the whole, before a place in it.
func Value(c spec.Check, t value.Type, root string, got, want problem.Value) *Mismatch {
	r, shape := rulesOf(c), t.Shape()
	gotList, gotIsList := got.([]problem.Value)
	wantList, isList := want.([]problem.Value)
	isList = isList && gotIsList && (shape.Present().Kind == value.ListShape || shape.Kind == value.LinkedShape)

	var d *valueDifference
	if isList && r.kind == spec.Unordered && len(gotList) == len(wantList) {
		d = r.compareElements(shape.Present(), gotList, wantList)
	} else {
		d = r.compareValues(shape, got, want)
	}
	if d == nil {
		return nil
	}
	m := &Mismatch{Message: d.message, Expected: showValue(t, want, d.wantPath), Got: showValue(t, got, d.gotPath)}
	if d.place != "" {
		m.Message = root + d.place + ": " + m.Message
	}
	return m
}

// valueDifference is where two values first differ. A path has an index for each
// list that it enters, and at last perhaps an offset into a string.
type valueDifference struct {
	message, place    string
	gotPath, wantPath []int
}

// inside makes it a difference of the values around it.
func (d *valueDifference) inside(place string, gotIndex, wantIndex int) *valueDifference {
	d.place = place + d.place
	d.gotPath, d.wantPath = append([]int{gotIndex}, d.gotPath...), append([]int{wantIndex}, d.wantPath...)
	return d
}

func (r rules) compareValues(s *value.Shape, got, want problem.Value) *valueDifference {
	var path []int
	remark := ""
	switch w := want.(type) {
	case []problem.Value:
		if g, ok := got.([]problem.Value); ok {
			return r.compareItems(s.Present(), g, w)
		}
	case float64:
		g, ok := got.(float64)
		numbers := ok && r.tolerance.set && value.IsFinite(g) && value.IsFinite(w)
		if got == want || math.IsNaN(g) && math.IsNaN(w) || numbers && r.tolerance.allows(g, w) {
			return nil
		}
		if numbers {
			remark = r.tolerance.remark(g, w)
		}
	case string:
		g, ok := got.(string)
		if got == want || ok && r.fold != nil && utf8.ValidString(g) && strings.EqualFold(g, w) {
			return nil
		}
		path = []int{commonPrefix([]byte(g), []byte(w))}
	case value.BigInt:
		if got == want {
			return nil
		}
		g, _ := got.(value.BigInt)
		path = []int{commonPrefix([]byte(g), []byte(w))}
	default:
		if got == want {
			return nil
		}
	}
	message := "expected " + brief(s, want, path) + ", got " + brief(s, got, path) + remark
	return &valueDifference{message: message, gotPath: path, wantPath: path}
}

func (r rules) compareItems(s *value.Shape, got, want []problem.Value) *valueDifference {
	switch s.Kind {
	case value.SetShape:
		return r.compareSets(s, got, want)
	case value.MapShape:
		return r.compareMaps(s, got, want)
	case value.TreeShape:
		return r.compareTrees(s, got, want)
	}
	var d *valueDifference
	i := 0
	for ; i < min(len(got), len(want)); i++ {
		if d = r.compareValues(s.Item(i), got[i], want[i]); d != nil {
			break
		}
	}
	switch {
	case len(got) != len(want):
		d = &valueDifference{message: fmt.Sprintf("expected %s, got %d", human.Count(len(want), "element"), len(got))}
		return d.inside("", i, i)
	case d == nil:
		return nil
	case s.Kind == value.RecordShape:
		return d.inside("."+s.Fields[i].Name, i, i)
	}
	return d.inside(fmt.Sprintf("[%d]", i), i, i)
}

// compareSets takes ascending elements. Where case and tolerance play no part, the
// lesser of the first two that differ is on one side alone.
func (r rules) compareSets(s *value.Shape, got, want []problem.Value) *valueDifference {
	i := 0
	for i < min(len(got), len(want)) && r.compareValues(s.Elem, got[i], want[i]) == nil {
		i++
	}
	switch {
	case i == len(got) && i == len(want):
		return nil
	case len(got) == len(want):
		d := r.compareElements(s, got, want)
		if d != nil {
			d.place = ""
		}
		return d
	case i == len(want) || i < len(got) && value.Compare(got[i], want[i]) < 0:
		return (&valueDifference{message: brief(s.Elem, got[i], nil) + " is not expected"}).inside("", i, i)
	}
	return (&valueDifference{message: brief(s.Elem, want[i], nil) + " is missing"}).inside("", i, i)
}

// compareMaps takes entries by ascending keys, which must be equal exactly.
func (r rules) compareMaps(s *value.Shape, got, want []problem.Value) *valueDifference {
	part := func(entry problem.Value, i int) problem.Value { return entry.([]problem.Value)[i] }
	key := func(entry problem.Value) string { return brief(s.Key, part(entry, 0), nil) }
	for i := range max(len(got), len(want)) {
		if i == len(want) || i < len(got) && value.Compare(part(got[i], 0), part(want[i], 0)) < 0 {
			return (&valueDifference{message: "the key " + key(got[i]) + " is not expected"}).inside("", i, i)
		} else if i == len(got) || part(got[i], 0) != part(want[i], 0) {
			return (&valueDifference{message: "the key " + key(want[i]) + " is missing"}).inside("", i, i)
		} else if d := r.compareValues(s.Elem, part(got[i], 1), part(want[i], 1)); d != nil {
			return d.inside("["+key(want[i])+"]", i, i)
		}
	}
	return nil
}

// compareTrees takes slots in level order. Up to the first that differs, a slot is the
// same place in both trees.
func (r rules) compareTrees(s *value.Shape, got, want []problem.Value) *valueDifference {
	slot := func(slots []problem.Value, i int) problem.Value {
		if i < len(slots) {
			return slots[i]
		}
		return nil
	}
	for i := range max(len(got), len(want)) {
		g, w := slot(got, i), slot(want, i)
		if d := r.compareValues(s.Elem, g, w); d != nil {
			if g != nil && w != nil {
				d.place = ".val" + d.place
			}
			return d.inside(treePlace(want[:min(i, len(want))], i), i, i)
		}
	}
	return nil
}

// maxTreeSteps is the longest path from the root that a message spells out.
const maxTreeSteps = 8

// treePlace returns the path to a slot, such as .left.right, given those before it.
func treePlace(before []problem.Value, slot int) string {
	var nodes []int
	for i, v := range before {
		if v != nil {
			nodes = append(nodes, i)
		}
	}
	var steps []string
	for ; slot > 0; slot = nodes[(slot-1)/2] {
		steps = append(steps, []string{".right", ".left"}[slot%2])
	}
	if slices.Reverse(steps); len(steps) > maxTreeSteps {
		steps = slices.Replace(steps, 3, len(steps)-3, fmt.Sprintf(".(%d more)", len(steps)-6))
	}
	return strings.Join(steps, "")
}

// compareElements compares lists of one length in any order.
func (r rules) compareElements(s *value.Shape, got, want []problem.Value) *valueDifference {
	extra, missing := r.tolerance.pair(r.items(got), r.items(want))
	if missing == none {
		return nil
	}
	d := &valueDifference{message: brief(s.Elem, got[extra], nil) + " is not expected, and " + brief(s.Elem, want[missing], nil) + " is missing"}
	return d.inside(fmt.Sprintf("[%d]", extra), int(extra), int(missing))
}

func (r rules) items(list []problem.Value) []item {
	items := make([]item, len(list))
	var h maphash.Hash
	h.SetSeed(seed)
	for i, v := range list {
		h.Reset()
		numbers := r.digestValue(&h, v, nil)
		items[i] = item{at: int64(i), shape: h.Sum64(), numbers: numbers}
	}
	return items
}

// digestValue hashes a value but for its finite floats, which it appends.
func (r rules) digestValue(h *maphash.Hash, v problem.Value, numbers []float64) []float64 {
	switch v := v.(type) {
	case []problem.Value:
		maphash.WriteComparable(h, len(v))
		for _, element := range v {
			numbers = r.digestValue(h, element, numbers)
		}
	case float64:
		if value.IsFinite(v) {
			h.WriteByte(0)
			return append(numbers, v)
		}
		h.WriteString(fmt.Sprint(v))
	case string:
		if r.fold != nil && utf8.ValidString(v) {
			v = strings.Map(r.fold, v)
		}
		h.WriteString(strconv.Quote(v))
	case nil:
		h.WriteString("null")
	default:
		maphash.WriteComparable(h, v)
	}
	return numbers
}
