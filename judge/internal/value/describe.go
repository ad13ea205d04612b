package value

import (
	"encoding/json"
	"fmt"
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

	Range    []any  `json:"range,omitempty"`
	Len      []any  `json:"len,omitempty"`
	Cols     []any  `json:"cols,omitempty"`
	Alphabet string `json:"alphabet,omitempty"`
	Once     string `json:"once,omitempty"`
	Distinct bool   `json:"distinct,omitempty"`
	Sorted   bool   `json:"sorted,omitempty"`
	// PermutationFrom is the lowest value of a permutation.
	PermutationFrom any            `json:"permutation_from,omitempty"`
	Graph           map[string]any `json:"graph,omitempty"`

	Of     *described   `json:"of,omitempty"`
	Places []*described `json:"places,omitempty"`
	// Dependent lets the bounds of a place name the places before it.
	Dependent bool `json:"dependent,omitempty"`
}

// Describe fails for inputs that are not lines of text, and for a kind that it does not know.
func Describe(inputs Inputs) (d Description, err error) {
	if r, ok := inputs.(*repeated); ok {
		inputs, d.Count = r.test, describeSpan(&r.Count)
		d.Sums = each.Map(r.Sums, func(sum problem.Sum) []any { return []any{describeBound(sum.Of), sum.Max} })
	}
	s, ok := inputs.(*Schema)
	if !ok || s.arguments {
		return d, fmt.Errorf("no validator can read inputs of the type %T", inputs)
	}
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
			one := describeKind(p.kind, &err)
			if one.Name = p.Name; p.counted {
				one.Count = describeBound(p.kind.stdin().count.Lo)
			}
			line.Params = append(line.Params, one)
		}
		d.Lines = append(d.Lines, line)
	}
	return d, err
}

func describeKind(k kind, err *error) (d *described) {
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
		return &described{Kind: StringShape, Len: describeSpan(k.length.span), Alphabet: k.alphabet.allowed}
	case *gridKind:
		return &described{Kind: "grid", Len: describeSpan(k.rows.span), Cols: describeSpan(k.cols.span), Alphabet: k.alphabet.allowed, Once: string(k.once)}
	case *optionKind:
		return &described{Kind: OptionShape, Of: describeKind(k.elem, err)}
	case *listKind:
		d = &described{Kind: ListShape, Len: describeSpan(k.length.span), Distinct: k.distinct, Sorted: k.sorted, Of: describeKind(k.elem, err)}
		if k.permutation {
			d.PermutationFrom = append(d.Of.Range, 1)[0]
		}
	case *setKind:
		d = describeKind(k.listKind, err)
		d.Kind = SetShape
	case *mapKind:
		d = describeKind(k.listKind, err)
		d.Kind = MapShape
	case *treeKind:
		d = describeKind(k.values, err)
		d.Kind = TreeShape
	case *graphKind:
		d = describeKind(k.listKind, err)
		d.Graph = map[string]any{"nodes": describeBound(k.Nodes), "first": k.First, "shape": k.Graph.Shape, "directed": k.Directed, "loops": k.Loops, "parallel": k.Parallel}
	case recordKind:
		return describeKind(k.tupleKind, err)
	case *tupleKind:
		d = &described{Kind: TupleShape}
		for i, place := range k.places {
			one := describeKind(place, err)
			if one.Dependent = k.isDependent(i); k.names != nil {
				one.Name = k.names[i]
			}
			d.Places = append(d.Places, one)
		}
	default:
		d, *err = new(described), fmt.Errorf("no validator can read values of the type %T", k)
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
