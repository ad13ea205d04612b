package value

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"
)

// ErrNoResult says that the program ended before its function returned.
var ErrNoResult = errors.New("exited before the function returned")

var errGarbled = errors.New("wrote to descriptor 3, which carries the function's result")

// Uncallable says why a driver could not make a call. It is empty for a function that
// is missing.
type Uncallable string

func (u Uncallable) Error() string { return string(u) }

// DecodeResults reads what a driver wrote. With an error it returns the results of the
// calls before the one at fault. An error other than ErrNoResult and Uncallable is one
// line that says how that result is not of its type.
func (s *Signature) DecodeResults(calls []Call, wire []byte) ([]Value, error) {
	r := new(wireReader)
	r.rest, r.marshalled = bytes.CutPrefix(wire, []byte("M"))
	results := make([]Value, 0, len(calls))
	for i, call := range calls {
		if len(r.rest) == 0 {
			return results, ErrNoResult
		}
		result, err := r.result(call.Function)
		if err != nil {
			return results, err
		}
		results = append(results, result)
		if _, raised := result.(Raised); raised && i == 0 {
			break
		}
	}
	if len(r.rest) > 0 {
		return results[:len(results)-1], errGarbled
	}
	return results, nil
}

func (r *wireReader) result(f *Function) (Value, error) {
	r.ahead = r.next()
	switch item := r.ahead.(type) {
	case Raised:
		return r.next(), nil
	case Uncallable:
		return nil, item
	}
	result, err := f.result.read(r)
	if err == nil {
		return result, nil
	}
	wrong, ok := errors.AsType[*mismatch](err)
	at := ""
	if placed, isPlaced := err.(*placedError); isPlaced {
		at, err = " at "+placed.place, placed.err
	}
	switch verb := ifElse(f.InPlace < 0, "returned ", "left "); {
	case r.garbled:
		return nil, errGarbled
	case err == errCycle:
		return nil, fmt.Errorf("%sa structure with a cycle%s: its nodes lead back to an earlier one", verb, at)
	case ok:
		return nil, fmt.Errorf("%s%s%s, not %s", verb, wrong.got, at, wrong.want)
	}
	return nil, err
}

// An item is an int64, a float64, a bool, a string, a BigInt or *big.Int that is no
// int64, a Raised, an Uncallable, or one of these.
type (
	// listItem counts the items that follow it.
	listItem uint64
	// nullItem is the language's word for null.
	nullItem string
	// otherItem describes a value that no problem has.
	otherItem string
	treeItem  struct{}
	cycleItem struct{}
)

var errCycle = errors.New("a cycle")

// badItem says that an item is no value of the type.
func (t Type) badItem(item any) error {
	var got string
	switch x := item.(type) {
	case cycleItem:
		return errCycle
	case int64:
		got = fmt.Sprint("the integer ", x)
	case BigInt, *big.Int:
		got = "an integer beyond 64 bits"
	case float64:
		if (t.is(LongShape) || t.is(BigIntShape)) && math.Abs(x) >= 1<<53 && IsFinite(x) {
			return &mismatch{fmt.Sprint("the inexact number ", x), t.Article() + " (in JavaScript, a bigint)"}
		}
		got = fmt.Sprint("the float ", x)
	case string:
		got = fmt.Sprintf("the string %.40q", x)
	case listItem:
		got = "a list"
	case treeItem:
		got = "a tree"
	case otherItem:
		got = fmt.Sprintf("%.60s", oneLineOf(string(x)))
	case bool, nullItem:
		got = fmt.Sprint(x)
	default:
		return errGarbled
	}
	return &mismatch{got, t.Article()}
}

func oneLineOf(text string) string {
	return strings.Join(strings.Fields(strings.ToValidUTF8(text[:min(len(text), 240)], "")), " ")
}

// maxResultValues bounds the judge's memory: a value may take one byte on the wire.
const maxResultValues = 16_000_000

var errTooManyValues = fmt.Errorf("returned more than %d values", maxResultValues)

type wireReader struct {
	rest []byte
	// ahead, where set, is an item that has been read but not yet taken.
	ahead any
	// marshalled says that the items are in Python's format.
	marshalled bool
	// garbled is set once the bytes are no items. All that is read after it is zero.
	garbled bool
	values  listItem
}

