package godriver

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"strconv"
)

type writer struct{ *bufio.Writer }

func (w writer) item(tag byte, word uint64) {
	w.Write(binary.LittleEndian.AppendUint64(append(w.AvailableBuffer(), tag), word))
}

func (w writer) text(tag byte, text string) {
	w.item(tag, uint64(len(text)))
	w.WriteString(text)
}

// results takes several values for a tuple.
func (w writer) results(values []reflect.Value, s *shape) {
	switch {
	case len(values) == 0:
		w.text('x', "nothing")
	case len(values) == 1:
		w.write(values[0], s)
	case s.kind == tupleKind && len(values) == len(s.parts):
		w.item('l', uint64(len(values)))
		for i, v := range values {
			w.write(v, s.parts[i])
		}
	default:
		w.text('x', "several values")
	}
}

func (w writer) write(v reflect.Value, s *shape) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	switch kind := v.Kind(); {
	case s.kind == optionKind && (kind == reflect.Invalid || kind == reflect.Pointer && v.IsNil()):
		w.item('n', 0)
	case s.kind == optionKind:
		w.write(v, s.parts[0])
	case s.kind == charKind && kind == reflect.Int32:
		w.item('r', uint64(v.Int()))
	case s.kind == charKind && kind == reflect.Uint8:
		w.item('r', v.Uint())
	case v.CanInt():
		w.item('i', uint64(v.Int()))
	case v.CanUint():
		w.text('g', strconv.FormatUint(v.Uint(), 10))
	case v.CanFloat():
		w.item('f', math.Float64bits(v.Float()))
	case kind == reflect.Bool && v.Bool():
		w.item('b', 1)
	case kind == reflect.Bool:
		w.item('b', 0)
	case kind == reflect.String:
		w.text('s', v.String())
	case kind == reflect.Invalid:
		w.text('x', "nil")
	case !w.structure(v, s):
		w.text('x', "a "+v.Type().String())
	}
}

// structure reports whether the value is one that the shape can have.
func (w writer) structure(v reflect.Value, s *shape) bool {
	switch kind := v.Kind(); {
	case s.kind == linkedKind && s.fits(v.Type()):
		w.linked(v, s)
	case s.kind == treeKind && s.fits(v.Type()):
		w.tree(v, s)
	case kind == reflect.Pointer && v.IsNil():
		w.text('x', "nil")
	case kind == reflect.Pointer && isBigInt(v.Type()):
		w.text('g', fmt.Sprint(reflect.NewAt(v.Type().Elem(), v.UnsafePointer()).Interface()))
	case kind == reflect.Pointer && v.Elem().Kind() != reflect.Interface:
		w.write(v.Elem(), s)
	case (kind == reflect.Slice || kind == reflect.Array) && (s.kind == listKind || s.kind == setKind || s.kind == tupleKind):
		w.item('l', uint64(v.Len()))
		for i := 0; i < v.Len(); i++ {
			w.write(v.Index(i), s.parts[min(i, len(s.parts)-1)])
		}
	case kind == reflect.Map && s.kind == mapKind:
		w.item('l', uint64(v.Len()))
		for entry := v.MapRange(); entry.Next(); {
			w.item('l', 2)
			w.write(entry.Key(), s.parts[0])
			w.write(entry.Value(), s.parts[1])
		}
	case kind == reflect.Map && s.kind == setKind:
		w.set(v, s.parts[0])
	case s.kind >= tupleKind && s.fieldsIn(v.Type()) != nil:
		w.item('l', uint64(len(s.parts)))
		for i, at := range s.fields {
			w.write(v.Field(at), s.parts[i])
		}
	default:
		return false
	}
	return true
}

func (w writer) set(v reflect.Value, s *shape) {
	var members []reflect.Value
	for entry := v.MapRange(); entry.Next(); {
		if in := entry.Value(); in.Kind() != reflect.Bool || in.Bool() {
			members = append(members, entry.Key())
		}
	}
	w.item('l', uint64(len(members)))
	for _, member := range members {
		w.write(member, s)
	}
}

// linked finds a cycle by coming back to a mark that moves on after ever more steps.
func (w writer) linked(head reflect.Value, s *shape) {
	val, next, count := s.fields[0], s.fields[1], uint64(0)
	for node, mark := head, uintptr(0); !node.IsNil(); node = node.Elem().Field(next) {
		if node.Pointer() == mark {
			w.item('c', 0)
			return
		}
		if count++; count&(count-1) == 0 {
			mark = node.Pointer()
		}
	}
	w.item('l', count)
	for node := head; !node.IsNil(); node = node.Elem().Field(next) {
		w.write(node.Elem().Field(val), s.parts[0])
	}
}

// tree is like linked. Subtrees may be shared, so a mark counts only below itself.
func (w writer) tree(root reflect.Value, s *shape) {
	type place struct {
		node  reflect.Value
		mark  uintptr
		depth int
	}
	w.item('t', 0)
	for later := []place{{root, 0, 1}}; len(later) > 0; w.item('n', 0) {
		at := later[len(later)-1]
		for later = later[:len(later)-1]; !at.node.IsNil(); at.depth++ {
			if at.node.Pointer() == at.mark {
				w.item('c', 0)
				return
			}
			if at.depth&(at.depth-1) == 0 {
				at.mark = at.node.Pointer()
			}
			node := at.node.Elem()
			w.write(node.Field(s.fields[0]), s.parts[0])
			later, at.node = append(later, place{node.Field(s.fields[2]), at.mark, at.depth + 1}), node.Field(s.fields[1])
		}
	}
}
