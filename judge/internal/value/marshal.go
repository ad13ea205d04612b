package value

import (
	"encoding/binary"
)

// marshalledKinds describes the types of Python that no problem has.
var marshalledKinds = map[byte]string{'N': "None", '{': "a dict", '<': "a set", 's': "bytes", 'y': "a complex number"}

// nextMarshalled reads an item in version 2 of Python's marshal format: a type's
// letter, and mostly then a number of 4 bytes.
func (d *wireReader) nextMarshalled() item {
	letter, ok := d.take(1)
	if !ok {
		return item{}
	}
	switch letter[0] {
	case 'T':
		return item{tag: 'b', word: 1}
	case 'F':
		return item{tag: 'b'}
	case 'g':
		return d.word('f')
	case 'I': // PyPy alone writes it.
		return d.word('i')
	case 'i', 'l', 'u', 't', '[', '(', '>':
		if data, ok := d.take(4); ok {
			return d.sized(letter[0], int64(int32(binary.LittleEndian.Uint32(data))))
		}
		return item{}
	}
	if kind, known := marshalledKinds[letter[0]]; known {
		return item{tag: 'x', text: []byte(kind)}
	}
	return item{tag: 'x', text: []byte("a value of another type")}
}

func (d *wireReader) word(tag byte) item {
	if data, ok := d.take(8); ok {
		return item{tag: tag, word: binary.LittleEndian.Uint64(data)}
	}
	return item{}
}

func (d *wireReader) sized(letter byte, n int64) item {
	switch letter {
	case 'i':
		return item{tag: 'i', word: uint64(n)}
	case 'l':
		return d.digits(n)
	case '[', '(':
		return item{tag: 'l', word: uint64(n)}
	case '>': // The driver describes other types in a frozenset of one string.
		if n == 1 && len(d.rest) > 0 && d.rest[0] == 'u' {
			return item{tag: 'x', text: d.nextMarshalled().text}
		}
		return item{tag: 'x', text: []byte("a set")}
	}
	if text, ok := d.take(uint64(n)); ok {
		return item{tag: 's', text: text}
	}
	return item{}
}

// digits reads an integer of count digits of 15 bits, the lowest first. The count
// has the integer's sign.
func (d *wireReader) digits(count int64) item {
	beyond := item{tag: 'x', text: []byte("an integer beyond 64 bits")}
	data, ok := d.take(2 * uint64(max(count, -count)))
	if !ok {
		return item{}
	}
	var size uint64
	for at := len(data) - 2; at >= 0; at -= 2 {
		if size>>49 != 0 {
			return beyond
		}
		size = size<<15 | uint64(binary.LittleEndian.Uint16(data[at:]))
	}
	switch {
	case count < 0 && size <= 1<<63:
		return item{tag: 'i', word: -size}
	case count >= 0 && size < 1<<63:
		return item{tag: 'i', word: size}
	}
	return beyond
}
