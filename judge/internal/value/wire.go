package value

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"
)

// A driver reads the arguments on stdin as little-endian words of 8 bytes: their
// count, then each value. An integer, a float or a bool is one word. A string is
// its length, then its UTF-8 padded to a whole word. A list is its length, then
// its values. With an empty stdin a driver only looks for the function.
//
// It writes the result to descriptor 3 as an item: a tag of one byte, then a word.
//
//	i, f, b  the word is an integer, a float or a bool
//	s        the word is the length of the UTF-8 that follows
//	l        the word counts the items that follow
//	x        like s, but it describes a value that no problem has: "None"
//
// Python's driver instead writes M, and then the result in version 2 of its
// marshal format. Drivers write what they are given, and DecodeResult alone holds
// it to its type.

// Encode returns the stdin of a driver. The values must fit the parameters.
func (*Signature) Encode(args []Value) []byte {
	// The count keeps the input of a function without parameters from being empty.
	return appendWire(nil, args)
}

func appendWire(wire []byte, v Value) []byte {
	word := binary.LittleEndian.AppendUint64
	switch v := v.(type) {
	case int64:
		return word(wire, uint64(v))
	case float64:
		return word(wire, math.Float64bits(v))
	case bool:
		return word(wire, ifElse[uint64](v, 1, 0))
	case string:
		wire = append(word(wire, uint64(len(v))), v...)
		return append(wire, make([]byte, -len(v)&7)...)
	case []Value:
		wire = word(wire, uint64(len(v)))
		for _, item := range v {
			wire = appendWire(wire, item)
		}
		return wire
	}
	panic(fmt.Sprintf("value: %T has no shape on the wire", v))
}

// ErrNoResult says that the program ended before its function returned.
var ErrNoResult = errors.New("exited before the function returned")

var errGarbled = errors.New("wrote to descriptor 3, which carries the function's result")

// DecodeResult reads what a driver wrote. An error other than ErrNoResult is one
// line that says how the result is not of the type.
func (t Type) DecodeResult(wire []byte) (Value, error) {
	if len(wire) == 0 {
		return nil, ErrNoResult
	}
	r := new(wireReader)
	r.rest, r.marshalled = bytes.CutPrefix(wire, []byte("M"))
	v, err := t.bind(site{}).read(r)
	if err == nil && len(r.rest) > 0 {
		return nil, errGarbled
	}
	return v, err
}

// An item is an int64, a float64, a bool, a string, or one of these.
type (
	// listItem counts the items that follow it.
	listItem uint64
	// otherItem describes a value that no problem has.
	otherItem string
)

// resultError is a value that is not of the wanted type, at a place in the result.
type resultError struct{ got, at, want string }

func (e *resultError) Error() string {
	return fmt.Sprintf("returned %s%s, not %s", e.got, ifElse(e.at != "", " at "+e.at, ""), e.want)
}

// badItem says that an item is no value of the type.
func (t Type) badItem(item any) error {
	got := fmt.Sprint(item)
	switch x := item.(type) {
	case int64:
		got = "the integer " + got
	case float64:
		if t.is(LongShape) && math.Abs(x) >= 1<<53 && IsFinite(x) {
			return &resultError{got: "the inexact number " + got, want: "a long (in JavaScript, a bigint)"}
		}
		got = "the float " + got
	case string:
		got = fmt.Sprintf("the string %.40q", got)
	case listItem:
		got = "a list"
	case otherItem:
		got = fmt.Sprintf("%.60s", strings.Join(strings.Fields(got[:min(len(got), 240)]), " "))
	}
	return &resultError{got: got, want: t.Article()}
}

// maxResultValues bounds the judge's memory: a value may take one byte on the wire.
const maxResultValues = 16_000_000

type wireReader struct {
	rest []byte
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

func (r *wireReader) text(size uint64) any {
	if data := r.take(size); utf8.Valid(data) {
		return string(data)
	}
	return otherItem("text that is not valid Unicode")
}

func (r *wireReader) next() any {
	tag := r.take(1)[0]
	if r.marshalled {
		return r.marshalledItem(tag)
	}
	switch word := r.word(); tag {
	case 'i':
		return int64(word)
	case 'f':
		return math.Float64frombits(word)
	case 'b':
		return word != 0
	case 'l':
		return listItem(word)
	case 's':
		return r.text(word)
	case 'x':
		return otherItem(r.take(word))
	}
	r.garbled = true
	return nil
}

func (r *wireReader) scalar(t *Type) (Value, error) {
	item := r.next()
	if r.garbled {
		return nil, errGarbled
	}
	v, fits := t.fit(item)
	if !fits {
		return nil, t.badItem(item)
	}
	if n, ok := v.(int64); ok && t.checkWidth(n) != nil {
		return nil, &resultError{got: fmt.Sprint(n), want: "an int of 32 bits"}
	}
	if x, ok := v.(float64); ok && !IsFinite(x) {
		return nil, &resultError{got: fmt.Sprint(x), want: "a finite float"}
	}
	return v, nil
}

func (r *wireReader) list(t *Type, elem kind) (Value, error) {
	item := r.next()
	count, isList := item.(listItem)
	switch {
	case r.garbled || count > listItem(len(r.rest)):
		return nil, errGarbled
	case !isList:
		return nil, t.badItem(item)
	}
	if r.values += count; r.values > maxResultValues {
		return nil, fmt.Errorf("returned more than %d values", maxResultValues)
	}
	items := make([]Value, count)
	for i := range items {
		var err error
		if items[i], err = elem.read(r); err != nil {
			if wrong, ok := errors.AsType[*resultError](err); ok {
				wrong.at = fmt.Sprintf("[%d]%s", i, wrong.at)
			}
			return nil, err
		}
	}
	return items, nil
}

// pythonTypes describes the types of Python that no problem has.
var pythonTypes = map[byte]otherItem{'N': "None", '{': "a dict", '<': "a set", 's': "bytes", 'y': "a complex number"}

// marshalledItem reads what follows a type's letter in version 2 of Python's marshal format.
func (r *wireReader) marshalledItem(letter byte) any {
	switch letter {
	case 'T', 'F':
		return letter == 'T'
	case 'g':
		return math.Float64frombits(r.word())
	case 'I': // PyPy alone writes it.
		return int64(r.word())
	case 'i':
		return r.int32()
	case 'l':
		return r.digits(r.int32())
	case 'u', 't':
		return r.text(uint64(r.int32()))
	case '[', '(':
		return listItem(r.int32())
	case '>': // The driver describes other types in a frozenset of one string.
		if r.int32() == 1 && bytes.HasPrefix(r.rest, []byte("u")) {
			r.take(1)
			return otherItem(r.take(uint64(r.int32())))
		}
		return otherItem("a set")
	}
	return cmp.Or(pythonTypes[letter], "a value of another type")
}

func (r *wireReader) int32() int64 { return int64(int32(binary.LittleEndian.Uint32(r.take(4)))) }

// digits reads an integer of count digits of 15 bits, the lowest first. The count
// has the integer's sign.
func (r *wireReader) digits(count int64) any {
	const beyond = otherItem("an integer beyond 64 bits")
	data := r.take(2 * uint64(max(count, -count)))
	var size uint64
	for at := len(data) - 2; at >= 0; at -= 2 {
		if size>>49 != 0 {
			return beyond
		}
		size = size<<15 | uint64(binary.LittleEndian.Uint16(data[at:]))
	}
	switch {
	case count < 0 && size <= 1<<63:
		return int64(-size)
	case count >= 0 && size < 1<<63:
		return int64(size)
	}
	return beyond
}
