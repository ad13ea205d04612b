package value

import (
	"fmt"
	"slices"

	"github.com/gavel/gavel/internal/human"
	"github.com/gavel/gavel/judge/problem"
)

var recordType = &definition{shape: Shape{Kind: RecordShape}, bind: func(t Type, s site) kind { return recordKind{bindTuple(t, s)} }}

// NewRecord returns the type of a record, whose fields may be of the earlier ones.
func NewRecord(r problem.Record, earlier ...Type) (Type, error) {
	var names []string
	var types []Type
	for _, field := range r.Fields {
		t, err := ParseType(string(field.Type), earlier...)
		if err != nil {
			return Type{}, Named(field.Name, err)
		}
		names, types = append(names, field.Name), append(types, t)
	}
	t, err := newType(recordType, types...)
	t.name, t.fields = r.Name, names
	return t, err
}

// recordKind is a tuple that people write as a table.
type recordKind struct{ *tupleKind }

// read lets a field that may be null be left out.
func (k recordKind) read(from source) (Value, error) {
	keyed, ok := from.(tableSource)
	if !ok {
		return k.tupleKind.read(from)
	}
	items, given := make([]Value, len(k.fields)), make([]bool, len(k.fields))
	err := keyed.table(&k.Type, func(key string, from source) (err error) {
		i := slices.Index(k.fields, key)
		if i < 0 {
			return fmt.Errorf("%s has no field %s, only %s", k.name, Quote(key), human.List(k.fields, "and"))
		} else if given[i] {
			return fmt.Errorf("the field %q is given twice", key)
		}
		items[i], err = k.places[i].read(from)
		given[i] = true
		return k.at(i, err)
	})
	for i, t := range k.args {
		if err == nil && !given[i] && !t.is(OptionShape) {
			err = fmt.Errorf("no value for the field %q, %s", k.fields[i], t.Article())
		}
	}
	return items, err
}
