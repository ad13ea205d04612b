package value

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/human"
)

// definitions registers the kinds that have a name, in the order that hints list them.
var definitions = []*definition{
	intType, longType, bigIntType, floatType, boolType, charType, stringType, gridType,
	listType, setType, mapType, tupleType, linkedType, treeType,
}

// definition is what is known of a kind before it has constraints.
type definition struct {
	name string
	// aliases are what other languages call it, for hints.
	aliases []string
	// args stand for the types between < and > after the name. A last "..." allows more.
	args []string
	// shape gets its parts from those types.
	shape Shape
	// rowPerLine says that people read a value as one row a line.
	rowPerLine bool
	// refuse, where set, says why the kind cannot hold those types.
	refuse func(args []Type) error
	bind   func(Type, site) kind
}

// Type is a parsed type.
type Type struct {
	def  *definition
	args []Type
	// name and fields are a record's.
	name   string
	fields []string
	// depth and parts count the types inside it, with records written out.
	depth, parts int
}

const (
	// maxDepth keeps every recursion over a value shallow.
	maxDepth = 16
	// maxParts keeps records of records from growing without bound.
	maxParts = 1000
)

var errTooDeep = fmt.Errorf("types nest more than %d deep", maxDepth)

func newType(def *definition, args ...Type) (Type, error) {
	t := Type{def: def, args: args}
	for _, arg := range args {
		t.depth, t.parts = max(t.depth, arg.depth+1), t.parts+arg.parts+1
	}
	switch {
	case t.depth > maxDepth:
		return t, errTooDeep
	case t.parts > maxParts:
		return t, fmt.Errorf("a type holds more than %d others", maxParts)
	case def.refuse != nil:
		return t, def.refuse(args)
	}
	return t, nil
}

// ErrUnknownType says that a text spells no type. TypeHint says what to write instead.
var ErrUnknownType = errors.New("unknown type")

// ParseType reads a type as problem.toml spells it. Spaces do not count.
func ParseType(s string, records ...Type) (Type, error) {
	p := typeParser{strings.Join(strings.Fields(s), ""), records}
	t, err := p.parse(0)
	if err == nil && p.rest != "" || err == ErrUnknownType {
		return Type{}, fmt.Errorf("%w %s", ErrUnknownType, Quote(s))
	}
	return t, err
}

type typeParser struct {
	rest    string
	records []Type
}

func (p *typeParser) take(mark string) (taken bool) {
	p.rest, taken = strings.CutPrefix(p.rest, mark)
	return taken
}

func (p *typeParser) parse(depth int) (Type, error) {
	t, err := p.parseNamed(depth)
	for err == nil && p.take("?") {
		t, err = newType(optionType, t)
	}
	return t, err
}

func (p *typeParser) parseNamed(depth int) (Type, error) {
	name := p.rest[:strings.IndexAny(p.rest+">", "<,>?")]
	p.take(name)
	if i := slices.IndexFunc(p.records, func(r Type) bool { return r.name == name }); i >= 0 {
		return p.records[i], nil
	}
	i := slices.IndexFunc(definitions, func(d *definition) bool { return d.name == name })
	if i < 0 {
		return Type{}, ErrUnknownType
	}
	var args []Type
	for p.take(ifElse(args == nil, "<", ",")) {
		if depth == maxDepth {
			return Type{}, errTooDeep
		}
		arg, err := p.parse(depth + 1)
		if err != nil {
			return Type{}, err
		}
		args = append(args, arg)
	}
	def := definitions[i]
	counted := len(args) == len(def.args) || slices.Contains(def.args, "...") && len(args) >= len(def.args)-1
	if !counted || args != nil && !p.take(">") {
		return Type{}, ErrUnknownType
	}
	return newType(def, args...)
}

