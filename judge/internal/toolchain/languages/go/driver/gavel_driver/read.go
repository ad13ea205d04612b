package godriver

import (
	"encoding/binary"
	"io"
	"math"
	"os"
	"reflect"
	"syscall"
	"unsafe"
)

type reader struct {
	mapped, rest []byte
	// wide says that a character was cut to fit a byte.
	wide bool
}

// newReader maps stdin, which the judge makes a file.
func newReader() *reader {
	size, _ := os.Stdin.Seek(0, io.SeekEnd)
	if size == 0 {
		return &reader{}
	}
	data, err := syscall.Mmap(0, 0, int(size), syscall.PROT_READ, syscall.MAP_PRIVATE)
	if err != nil {
		panic(err)
	}
	return &reader{mapped: data, rest: data}
}

// more reports whether a call comes before the last word.
func (r *reader) more() bool { return len(r.rest) > 8 }

func (r *reader) close() { syscall.Munmap(r.mapped) }

func (r *reader) word() int {
	word := binary.LittleEndian.Uint64(r.rest)
	r.rest = r.rest[8:]
	return int(word)
}

func (r *reader) text() []byte {
	size := r.word()
	text := r.rest[:size]
	r.rest = r.rest[(size+7)&^7:]
	return text
}

// field returns a field that can be set, even if it is not exported.
func field(of reflect.Value, i int) reflect.Value {
	f := of.Field(i)
	if f.CanSet() {
		return f
	}
	return reflect.NewAt(f.Type(), unsafe.Pointer(f.UnsafeAddr())).Elem()
}

func (r *reader) read(into reflect.Value, s *shape) {
	switch s.kind {
	case intKind, longKind:
		into.SetInt(int64(r.word()))
	case floatKind:
		into.SetFloat(math.Float64frombits(uint64(r.word())))
	case boolKind:
		into.SetBool(r.word() != 0)
	case charKind:
		c := rune(r.word())
		r.wide = r.wide || into.Kind() == reflect.Uint8 && c > math.MaxUint8
		into.Set(reflect.ValueOf(c).Convert(into.Type()))
	case stringKind:
		into.SetString(string(r.text()))
	case bigintKind:
		into.Set(reflect.New(into.Type().Elem()))
		into.Interface().(interface{ UnmarshalText([]byte) error }).UnmarshalText(r.text())
	case optionKind:
		if r.word() == 0 {
			return
		}
		if !s.parts[0].fits(into.Type()) {
			into.Set(reflect.New(into.Type().Elem()))
			into = into.Elem()
		}
		r.read(into, s.parts[0])
	case tupleKind, recordKind:
		if into.Kind() == reflect.Pointer {
			into.Set(reflect.New(into.Type().Elem()))
			into = into.Elem()
		}
		for i, at := range s.fieldsIn(into.Type()) {
			r.read(field(into, at), s.parts[i])
		}
	case linkedKind, treeKind:
		r.nodes(into, s)
	default:
		if into.Kind() == reflect.Map {
			r.entries(into, s)
		} else {
			r.slice(into, s.parts[0])
		}
	}
}

func (r *reader) slice(into reflect.Value, s *shape) {
	count := r.word()
	into.Grow(count)
	into.SetLen(count)
	if ints, ok := into.Addr().Interface().(*[]int); ok {
		for i := range *ints {
			(*ints)[i] = r.word()
		}
		return
	}
	for i := 0; i < count; i++ {
		r.read(into.Index(i), s)
	}
}

// entries reads a map or a set.
func (r *reader) entries(into reflect.Value, s *shape) {
	count := r.word()
	into.Set(reflect.MakeMapWithSize(into.Type(), count))
	key, value := reflect.New(into.Type().Key()).Elem(), reflect.New(into.Type().Elem()).Elem()
	for ; count > 0; count-- {
		r.read(key, s.parts[0])
		if value.SetZero(); s.kind == mapKind {
			r.read(value, s.parts[1])
		} else if value.Kind() == reflect.Bool {
			value.SetBool(true)
		}
		into.SetMapIndex(key, value)
	}
}

// nodes makes those of a list or a tree in one allocation.
func (r *reader) nodes(into reflect.Value, s *shape) {
	count, t := r.word(), into.Type().Elem()
	nodes, fields := reflect.MakeSlice(reflect.SliceOf(t), count, count), s.fieldsIn(t)
	for i := 0; i < count; i++ {
		r.read(field(nodes.Index(i), fields[0]), s.parts[0])
	}
	if s.kind == treeKind {
		r.word()
	}
	first, size, links := nodes.UnsafePointer(), int(t.Size()), linkOffsets(t, fields)
	for i, child := 0, 1; i < count; i++ {
		sides := 1
		if s.kind == treeKind {
			sides = r.word()
		}
		for side, offset := range links {
			if sides>>side&1 != 0 && child < count {
				*(*unsafe.Pointer)(unsafe.Add(first, i*size+offset)) = unsafe.Add(first, child*size)
				child++
			}
		}
	}
	if count > 0 {
		into.Set(nodes.Index(0).Addr())
	}
}

func linkOffsets(node reflect.Type, fields []int) (offsets []int) {
	for _, link := range fields[1:] {
		offsets = append(offsets, int(node.Field(link).Offset))
	}
	return offsets
}
