package value

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/internal/human"
)

// definitions registers the kinds, in the order that hints list them.
var definitions = []*definition{intType, longType, floatType, boolType, stringType, gridType, listType}

// definition is what is known of a kind before it has constraints.
type definition struct {
	name string
	// aliases are what other languages call it, for hints.
	aliases []string
	// arity counts the types between < and > after the name.
	arity int
	// shape gets its Elem from the first of those types, if there is one.
	shape Shape
	// rowPerLine says that people read a value as one row a line.
	rowPerLine bool
	bind       func(Type, site) kind
}

// Type is a parsed type.
type Type struct {
	def  *definition
	args []Type
}

// maxDepth keeps every recursion over a value shallow.
const maxDepth = 16

var errTooDeep = fmt.Errorf("lists nest more than %d deep", maxDepth)

// ParseType reads a type as problem.toml spells it. Spaces do not count.
func ParseType(s string) (Type, error) {
	t, rest, err := parseType(strings.Join(strings.Fields(s), ""), 0)
	if rest != "" || err == strconv.ErrSyntax {
		return Type{}, fmt.Errorf("unknown type %s", Quote(s))
	}
	return t, err
}

func parseType(s string, depth int) (t Type, rest string, err error) {
	i := slices.IndexFunc(definitions, func(d *definition) bool { return d.name == s[:strings.IndexAny(s+">", "<,>")] })
	if i < 0 {
		return Type{}, "", strconv.ErrSyntax
	}
	t, rest = Type{def: definitions[i]}, s[len(definitions[i].name):]
	for len(t.args) < t.def.arity && strings.HasPrefix(rest, ifElse(t.args == nil, "<", ",")) {
		if depth == maxDepth {
			return Type{}, "", errTooDeep
		}
		var arg Type
		if arg, rest, err = parseType(rest[1:], depth+1); err != nil {
			return Type{}, "", err
		}
		if t.args = append(t.args, arg); len(t.args) == t.def.arity && strings.HasPrefix(rest, ">") {
			return t, rest[1:], nil
		}
	}
	return t, rest, ifElse(t.def.arity > 0, strconv.ErrSyntax, nil)
}

// TypeHint says what to write in place of a text that is no type.
func TypeHint(s string) string {
	var simple, generic []string
	for _, d := range definitions {
		switch {
		case slices.Contains(d.aliases, strings.ToLower(strings.ReplaceAll(s, " ", ""))):
			return fmt.Sprintf("did you mean %q?", d.name)
		case d.arity == 0:
			simple = append(simple, d.name)
		default:
			generic = append(generic, d.name+"<T>")
		}
	}
	if guess, ok := human.Nearest(s, simple); ok && !strings.ContainsAny(s, "<[") && !slices.Contains(generic, s+"<T>") {
		return fmt.Sprintf("did you mean %q?", guess)
	}
	return "the types are " + human.List(append(simple, generic...), "and") + ", as in list<int>"
}

func (t Type) String() string {
	if t.args == nil {
		return t.def.name
	}
	args := make([]string, len(t.args))
	for i, arg := range t.args {
		args[i] = arg.String()
	}
	return t.def.name + "<" + strings.Join(args, ",") + ">"
}

// MarshalText writes the type as problem.toml spells it.
func (t Type) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// Article returns the type with "a" or "an" before it.
func (t Type) Article() string { return human.Article(t.String()) }

// RowPerLine reports whether people read a value of the type as one row a line.
func (t Type) RowPerLine() bool { return t.def.rowPerLine }

// Keys lists the keys of [[param]] that constrain the type.
func (t Type) Keys() []string {
	taken := map[string]bool{}
	t.bind(site{keys: taken})
	return slices.DeleteFunc(slices.Clone(constraintKeys), func(key string) bool { return !taken[key] })
}

func (t Type) bind(s site) kind { return t.def.bind(t, s) }

// ShapeKind names a form that values take in memory and on the wire.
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

// Shape returns the form of the type's values.
func (t Type) Shape() Shape {
	if t.args == nil {
		return t.def.shape
	}
	return Shape{t.def.shape.Kind, new(t.args[0].Shape())}
}

func (t *Type) is(shape ShapeKind) bool { return t.def.shape.Kind == shape }

func (t *Type) isInteger() bool { return t.is(IntShape) || t.is(LongShape) }

// fit returns a scalar in the type's shape, and reports whether it can have that.
func (t *Type) fit(v any) (Value, bool) {
	switch n := v.(type) {
	case int64:
		if t.is(FloatShape) {
			return float64(n), true
		}
		return v, t.isInteger()
	case float64:
		return v, t.is(FloatShape)
	case bool:
		return v, t.is(BoolShape)
	case string:
		return v, t.is(StringShape)
	}
	return nil, false
}

// Innermost returns the kind that is left with every list taken off.
func (s Shape) Innermost() ShapeKind {
	for s.Elem != nil {
		s = *s.Elem
	}
	return s.Kind
}
