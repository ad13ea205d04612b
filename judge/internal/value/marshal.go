package value

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
)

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
