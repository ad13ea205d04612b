package check

import (
	"fmt"
	"hash/maphash"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/internal/spec"
	"github.com/gavel/gavel/judge/internal/value"
	"github.com/gavel/gavel/judge/problem"
)

// Value compares a function's result with the answer, and returns nil when it is
// right. Both are of the type t. A tolerance applies to floats alone.
func Value(c spec.Check, t value.Type, got, want problem.Value) *Mismatch {
	r := rulesOf(c)
	gotList, _ := got.([]problem.Value)
	wantList, isList := want.([]problem.Value)

	var d *valueDifference
	if isList && r.kind == spec.Unordered && len(gotList) == len(wantList) {
		d = r.compareElements(gotList, wantList)
	} else {
		d = r.compareValues(got, want)
	}
	if d == nil {
		return nil
	}
	m := &Mismatch{Message: d.message, Expected: showValue(t, want, d.wantPath), Got: showValue(t, got, d.gotPath)}
	if d.place != "" {
		m.Message = "at " + d.place + ": " + m.Message
	}
	return m
}

// valueDifference is where two values first differ. A path has an index for each
// list that it enters, and at last perhaps an offset into a string.
type valueDifference struct {
	message, place    string
	gotPath, wantPath []int
}

func (r rules) compareValues(got, want problem.Value) *valueDifference {
	var path []int
	remark := ""
	switch w := want.(type) {
	case []problem.Value:
		g, _ := got.([]problem.Value)
		return r.compareLists(g, w)
	case float64:
		g, _ := got.(float64)
		numbers := r.tolerance.set && value.IsFinite(g) && value.IsFinite(w)
		if g == w || math.IsNaN(g) && math.IsNaN(w) || numbers && r.tolerance.allows(g, w) {
			return nil
		}
		if numbers {
			remark = r.tolerance.remark(g, w)
		}
	case string:
		g, _ := got.(string)
		if g == w || r.fold != nil && utf8.ValidString(g) && strings.EqualFold(g, w) {
			return nil
		}
		path = []int{commonPrefix([]byte(g), []byte(w))}
	default:
		if got == want {
			return nil
		}
	}
	message := "expected " + brief(want, path) + ", got " + brief(got, path) + remark
	return &valueDifference{message: message, gotPath: path, wantPath: path}
}

func (r rules) compareLists(got, want []problem.Value) *valueDifference {
	var d *valueDifference
	i := 0
	for ; i < min(len(got), len(want)); i++ {
		if d = r.compareValues(got[i], want[i]); d != nil {
			break
		}
	}
	switch {
	case len(got) != len(want):
		d = &valueDifference{message: fmt.Sprintf("expected %s, got %d", human.Count(len(want), "element"), len(got))}
	case d == nil:
		return nil
	default:
		d.place = fmt.Sprintf("[%d]%s", i, d.place)
	}
	d.gotPath = append([]int{i}, d.gotPath...)
	d.wantPath = d.gotPath
	return d
}

// compareElements compares lists of one length in any order.
func (r rules) compareElements(got, want []problem.Value) *valueDifference {
	extra, missing := r.tolerance.pair(r.items(got), r.items(want))
	if missing == none {
		return nil
	}
	return &valueDifference{
		message: brief(got[extra], nil) + " is not expected, and " + brief(want[missing], nil) + " is missing",
		place:   fmt.Sprintf("[%d]", extra),
		gotPath: []int{int(extra)}, wantPath: []int{int(missing)},
	}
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
	default:
		maphash.WriteComparable(h, v)
	}
	return numbers
}
