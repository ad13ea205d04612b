package godriver

import (
	"reflect"
	"strconv"
	"strings"
)

type kind int

const (
	intKind kind = iota
	longKind
	bigintKind
	floatKind
	boolKind
	charKind
	stringKind
	voidKind
	// These hold one shape.
	optionKind
	listKind
	setKind
	linkedKind
	treeKind

	mapKind
	tupleKind
	recordKind
)

const kindNames = "int long bigint float bool char string void option list set linked bintree map tuple record"

// shape is a type of the problem's.
type shape struct {
	kind  kind
	parts []*shape
	// names has the spellings of each field of a record or a node.
	names [][]string
	// fields are where those are in the struct that was last asked about.
	fields []int
	of     reflect.Type
}

type function struct {
	inPlace int
	params  []*shape
	result  *shape

	// value is the contestant's. Where there is none, unfit may say why.
	value reflect.Value
	unfit string
	args  []reflect.Value
	// fails says that its last result is an error.
	fails bool
}

type words []string

func (w *words) next() (word string) {
	word, *w = (*w)[0], (*w)[1:]
	return word
}

func (w *words) number() int {
	n, _ := strconv.Atoi(w.next())
	return n
}

func parseSignature(w words) (class bool, functions []*function) {
	class = w.next() == "class"
	for n := w.number(); n > 0; n-- {
		w.next()
		f := &function{inPlace: w.number()}
		for n := w.number(); n > 0; n-- {
			f.params = append(f.params, w.shape())
		}
		f.result = w.shape()
		functions = append(functions, f)
	}
	return class, functions
}

func (w *words) shape() *shape {
	before, _, _ := strings.Cut(" "+kindNames+" ", " "+w.next()+" ")
	s, count := &shape{kind: kind(strings.Count(before, " "))}, 0
	switch {
	case s.kind == recordKind:
		w.next()
		fallthrough
	case s.kind == tupleKind:
		count = w.number()
	case s.kind == mapKind:
		count = 2
	case s.kind == linkedKind:
		count, s.names = 1, [][]string{{"Val", "val"}, {"Next", "next"}}
	case s.kind == treeKind:
		count, s.names = 1, [][]string{{"Val", "val"}, {"Left", "left"}, {"Right", "right"}}
	case s.kind >= optionKind:
		count = 1
	}
	for ; count > 0; count-- {
		if s.kind == recordKind {
			s.names = append(s.names, strings.Split(w.next(), ","))
		}
		s.parts = append(s.parts, w.shape())
	}
	return s
}

// fieldsIn returns where the shape's fields are in a struct, or nil if one is missing.
func (s *shape) fieldsIn(t reflect.Type) []int {
	if t == s.of {
		return s.fields
	}
	if s.of, s.fields = t, nil; t.Kind() != reflect.Struct {
		return nil
	}
	for i := 0; s.kind == tupleKind && t.NumField() == len(s.parts) && i < len(s.parts); i++ {
		s.fields = append(s.fields, i)
	}
	for i, spellings := range s.names {
		for _, name := range spellings {
			if field, ok := t.FieldByName(name); ok && len(field.Index) == 1 && len(s.fields) == i {
				s.fields = append(s.fields, field.Index[0])
			}
		}
		if len(s.fields) == i {
			s.fields = nil
			break
		}
	}
	return s.fields
}

func isBigInt(t reflect.Type) bool { return t.String() == "*big.Int" }

// fits reports whether the reader can make a value of the shape in that type.
func (s *shape) fits(t reflect.Type) bool {
	switch k := t.Kind(); s.kind {
	case intKind:
		return k == reflect.Int || k == reflect.Int64 || k == reflect.Int32
	case longKind:
		return k == reflect.Int || k == reflect.Int64
	case bigintKind:
		return isBigInt(t)
	case floatKind:
		return k == reflect.Float64
	case boolKind:
		return k == reflect.Bool
	case charKind:
		return k == reflect.Int32 || k == reflect.Uint8 || k == reflect.String
	case stringKind:
		return k == reflect.String
	case optionKind:
		return k == reflect.Pointer && (s.parts[0].fits(t) || s.parts[0].fits(t.Elem()))
	case setKind:
		if k == reflect.Map {
			return s.parts[0].fits(t.Key()) && (t.Elem().Kind() == reflect.Bool || t.Elem().Size() == 0)
		}
		fallthrough
	case listKind:
		return k == reflect.Slice && s.parts[0].fits(t.Elem())
	case mapKind:
		return k == reflect.Map && s.parts[0].fits(t.Key()) && s.parts[1].fits(t.Elem())
	case linkedKind, treeKind:
		if k != reflect.Pointer || s.fieldsIn(t.Elem()) == nil {
			return false
		}
		for _, link := range s.fields[1:] {
			if t.Elem().Field(link).Type != t {
				return false
			}
		}
		return s.parts[0].fits(t.Elem().Field(s.fields[0]).Type)
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	fits := s.fieldsIn(t) != nil
	for i, field := range s.fields {
		fits = fits && s.parts[i].fits(t.Field(field).Type)
	}
	return fits
}
