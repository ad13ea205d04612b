// Package classfile reads what a compiled JVM class defines and refers to.
package classfile

import (
	"encoding/binary"
	"errors"
)

type Class struct {
	Methods []Method
	// Texts are all its names, descriptors and strings.
	Texts []string
	// Uses are the fields and methods that it refers to, such as "java/util/Locale.US".
	Uses []string
}

type Method struct {
	Name string
	// Descriptor gives the types, such as "([Ljava/lang/String;)V".
	Descriptor     string
	Public, Static bool
}

var ErrMalformed = errors.New("malformed class file")

// constantSizes gives the size of each kind of constant, but for text.
var constantSizes = map[int]int{3: 4, 4: 4, 5: 8, 6: 8, 7: 2, 8: 2, 9: 4, 10: 4, 11: 4, 12: 4, 15: 3, 16: 2, 17: 4, 18: 4, 19: 2, 20: 2}

type reader struct {
	data   []byte
	failed bool
}

func (r *reader) take(size int) []byte {
	if size > len(r.data) {
		r.failed, size = true, len(r.data)
	}
	taken := r.data[:size]
	r.data = r.data[size:]
	return taken
}

func (r *reader) number(size int) int {
	var padded [4]byte
	copy(padded[4-size:], r.take(size))
	return int(binary.BigEndian.Uint32(padded[:]))
}

// Read reads a class file, as chapter 4 of the JVM specification lays it out.
func Read(data []byte) (class Class, _ error) {
	r := &reader{data: data}
	if string(r.take(4)) != "\xca\xfe\xba\xbe" {
		return Class{}, ErrMalformed
	}
	r.take(4) // version
	// names has the text of each class and of each name with a type.
	texts, names := map[int]string{}, map[int]int{}
	var uses [][2]int
	for i, count := 1, r.number(2); i < count && !r.failed; i++ {
		switch tag := r.number(1); tag {
		case 1:
			texts[i] = string(r.take(r.number(2)))
			class.Texts = append(class.Texts, texts[i])
		case 7, 12:
			names[i] = r.number(2)
			r.take(constantSizes[tag] - 2)
		case 9, 10, 11:
			uses = append(uses, [2]int{r.number(2), r.number(2)})
		case 5, 6: // These take two places.
			i++
			fallthrough
		default:
			r.take(constantSizes[tag])
		}
	}
	r.take(6)               // flags, this class and its superclass
	r.take(2 * r.number(2)) // interfaces
	r.members(texts)        // fields
	class.Methods = r.members(texts)
	if r.failed {
		return Class{}, ErrMalformed
	}
	for _, use := range uses {
		class.Uses = append(class.Uses, texts[names[use[0]]]+"."+texts[names[use[1]]])
	}
	return class, nil
}

func (r *reader) members(texts map[int]string) (members []Method) {
	for count := r.number(2); count > 0 && !r.failed; count-- {
		flags, name, descriptor := r.number(2), r.number(2), r.number(2)
		members = append(members, Method{Name: texts[name], Descriptor: texts[descriptor], Public: flags&1 != 0, Static: flags&8 != 0})
		for attributes := r.number(2); attributes > 0 && !r.failed; attributes-- {
			r.take(2)
			r.take(r.number(4))
		}
	}
	return members
}