// TypeHint says what to write in place of a text that is no type.
func TypeHint(s string, records ...Type) string {
	simple, generic := each.Map(records, Type.String), []string{}
	s = strings.ReplaceAll(s, " ", "")
	for _, d := range definitions {
		spelled := d.name
		if d.args == nil {
			simple = slices.Insert(simple, len(simple)-len(records), spelled)
		} else {
			spelled += "<" + strings.Join(d.args, ", ") + ">"
			generic = append(generic, spelled)
		}
		if slices.Contains(d.aliases, strings.ToLower(s)) || d.args != nil && s == d.name {
			return fmt.Sprintf("did you mean %q?", spelled)
		}
	}
	if guess, ok := human.Nearest(s, simple); ok && !strings.ContainsAny(s, "<[") {
		return fmt.Sprintf("did you mean %q?", guess)
	}
	return "the types are " + human.List(slices.Concat(simple, generic, []string{"T?"}), "and") + ", as in list<int>"
}

func (t Type) String() string {
	switch {
	case t.name != "":
		return t.name
	case t.args == nil:
		return t.def.name
	case t.is(OptionShape):
		return t.args[0].String() + "?"
	}
	return t.def.name + "<" + strings.Join(each.Map(t.args, Type.String), ",") + ">"
}

// Article returns the type with "a" or "an" before it.
func (t Type) Article() string {
	if t.is(VoidShape) {
		return "null"
	}
	return human.Article(t.String())
}

// RowPerLine reports whether people read a value of the type as one row a line.
func (t Type) RowPerLine() bool { return t.def.rowPerLine }

// Keys lists the keys of [[param]] that constrain the type.
func (t Type) Keys() []string {
	taken := map[string]bool{"graph": t.holdsEdges()}
	t.bind(site{keys: taken})
	return slices.DeleteFunc(slices.Clone(constraintKeys), func(key string) bool { return !taken[key] })
}

// Places returns the types of the places of the outermost tuple or record, or the key
// and value of a map. A record's also have names.
func (t Type) Places() (types []Type, names []string) {
	if t.is(TupleShape) || t.is(RecordShape) || t.is(MapShape) || t.args == nil {
		return t.args, t.fields
	}
	return t.args[0].Places()
}

// RangeKind returns the kind of number that the ends of the type's range must be.
func (t Type) RangeKind() ShapeKind {
	switch s := t.Shape(); {
	case s.Has(LongShape), s.Has(IntShape) && s.Has(BigIntShape):
		return LongShape
	case s.Has(IntShape):
		return IntShape
	case s.Has(BigIntShape):
		return BigIntShape
	}
	return FloatShape
}

// Changeable reports whether a function can change an argument of the type in place.
func (t Type) Changeable() bool {
	return slices.Contains([]ShapeKind{ListShape, SetShape, MapShape, RecordShape, LinkedShape, TreeShape}, t.def.shape.Kind)
}

// IsText reports whether a string in problem.toml is a value of the type as it stands,
// and so cannot be JSON for one.
func (t Type) IsText() bool {
	return t.is(StringShape) || t.is(CharShape) || t.is(OptionShape) && t.args[0].IsText()
}

func (t Type) bind(s site) kind {
	sets := s.Some
	// With no input nothing is checked or drawn, and callers look at what the kind is.
	if s.Some = nil; sets != nil && s.earlier != nil {
		return someKind{t.def.bind(t, s), *sets}
	}
	return t.def.bind(t, s)
}

func (t *Type) is(shape ShapeKind) bool { return t.def.shape.Kind == shape }

// isList is false for a grid, which is only held as one.
func (t *Type) isList() bool { return t.is(ListShape) && t.args != nil }

func (t *Type) isInteger() bool { return t.is(IntShape) || t.is(LongShape) }

// fit returns a scalar in the type's shape, and reports whether it can have that.
func (t *Type) fit(v any) (Value, bool) {
	switch n := v.(type) {
	case int64:
		if t.is(FloatShape) {
			return float64(n), true
		} else if t.is(BigIntShape) {
			return BigInt(strconv.FormatInt(n, 10)), true
		}
		return v, t.isInteger()
	case *big.Int:
		if t.is(BigIntShape) {
			return BigInt(n.String()), true
		}
	case BigInt:
		return v, t.is(BigIntShape)
	case float64:
		return v, t.is(FloatShape)
	case bool:
		return v, t.is(BoolShape)
	case string:
		return v, t.is(StringShape) || t.is(CharShape) && utf8.RuneCountInString(n) == 1
	}
	return nil, false
}
