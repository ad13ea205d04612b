package value

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A driver reads its calls on stdin, as little-endian words of 8 bytes. A call is the
// index of its function, then each argument. The word -1 ends the calls. A function's
// case has one call. A class's starts with that of the constructor, which is function 0.
// With an empty stdin a driver only looks for the functions.
//
//	int, long, float, bool  one word
//	char                    one word: its code point
//	string                  its length in bytes, then its UTF-8 padded to a whole word
//	bigint                  a string: its decimal digits, after a "-" if it is negative
//	option                  0, or 1 and the value
//	tuple, record           each field
//	list, set, linked       the count, then each value
//	map                     the count, then each key and its value
//	bintree                 the list of its values in level order, then a list with a
//	                        word for each: 1 if it has a left child, plus 2 for a right one
//
// It writes one item for each call to descriptor 3. An item is a tag of one byte, then a
// word, then what the tag says.
//
//	i, f, b  the word is an integer, a float or a bool
//	r        the word is a character's code point
//	s        the word is the length of the UTF-8 that follows
//	g        like s: the decimal digits of an integer of any size
//	n        null, and the result of a constructor or of a function that has none; word 0
//	l        the word counts the items that follow: a list, set, linked, tuple or record,
//	         or a map, where each is an l of a key and its value
//	t        a bintree; word 0. Items follow in preorder: a node's value, its left
//	         subtree, its right subtree; and n for each missing child or an empty tree
//	x        like s, but it describes a value that no problem has: "a deque"
//	c        in place of a linked, or anywhere among the items of a t: there is a cycle;
//	         word 0. Nothing after an x or a c is read
//
// In place of a call's whole result:
//
//	e        like s: it raised. The text is the name of the error's class and of those that
//	         it derives from, with spaces between, then a line break and its message
//	m        like s: the function is missing, or the text says why it cannot be called.
//	         Nothing after it is read
//
// After an e a driver goes on with the next call, unless the constructor raised. When it
// has written all, it dies of the first error as if that had not been caught. So it need
// not know whether a case expects one.
//
// Python's driver instead writes M, and then each item in version 2 of its marshal
// format. Drivers write what they are given, and DecodeResults alone holds it to its type.

// Encode returns the stdin of a driver.
func Encode(calls []Call) (wire []byte) {
	for _, call := range calls {
		wire = appendWord(wire, call.index)
		for i, arg := range call.Args {
			wire = appendWire(wire, arg, call.Params.params[i].shape)
		}
	}
	return appendWord(wire, -1)
}

func appendWord[T int | int64 | uint64 | rune](wire []byte, word T) []byte {
	return binary.LittleEndian.AppendUint64(wire, uint64(word))
}

func appendWire(wire []byte, v Value, s *Shape) []byte {
	switch s.Kind {
	case IntShape, LongShape:
		return appendWord(wire, v.(int64))
	case FloatShape:
		return appendWord(wire, math.Float64bits(v.(float64)))
	case BoolShape:
		return appendWord(wire, ifElse(v == true, 1, 0))
	case CharShape:
		c, _ := utf8.DecodeRuneInString(v.(string))
		return appendWord(wire, c)
	case StringShape:
		return appendText(wire, v.(string))
	case BigIntShape:
		return appendText(wire, string(v.(BigInt)))
	case OptionShape:
		if v == nil {
			return appendWord(wire, 0)
		}
		return appendWire(appendWord(wire, 1), v, s.Elem)
	case TreeShape:
		return appendTree(wire, v.([]Value), s.Elem)
	}
	if s.Fields == nil {
		wire = appendWord(wire, countItems(v))
	}
	for i, item := range v.([]Value) {
		if s.Key != nil {
			wire, item = appendWire(wire, item.([]Value)[0], s.Key), item.([]Value)[1]
		}
		wire = appendWire(wire, item, s.Item(i))
	}
	return wire
}

func appendText(wire []byte, text string) []byte {
	return append(append(appendWord(wire, len(text)), text...), make([]byte, -len(text)&7)...)
}

func appendTree(wire []byte, slots []Value, elem *Shape) []byte {
	nodes := countNodes(slots)
	wire = appendWord(wire, nodes)
	for _, v := range slots {
		if v != nil {
			wire = appendWire(wire, v, elem)
		}
	}
	wire = appendWord(wire, nodes)
	for i := range nodes {
		wire = appendWord(wire, ifElse(hasNode(slots, 2*i+1), 1, 0)+ifElse(hasNode(slots, 2*i+2), 2, 0))
	}
	return wire
}

// Words describes the signature to a driver that is the same for every problem. Spell
// gives the names under which the driver looks for a function or a field.
//
//	signature  "class" or "functions", their count, then each function
//	function   names, the index of the argument that is its result or -1,
//	           the count of its parameters, the shape of each, the shape of its result
//	names      the spellings, with commas between
//	shape      its kind, then for a list, set, linked, bintree or option a shape; for a map
//	           two; for a tuple a count and the shapes; for a record its name, a count,
//	           and names and a shape for each field
func (s *Signature) Words(spell func(name string) []string) []string {
	words := []string{ifElse(s.Class, "class", "functions"), fmt.Sprint(len(s.Functions))}
	var add func(*Shape)
	add = func(shape *Shape) {
		if words = append(words, string(shape.Kind)); shape.Name != "" {
			words = append(words, shape.Name)
		}
		if shape.Fields != nil {
			words = append(words, strconv.Itoa(len(shape.Fields)))
		}
		for i, part := range shape.Parts() {
			if shape.Name != "" {
				words = append(words, strings.Join(spell(shape.Fields[i].Name), ","))
			}
			add(part)
		}
	}
	for _, f := range s.Functions {
		words = append(words, strings.Join(spell(f.Name), ","), strconv.Itoa(f.InPlace), strconv.Itoa(len(f.Params.params)))
		for _, shape := range append(f.Params.Shapes(), f.shape) {
			add(shape)
		}
	}
	return words
}
