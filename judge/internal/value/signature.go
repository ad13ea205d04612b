package value

import (
	"encoding/json"

	"github.com/gavel/gavel/judge/problem"
)

// Type is a parsed type.
type Type struct{ name problem.Type }

func (t Type) String() string { return string(t.name) }

// MarshalText writes the type as problem.toml spells it.
func (t Type) MarshalText() ([]byte, error) { return []byte(t.name), nil }

// DecodeJSON reads one JSON value of the type.
func (t Type) DecodeJSON(data []byte) (problem.Value, error) { return DecodeJSON(t.name, data) }

// ShapeKind names a form that values take on the wire.
type ShapeKind string

// The kinds of Shape.
const (
	IntShape    ShapeKind = "int"
	LongShape   ShapeKind = "long"
	FloatShape  ShapeKind = "float"
	BoolShape   ShapeKind = "bool"
	StringShape ShapeKind = "string"
	ListShape   ShapeKind = "list"
)

// Shape is all that drivers and starters know of a type. A grid is a list of strings.
type Shape struct {
	Kind ShapeKind
	// Elem is set for a list.
	Elem *Shape
}

// Shape returns the form of the type's values on the wire.
func (t Type) Shape() Shape {
	if elem := t.name.Elem(); elem != "" {
		return Shape{ListShape, new(Type{elem}.Shape())}
	}
	return Shape{Kind: ShapeKind(t.name)}
}

// Schema describes a problem's inputs.
type Schema struct{ params []problem.Param }

// Params returns the parameters as they were declared.
func (s *Schema) Params() []problem.Param { return s.params }

// MarshalJSON writes everything that the schema was made from.
func (s *Schema) MarshalJSON() ([]byte, error) { return json.Marshal(s.params) }

// Signature is the function that a contestant writes.
type Signature struct {
	Name    string
	Params  *Schema
	Returns Type
}

// NewSignature parses the types of a function.
func NewSignature(f *problem.Function, params []problem.Param) (*Signature, error) {
	returns, err := ParseType(string(f.Returns))
	return &Signature{f.Name, &Schema{params}, returns}, err
}

// Shapes returns the shape of each parameter.
func (s *Signature) Shapes() []Shape {
	shapes := make([]Shape, len(s.Params.params))
	for i, p := range s.Params.params {
		shapes[i] = Type{p.Type}.Shape()
	}
	return shapes
}
