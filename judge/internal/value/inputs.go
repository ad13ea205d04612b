package value

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"

	"github.com/gavel/gavel/judge/internal/text"
	"github.com/gavel/gavel/judge/problem"
)

// Inputs is all that is done with a problem's inputs. Schema documents the methods. The
// values of an input mean something only to the Inputs that they came from.
type Inputs interface {
	json.Marshaler
	Describes() bool
	Required() bool
	HasParams() bool
	Parse(input []byte) ([]Value, error)
	Check(args []Value) error
	Format(args []Value) []byte
	CheckDrawSize(Draw) error
	Draw(Draw) ([]Value, error)
	DrawStress(p StressRun, examples [][]Value) ([]Value, error)
	Shrink(args []Value, seed int64, search Search) []Value
	Coverage() *Coverage
}

// ParseAndCheck returns the values of a valid input.
func ParseAndCheck(inputs Inputs, input []byte) ([]Value, error) {
	args, err := inputs.Parse(input)
	if err != nil {
		return nil, err
	}
	err = inputs.Check(args)
	if stdin, ok := inputs.(interface{ lineOf([]Value, error) int }); ok && err != nil && !inputs.Required() {
		err = fmt.Errorf("line %d: %w", stdin.lineOf(args, err), err)
	}
	return args, err
}

// FormatExactly is Format for an author's values, which stdin may not be able to
// carry. It fails where they would read back as others.
func FormatExactly(inputs Inputs, args []Value) ([]byte, error) {
	input := inputs.Format(args)
	if inputs.Required() {
		return input, nil
	}
	if back, err := inputs.Parse(text.Clean(input)); err != nil || compare(back, args) != 0 {
		return nil, cmp.Or(inputs.Check(args), errors.New("stdin cannot carry these values: a string has a line break, or is empty or has spaces where they separate words, or a last row is empty"))
	}
	return input, nil
}

// Stdin returns the inputs that the Params, Layout, Repeat and Records of a problem
// declare, and the schema of one test. The error may be a LayoutError or *Unsatisfiable.
func Stdin(p *problem.Problem) (Inputs, *Schema, error) { return newStdin(p, false) }

func newStdin(p *problem.Problem, narrowed bool) (Inputs, *Schema, error) {
	records, err := newRecords(p.Records)
	if err != nil {
		return nil, nil, err
	}
	test, err := Lines(p.Params, p.Layout, records...)
	if err != nil {
		return nil, nil, err
	} else if test.extended = test.extended || narrowed; p.Repeat == nil {
		return test, test, test.satisfiable()
	}
	r, err := newRepeated(test, *p.Repeat)
	if err != nil {
		return nil, nil, err
	}
	return r, test, r.solve()
}

// NarrowedStdin returns the inputs of a copy of a problem with tighter constraints. They are
// drawn within all of them together, whatever those are. The error may be an *Unsatisfiable.
func NarrowedStdin(p *problem.Problem) (Inputs, error) {
	inputs, _, err := newStdin(p, true)
	return inputs, err
}

// NarrowedCalls is the same for functions or a class.
func NarrowedCalls(p *problem.Problem) (Inputs, error) {
	s, err := newSignature(p, true)
	if err != nil {
		return nil, err
	}
	return s.Inputs, nil
}

// FunctionKey is the member of an input that names one of several functions.
const FunctionKey = "function"

// oneOf is the inputs of several functions. Each is the object of one function's
// arguments with FunctionKey among them, and its values are a call.
type oneOf []*Function

func (o oneOf) MarshalJSON() ([]byte, error) { return json.Marshal([]*Function(o)) }
func (oneOf) Describes() bool                { return true }
func (oneOf) Required() bool                 { return true }
func (oneOf) HasParams() bool                { return true }

// named returns the function that an input calls.
func (o oneOf) named(input []byte) (*Function, error) {
	// It is quick to find where it comes first, as in all that gavel writes.
	r := &jsonReader{string(input[:min(len(input), 1<<10)])}
	if !r.take('{') {
		return nil, r.unexpected("a JSON object of the arguments")
	}
	if key, _ := r.text(""); key != FunctionKey || !r.take(':') {
		var members map[string]json.RawMessage
		if err := json.Unmarshal(input, &members); err != nil {
			return nil, err
		} else if members[FunctionKey] == nil {
			return nil, fmt.Errorf("say which function to call, as in {%q: %q, ...}", FunctionKey, o[0].Name)
		}
		r.rest = string(members[FunctionKey])
	}
	name, err := r.text("a function's name in double quotes")
	if err != nil {
		return nil, err
	}
	return findFunction(o, name, "function")
}

func (o oneOf) Parse(input []byte) ([]Value, error) {
	f, err := o.named(input)
	if err != nil {
		return nil, err
	}
	args, err := f.Params.parseObject(input, FunctionKey)
	return joinCall(f, args), err
}

func (oneOf) Check(call []Value) error {
	f, args := splitCall(call)
	return f.Params.Check(args)
}

func (oneOf) Format(call []Value) []byte {
	f, args := splitCall(call)
	return WithFunction(f.Name, f.Params.Format(args))
}

// WithFunction makes an object of arguments an input that names their function. It
// leaves alone a text that is no object, or starts with such a name.
func WithFunction(name string, args []byte) []byte {
	r := &jsonReader{string(args)}
	if !r.take('{') {
		return args
	}
	rest := r.rest
	comma := ifElse(r.take('}'), "", ",")
	if key, _ := r.text(""); key == FunctionKey {
		return args
	}
	return slices.Concat([]byte(`{"`+FunctionKey+`":`+strconv.Quote(name)+comma), []byte(rest))
}

// drawn returns the function of a draw. Where it names none, they take turns.
func (o oneOf) drawn(d Draw) *Function {
	if f, err := findFunction(o, d.Callee, ""); err == nil {
		return f
	}
	return o[d.Index%len(o)]
}

func (o oneOf) CheckDrawSize(d Draw) error {
	for d.Index = range o {
		if err := o.drawn(d).Params.CheckDrawSize(d); err != nil {
			return err
		}
	}
	return nil
}

func (o oneOf) Draw(d Draw) ([]Value, error) {
	f := o.drawn(d)
	if d.Callee == "" {
		d.Index, d.Seed = d.Index/len(o), d.Seed+int64(f.index)<<32
	}
	args, err := f.Params.Draw(d)
	return joinCall(f, args), err
}

func (o oneOf) DrawStress(p StressRun, examples [][]Value) ([]Value, error) {
	f := pick(newRNG(p.seed, int64(p.run), 2), o...)
	if p.turn > 0 {
		f, p.turn = o[(p.turn-1)%len(o)], 1+(p.turn-1)/len(o)
	}
	var own [][]Value
	for _, call := range examples {
		if called, args := splitCall(call); called == f {
			own = append(own, args)
		}
	}
	args, err := f.Params.DrawStress(p, own)
	return joinCall(f, args), err
}

func (oneOf) Shrink(call []Value, seed int64, search Search) []Value {
	f, args := splitCall(call)
	return joinCall(f, f.Params.Shrink(args, seed, func(inputs iter.Seq[[]Value]) int {
		return search(func(yield func([]Value) bool) {
			inputs(func(args []Value) bool { return yield(joinCall(f, args)) })
		})
	}))
}

func (o oneOf) Coverage() *Coverage {
	c := &Coverage{uncalled: slices.Clone(o), functions: len(o)}
	for _, f := range o {
		c.declare(f.Params, nil)
	}
	c.Add = func(call []Value) {
		f, args := splitCall(call)
		c.call(f)
		c.record(f.Params, args)
	}
	return c
}
