package value

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/problem"
)

// Signature is what a contestant writes: one function, several, or a class.
type Signature struct {
	// Class says that the first of Functions is a constructor, and the rest its methods.
	Class     bool
	Functions []*Function
	// Inputs are JSON objects: a function's arguments, or for a class the constructor's
	// and then CallsKey.
	Inputs Inputs
}

// CallsKey is the member of a class's input that lists the calls of its methods.
const CallsKey = "calls"

// Function is a function, a constructor or a method.
type Function struct {
	Name   string
	Params *Schema
	// Result is the type of what it returns, or of the argument at InPlace. It is void
	// for a constructor.
	Result Type
	// InPlace is the index of the argument that is its result afterwards, or -1.
	InPlace int
	// Raises says that some case expects it to raise an error.
	Raises bool

	// index is its place in Signature.Functions.
	index  int
	shape  *Shape
	result kind
}

// MarshalJSON writes everything that the function was made from.
func (f *Function) MarshalJSON() ([]byte, error) {
	return json.Marshal([]any{f.Name, f.Params, f.Result.String(), f.shape, f.InPlace, f.Raises})
}

// NewSignature parses the types of a problem's functions or class.
func NewSignature(p *problem.Problem) (*Signature, error) { return newSignature(p, false) }

func newRecords(declared []problem.Record) (records []Type, _ error) {
	for _, r := range declared {
		t, err := NewRecord(r, records...)
		if err != nil {
			return nil, Named(r.Name, err)
		}
		records = append(records, t)
	}
	return records, nil
}

func newSignature(p *problem.Problem, narrowed bool) (*Signature, error) {
	records, err := newRecords(p.Records)
	if err != nil {
		return nil, err
	}
	s, declared := &Signature{Class: p.Class != nil}, p.Functions
	if s.Class {
		if err := checkExprs(endsOf(p.Class.Calls)...); err != nil {
			return nil, Named(CallsKey, err)
		}
		declared = slices.Insert(slices.Clone(declared), 0, problem.Signature{Name: p.Class.Name, Params: p.Class.Params, Raises: p.Class.Raises})
	}
	for i, d := range declared {
		f, err := newFunction(d, records)
		if err == nil {
			f.Params.extended = f.Params.extended || narrowed
			err = f.Params.satisfiable()
		}
		if err != nil {
			return nil, Named(d.Name, err)
		}
		f.index, s.Functions = i, append(s.Functions, f)
	}
	switch {
	case s.Class:
		s.Inputs = s.Functions[0].Params.withCalls(p.Class.Calls, s.Functions[1:])
	case len(s.Functions) == 1:
		s.Inputs = s.Functions[0].Params
	default:
		s.Inputs = oneOf(s.Functions)
	}
	return s, nil
}

func newFunction(d problem.Signature, records []Type) (f *Function, err error) {
	f = &Function{Name: d.Name, Result: Type{def: voidType}, Raises: d.Raises}
	if f.Params, err = Arguments(d.Params, records...); err != nil {
		return nil, err
	}
	if f.InPlace = f.Params.index(d.InPlace); f.InPlace >= 0 {
		f.Result = f.Params.Type(f.InPlace)
	} else if d.Returns != "" {
		if f.Result, err = ParseType(string(d.Returns), records...); err != nil {
			return nil, err
		}
	}
	f.shape, f.result = f.Result.Shape(), f.Result.bind(site{})
	return f, nil
}

// withCalls returns a constructor's schema with the calls of the methods at its end.
func (s *Schema) withCalls(count *problem.Span, methods []*Function) *Schema {
	calls := param{Param: problem.Param{Name: CallsKey, Len: count}, typ: callsType(methods)}
	calls.kind, calls.shape = calls.typ.bind(site{param: calls}), calls.typ.Shape()
	whole := &Schema{declared: append(slices.Clone(s.declared), calls.Param), params: append(slices.Clone(s.params), calls), arguments: true, methods: methods}
	whole.extended = s.extended || isExtended(calls.Param)
	for i, p := range s.params {
		whole.params[i].named = p.named || slices.Contains(namesIn(endsOf(count)...), p.Name)
	}
	lengths := map[string]bool{}
	for _, f := range methods {
		whole.extended = whole.extended || f.Params.extended
		markLengths(slices.Clone(f.Params.params), lengths)
	}
	markLengths(whole.params, lengths)
	return whole
}

// Call is one call that a driver makes.
type Call struct {
	*Function
	Args []Value
}

func (c Call) String() string {
	args := make([]string, len(c.Args))
	for i, arg := range c.Args {
		args[i] = string(appendJSON(nil, arg, c.Params.params[i].shape, true))
	}
	return fmt.Sprintf("%s(%s)", c.Name, strings.Join(args, ", "))
}

// Brief writes the start of the call for a message.
func (c Call) Brief() string { return shorten([]byte(c.String())) }

// Input returns the values of the input in which a function gets the arguments. For a
// class they are the constructor's, and then what CallsFromTOML gives.
func (s *Signature) Input(f *Function, args []Value) []Value {
	if _, several := s.Inputs.(oneOf); several {
		return joinCall(f, args)
	}
	return args
}

// CallsFromTOML reads the calls of a class's methods.
func (s *Signature) CallsFromTOML(v any) (Value, error) {
	return callsType(s.Functions[1:]).FromTOML(v)
}

// Calls returns the calls that the values of an input stand for. A class's start with
// that of its constructor.
func (s *Signature) Calls(args []Value) []Call {
	switch {
	case s.Class:
		last := len(args) - 1
		calls := append(make([]Call, 0, 1+countItems(args[last])), Call{s.Functions[0], args[:last]})
		for _, call := range args[last].([]Value) {
			f, args := splitCall(call)
			calls = append(calls, Call{f, args})
		}
		return calls
	case len(s.Functions) > 1:
		f, args := splitCall(args)
		return []Call{{f, args}}
	}
	return []Call{{s.Functions[0], args}}
}

// Called is Calls for an input that may be large. It reads only what it must, and
// leaves out the arguments of a function.
func (s *Signature) Called(read func() ([]byte, error)) ([]Call, error) {
	if len(s.Functions) == 1 && !s.Class {
		return s.Calls(nil), nil
	}
	input, err := read()
	if err != nil {
		return nil, err
	}
	if !s.Class {
		f, err := oneOf(s.Functions).named(input)
		return []Call{{Function: f}}, err
	}
	args, err := s.Inputs.Parse(input)
	if err != nil {
		return nil, err
	}
	return s.Calls(args), nil
}

// Show writes the values of an input for people, each under a name.
func (s *Signature) Show(args []Value) (names, texts []string) {
	calls := s.Calls(args)
	first := calls[0]
	if len(s.Functions) > 1 && !s.Class {
		names, texts = []string{FunctionKey}, []string{first.Name}
	}
	for _, p := range first.Params.params {
		names = append(names, p.Name)
	}
	if texts = append(texts, first.Params.Show(first.Args)...); s.Class {
		var lines []string
		for _, call := range calls[1:] {
			lines = append(lines, call.String())
		}
		names, texts = append(names, CallsKey), append(texts, strings.Join(lines, "\n"))
	}
	return names, texts
}
