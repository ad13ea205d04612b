package value

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gavel/gavel/internal/each"
	"github.com/gavel/gavel/internal/human"
)

// A call is held as a []Value: its *Function, then the arguments.

// callsType returns the type of a sequence of calls of the methods. It is the last
// parameter of a class's input, so what works on parameters works on calls.
func callsType(methods []*Function) Type {
	call := Type{def: &definition{name: "call", shape: Shape{Kind: ListShape}, bind: func(t Type, s site) kind { return bindCall(t, s, methods) }}}
	return Type{def: &definition{name: "list of calls", shape: Shape{Kind: ListShape}, bind: func(t Type, s site) kind {
		return callsKind{newList(t, s, call)}
	}}}
}

type callsKind struct{ *listKind }

// callsPerItem makes sequences longer than lists, since few calls show little of a class.
const callsPerItem = 4

func (k callsKind) drawer(b *builder) drawFunc {
	next := k.elem.drawer(b)
	return func() (Value, error) {
		n, err := k.length.draw(b, 0, math.MaxInt64)
		lo := max(0, k.length.drawLo)
		n = int(min(k.length.drawHi, b.rng.between(int64(n), lo+(int64(n)-lo)*callsPerItem)))
		if err = cmp.Or(err, b.spend(n)); err != nil {
			return nil, err
		}
		return convertItems(make([]Value, n), func(Value) (Value, error) { return next() })
	}
}

func (k callsKind) check(v Value) error {
	return k.checkItems(v.([]Value), "call", func(i int) int { return i })
}

// callKind is one call of any of the methods.
type callKind struct {
	Type
	// outer is the place of the calls, after the constructor's parameters.
	outer   site
	methods []*Function
	// kinds has those of each method's parameters, bound to no call.
	kinds map[*Function][]kind
}

func bindCall(t Type, s site, methods []*Function) kind {
	k := &callKind{t, s, methods, map[*Function][]kind{}}
	for _, f := range methods {
		for i := range f.Params.params {
			k.kinds[f] = append(k.kinds[f], k.rebind(f, i, nil))
		}
	}
	return k
}

// rebind looks a bound's name up among the call's earlier arguments, and then among
// the constructor's.
func (k *callKind) rebind(f *Function, i int, args []Value) kind {
	s := site{param: f.Params.params[i], coverage: k.outer.coverage, inCall: true}
	s.earlier = func(name string) int64 {
		switch own := f.Params.index(name); {
		case 0 <= own && own < i && args != nil:
			return measure(args[own])
		case (own < 0 || own >= i) && k.outer.earlier != nil:
			return k.outer.earlier(name)
		}
		return 0
	}
	return s.typ.bind(s)
}

// bind is rebind, but quick for a parameter whose bounds name none of the method's.
func (k *callKind) bind(f *Function, i int, args []Value) kind {
	if f.Params.params[i].dependent {
		return k.rebind(f, i, args)
	}
	return k.kinds[f][i]
}

func (k *callKind) read(from source) (Value, error) {
	var f *Function
	call, err := from.list(&k.Type, func(i int, from source) (Value, error) {
		if i == 0 {
			name, err := from.scalar(&Type{def: stringType})
			if err == nil {
				f, err = findFunction(k.methods, name.(string), "method")
			}
			return f, err
		} else if i > len(k.kinds[f]) {
			return nil, fmt.Errorf("%s takes %s, but the call has more", f.Name, human.Count(i-1, "argument"))
		}
		arg, err := k.kinds[f][i-1].read(from)
		return arg, f.atParam(i-1, err)
	})
	switch {
	case err != nil:
	case f == nil:
		err = &mismatch{"an empty list", "a method's name and its arguments"}
	case len(call) <= len(k.kinds[f]):
		p := f.Params.params[len(call)-1]
		err = fmt.Errorf("the call of %s has no value for %s, %s", f.Name, p.Name, p.typ.Article())
	}
	return call, err
}

func findFunction(all []*Function, name, noun string) (*Function, error) {
	if i := slices.IndexFunc(all, func(f *Function) bool { return f.Name == name }); i >= 0 {
		return all[i], nil
	}
	return nil, fmt.Errorf("there is no %s %s, only %s", noun, Quote(name), human.List(each.Map(all, func(f *Function) string { return f.Name }), "and"))
}

func (f *Function) atParam(i int, err error) error {
	if err == nil {
		return nil
	}
	return Named(": "+f.Name+": "+f.Params.params[i].Name, err)
}

func splitCall(call Value) (*Function, []Value) {
	return call.([]Value)[0].(*Function), call.([]Value)[1:]
}

func joinCall(f *Function, args []Value) []Value { return append([]Value{f}, args...) }

func (*callKind) stdin() stdinForm { return stdinForm{layout: noLayout} }

func (k *callKind) check(v Value) error {
	f, args := splitCall(v)
	k.outer.coverage.call(f)
	for i, arg := range args {
		if err := k.bind(f, i, args).check(arg); err != nil {
			return f.atParam(i, err)
		}
	}
	return nil
}

// drawer gives each method a weight. Parameters of one name often repeat a value, so
// that a call asks for what an earlier one stored.
func (k *callKind) drawer(b *builder) drawFunc {
	var weighted []*Function
	drawers, pools := map[string]drawFunc{}, map[string][]Value{}
	for _, f := range k.methods {
		weighted = append(weighted, slices.Repeat([]*Function{f}, pick(b.rng, 1, 2, 2, 6))...)
	}
	draw := func(f *Function, i int, args []Value) (Value, error) {
		p := &f.Params.params[i]
		key := p.Name + " " + string(p.Type)
		if p.dependent || p.isLength {
			return k.rebind(f, i, args).drawer(b)()
		} else if pool := pools[key]; len(pool) > 0 && b.rng.oneIn(2) {
			v := pick(b.rng, pool...)
			return v, b.spend(countLeaves(v))
		} else if drawers[key] == nil {
			drawers[key] = k.kinds[f][i].drawer(b)
		}
		v, err := drawers[key]()
		pools[key] = append(pools[key], v)
		return v, err
	}
	return func() (_ Value, err error) {
		f := pick(b.rng, weighted...)
		call := joinCall(f, make([]Value, len(k.kinds[f])))
		for i := 0; i+1 < len(call) && err == nil; i++ {
			call[i+1], err = draw(f, i, call[1:])
		}
		return call, err
	}
}

func (k *callKind) size(choose chooser) (largest float64) {
	for _, kinds := range k.kinds {
		largest = max(largest, (&tupleKind{places: kinds}).size(choose))
	}
	return largest
}

func (k *callKind) extents() (all []extent) {
	for _, f := range k.methods {
		all = append(all, inside(&tupleKind{places: k.kinds[f]}, func(call Value, change func(Value) Value) Value {
			if called, args := splitCall(call); called == f {
				return joinCall(f, change(args).([]Value))
			}
			return call
		})...)
	}
	return all
}

func (k *callKind) mapLeaves(v Value, change func(leaf) any) Value {
	return k.mapArguments(v, func(param kind, arg Value) Value { return param.mapLeaves(arg, change) })
}

func (k *callKind) repair(v Value) Value { return k.mapArguments(v, kind.repair) }

func (k *callKind) mapArguments(v Value, change func(kind, Value) Value) Value {
	call := slices.Clone(v.([]Value))
	f, args := splitCall(call)
	for i, arg := range args {
		args[i] = change(k.bind(f, i, args), arg)
	}
	return call
}