func (r *wireReader) take(size uint64) (taken []byte) {
	if size > uint64(len(r.rest)) {
		r.garbled, r.rest = true, nil
		return make([]byte, 8)
	}
	taken, r.rest = r.rest[:size], r.rest[size:]
	return taken
}

func (r *wireReader) word() uint64 { return binary.LittleEndian.Uint64(r.take(8)) }

func (r *wireReader) text(size uint64) any { return r.textItem('s', r.take(size)) }

func (r *wireReader) next() (item any) {
	if r.ahead != nil {
		item, r.ahead = r.ahead, nil
		return item
	}
	if tag := r.take(1)[0]; r.marshalled {
		item = r.marshalledItem(tag)
	} else {
		item = r.taggedItem(tag, r.word())
	}
	return ifElse(r.garbled, nil, item)
}

func (r *wireReader) taggedItem(tag byte, word uint64) any {
	switch tag {
	case 'i':
		return int64(word)
	case 'f':
		return math.Float64frombits(word)
	case 'b':
		return word != 0
	case 'r':
		return ifElse[any](word <= utf8.MaxRune && utf8.ValidRune(rune(word)), string(rune(word)), otherItem("a character that is not valid Unicode"))
	case 'n':
		return nullItem("null")
	case 'l':
		return listItem(word)
	case 't':
		return treeItem{}
	}
	return r.textItem(tag, r.take(word))
}

func (r *wireReader) textItem(tag byte, data []byte) any {
	switch text := string(data); tag {
	case 's':
		if !utf8.Valid(data) {
			return otherItem("text that is not valid Unicode")
		}
		return text
	case 'g':
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return n
		} else if n, ok := parseBigInt(text); ok {
			return n
		}
	case 'x':
		return otherItem(text)
	case 'c':
		return cycleItem{}
	case 'e':
		names, message, _ := strings.Cut(text, "\n")
		name, bases, _ := strings.Cut(oneLineOf(names), " ")
		return Raised{name, bases, oneLineOf(message)}
	case 'm':
		return Uncallable(oneLineOf(text))
	}
	r.garbled = true
	return nil
}

func (r *wireReader) null(*Type) bool {
	item := r.next()
	_, isNull := item.(nullItem)
	if !isNull {
		r.ahead = item
	}
	return isNull
}

func (r *wireReader) scalar(t *Type) (Value, error) {
	item := r.next()
	v, fits := t.fit(item)
	if !fits {
		return nil, t.badItem(item)
	}
	if n, ok := v.(int64); ok && t.checkWidth(n) != nil {
		return nil, &mismatch{fmt.Sprint(n), "an int of 32 bits"}
	}
	if x, ok := v.(float64); ok && !IsFinite(x) {
		return nil, &mismatch{fmt.Sprint(x), "a finite float"}
	}
	return v, nil
}

func (r *wireReader) list(t *Type, item func(int, source) (Value, error)) (_ []Value, err error) {
	head := r.next()
	count, isList := head.(listItem)
	switch {
	case !isList:
		return nil, t.badItem(head)
	case count > listItem(len(r.rest)):
		return nil, errGarbled
	}
	if r.values += count; r.values > maxResultValues {
		return nil, errTooManyValues
	}
	items := make([]Value, count)
	for i := 0; i < len(items) && err == nil; i++ {
		items[i], err = item(i, r)
	}
	return items, err
}

// tree reads slots in preorder. Python's driver puts them in a list.
func (r *wireReader) tree(t *Type, slot kind) (Value, error) {
	if r.null(t) {
		return []Value{}, nil
	}
	head := r.next()
	if _, isList := head.(listItem); head != (treeItem{}) && !(isList && r.marshalled) {
		return nil, t.badItem(head)
	}
	var values []Value
	var children [][2]int
	// Each open slot is twice its parent, plus 1 on the right.
	for open := []int{noNode}; len(open) > 0; {
		at, node := open[len(open)-1], noNode
		open = open[:len(open)-1]
		v, err := slot.read(r)
		if wrong, ok := err.(*mismatch); ok {
			wrong.got += " as a node's val"
		}
		if r.values++; err != nil || r.values > maxResultValues {
			return nil, ifElse(err != nil, err, errTooManyValues)
		} else if v != nil {
			node = len(values)
			values, children, open = append(values, v), append(children, [2]int{}), append(open, 2*node+1, 2*node)
		}
		if at != noNode {
			children[at/2][at%2] = node
		}
	}
	return slotsOf(values, children, ifElse(values == nil, noNode, 0)), nil
}
