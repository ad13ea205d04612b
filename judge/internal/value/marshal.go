package value

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"math/big"
	"slices"
)

// pythonTypes describes the types of Python that its driver passes on as they came.
var pythonTypes = map[byte]otherItem{'{': "a dict", '<': "a set", 's': "bytes", 'y': "a complex number"}

// marshalledItem reads what follows a type's letter in version 2 of Python's marshal format.
func (r *wireReader) marshalledItem(letter byte) any {
	switch letter {
	case 'N':
		return nullItem("None")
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
	case '>': // The driver puts a tag and its text in a frozenset of one string, after a NUL.
		if r.int32() == 1 && bytes.HasPrefix(r.rest, []byte("u")) {
			r.take(1)
			if text := r.take(uint64(r.int32())); len(text) >= 2 && text[0] == 0 {
				return r.textItem(text[1], text[2:])
			}
		}
		return otherItem("a set")
	}
	return cmp.Or(pythonTypes[letter], "a value of another type")
}

func (r *wireReader) int32() int64 { return int64(int32(binary.LittleEndian.Uint32(r.take(4)))) }

// digits reads an integer of count digits of 15 bits, the lowest first. The count
// has the integer's sign.
func (r *wireReader) digits(count int64) any {
	data := r.take(2 * uint64(max(count, -count)))
	var pending, bits uint64
	if len(data) <= 8 {
		for at := 0; at < len(data); at += 2 {
			pending, bits = pending|uint64(binary.LittleEndian.Uint16(data[at:]))<<bits, bits+15
		}
		return ifElse(count < 0, -int64(pending), int64(pending))
	}
	var packed []byte
	for at := 0; at < len(data); at += 2 {
		pending, bits = pending|uint64(binary.LittleEndian.Uint16(data[at:]))<<bits, bits+15
		for ; bits >= 8; pending, bits = pending>>8, bits-8 {
			packed = append(packed, byte(pending))
		}
	}
	packed = append(packed, byte(pending))
	slices.Reverse(packed)
	n := new(big.Int).SetBytes(packed)
	if count < 0 {
		n.Neg(n)
	}
	if n.IsInt64() {
		return n.Int64()
	}
	return n
}
