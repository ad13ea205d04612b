package value

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/problem"
)

// The formats are described in doc.go.

// Encode returns the stdin of a driver. The values must fit the parameters.
func (*Signature) Encode(args []problem.Value) []byte {
	// The count keeps the input of a function without parameters from being empty.
	return appendValue(nil, args)
}

func appendValue(wire []byte, value problem.Value) []byte {
	word := binary.LittleEndian.AppendUint64
	switch value := value.(type) {
	case int64:
		return word(wire, uint64(value))
	case float64:
		return word(wire, math.Float64bits(value))
	case bool:
		if value {
			return word(wire, 1)
		}
		return word(wire, 0)
	case string:
		wire = append(word(wire, uint64(len(value))), value...)
		return append(wire, make([]byte, -len(value)&7)...)
	case []problem.Value:
		wire = word(wire, uint64(len(value)))
		for _, item := range value {
			wire = appendValue(wire, item)
		}
		return wire
	}
	panic(fmt.Sprintf("toolchain: %T is not a problem.Value", value))
}

// ErrNoResult says that the program ended before its function returned.
var ErrNoResult = errors.New("exited before the function returned")

var errGarbled = errors.New("wrote to descriptor 3, which carries the function's result")

// DecodeResult reads what a driver wrote. An error other than ErrNoResult is one
// line that says how the result is not of the type.
func (t Type) DecodeResult(wire []byte) (problem.Value, error) {
	if len(wire) == 0 {
		return nil, ErrNoResult
	}
	var d wireReader
	d.rest, d.marshalled = bytes.CutPrefix(wire, []byte("M"))
	value, err := d.value(t.name)
	if err == nil && len(d.rest) > 0 {
		return nil, errGarbled
	}
	return value, err
}

// wrongType is a value that is not of the wanted type, at a place in the result.
type wrongType struct{ got, at, want string }

func (e *wrongType) Error() string {
	if e.at != "" {
		return fmt.Sprintf("returned %s at %s, not %s", e.got, e.at, e.want)
	}
	return fmt.Sprintf("returned %s, not %s", e.got, e.want)
}

type wireReader struct {
	rest []byte
	// marshalled says that the items are in Python's format.
	marshalled bool
	values     uint64
}

// valueLimit bounds the judge's memory: a value may take one byte on the wire.
const valueLimit = 16_000_000

// item is a tag with its word, or with its text.
type item struct {
	tag  byte
	word uint64
	text []byte
}

func (d *wireReader) take(size uint64) (taken []byte, ok bool) {
	if size > uint64(len(d.rest)) {
		return nil, false
	}
	taken, d.rest = d.rest[:size], d.rest[size:]
	return taken, true
}

// next returns the next item, whose tag is 0 if there is none.
func (d *wireReader) next() item {
	if d.marshalled {
		return d.nextMarshalled()
	}
	data, ok := d.take(9)
	if !ok {
		return item{}
	}
	it := item{tag: data[0], word: binary.LittleEndian.Uint64(data[1:])}
	if it.tag == 's' || it.tag == 'x' {
		if it.text, ok = d.take(it.word); !ok {
			return item{}
		}
	}
	return it
}

func (d *wireReader) value(t problem.Type) (problem.Value, error) {
	got := ""
	switch it := d.next(); {
	case it.tag == 'i':
		return integer(t, int64(it.word))
	case it.tag == 'f':
		return float(t, math.Float64frombits(it.word))
	case it.tag == 'b' && t == problem.Bool:
		return it.word != 0, nil
	case it.tag == 'b':
		got = fmt.Sprint(it.word != 0)
	case it.tag == 'l' && t.Elem() != "":
		return d.list(t.Elem(), it.word)
	case it.tag == 'l':
		got = "a list"
	case it.tag == 'x':
		got = fmt.Sprintf("%.60s", strings.Join(strings.Fields(string(it.text[:min(len(it.text), 240)])), " "))
	case it.tag != 's':
		return nil, errGarbled
	case !utf8.Valid(it.text):
		got = "text that is not valid Unicode"
	case t == problem.String:
		return string(it.text), nil
	default:
		got = fmt.Sprintf("the string %.40q", it.text)
	}
	return nil, &wrongType{got: got, want: Article(t)}
}

func (d *wireReader) list(elem problem.Type, count uint64) (problem.Value, error) {
	if count > uint64(len(d.rest)) {
		return nil, errGarbled
	}
	if d.values += count; d.values > valueLimit {
		return nil, fmt.Errorf("returned more than %d values", valueLimit)
	}
	items := make([]problem.Value, count)
	for i := range items {
		var err error
		if items[i], err = d.value(elem); err != nil {
			if wrong, ok := errors.AsType[*wrongType](err); ok {
				wrong.at = fmt.Sprintf("[%d]%s", i, wrong.at)
			}
			return nil, err
		}
	}
	return items, nil
}

func integer(t problem.Type, n int64) (problem.Value, error) {
	switch {
	case t == problem.Long, t == problem.Int && n == int64(int32(n)):
		return n, nil
	case t == problem.Float:
		return float64(n), nil
	case t == problem.Int:
		return nil, &wrongType{got: fmt.Sprint(n), want: "an int of 32 bits"}
	}
	return nil, &wrongType{got: fmt.Sprint("the integer ", n), want: Article(t)}
}

func float(t problem.Type, x float64) (problem.Value, error) {
	switch {
	case t == problem.Float && (math.IsNaN(x) || math.IsInf(x, 0)):
		return nil, &wrongType{got: fmt.Sprint(x), want: "a finite float"}
	case t == problem.Float:
		return x, nil
	case t == problem.Long && math.Abs(x) >= 1<<53 && !math.IsInf(x, 0):
		return nil, &wrongType{got: fmt.Sprint("the inexact number ", x), want: "a long (in JavaScript, a bigint)"}
	}
	return nil, &wrongType{got: fmt.Sprint("the float ", x), want: Article(t)}
}
