package value

import (
	"encoding/json"
	"fmt"
	"regexp/syntax"
	"strconv"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/problem"
)

// Description is all that Parse and Check ask of stdin, as JSON for the validator that
// package export writes. Each place has the constraints in force there, inherited or not.
type Description struct {
	Lines []describedLine `json:"lines"`
	// Count and Sums are set where the lines are repeated.
	Count []any   `json:"count,omitempty"`
	Sums  [][]any `json:"sums,omitempty"`
}

type describedLine struct {
	Params []*described `json:"params"`
	// Form is "words", "text" for a string that takes it all, "rows" for a line for each
	// row, or "columns" for a line for each element of its lists.
	Form string `json:"form"`
	// MayBeBlank says that a blank last line of the input is a value.
	MayBeBlank bool `json:"may_be_blank,omitempty"`
}

// described is a kind. A bound in it is a number, a name, or an operator and its operands.
type described struct {
	Name string    `json:"name,omitempty"`
	Kind ShapeKind `json:"kind"`
	// Count is how many words or rows a parameter has, where stdin says so before them.
	Count any `json:"count,omitempty"`

	Range    []any     `json:"range,omitempty"`
	Len      []any     `json:"len,omitempty"`
	Cols     []any     `json:"cols,omitempty"`
	Alphabet string    `json:"alphabet,omitempty"`
	Once     string    `json:"once,omitempty"`
	Pattern  string    `json:"pattern,omitempty"`
	Some     *[]string `json:"some,omitempty"`
	Distinct bool      `json:"distinct,omitempty"`
	Sorted   bool      `json:"sorted,omitempty"`
	// PermutationFrom is the lowest value of a permutation.
	PermutationFrom any            `json:"permutation_from,omitempty"`
	Graph           map[string]any `json:"graph,omitempty"`

	Of     *described   `json:"of,omitempty"`
	Places []*described `json:"places,omitempty"`
	// Dependent lets the bounds of a place name the places before it.
	Dependent bool `json:"dependent,omitempty"`
}

// Describe fails for inputs that are not lines of text, and for a kind that it does not know.
// Spell writes a pattern in the validator's syntax.
func Describe(inputs Inputs, spell func(*syntax.Regexp) string) (d Description, _ error) {
	if r, ok := inputs.(*repeated); ok {
		inputs, d.Count = r.test, describeSpan(&r.Count)
		d.Sums = each.Map(r.Sums, func(sum problem.Sum) []any { return []any{describeBound(sum.Of), sum.Max} })
	}
	s, ok := inputs.(*Schema)
	if !ok || s.arguments {
		return d, fmt.Errorf("no validator can read inputs of the type %T", inputs)
	}
	r := &describer{spell: spell}
	for _, indexes := range s.lines {
		first, form := &s.params[indexes[0]], s.params[indexes[0]].kind.stdin()
		line := describedLine{Form: "words", MayBeBlank: !first.perLine && form.mayBeBlank}
		switch {
		case first.perLine:
			line.Form = "columns"
		case form.layout == manyLines:
			line.Form = "rows"
		case form.takesWholeLine(indexes):
			line.Form = "text"
		}
		for _, i := range indexes {
			p := &s.params[i]
			one := r.kind(p.kind)
			if one.Name, one.Some = p.Name, p.Some; p.counted {
				one.Count = describeBound(p.kind.stdin().count.Lo)
			}
			line.Params = append(line.Params, one)
		}
		d.Lines = append(d.Lines, line)
	}
	return d, r.err
}

type describer struct {
	spell func(*syntax.Regexp) string
	err   error
}

func (r *describer) kind(k kind) (d *described) {
	switch k := k.(type) {
	case *integerKind:
		return &described{Kind: k.def.shape.Kind, Range: describeSpan(k.span)}
	case *floatKind:
		return &described{Kind: FloatShape, Range: describeSpan(k.span)}
	case *bigIntKind:
		return &described{Kind: BigIntShape, Range: describeSpan(k.limit.span)}
	case *boolKind:
		return &described{Kind: BoolShape}
	case *charKind:
		return &described{Kind: CharShape, Alphabet: k.alphabet.allowed}
	case *stringKind:
		d = &described{Kind: StringShape, Len: describeSpan(k.length.span), Alphabet: k.alphabet.allowed}
		if k.pattern != nil {
			d.Pattern = r.spell(k.pattern.tree)
		}
	case *gridKind:
		return &described{Kind: "grid", Len: describeSpan(k.rows.span), Cols: describeSpan(k.cols.span), Alphabet: k.alphabet.allowed, Once: string(k.once)}
	case *optionKind:
		return &described{Kind: OptionShape, Of: r.kind(k.elem)}
	case *listKind:
		d = &described{Kind: ListShape, Len: describeSpan(k.length.span), Distinct: k.distinct, Sorted: k.sorted, Of: r.kind(k.elem)}
		if k.permutation {
			d.PermutationFrom = append(d.Of.Range, 1)[0]
		}
	case *setKind:
		d = r.kind(k.listKind)
		d.Kind = SetShape
	case *mapKind:
		d = r.kind(k.listKind)
		d.Kind = MapShape
	case *treeKind:
		d = r.kind(k.values)
		d.Kind = TreeShape
	case *graphKind:
		d = r.kind(k.listKind)
		d.Graph = map[string]any{"nodes": describeBound(k.Nodes), "first": k.First, "shape": k.Graph.Shape, "directed": k.Directed, "loops": k.Loops, "parallel": k.Parallel}
	case recordKind:
		return r.kind(k.tupleKind)
	case *tupleKind:
		d = &described{Kind: TupleShape}
		for i, place := range k.places {
			one := r.kind(place)
			if one.Dependent = k.isDependent(i); k.names != nil {
				one.Name = k.names[i]
			}
			d.Places = append(d.Places, one)
		}
	default:
		d, r.err = new(described), fmt.Errorf("no validator can read values of the type %T", k)
	}
	return d
}

func describeSpan(span *problem.Span) []any { return each.Map(endsOf(span), describeBound) }

func describeBound(b problem.Bound) any {
	switch {
	case b.Param != "":
		return b.Param
	case b.Expr != "":
		return describeExpr(exprOf(b))
	case b.Float != 0:
		// With no exponent, 1e100 reads back as the power of ten that a bigint takes it for.
		return json.Number(strconv.FormatFloat(b.Float, 'f', -1, 64))
	}
	return b.Int
}

func describeExpr(e *Expr) any {
	if e.Number != nil {
		return e.Number
	} else if e.Name != "" {
		return e.Name
	}
	return append([]any{e.Op}, each.Map(e.Args, describeExpr)...)
}
