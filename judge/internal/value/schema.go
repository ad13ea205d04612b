package value

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/judge/problem"
)

// Schema describes a problem's inputs, and never changes. The zero Schema is stdin
// with no parameters.
type Schema struct {
	declared []problem.Param
	params   []param
	// arguments says that an input is a JSON object, and not lines of text.
	arguments bool
	// lines holds the indexes of the parameters on each line of stdin.
	lines [][]int
	// methods are those that the last parameter calls, in the input of a class.
	methods []*Function
	// extended says that draws use a solver, and the largest ones patterns. Without it
	// they are those of the first release.
	extended bool
}

type param struct {
	problem.Param
	typ   Type
	shape *Shape
	// kind is bound with no input, so it cannot check or draw: Schema.bind gives one that can.
	kind kind
	// isLength says that the parameter bounds a length, directly or through the
	// range of another.
	isLength bool
	// dependent says that a bound names an earlier parameter, and named that a later one
	// names this.
	dependent, named bool
	// layout is how much of stdin its type takes.
	layout layout
	// perLine says that stdin has a line for each of its elements, which are words.
	perLine bool
	// inWords says that its strings are words on stdin, which cannot be empty.
	inWords bool
	// counted says that stdin gives the number of its rows or elements before them.
	counted bool
}

// Arguments returns the schema of a function's arguments, as a JSON object.
func Arguments(params []problem.Param, records ...Type) (*Schema, error) {
	return newSchema(params, true, records)
}

func newSchema(declared []problem.Param, arguments bool, records []Type) (*Schema, error) {
	s := &Schema{declared: slices.Clone(declared), params: make([]param, len(declared)), arguments: arguments}
	for i, p := range declared {
		t, err := ParseType(string(p.Type), records...)
		if err != nil {
			return nil, Named(p.Name, err)
		}
		if err := cmp.Or(checkExprs(boundsOf(p, true)...), checkPatterns(p)); err != nil {
			return nil, Named(p.Name, err)
		}
		s.params[i] = param{Param: p, typ: t, shape: t.Shape(), kind: t.bind(site{param: param{Param: p}})}
		for _, name := range namesIn(boundsOf(p, true)...) {
			if j := s.index(name); 0 <= j && j < i && (s.params[j].typ.isInteger() || s.params[j].typ.HasLen()) {
				s.params[i].dependent, s.params[j].named = true, true
			}
		}
		s.extended = s.extended || isExtended(p)
	}
	markLengths(s.params, map[string]bool{})
	return s, nil
}

// markLengths sets isLength. Lengths has the names of those that are known to be, and
// gains the rest.
func markLengths(params []param, lengths map[string]bool) {
	for i, p := range slices.Backward(params) {
		params[i].isLength = lengths[p.Name] && !p.typ.HasLen()
		for _, name := range namesIn(boundsOf(p.Param, params[i].isLength)...) {
			lengths[name] = true
		}
	}
}

// MarshalJSON writes everything that the schema was made from.
func (s *Schema) MarshalJSON() ([]byte, error) {
	all := map[string]any{"Params": s.declared, "Shapes": s.Shapes(), "Arguments": s.arguments, "Lines": s.lines, "Methods": s.methods}
	if s.extended {
		all["PerLine"] = each.Map(s.params, func(p param) bool { return p.perLine })
	}
	return json.Marshal(all)
}

// Shapes returns the shape of each parameter.
func (s *Schema) Shapes() []*Shape {
	return each.Map(s.params, func(p param) *Shape { return p.shape })
}

// HasParams reports whether there is anything to draw.
func (s *Schema) HasParams() bool { return len(s.params) > 0 }

// Params returns the parameters as they were declared.
func (s *Schema) Params() []problem.Param { return s.declared }

// Type returns the type of the parameter at an index.
func (s *Schema) Type(i int) Type { return s.params[i].typ }

// Describes reports whether inputs can be parsed. Stdin with no parameters cannot.
func (s *Schema) Describes() bool { return s.arguments || len(s.params) > 0 }

// Required reports whether an input must be parsed before it can be run.
func (s *Schema) Required() bool { return s.arguments }

func (s *Schema) index(name string) int {
	return slices.IndexFunc(s.declared, func(p problem.Param) bool { return p.Name == name })
}

// site returns the place of a parameter in an input, which may be nil.
func (s *Schema) site(i int, args []Value) site {
	if args == nil {
		return site{param: s.params[i]}
	}
	return site{param: s.params[i], earlier: func(name string) int64 {
		if at := s.index(name); at >= 0 {
			return measure(args[at])
		}
		return 0
	}}
}

// bind returns a parameter's kind with the constraints that the values before it give.
func (s *Schema) bind(i int, args []Value) kind { return s.params[i].typ.bind(s.site(i, args)) }

// Parse reads the values of an input, which is clean text. It holds them to their
// types alone; Check does the rest. Without parameters, any stdin has no values.
func (s *Schema) Parse(input []byte) ([]Value, error) {
	switch {
	case s.arguments:
		return s.parseObject(input, "")
	case len(s.params) == 0:
		return nil, nil
	}
	return s.parseLines(input)
}

// Check holds values of the right types against their parameters' constraints.
// Its error names the first value that breaks one, and the bound.
func (s *Schema) Check(args []Value) error {
	if len(args) != len(s.params) {
		return fmt.Errorf("%d values for %d parameters", len(args), len(s.params))
	}
	for i, p := range s.params {
		if err := s.bind(i, args).check(args[i]); err != nil {
			return Named(p.Name, err)
		}
	}
	return nil
}

// Format is the reverse of Parse. The text ends with a newline.
func (s *Schema) Format(args []Value) []byte {
	if s.arguments {
		return append(s.appendObject(args), '\n')
	}
	return s.appendLines(nil, args)
}

// Show writes each value for people: a grid one row a line, anything else like JSON.
func (s *Schema) Show(args []Value) []string {
	texts := make([]string, len(args))
	for i, v := range args {
		if s.Type(i).RowPerLine() && countColumns(v) > 0 {
			texts[i] = strings.TrimSuffix(string(appendRows(nil, v)), "\n")
		} else {
			texts[i] = string(appendJSON(nil, v, s.params[i].shape, true))
		}
	}
	return texts
}
