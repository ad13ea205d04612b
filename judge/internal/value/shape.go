package value

import "slices"

// ShapeKind names a form that values take in memory and for a driver.
type ShapeKind string

// The kinds of Shape, with the Value that each is held as.
const (
	IntShape    ShapeKind = "int"    // int64
	LongShape   ShapeKind = "long"   // int64
	BigIntShape ShapeKind = "bigint" // BigInt
	FloatShape  ShapeKind = "float"  // float64
	BoolShape   ShapeKind = "bool"   // bool
	CharShape   ShapeKind = "char"   // a string of one code point
	StringShape ShapeKind = "string" // string
	VoidShape   ShapeKind = "void"   // nil
	OptionShape ShapeKind = "option" // nil, or the value itself

	// The rest are a []Value.

	ListShape   ShapeKind = "list"
	LinkedShape ShapeKind = "linked"
	SetShape    ShapeKind = "set"     // ascending
	MapShape    ShapeKind = "map"     // of a key and its value, by ascending keys
	TupleShape  ShapeKind = "tuple"   // its places in order
	RecordShape ShapeKind = "record"  // the fields in the order of their declaration
	TreeShape   ShapeKind = "bintree" // level order, with nil for a missing child and none at the end
)

// Shape is all that drivers and starters know of a type. A grid is a list of strings.
type Shape struct {
	Kind ShapeKind
	// Elem is what a list, linked, set, bintree or option holds, and the value of a map.
	Elem *Shape
	// Key is set for a map.
	Key *Shape `json:",omitempty"`
	// Name is set for a record.
	Name string `json:",omitempty"`
	// Fields is set for a record or a tuple.
	Fields []Field `json:",omitempty"`
}

// Field is a field of a record, or with no name a place in a tuple.
type Field struct {
	Name  string
	Shape *Shape
}

// Shape returns the form of the type's values.
func (t Type) Shape() *Shape {
	s := t.def.shape
	s.Name = t.name
	for i, arg := range t.args {
		switch {
		case t.is(RecordShape):
			s.Fields = append(s.Fields, Field{t.fields[i], arg.Shape()})
		case t.is(TupleShape):
			s.Fields = append(s.Fields, Field{Shape: arg.Shape()})
		default:
			s.Key, s.Elem = s.Elem, arg.Shape()
		}
	}
	return &s
}

// Parts returns the shapes that stand directly inside s.
func (s *Shape) Parts() []*Shape {
	parts := []*Shape{s.Key, s.Elem}
	for _, f := range s.Fields {
		parts = append(parts, f.Shape)
	}
	return slices.DeleteFunc(parts, func(part *Shape) bool { return part == nil })
}

// Has reports whether s, or a shape at any depth inside it, is of one of the kinds.
func (s *Shape) Has(kinds ...ShapeKind) bool {
	return slices.Contains(kinds, s.Kind) || slices.ContainsFunc(s.Parts(), func(part *Shape) bool { return part.Has(kinds...) })
}

// Present returns the shape of a value that is not null. Like Item, it takes a nil
// shape for one of plain lists.
func (s *Shape) Present() *Shape {
	if s.is(OptionShape) {
		return s.Elem
	}
	return s
}

// Item returns the shape of what the []Value of s has at an index. For a map it is
// that of the value alone.
func (s *Shape) Item(i int) *Shape {
	switch {
	case s == nil:
		return nil
	case s.Fields != nil:
		return s.Fields[i].Shape
	}
	return s.Elem
}

func (s *Shape) is(kind ShapeKind) bool { return s != nil && s.Kind == kind }
